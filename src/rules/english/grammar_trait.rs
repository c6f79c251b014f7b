//! What a game supplies so that its orders can be written in English.

use super::names::Names;
use super::words::{Word, Words};
use crate::reason::Reason;

pub trait Grammar {
    /// A verb with all that goes with it, as yet for no unit in particular.
    type Command: Clone;
    /// A sentence with one of these looks like an order. They have spaces between them.
    const VERBS: &'static str;
    /// Whether a line with no subject is for the units of the line above.
    const CARRIES_SUBJECT_DOWN: bool;
    /// After "all", these do not mean every unit: "all guns".
    const NOT_EVERY_UNIT: &'static str = "";

    fn names(&self) -> &Names;

    /// What the game can be told, for one who was not understood.
    fn hint(&self) -> Reason;

    /// Puts a sentence of some shape that only this game has into the usual one.
    fn reword(&self, _words: &mut Vec<Word>) {}

    /// Takes one command. It leaves whatever it does not understand.
    fn command(&self, words: &mut Words) -> Result<Self::Command, Stumble>;

    /// What "do not" makes of a command, if the rules have a way to say that.
    fn negate(&self, command: Self::Command) -> Option<Self::Command>;

    /// The orders that a whole mail's clauses come to, in notation. Whatever is in doubt is at its best guess.
    fn draft(&self, clauses: &[Clause<Self::Command>]) -> Draft;
}

pub enum Stumble {
    Unknown,
    /// It is understood, and the rules have no such thing.
    Refused(Reason),
}

#[derive(Clone)]
pub struct Clause<C> {
    /// Its place among the mail's sentences.
    pub sentence: usize,
    pub subject: Subject,
    pub command: C,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// By their places among the names.
    pub units: Vec<usize>,
    pub reach: Reach,
    /// Those after "except".
    pub excepted: Vec<usize>,
}

/// The more particular of two orders is the one that a unit obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Nobody is named. The units are those that were named last, if any were.
    Unsaid,
    All,
    Kind,
    Named,
}

#[derive(Default)]
pub struct Draft {
    /// Each with the sentences that went into it.
    pub orders: Vec<(Vec<usize>, String)>,
    /// What a sentence comes to, where that is less than a whole order.
    pub parts: Vec<(usize, String)>,
    pub troubles: Vec<Trouble>,
}

impl Draft {
    /// For a game with one order for a whole side: notes what each sentence comes to alone, and gives the sentences.
    pub fn add_parts<C>(&mut self, clauses: &[Clause<C>], write: impl Fn(&[Clause<C>]) -> String) -> Vec<usize> {
        let sentences = clauses.chunk_by(|one, next| one.sentence == next.sentence);
        self.parts.extend(sentences.clone().map(|own| (own[0].sentence, write(own))));
        sentences.map(|own| own[0].sentence).collect()
    }
}

/// Why a sentence that was read cannot be obeyed as it stands.
pub struct Trouble {
    pub sentence: usize,
    pub reason: Reason,
    /// Whether the draft has something in its place that is worth offering.
    pub has_guess: bool,
}
