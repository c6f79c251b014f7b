//! The title and headers of an orders file.

use super::bad_lines;
use super::caller_inputs::FileInputs;
use super::scenario_headers::{HeaderLine, SIDES, WrittenHeaders};
use super::top_lines::{TopLines, read_as_order};
use crate::engine::{GameKind, GameState, registry};
use crate::notation::{Cursor, Diagnostic, Header, Reading, lex};
use crate::reason::reason;
use crate::rules::RuleSet;

pub(super) struct Preamble {
    pub title: Vec<String>,
    pub commanders: Vec<(String, Vec<String>)>,
    pub seed: Option<String>,
    /// The rule set's own headers.
    pub settings: Vec<Header>,
    pub state: GameState,
}

/// An included file's name and text.
type Included = (String, String);

impl Preamble {
    /// Leaves the cursor at the first order, even if a header is bad. `assumed` are the rules for a file with no
    /// `Version:`, in place of the newest.
    pub fn read<'a>(
        text: &'a str,
        cursor: &mut Cursor<'a>,
        inputs: &FileInputs,
        assumed: Option<&'static RuleSet>,
    ) -> Result<Self, Box<Diagnostic>> {
        let newest = rule_set(text)?;
        let mut top = TopLines::read(text, newest)?;
        let included = top.headers.iter().filter(|header| header.key == "Include").map(|it| include(it, inputs));
        let included = included.collect::<Result<Vec<_>, _>>()?;
        let mut written = gather(&top, &included, newest)?;
        let rules = written.version(newest)?.or(assumed).unwrap_or(newest);
        if rules.version != newest.version {
            top = TopLines::read(text, rules)?;
            written = gather(&top, &included, rules)?;
        }

        let mut state = GameState::set_up(rules, &written.to_headers()).ok();
        let names = piece_names(rules, state.as_ref(), &written);
        let header_count = top.headers.len();
        top.end_at_first_order(&names);
        if top.headers.len() < header_count {
            written = gather(&top, &included, rules)?;
            state = None;
        }
        *cursor = Cursor::new(top.rest);
        for line in &top.strays {
            written.refuse_stray(text, None, line, rules);
        }
        // Only the names of the pieces tell `Buffs attack` from a title.
        let is_order = |line: &&&str| {
            matches!(read_as_order(line, rules), Reading::Order(_))
                && line.split([' ', ',', '.', '!']).any(|word| names.contains(&word.to_lowercase()))
        };
        if let Some(line) = top.title.iter().find(is_order) {
            return Err(Diagnostic::at(text, line, reason!("file.order_above_headers")));
        }
        let state = match state {
            Some(state) if written.unread.is_empty() => state,
            _ => bad_lines::set_up_or_refuse(rules, &written, |headers| Ok(GameState::set_up(rules, headers)?))?,
        };
        Ok(Self {
            title: top.title.iter().map(|line| (*line).to_owned()).collect(),
            commanders: commanders(&state, &top.headers)?,
            seed: top.headers.iter().find(|header| header.key == "Seed").map(|header| header.value.to_owned()),
            settings: written.to_headers(),
            state,
        })
    }
}

/// The file's own headers, with those of each included file in its place.
fn gather<'a>(
    top: &TopLines<'a>,
    included: &'a [Included],
    rules: &'static RuleSet,
) -> Result<WrittenHeaders<'a>, Box<Diagnostic>> {
    let mut written = WrittenHeaders::default();
    let mut files = included.iter();
    for (index, header) in top.headers.iter().enumerate() {
        let is_repeated = || top.headers[..index].iter().any(|earlier| earlier.key == header.key);
        match header.key {
            key @ ("Rules" | "Version" | "Seed") if is_repeated() => {
                written.refuse(header, reason!("file.repeated_header", key));
            }
            "Include" => {
                let Some((name, file)) = files.next() else { continue };
                let before = written.line_count();
                written.add_file(file, name, rules)?;
                if written.line_count() == before {
                    return Err(Diagnostic::at(header.text, header.value, reason!("file.nothing_included")));
                }
            }
            _ => written.add(*header),
        }
    }
    Ok(written)
}

