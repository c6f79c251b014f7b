//! The few questions that the reader asks about the judge's own language. Nothing else in `mail` knows any of it.

use crate::engine::AnyRules;
use crate::free;
use crate::judge::{Pass, Token};
use crate::notation::{self, Reply};

/// Whether some game could obey it.
pub fn is_order(line: &str) -> bool {
    const LONGEST: usize = 4_000;
    line.len() <= LONGEST && Reply::read(line, &AnyRules).is_ok_and(|reply| !reply.instructions.is_empty())
}

/// Whether it looks like an order of some game's, even if it has a mistake in it.
pub fn is_meant_as_order(text: &str) -> bool {
    notation::is_meant_as_order(text, &AnyRules)
}

pub fn is_roll(line: &str) -> bool {
    free::is_roll(line)
}

pub fn speaks_of_a_roll(line: &str) -> bool {
    free::is_roll(line.trim_start()) || free::mentions_a_roll(line)
}

pub fn has_reply_code(text: &str) -> bool {
    Token::find_in(text).next().is_some() || Pass::find_in(text).next().is_some()
}
