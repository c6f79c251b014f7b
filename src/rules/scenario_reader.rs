//! Reads a scenario: a player's own headers, laid over a game's built-in ones.
//!
//! A game describes its files with a [`Format`]. A challenge goes through [`read_options`] and [`complete`], whose
//! headers the record pins. A game is then set up from the [`Line`]s of a [`Scenario`], each of which knows the
//! header to blame for an error.

use nom::Parser;
use nom::multi::many0;
use nom::sequence::preceded;

use super::HeaderError;
use super::headers::{self, has, read_whole};
use crate::notation::lex::{Parsed, comma};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, closest_match, reason};

/// What differs between one game's scenarios and another's.
pub trait Format: Sync {
    fn built_in(&self) -> BuiltIn;

    /// The key of the lines that give the forces. A player who writes one gets no built-in scenario unless he names it.
    fn forces_key(&self) -> &'static str;

    /// The keys that may be given more than once.
    fn repeatable_keys(&self) -> Vec<&'static str>;

    /// A file of settings, which lies beneath every scenario.
    fn defaults(&self) -> &'static str {
        ""
    }

    /// The file of tables that the player's `own` headers build on.
    fn tables(&self, _own: &[Header]) -> &'static str {
        ""
    }

    /// Comments for the end of a file to start from: an example of each header that the built-in files do not show.
    fn guide(&self) -> &'static str {
        ""
    }

    /// What a header decides, such as a setting or one row of a table.
    fn label(&self, header: &Header) -> String {
        header.key.clone()
    }

    /// The labels of the headers that this one replaces, in the layers beneath it.
    fn replaces(&self, header: &Header) -> Vec<String> {
        vec![self.label(header)]
    }

    /// Whether the game may go differently if the lines with this key change places.
    fn order_matters(&self, _key: &str) -> bool {
        true
    }

    /// Why [`Line::read`] refuses a value, if its parser gives no reason.
    fn malformed(&self, _key: &str) -> Reason {
        reason!("notation.trailing")
    }

    /// A built-in line can fail only because of the player's `own`. Gives the index of the one to blame, and the reason.
    fn blame(&self, _built_in: &Header, _own: &[Header], reason: Reason) -> (usize, Reason) {
        (0, reason)
    }
}

/// A game's built-in scenarios, the usual one first: each name, with its file of headers.
pub struct BuiltIn(pub &'static [(&'static str, &'static str)]);

impl BuiltIn {
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|(name, _)| *name).collect()
    }

    pub fn file(&self, at: &str) -> Result<&'static str, Reason> {
        match self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(at)) {
            Some((_, file)) => Ok(file),
            None => {
                let known = self.names();
                Err(reason!("table.unknown_scenario", at, likely = closest_match(at, self.names()), known))
            }
        }
    }
}

/// The headers that a challenge's options stand for. `repeated` is given a key that two of them chose.
pub fn read_options<'a>(
    options: &'a str,
    mut option: impl FnMut(&'a str) -> Parsed<'a, Vec<Header>>,
    unknown: impl Fn() -> Reason,
    repeated: impl Fn(&str) -> Reason,
) -> Result<Vec<Header>, InputError> {
    let list = |input| many0(preceded(comma, &mut option)).parse(input);
    let chosen = read_whole(options, list, unknown)?.concat();
    for (index, header) in chosen.iter().enumerate() {
        if has(&chosen[..index], &header.key) {
            return Err(InputError::of(options, repeated(&header.key)));
        }
    }
    Ok(chosen)
}

/// What a record pins besides the challenger's own headers, so that no change to the built-in data can touch the game.
pub struct Pinned {
    /// By the challenge's options. The scenario's name is left out, since its lines are among the `inherited`.
    pub chosen: Vec<Header>,
    pub inherited: Vec<Header>,
}

/// `chosen` are the headers that a challenge's `options` stand for, and `given` those that came with it.
pub fn complete(
    format: &dyn Format,
    options: &str,
    mut chosen: Vec<Header>,
    given: &[Header],
) -> Result<Pinned, InputError> {
    headers::chosen_once(options, chosen.iter().map(|header| header.key.as_str()), given)?;
    // An error in the challenger's own headers is left for the set-up, which can point at its line.
    let inherited = inherit(format, &[&chosen, given].concat()).unwrap_or_default();
    chosen.retain(|header| header.key != "Scenario");
    Ok(Pinned { chosen, inherited })
}

