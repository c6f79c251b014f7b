//! A record's entries just as they are written, with their hashes, before any is believed.

use nom::Offset;

use super::entry::Entry;
use super::ledger::{first_head, next_head};
use super::line_folding::{self, Line};
use super::signature::{PublicKey, Receipt, Verifier};
use crate::dice::Digest;
use crate::notation::{Diagnostic, GameId};
use crate::reason::Reason;

pub struct Transcript<'a> {
    text: &'a str,
    /// Up to the last signature.
    pub(super) lines: Vec<Line<'a>>,
    /// The head after no entries, after one, and so on.
    heads: Vec<Digest>,
    /// Whether it had been quoted or re-wrapped.
    pub was_mended: bool,
}

impl<'a> Transcript<'a> {
    /// `text` has been cleaned.
    pub fn of(text: &'a str) -> Self {
        let as_folded = Self::of_lines(text, line_folding::unfold(text), false);
        if as_folded.first_false_head().is_none() && as_folded.true_heads() > 0 {
            return as_folded;
        }
        let salvaged = Self::of_lines(text, line_folding::salvage(text), true);
        if salvaged.true_heads() > as_folded.true_heads() { salvaged } else { as_folded }
    }

    fn of_lines(text: &'a str, mut lines: Vec<Line<'a>>, was_mended: bool) -> Self {
        if let Some(last) = lines.iter().rposition(|line| line.text.starts_with("Signed:")) {
            lines.truncate(last + 1);
        }
        let mut heads = vec![first_head()];
        for (index, line) in lines.iter().enumerate() {
            heads.push(next_head(heads[index], &line.text));
        }
        Self { text, lines, heads, was_mended }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn entry(&self, index: usize) -> Option<&str> {
        self.lines.get(index).map(|line| &*line.text)
    }

    /// The hash of the first so many entries.
    pub fn head(&self, entries: u64) -> Option<Digest> {
        self.heads.get(usize::try_from(entries).ok()?).copied()
    }

    /// The entries as the judge folded them, with nothing that was added to this copy.
    pub fn clean_copy(&self) -> String {
        line_folding::fold(&self.lines.iter().map(|line| line.text.to_string()).collect::<Vec<_>>())
    }

    /// Whatever follows the last signature.
    pub fn rest(&self) -> &'a str {
        let end = self.lines.last().map(|line| self.text.offset(line.source) + line.source.len());
        &self.text[end.unwrap_or(self.text.len())..]
    }

    /// The game and the key that it names.
    pub fn claim(&self) -> Option<(GameId, PublicKey)> {
        match (Entry::parse(self.entry(1)?)?, Entry::parse(self.entry(2)?)?) {
            (Entry::Game(game), Entry::Key(key)) => Some((game, key)),
            _ => None,
        }
    }

    /// Whether the key that it names has signed this entry as it stands.
    pub fn is_vouched_for(&self, index: usize) -> bool {
        let Some(((game, key), receipt)) =
            self.claim().zip(self.receipts().find(|receipt| receipt.entries > index as u64))
        else {
            return false;
        };
        self.head(receipt.entries) == Some(receipt.head) && Verifier::new(key).accepts(&game, &receipt)
    }

    /// Points at an entry, or past the end at the last.
    pub fn diagnostic(&self, index: usize, reason: Reason) -> Box<Diagnostic> {
        match self.lines.get(index).or(self.lines.last()) {
            Some(line) => Diagnostic::at(self.text, line.source, reason),
            None => Diagnostic::general(reason),
        }
    }

    pub(super) fn line_number(&self, index: usize) -> usize {
        let above = self.lines.get(index).map_or(self.text, |line| &self.text[..self.text.offset(line.source)]);
        above.matches('\n').count() + 1
    }

    pub(super) fn diagnostic_in_rest(&self, part: &str, reason: Reason) -> Box<Diagnostic> {
        Diagnostic::at(self.text, part, reason)
    }

    /// Every signature in it, unchecked.
    pub fn receipts(&self) -> impl Iterator<Item = Receipt> {
        let signed = self.lines.iter().zip(0..).filter(|(line, _)| line.text.starts_with("Signed:"));
        signed.map(|(line, entries)| match Entry::parse(&line.text) {
            Some(Entry::Signed { head, signature }) => Receipt { entries, head, signature },
            _ => Receipt { entries, head: Digest::default(), signature: Default::default() },
        })
    }

    fn first_false_head(&self) -> Option<Receipt> {
        self.receipts().find(|receipt| self.head(receipt.entries) != Some(receipt.head))
    }

    fn true_heads(&self) -> usize {
        self.receipts().take_while(|receipt| self.head(receipt.entries) == Some(receipt.head)).count()
    }
}
