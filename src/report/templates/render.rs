//! Filling in a phrase by its key, from the operator's templates or else the built-in ones.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use minijinja::value::Serde;
use minijinja::{Error, Value, context};
use serde::Serialize;

use super::environment::Templates;
use super::phrase_set::PhraseSet;
use super::variation::{SEED, USE_COUNTS, UseCounts};

/// Stands in for a phrase that cannot be made. A letter is still sent: its dice have been thrown.
pub const MISSING: &str = "[words missing";

pub static BUILT_IN: LazyLock<Templates> = LazyLock::new(|| Templates::new(PhraseSet::built_in()));
/// The operator's phrases, with the built-in ones for those that he lacks.
pub static OVERRIDDEN: OnceLock<Templates> = OnceLock::new();

/// Fills in several phrases that belong together, with facts in common, and does not repeat itself.
pub struct VariedRenderer {
    common: Value,
}

impl VariedRenderer {
    /// The same `seed` always gives the same words.
    pub fn new(seed: &str, common: impl Serialize) -> Self {
        let variation = HashMap::from([
            (SEED.to_owned(), Value::from(seed)),
            (USE_COUNTS.to_owned(), Value::from_object(UseCounts::default())),
        ]);
        Self { common: context! { ..Value::from(variation), ..Value::from(Serde(common)) } }
    }

    pub fn render(&self, key: &str, facts: impl Serialize) -> String {
        fill_or_fall_back(key, &context! { ..self.common.clone(), ..Value::from(Serde(facts)) })
    }
}

/// Fills in a phrase. Where it has alternatives, the first is taken.
pub fn render(key: &str, facts: impl Serialize) -> String {
    fill_or_fall_back(key, &Serde(facts).into())
}

/// The rule set's own key for something, or else the one that all games share.
pub fn key_for(rules: &str, key: &str) -> String {
    let own = format!("{rules}.{key}");
    if has_phrase(&own) { own } else { key.to_owned() }
}

/// As [`key_for`], but a key that is missing may fall back on its neighbour `any`.
pub fn nearest_key(rules: &str, key: &str) -> Option<String> {
    in_use().phrases.nearest(rules, key)
}

pub fn has_phrase(key: &str) -> bool {
    in_use().phrases.contains(key)
}

fn in_use() -> &'static Templates {
    OVERRIDDEN.get().unwrap_or(&BUILT_IN)
}

/// An operator's phrase can still fail on a fact that is not there. The built-in one is then used.
fn fill_or_fall_back(key: &str, facts: &Value) -> String {
    if let Some(overridden) = OVERRIDDEN.get()
        && let Ok(text) = fill_or_log(overridden, key, facts)
    {
        return text;
    }
    match fill_or_log(&BUILT_IN, key, facts) {
        Ok(text) => {
            #[cfg(test)]
            super::old_templates_check::assert_can_fill(key, facts);
            text
        }
        Err(error) => format!("{MISSING}: {key}: {error}]"),
    }
}

fn fill_or_log(templates: &Templates, key: &str, facts: &Value) -> Result<String, Error> {
    templates.fill(key, facts.clone()).inspect_err(|error| tracing::error!("the phrase {key} cannot be made: {error}"))
}
