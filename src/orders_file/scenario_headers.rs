//! Finds a scenario's header lines in a file or a mail, and keeps where each stood. `rules::scenario_reader` gives them meaning.

use crate::engine::registry;
use crate::notation::text::{looks_wrapped, one_line};
use crate::notation::{Clause, Cursor, Diagnostic, Header, InputError, MailTexts};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::RuleSet;

pub(super) const MOST_HEADERS: usize = 500;
const LONGEST_VALUE: usize = 2_000;
/// The headers that name the commanders.
pub(super) const SIDES: [&str; 2] = ["White", "Black"];
/// The headers of every game.
const COMMON: [&str; 6] = ["Rules", "Version", "Seed", "Include", SIDES[0], SIDES[1]];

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
    /// `None` unless the line is a header that these rules know, or that their newest version does.
    pub fn read(text: &'a str, file: Option<&'a str>, line: &'a str, rules: &'static RuleSet) -> Option<Self> {
        let (key, value) = Header::split(line)?;
        let is_it = |known: &&str| known.eq_ignore_ascii_case(key);
        let key = keys(rules).find(is_it).or_else(|| keys(registry::newest(rules)).find(is_it))?;
        Some(Self { key, line, value, text, file })
    }

    pub fn header(&self) -> Header {
        Header::new(self.key, self.value)
    }

    /// For an error in its value.
    pub(super) fn locate(&self, error: InputError) -> Box<Diagnostic> {
        Diagnostic::new(self.text, self.value, error).in_file(self.file)
    }

    fn refuse(&self, reason: Reason) -> Box<Diagnostic> {
        Diagnostic::at(self.text, self.line, reason).in_file(self.file)
    }
}

/// The headers of one game, from all the places where a player wrote them.
#[derive(Default)]
pub struct WrittenHeaders<'a> {
    /// The rule set's own.
    pub headers: Vec<HeaderLine<'a>>,
    versions: Vec<HeaderLine<'a>>,
    pub(super) unread: Vec<UnreadLine>,
}

/// A line that is refused before the rule set sees it.
pub(super) struct UnreadLine {
    pub diagnostic: Diagnostic,
    /// With the key that it was likeliest meant to have.
    pub as_meant: Header,
}

impl<'a> WrittenHeaders<'a> {
    pub fn is_empty(&self) -> bool {
        self.line_count() == 0
    }

    pub fn to_headers(&self) -> Vec<Header> {
        self.headers.iter().map(HeaderLine::header).collect()
    }