/// The built-in headers that `own` do not replace: defaults, then the scenario, then tables.
pub(super) fn inherit(format: &dyn Format, own: &[Header]) -> Result<Vec<Header>, HeaderError> {
    let scenario = Header::all_in(base_file(format, own)?);
    let mut inherited = Header::all_in(format.defaults());
    remove_replaced(format, &mut inherited, &scenario);
    inherited.extend(scenario);
    inherited.extend(Header::all_in(format.tables(own)));
    remove_replaced(format, &mut inherited, own);
    Ok(inherited)
}

/// The scenario that `own` name; or else the usual one, unless they have forces of their own.
fn base_file(format: &dyn Format, own: &[Header]) -> Result<&'static str, HeaderError> {
    let built_in = format.built_in();
    if let Some(index) = own.iter().position(|header| header.key == "Scenario") {
        let name = &own[index].value;
        let file = built_in.file(name.trim_end_matches('.'));
        return file.map_err(|reason| HeaderError { index, error: InputError::of(name, reason) });
    }
    match built_in.0.first() {
        Some((_, usual)) if !has(own, format.forces_key()) => Ok(usual),
        _ => Ok(""),
    }
}

pub fn remove_replaced(format: &dyn Format, lower: &mut Vec<Header>, upper: &[Header]) {
    // To label a row is to parse it, and a record's headers often leave nothing to replace.
    if lower.is_empty() {
        return;
    }
    let replaced: Vec<_> = upper.iter().flat_map(|header| format.replaces(header)).collect();
    lower.retain(|header| !replaced.contains(&format.label(header)));
}

/// All the headers of one game. The inherited come first, so that a clash is found at the player's own.
pub struct Scenario<'a> {
    format: &'a dyn Format,
    inherited: Vec<Header>,
    own: &'a [Header],
}

impl<'a> Scenario<'a> {
    pub fn read(format: &'a dyn Format, own: &'a [Header]) -> Result<Self, HeaderError> {
        headers::take_each(own, &format.repeatable_keys(), |_| Ok(()))?;
        Ok(Self { format, inherited: inherit(format, own)?, own })
    }

    fn all_lines(&self) -> impl Iterator<Item = Line<'_>> {
        let inherited = self.inherited.iter().map(move |header| Line { header, own_index: None, scenario: self });
        let own = self.own.iter().enumerate();
        inherited.chain(own.map(move |(index, header)| Line { header, own_index: Some(index), scenario: self }))
    }

    pub fn lines(&self, keys: &[&str]) -> impl Iterator<Item = Line<'_>> {
        self.all_lines().filter(move |line| keys.contains(&line.header.key.as_str()))
    }

    pub fn line(&self, key: &str) -> Option<Line<'_>> {
        self.lines(&[key]).last()
    }

    /// The line for a key that the defaults have.
    pub fn required(&self, key: &str) -> Result<Line<'_>, HeaderError> {
        self.line(key).ok_or_else(|| without_span(0, self.format.malformed(key)))
    }

    /// The value for a key, if there is a line for it.
    pub fn setting<'s, T>(
        &'s self,
        key: &str,
        parser: impl FnMut(&'s str) -> Parsed<'s, T>,
    ) -> Result<Option<T>, HeaderError> {
        self.line(key).map(|line| line.read(parser)).transpose()
    }

    /// An error in no one value. It is put at the player's last line with one of `keys`, or else at his last of all.
    pub fn refuse(&self, keys: &[&str], reason: Reason) -> HeaderError {
        let index = self.own.iter().rposition(|header| keys.contains(&header.key.as_str()));
        without_span(index.unwrap_or(self.own.len().saturating_sub(1)), reason)
    }
}

/// One header of a [`Scenario`].
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub header: &'a Header,
    /// Its place among the player's own headers, if it is one of them.
    own_index: Option<usize>,
    scenario: &'a Scenario<'a>,
}

impl<'a> Line<'a> {
    /// The parser must take the whole value.
    pub fn read<T>(self, parser: impl FnMut(&'a str) -> Parsed<'a, T>) -> Result<T, HeaderError> {
        let malformed = || self.scenario.format.malformed(&self.header.key);
        read_whole(&self.header.value, parser, malformed).map_err(|error| self.locate(error))
    }

    pub fn refuse(self, reason: Reason) -> HeaderError {
        self.locate(InputError::of(&self.header.value, reason))
    }

    /// Puts an error in this line's value at a header that the player wrote.
    pub fn locate(self, error: InputError) -> HeaderError {
        if let Some(index) = self.own_index {
            return HeaderError { index, error };
        }
        let (index, reason) = self.scenario.format.blame(self.header, self.scenario.own, error.reason);
        without_span(index, reason)
    }
}

fn without_span(index: usize, reason: Reason) -> HeaderError {
    HeaderError { index, error: InputError::new(0..0, reason) }
}
