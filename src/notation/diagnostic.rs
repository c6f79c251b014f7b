//! What is wrong with a piece of text, and where.

use std::ops::Range;

use nom::Offset;

use crate::reason::Reason;

/// A reason, with the bytes that it is about in the text that was read.
#[derive(Clone, Debug, PartialEq)]
pub struct InputError {
    pub span: Range<usize>,
    pub reason: Reason,
    /// The legal orders most like the one written.
    pub nearest: Vec<String>,
    /// All of the text that was read, as it was probably meant.
    pub guess: Option<String>,
}

impl InputError {
    pub fn new(span: Range<usize>, reason: Reason) -> Self {
        Self { span, reason, nearest: Vec::new(), guess: None }
    }

    pub fn guessing(self, guess: impl Into<String>) -> Self {
        Self { guess: Some(guess.into()), ..self }
    }

    /// About the reason's offending word where `text` has it, and otherwise about all of `text`.
    pub fn of(text: &str, reason: Reason) -> Self {
        let span = reason.offending_word().and_then(|word| {
            let lower = text.to_ascii_lowercase();
            let word = word.to_ascii_lowercase();
            let mut spans = lower.rmatch_indices(&word).map(|(at, _)| at..at + word.len());
            spans.find(|span| !lower[span.end..].starts_with(|c: char| c.is_ascii_digit()))
        });
        Self::new(span.unwrap_or(0..text.len()), reason)
    }

    /// The same error seen from `whole`, of which the text that was read is the slice `part`.
    pub fn within(mut self, whole: &str, part: &str) -> Self {
        let by = whole.offset(part);
        self.span = self.span.start + by..self.span.end + by;
        self
    }
}

/// An error fixed to a line and column, ready to be shown with a caret.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// Set if the line is in a file that the one being read names, or that a mail has attached.
    pub file: Option<String>,
    pub line: usize,
    pub column: usize,
    pub width: usize,
    pub source: String,
    pub reason: Reason,
    pub nearest: Vec<String>,
    /// The line, or the order that it is part of, as it was probably meant.
    pub guess: Option<String>,
    /// The other bad lines of the same headers.
    pub others: Vec<Diagnostic>,
    /// Whether there are still more.
    pub is_cut_short: bool,
}

impl Diagnostic {
    /// Of the bad lines of one game's headers.
    pub const MOST_TOLD: usize = 20;

    /// The first by its place, with the others. There must be one.
    pub fn of_all(mut all: Vec<Self>) -> Box<Self> {
        all.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let is_cut_short = all.len() > Self::MOST_TOLD;
        all.truncate(Self::MOST_TOLD);
        let first = all.remove(0);
        Box::new(Self { others: all, is_cut_short, ..first })
    }

    /// This one, and then the others.
    pub fn each(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.others)
    }

    /// Places an error found in `part`, a slice of `whole`.
    pub fn new(whole: &str, part: &str, error: InputError) -> Box<Self> {
        let InputError { span, reason, nearest, guess } = error.within(whole, part);
        let (before, after) = whole.split_at_checked(span.start).unwrap_or((whole, ""));
        let before_on_line = before.rsplit('\n').next().unwrap_or_default();
        let after_on_line = after.split('\n').next().unwrap_or_default();
        let marked = after_on_line.get(..span.len()).unwrap_or(after_on_line);
        Box::new(Self {
            file: None,
            line: before.matches('\n').count() + 1,
            column: before_on_line.chars().count() + 1,
            width: marked.chars().count().max(1),
            source: format!("{before_on_line}{after_on_line}"),
            reason,
            nearest,
            guess,
            others: Vec::new(),
            is_cut_short: false,
        })
    }

    /// About all of `part`, or the reason's culprit in it.
    pub fn at(whole: &str, part: &str, reason: Reason) -> Box<Self> {
        Self::new(whole, part, InputError::of(part, reason))
    }

    pub fn in_file(mut self: Box<Self>, file: Option<&str>) -> Box<Self> {
        self.file = file.map(str::to_owned);
        for other in &mut self.others {
            other.file.clone_from(&self.file);
        }
        self
    }

    /// About no line in particular.
    pub fn general(reason: Reason) -> Box<Self> {
        let nothing = "";
        Self::at(nothing, nothing, reason)
    }
}
