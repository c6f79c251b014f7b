//! Orders in a commander's own words. The notation is read with no position; this has one, and so knows the names.
//!
//! Every word of a sentence must be understood, or the sentence is no order. A game supplies its verbs as a
//! [`Grammar`]; subjects, names, numbers, and the telling of a remark from an order gone wrong are the same for all.
//!
//! Each module imports only from those before it in this order: `words`, `numbers`, `names`, `sentences`, `remarks`,
//! `grammar_trait`, `plain_form`, `subjects`, `word_order`, `clauses`, `repair`, `interpret`.

mod clauses;
mod grammar_trait;
mod interpret;
mod names;
pub mod numbers;
mod plain_form;
mod remarks;
mod repair;
mod sentences;
mod subjects;
mod word_order;
mod words;

pub use self::grammar_trait::{Clause, Draft, Grammar, Reach, Stumble, Trouble};
pub use self::interpret::{Interpretation, Meaning, Speech, interpret};
pub use self::names::{Found, Names, Thing, Whose};
pub use self::remarks::{Likeness, likeness};
pub use self::sentences::sentences;
pub use self::words::{Word, Words, split_words, unaccented};
