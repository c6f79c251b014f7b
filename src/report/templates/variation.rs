//! Choosing among a phrase's alternatives, so that a text varies but is always the same for one game.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use minijinja::Value;
use minijinja::value::Object;

use crate::dice::Digest;

/// The template variable that says with which alternative to begin.
pub const SEED: &str = "whim";
/// The template variable that holds the [`UseCounts`].
pub const USE_COUNTS: &str = "deck";

/// How often each phrase has been used in one letter or article, so that it is next worded another way.
#[derive(Debug, Default)]
pub struct UseCounts(Mutex<HashMap<String, usize>>);

impl Object for UseCounts {}

/// Gives how many times `key` was used before. Without counts, that is always none.
pub fn count_use(counts: &Value, key: &str) -> usize {
    let Some(UseCounts(counts)) = counts.downcast_object_ref() else { return 0 };
    let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
    let count = counts.entry(key.to_owned()).or_default();
    *count += 1;
    *count - 1
}

/// The seed says where to begin, and from there the alternatives are taken in turn.
pub fn choose(seed: &Value, counts: &Value, key: &str, alternatives: usize) -> usize {
    if alternatives < 2 || seed.is_undefined() {
        return 0;
    }
    let start = usize::from(Digest::of_text(format_args!("{seed} {key}")).0[0]);
    (start + count_use(counts, key)) % alternatives
}
