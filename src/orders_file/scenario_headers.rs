//! Finds a scenario's header lines in a file or a mail, and keeps where each stood. `rules::scenario` gives them meaning.

use crate::engine::registry;
use crate::notation::text::{looks_wrapped, one_line};
use crate::notation::{Clause, Cursor, Diagnostic, Header, MailTexts};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::{HeaderError, RuleSet};

const MOST_HEADERS: usize = 500;
const LONGEST_VALUE: usize = 2_000;
/// The headers that name the commanders.
pub(super) const SIDES: [&str; 2] = ["White", "Black"];
/// The headers of every game.
pub(super) const COMMON: [&str; 6] = ["Rules", "Version", "Seed", "Include", SIDES[0], SIDES[1]];

/// A header, with the slices of its file to point at.
#[derive(Clone, Copy)]
pub struct HeaderLine<'a> {
    /// As the rule set spells it.
    pub key: &'static str,
    pub line: &'a str,
    pub value: &'a str,
    pub text: &'a str,
    /// `None` for the orders file or mail itself.
    file: Option<&'a str>,
}

impl<'a> HeaderLine<'a> {
    /// `None` unless the line is a header that these rules know.
    pub fn read(text: &'a str, file: Option<&'a str>, line: &'a str, rules: &'static RuleSet) -> Option<Self> {
        let (key, value) = Header::split(line)?;
        Some(Self { key: keys(rules).find(|known| known.eq_ignore_ascii_case(key))?, line, value, text, file })
    }

    pub fn header(&self) -> Header {
        Header::new(self.key, self.value)
    }

    fn refuse(&self, reason: Reason) -> Box<Diagnostic> {
        Diagnostic::at(self.text, self.line, reason).in_file(self.file)
    }
}

pub fn keys(rules: &'static RuleSet) -> impl Iterator<Item = &'static str> {
    COMMON.iter().chain(rules.headers).copied()
}

pub fn unknown_header(at: &str, rules: &'static RuleSet) -> Reason {
    reason!("file.unknown_header", at, likely = closest_match(at, keys(rules)), known = keys(rules).collect::<Vec<_>>())
}

/// A misspelt header must not be taken for prose.
pub fn is_typo(word: &str, key: &str) -> bool {
    word.len() < 20 && strsim::osa_distance(&word.to_lowercase(), &key.to_lowercase()) == 1
}

/// Nor must `Turns 15` or `First = black`. But `Scenario 2` is a title.
pub fn lacks_its_colon(line: &str, rules: &'static RuleSet) -> bool {
    let mut words = line.split_whitespace();
    let (Some(key), Some(next)) = (words.next(), words.next()) else { return false };
    let is_value = Clause::may_be_seat(next) || (next.starts_with(|c: char| c.is_ascii_digit()) && key != "Scenario");
    keys(rules).any(|known| known == key) && (is_value || next == "=")
}

/// Nor a header of the player's own invention, such as `River: 0 20, 72 20`. A telephone number has no comma.
fn has_figures(value: &str) -> bool {
    value.contains(',') && value.split([' ', ',']).filter(|word| word.parse::<f32>().is_ok()).count() >= 4
}

/// The line of a header that the rules refused.
pub fn locate(headers: &[HeaderLine], HeaderError { index, error }: HeaderError) -> Box<Diagnostic> {
    match headers.get(index) {
        Some(header) => Diagnostic::new(header.text, header.value, error).in_file(header.file),
        None => Diagnostic::general(error.reason),
    }
}

/// The rule set's own headers in a file of them. It may have a title, and the other headers of an
/// orders file, so that one file can serve at the table and by mail.
pub fn in_file<'a>(
    text: &'a str,
    name: &'a str,
    rules: &'static RuleSet,
) -> Result<Vec<HeaderLine<'a>>, Box<Diagnostic>> {
    let mut cursor = Cursor::new(text);
    let mut headers = Vec::new();
    let mut is_title = true;
    let refuse = |part, reason| Err(Diagnostic::at(text, part, reason).in_file(Some(name)));
    while !cursor.is_done() {
        let line = cursor.take_uncommented();
        let header = HeaderLine::read(text, Some(name), line, rules);
        is_title &= header.is_none();
        match (header, Header::split(line)) {
            (Some(HeaderLine { key: "Include", .. }), _) => return refuse(line, reason!("file.nested_include")),
            (Some(HeaderLine { key: "Rules", value, .. }), _)
                if !registry::named(value).is_ok_and(|named| named.name == rules.name) =>
            {
                return refuse(value, reason!("file.other_rules", rules = rules.name));
            }
            (Some(header), _) if COMMON.contains(&header.key) => {}
            (Some(header), _) => headers.push(header),
            (None, Some((at, _))) if !is_title || closest_match(at, keys(rules)).is_some() => {
                return refuse(at, unknown_header(at, rules));
            }
            _ if lacks_its_colon(line, rules) => return refuse(line, reason!("file.among_headers")),
            _ if is_title || line.is_empty() => {}
            _ => return refuse(line, reason!("file.not_a_header", example = rules.headers.first())),
        }
    }
    Ok(headers)
}

