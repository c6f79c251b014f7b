//! A mail's body with a role for each line, and the texts that the judge takes from it.

use super::line::{Line, Role, is_picture, letters};
use super::quoted_lines::{self, Quotations};
use super::writer::Writer;
use super::{glued_words, notices, private_lines};
use crate::mail::read::quotation::{SortedText, before_marker, sort_lines, unquoted};
use crate::mail::read::signature;
use crate::mail::read::vocabulary_trait::is_order;
use crate::notation::LeftOut;
use crate::reason::Reason;

pub struct Layout<'a> {
    pub(super) lines: Vec<Line<'a>>,
    quotations: Quotations,
}

impl<'a> Layout<'a> {
    /// `text` has been cleaned. `has_more_than_body`: a file or an order in the subject came with it.
    pub fn of(text: &'a str, writer: &Writer, has_more_than_body: bool) -> Result<Self, Reason> {
        let mut lines = glued_words::lines(text, writer);
        notices::mark(&mut lines);
        let quotations = quoted_lines::mark(&mut lines, writer, has_more_than_body)?;
        private_lines::mark(&mut lines, writer);
        Ok(Self { lines, quotations })
    }

    /// For the search for commands.
    pub fn sorted(&self) -> SortedText {
        let mut text = String::new();
        for line in &self.lines {
            match line.role {
                Role::Added | Role::Private | Role::Doubtful => {}
                _ if is_picture(line.text) => {}
                Role::Quoted if unquoted(line.text).is_none() => text.extend(["> ", line.text]),
                _ => text.push_str(line.text),
            }
            text.push('\n');
        }
        let mut sorted = sort_lines(&text, self.quotations.unmarked);
        if self.lines.iter().any(|line| line.role == Role::Doubtful) {
            let others = sorted.doubtful.lines().chain(std::iter::repeat(""));
            let doubtful = self
                .lines
                .iter()
                .zip(others)
                .map(|(line, other)| if line.role == Role::Doubtful { line.text } else { other });
            sorted.doubtful = doubtful.collect::<Vec<_>>().join("\n").trim_end().to_owned();
        }
        sorted
    }

    /// For a game that is played in prose: his words, and what is left of a signature below two dashes.
    pub fn prose(&self) -> (String, String) {
        let is_own = |line: &Line| line.role == Role::Own && !is_picture(line.text);
        let dashes = self.lines.iter().rposition(|line| is_own(line) && signature::begins_block(line.text));
        let last = self.lines.iter().rposition(Line::has_own_words);
        let phones = last.filter(|at| signature::unsigned(self.lines[*at].text).trim().is_empty());
        let start = dashes.or(phones).unwrap_or(self.lines.len());
        let is_quoted = |line: &&Line| matches!(line.role, Role::Quoted | Role::Unmarked);
        let end = start + self.lines[start..].iter().take_while(|line| !is_quoted(line)).count();
        let join = |lines: &mut dyn Iterator<Item = &Line>| {
            let mut texts: Vec<_> = lines.map(|line| if is_own(line) { line.text } else { "" }).collect();
            texts.dedup_by(|text, above| text.trim().is_empty() && above.trim().is_empty());
            while texts.pop_if(|text| text.trim().is_empty()).is_some() {}
            texts.join("\n")
        };
        (join(&mut self.lines[..start].iter().chain(&self.lines[end..])), join(&mut self.lines[start..end].iter()))
    }

    /// The first line that such a game must ask about.
    pub fn doubtful_prose(&self) -> Option<String> {
        let mut is_signed = false;
        let mut unsure = self.lines.iter().filter(|line| matches!(line.role, Role::Unsure | Role::Doubtful));
        let found = unsure.find(|line| {
            is_signed |= signature::begins_block(line.text);
            let is_quoted = unquoted(line.text).is_some() || before_marker(line.text).is_some();
            !line.is_blank() && !is_picture(line.text) && !is_quoted && (!is_signed || is_order(line.text))
        });
        found.map(|line| line.text.trim().to_owned())
    }

    pub fn left_out(&self) -> LeftOut {
        // Those of a quoted mail are no news to him.
        let above = &self.lines[..self.quotations.unmarked.map_or(self.lines.len(), |it| it.first_line)];
        let signature_lines = above.iter().filter(|line| line.role == Role::Private).count();
        LeftOut { signature_lines, has_unmarked_mail: self.quotations.has_unmarked_mail, pictures: 0 }
    }

    pub fn has_lone_answer(&self) -> bool {
        self.quotations.has_lone_answer
    }

    /// Whether the writer and his signature say the same in both.
    pub fn has_same_words(&self, other: &Self) -> bool {
        let all = |layout: &Self| {
            let his = layout.lines.iter().filter(|line| line.has_own_words() || line.role == Role::Private);
            his.map(|line| letters(line.text)).collect::<String>()
        };
        all(self) == all(other)
    }
}
