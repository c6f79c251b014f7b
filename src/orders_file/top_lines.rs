//! Sorts the lines at the top of an orders file into its title, its headers, and lines that may be meant as headers.

use nom::Offset;

use super::scenario_headers::{self, HeaderLine, SIDES, is_typo, lacks_its_colon};
use crate::notation::{
    Clause, Command, Correction, Cursor, Diagnostic, Dialect, Header, Naming, Reading, ResignOrDraw,
};
use crate::reason::{closest_match, reason};
use crate::rules::{RuleSet, RulesKind};

/// After so many lines with no header among them, none is looked for.
const LONGEST_RUN_OF_STRAYS: usize = 25;

pub(super) struct TopLines<'a> {
    text: &'a str,
    rules: &'static RuleSet,
    pub title: Vec<&'a str>,
    pub headers: Vec<HeaderLine<'a>>,
    /// Each is a bad header, or else an order. It may take the names of the pieces to tell which.
    pub strays: Vec<&'a str>,
    /// All below them.
    pub rest: &'a str,
}

impl<'a> TopLines<'a> {
    pub fn read(text: &'a str, rules: &'static RuleSet) -> Result<Self, Box<Diagnostic>> {
        let mut top = Self { text, rules, title: Vec::new(), headers: Vec::new(), strays: Vec::new(), rest: text };
        let mut cursor = Cursor::new(text);
        let mut has_rules = false;
        let mut run_of_strays = 0;
        while !cursor.is_done() && run_of_strays < LONGEST_RUN_OF_STRAYS {
            let line = cursor.take_uncommented();
            match top.header_in(line) {
                _ if line.is_empty() => {}
                Some(header) if !SIDES.contains(&header.key) => {
                    has_rules |= header.key == "Rules";
                    run_of_strays = 0;
                    top.headers.push(header);
                }
                header => match (header, read_as_order(line, rules)) {
                    (_, Reading::Order(_)) if !has_rules && !may_be_title(line) => {
                        return Err(Diagnostic::at(text, line, reason!("file.order_above_headers")));
                    }
                    // `White: resign` is an order, and `White: King Arthur` a header.
                    (Some(_), Reading::Order(_) | Reading::Malformed(_)) if has_rules => break,
                    (Some(header), _) => top.headers.push(header),
                    (None, _) if !has_rules && !top.spoils_the_title(line) => top.title.push(line),
                    (None, reading) if has_rules && !top.may_be_a_header(line, &reading, &cursor) => break,
                    (None, _) => {
                        run_of_strays += 1;
                        top.strays.push(line);
                    }
                },
            }
            top.rest = cursor.rest();
        }
        Ok(top)
    }

    /// Gives the first stray that is an order, and all below it, back to the rest. `names` are those of the pieces.
    pub fn end_at_first_order(&mut self, names: &[String]) {
        let Some(index) = self.strays.iter().position(|line| self.is_an_order(line, names)) else { return };
        let start = self.text.offset(self.strays[index]);
        self.strays.truncate(index);
        self.headers.retain(|header| self.text.offset(header.line) < start);
        self.rest = &self.text[start..];
    }

    /// A later version may have made a header of a word that begins an order in this one.
    fn header_in(&self, line: &'a str) -> Option<HeaderLine<'a>> {
        HeaderLine::read(self.text, None, line, self.rules).filter(|header| {
            self.rules.headers.contains(&header.key)
                || scenario_headers::is_common(header.key)
                || !matches!(read_as_order(line, self.rules), Reading::Order(_))
        })
    }

    fn spoils_the_title(&self, line: &str) -> bool {
        match Header::split(line) {
            Some((key, _)) => !self.headers.is_empty() || self.is_near_a_key(key),
            None => lacks_its_colon(line, self.rules),
        }
    }

    /// `below` stands after the line.
    fn may_be_a_header(&self, line: &str, reading: &Reading<String>, below: &Cursor<'a>) -> bool {
        let key = Header::split(line).map(|(key, _)| key);
        let is_above_a_header = || {
            let mut below = below.clone();
            let mut lines = std::iter::from_fn(|| (!below.is_done()).then(|| below.take_uncommented()));
            lines.find(|line| !line.is_empty()).and_then(|line| self.header_in(line)).is_some_and(must_be_at_the_top)
        };
        let looks_like_one = || is_above_a_header() || key.is_some_and(|key| self.is_near_a_key(key));
        match (self.rules.kind, reading) {
            // In a free game `Weather: fine` is prose like any other.
            (RulesKind::Free(_), Reading::Prose) => looks_like_one() || lacks_its_colon(line, self.rules),
            (RulesKind::Free(_), _) => false,
            (RulesKind::Judged(_), Reading::Prose) => true,
            (RulesKind::Judged(_), Reading::Malformed(_)) => {
                key.is_some() || is_above_a_header() || lacks_its_colon(line, self.rules)
            }
            (RulesKind::Judged(_), Reading::Order(_)) => key.is_some() && looks_like_one(),
        }
    }

    /// Only the names of the pieces tell `Ajax: charge` from `Weather: fine`.
    fn is_an_order(&self, line: &str, names: &[String]) -> bool {
        let is_above = |header: &HeaderLine| self.text.offset(line) < self.text.offset(header.line);
        let is_above_rules = self.headers.iter().any(|header| header.key == "Rules" && is_above(header));
        if is_above_rules || matches!(self.rules.kind, RulesKind::Free(_)) {
            return false;
        }
        let is_among_headers = self.headers.iter().any(|header| is_above(header) && must_be_at_the_top(*header));
        let Some((key, _)) = Header::split(line) else {
            return !is_among_headers && !lacks_its_colon(line, self.rules);
        };
        let lower = key.to_lowercase();
        if Clause::may_be_seat(key) || ["all", "result"].contains(&&*lower) || names.contains(&lower) {
            return true;
        }
        if is_among_headers || self.is_near_a_key(key) {
            return false;
        }
        let begins_an_order = !self.rules.read(key).is_prose();
        let is_near_a_name = closest_match(key, names.iter().map(String::as_str)).is_some();
        !read_as_order(line, self.rules).is_prose() && (begins_an_order || is_near_a_name)
    }

    fn is_near_a_key(&self, word: &str) -> bool {
        scenario_headers::keys(self.rules).any(|key| is_typo(word, key))
    }
}

/// `White:` may head an order, and `Seed:` may stand among them.
fn must_be_at_the_top(header: HeaderLine) -> bool {
    !SIDES.contains(&header.key) && header.key != "Seed"
}

pub(super) fn read_as_order(line: &str, rules: &RuleSet) -> Reading<String> {
    let piece = Cursor::new(line).take_piece();
    let body = Clause::read(piece.split('[').next().unwrap_or(piece).trim_end(), Clause::may_be_seat).body;
    match rules.read(body) {
        order @ Reading::Order(_) => order,
        _ if ResignOrDraw::read(body).is_some()
            || Command::is_talk_or_query(body)
            || !Correction::read(body).is_prose()
            || !Naming::read(body).is_prose() =>
        {
            Reading::Order(body.to_owned())
        }
        no_order => no_order,
    }
}

/// `Zulu attack` reads as an order, but is not spelt as one.
fn may_be_title(line: &str) -> bool {
    line.starts_with(char::is_uppercase)
        && !line.contains(|c: char| c.is_ascii_digit() || c == ':')
        && ResignOrDraw::read(line).is_none()
}