/// Those in a challenge's attached files, and then those among the lines of its body.
pub fn in_mail<'a>(texts: &'a MailTexts, rules: &'static RuleSet) -> Result<Vec<HeaderLine<'a>>, Box<Diagnostic>> {
    let mut headers = Vec::new();
    for file in &texts.files {
        headers.extend(in_file(file, "attachment", rules)?);
    }
    let mut cursor = Cursor::new(&texts.body);
    let mut suspect_line = None;
    let mut follows_a_header = false;
    while !cursor.is_done() {
        let mut raw_line = cursor.peek_line();
        let line = cursor.take_uncommented();
        let is_among_headers =
            follows_a_header && HeaderLine::read(&texts.body, None, cursor.peek_line(), rules).is_some();
        follows_a_header = false;
        let mut header = match (HeaderLine::read(&texts.body, None, line, rules), Header::split(line)) {
            (Some(header), _) if header.key == "Include" && texts.files.is_empty() => {
                return Err(header.refuse(reason!("judge.include_by_mail")));
            }
            (Some(header), _) if !COMMON.contains(&header.key) => header,
            (None, Some((at, _))) if rules.headers.iter().any(|key| is_typo(at, key)) => {
                return Err(Diagnostic::at(&texts.body, at, unknown_header(at, rules)));
            }
            (None, Some((at, value))) if is_among_headers || has_figures(value) => {
                suspect_line.get_or_insert((at, unknown_header(at, rules)));
                continue;
            }
            _ if lacks_its_colon(line, rules) => {
                suspect_line.get_or_insert((line, reason!("file.among_headers")));
                continue;
            }
            _ => continue,
        };
        while !raw_line.contains('#')
            && looks_wrapped(raw_line, cursor.peek_line())
            && Header::split(cursor.peek_line()).is_none()
        {
            raw_line = cursor.peek_line();
            let more = cursor.take_uncommented();
            header.value = cursor.through(header.value, more);
        }
        headers.push(header);
        follows_a_header = true;
    }
    // With no header beside it, such a line is likelier to be talk.
    if let Some((part, reason)) = suspect_line
        && headers.iter().any(|header| header.file.is_none())
    {
        return Err(Diagnostic::at(&texts.body, part, reason));
    }
    if let Some(excess) = headers.get(MOST_HEADERS) {
        return Err(excess.refuse(reason!("judge.too_many_headers", most = MOST_HEADERS)));
    }
    match headers.iter().find(|header| !fits_a_record(header.value)) {
        Some(invalid) => Err(invalid.refuse(reason!("judge.unfit_header", most = LONGEST_VALUE))),
        None => Ok(headers),
    }
}

pub fn fits_a_record(value: &str) -> bool {
    value.is_ascii() && (1..=LONGEST_VALUE).contains(&value.len())
}

/// As the record writes it.
pub fn pinned(header: &Header) -> Header {
    Header::new(&header.key, one_line(&header.value))
}
