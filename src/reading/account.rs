//! What each line of a mail was taken for.

use crate::notation::{Diagnostic, Reply};

#[derive(Clone, Debug)]
pub struct Line {
    /// As he wrote it. A line of several sentences or commands is several of these, and a wrapped one may be one.
    pub text: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// In notation.
    Order(String),
    Remark,
    /// A guess that is empty says that it may well be a remark.
    Doubt(Box<Diagnostic>),
}

/// The whole mail as it was probably meant.
#[derive(Clone, Debug)]
pub struct Guess {
    /// What `yes` stands for.
    pub text: String,
    /// What that comes to, in notation.
    pub commands: Vec<String>,
}

/// A mail's lines, of which some may be in doubt.
#[derive(Clone, Debug, Default)]
pub struct Account {
    pub lines: Vec<Line>,
    pub guess: Option<Guess>,
}

impl Account {
    pub fn of_one_doubt(doubt: Box<Diagnostic>) -> Self {
        Self { lines: vec![Line { text: doubt.source.trim().to_owned(), verdict: Verdict::Doubt(doubt) }], guess: None }
    }

    pub fn doubts(&self) -> impl Iterator<Item = &Diagnostic> {
        self.lines
            .iter()
            .filter_map(|line| if let Verdict::Doubt(doubt) = &line.verdict { Some(&**doubt) } else { None })
    }

    /// Whether it has no order, and nothing but what may well be remarks.
    pub fn is_likely_all_talk(&self) -> bool {
        self.lines.iter().all(|line| match &line.verdict {
            Verdict::Order(_) => false,
            Verdict::Remark => true,
            Verdict::Doubt(doubt) => doubt.guess.as_deref() == Some(""),
        })
    }
}

pub struct MailReading<'a> {
    pub account: Account,
    /// What is to be carried out. With any doubt there is none.
    pub reply: Option<Reply<'a>>,
}