    /// The version of the rules that any `Version:` lines name.
    pub fn version(&self, newest: &'static RuleSet) -> Result<Option<&'static RuleSet>, Box<Diagnostic>> {
        let mut named = None::<&RuleSet>;
        for line in &self.versions {
            let refuse = |reason| line.locate(InputError::of(line.value, reason));
            let number =
                line.value.parse().map_err(|_| refuse(reason!("file.bad_version", newest = newest.version)))?;
            if let Some(other) = named.map(|rules| rules.version).filter(|other| *other != number) {
                return Err(refuse(reason!("house.two_versions", at = line.value, other)));
            }
            named = Some(registry::in_version(newest, number).map_err(refuse)?);
        }
        Ok(named)
    }

    pub(super) fn line_count(&self) -> usize {
        self.headers.len() + self.versions.len() + self.unread.len()
    }

    /// Of the headers of every game, only `Version:` says anything about a scenario.
    pub(super) fn add(&mut self, header: HeaderLine<'a>) {
        if header.key == "Version" {
            self.versions.push(header);
        } else if !is_common(header.key) {
            self.headers.push(header);
        }
    }

    /// A file of headers. It may have a title, and the other headers of an orders file, so that one file can serve at
    /// the table and by mail.
    pub(super) fn add_file(
        &mut self,
        text: &'a str,
        name: &'a str,
        rules: &'static RuleSet,
    ) -> Result<(), Box<Diagnostic>> {
        let mut cursor = Cursor::new(text);
        let mut is_title = true;
        while !cursor.is_done() && !self.has_enough_unread() {
            let line = cursor.take_uncommented();
            let header = HeaderLine::read(text, Some(name), line, rules);
            is_title &= header.is_none();
            match (header, Header::split(line)) {
                (Some(header @ HeaderLine { key: "Include", .. }), _) => {
                    self.refuse(&header, reason!("file.nested_include"));
                }
                // Every other line would be wrong too.
                (Some(header @ HeaderLine { key: "Rules", value, .. }), _)
                    if !registry::named(value).is_ok_and(|named| named.name == rules.name) =>
                {
                    return Err(header.locate(InputError::of(value, reason!("file.other_rules", rules = rules.name))));
                }
                (Some(header), _) => self.add(header),
                (None, Some((at, _))) if !is_title || closest_match(at, keys(rules)).is_some() => {
                    self.refuse_stray(text, Some(name), line, rules);
                }
                _ if lacks_its_colon(line, rules) => self.refuse_stray(text, Some(name), line, rules),
                _ if is_title || line.is_empty() => {}
                _ => {
                    let reason = reason!("file.not_a_header", example = rules.headers.first());
                    self.add_unread(Diagnostic::at(text, line, reason).in_file(Some(name)), line, rules);
                }
            }
        }
        Ok(())
    }

    pub(super) fn refuse(&mut self, header: &HeaderLine, reason: Reason) {
        if !self.has_enough_unread() {
            self.unread.push(UnreadLine { diagnostic: *header.refuse(reason), as_meant: header.header() });
        }
    }

    /// For a line among the headers that has an unknown key, or none.
    pub(super) fn refuse_stray(&mut self, text: &str, file: Option<&str>, line: &str, rules: &'static RuleSet) {
        if self.has_enough_unread() {
            return;
        }
        let diagnostic = match Header::split(line) {
            Some((at, _)) => Diagnostic::at(text, at, unknown_header(at, rules)),
            None => Diagnostic::at(text, line, reason!("file.among_headers")),
        };
        self.add_unread(diagnostic.in_file(file), line, rules);
    }

    #[expect(clippy::boxed_local, reason = "a diagnostic is made in its box")]
    fn add_unread(&mut self, diagnostic: Box<Diagnostic>, line: &str, rules: &'static RuleSet) {
        let (word, value) = line.split_once([':', ' ']).unwrap_or((line, ""));
        let as_meant = Header::new(closest_match(word, keys(rules)).unwrap_or(word), value);
        self.unread.push(UnreadLine { diagnostic: *diagnostic, as_meant });
    }

    /// One more than is told shows that there are more.
    fn has_enough_unread(&self) -> bool {
        self.unread.len() > Diagnostic::MOST_TOLD
    }
}

pub(super) fn is_common(key: &str) -> bool {
    COMMON.contains(&key)
}

pub fn keys(rules: &'static RuleSet) -> impl Iterator<Item = &'static str> {
    COMMON.iter().chain(rules.headers).copied()
}

fn unknown_header(at: &str, rules: &'static RuleSet) -> Reason {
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

/// Those in a challenge's attached files, and then those among the lines of its body.
pub fn in_mail<'a>(texts: &'a MailTexts, rules: &'static RuleSet) -> Result<WrittenHeaders<'a>, Box<Diagnostic>> {
    let mut written = WrittenHeaders::default();
    for file in &texts.files {
        written.add_file(file, "attachment", rules)?;
    }
    let mut cursor = Cursor::new(&texts.body);
    let mut suspect_lines = Vec::new();
    let mut suspect_versions = Vec::new();
    let mut follows_a_header = false;
    while !cursor.is_done() {
        let mut raw_line = cursor.peek_line();
        let line = cursor.take_uncommented();
        let is_among_headers =
            follows_a_header && HeaderLine::read(&texts.body, None, cursor.peek_line(), rules).is_some();
        follows_a_header = false;
        match (HeaderLine::read(&texts.body, None, line, rules), Header::split(line)) {
            (Some(header), _) if header.key == "Include" && texts.files.is_empty() => {
                return Err(header.refuse(reason!("judge.include_by_mail")));
            }
            // A signature may give a program's.
            (Some(header), _) if header.key == "Version" && header.value.parse::<u32>().is_err() => {
                suspect_versions.push(header);
            }
            (Some(header), _) if is_common(header.key) => written.add(header),
            (Some(mut header), _) => {
                while !raw_line.contains('#')
                    && looks_wrapped(raw_line, cursor.peek_line())
                    && Header::split(cursor.peek_line()).is_none()
                {
                    raw_line = cursor.peek_line();
                    let more = cursor.take_uncommented();
                    header.value = cursor.through(header.value, more);
                }
                written.add(header);
                follows_a_header = true;
            }
            (None, Some((at, _))) if rules.headers.iter().any(|key| is_typo(at, key)) => {
                written.refuse_stray(&texts.body, None, line, rules);
            }
            (None, Some((_, value))) if is_among_headers || has_figures(value) => suspect_lines.push(line),
            _ if lacks_its_colon(line, rules) => suspect_lines.push(line),
            _ => {}
        }
    }
    // With no header beside it, such a line is likelier to be talk.
    if written.headers.iter().any(|header| header.file.is_none()) {
        written.versions.extend(suspect_versions);
        for line in suspect_lines {
            written.refuse_stray(&texts.body, None, line, rules);
        }
    }
    if let Some(excess) = written.headers.get(MOST_HEADERS) {
        return Err(excess.refuse(reason!("judge.too_many_headers", most = MOST_HEADERS)));
    }
    let unfit: Vec<_> = written.headers.extract_if(.., |header| !fits_a_record(header.value)).collect();
    for header in unfit {
        written.refuse(&header, reason!("judge.unfit_header", most = LONGEST_VALUE));
    }
    Ok(written)
}

pub fn fits_a_record(value: &str) -> bool {
    let is_fit = |c: char| c.is_ascii() || c.is_alphabetic() || matches!(c, '\u{300}'..='\u{36f}' | '\u{2019}');
    value.chars().all(is_fit) && (1..=LONGEST_VALUE).contains(&value.len())
}

/// As the record writes it.
pub fn pinned(header: &Header) -> Header {
    Header::new(&header.key, one_line(&header.value))
}