/// In small letters. With no game, they are those of the usual one and any word in the lines that give the forces.
fn piece_names(rules: &'static RuleSet, state: Option<&GameState>, written: &WrittenHeaders) -> Vec<String> {
    let roster = |state: &GameState| -> Vec<String> {
        state.judged().into_iter().flat_map(|game| state.seats().flat_map(|seat| game.roster(seat))).collect()
    };
    let names = state.map(roster).unwrap_or_else(|| {
        let chosen: Vec<_> = written.to_headers().into_iter().filter(|header| header.key == "Scenario").collect();
        let usual = GameState::set_up(rules, &chosen).map(|state| roster(&state)).unwrap_or_default();
        let forces = written.headers.iter().filter(|line| rules.format.is_some_and(|it| it.forces_key() == line.key));
        forces
            .flat_map(|line| line.value.split([' ', ',']))
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .chain(usual)
            .collect()
    });
    names.iter().map(|name| name.to_lowercase()).collect()
}

fn commanders(state: &GameState, headers: &[HeaderLine]) -> Result<Vec<(String, Vec<String>)>, Box<Diagnostic>> {
    let of_side = |side: &str| {
        let mut found = headers.iter().filter(|it| SIDES.contains(&it.key) && it.key.eq_ignore_ascii_case(side));
        let name = found.next().map(|header| header.value).filter(|name| !name.is_empty());
        match found.next() {
            Some(again) => {
                Err(Diagnostic::at(again.text, again.line, reason!("file.repeated_header", key = again.key)))
            }
            None => Ok((side.to_owned(), name.map(unquoted).into_iter().collect())),
        }
    };
    match state.kind() {
        GameKind::Free(game) => Ok(game.display_names(|_| None)),
        GameKind::Judged(_) => state.sides().into_iter().map(of_side).collect(),
    }
}

fn unquoted(name: &str) -> String {
    match lex::read(name, lex::quoted) {
        Reading::Order(unquoted) => unquoted,
        _ => name.to_owned(),
    }
}

/// The file must be beside or below the orders file: those are passed between strangers.
fn include(header: &HeaderLine, inputs: &FileInputs) -> Result<Included, Box<Diagnostic>> {
    let name = header.value.trim_matches('"');
    let refuse = |reason| Diagnostic::at(header.text, header.value, reason);
    if name.starts_with('/') || name.split('/').any(|part| part == "..") {
        return Err(refuse(reason!("file.include_elsewhere")));
    }
    let (path, text) = (inputs.include)(name);
    Ok((path, text.map_err(|cause| refuse(reason!("file.unreadable", cause)))?))
}

/// The newest version. The rule set comes first, since it says what else is a header.
pub(super) fn rule_set(text: &str) -> Result<&'static RuleSet, Box<Diagnostic>> {
    match value_of("Rules", text) {
        Some(name) => registry::named(name).map_err(|reason| Diagnostic::at(text, name, reason)),
        None => {
            let known: Vec<_> = registry::all().map(|set| set.name).collect();
            Err(Diagnostic::general(reason!("file.no_rules", known)))
        }
    }
}

/// In the first line that has this key.
pub fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let mut cursor = Cursor::new(text);
    let lines = std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.take_uncommented()));
    lines.filter_map(Header::split).find(|(written, _)| written.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

/// A judged game's file with a `Version:` below its `Rules:`, unless it has one.
pub fn with_version(text: &str, version: u32) -> String {
    let mut pinned = String::new();
    let mut is_pinned = value_of("Version", text).is_some();
    for line in text.lines() {
        pinned += &format!("{line}\n");
        if !is_pinned && value_of("Rules", line).is_some() {
            pinned += &format!("Version: {version}\n");
            is_pinned = true;
        }
    }
    pinned
}
