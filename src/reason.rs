//! Why something was refused, as data. The words are in `templates/`, under the reason's key.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub key: &'static str,
    pub facts: Vec<(&'static str, Value)>,
    /// Its phrase sees this one's words as `because`.
    pub cause: Option<Box<Reason>>,
}

impl Reason {
    pub fn new(key: &'static str) -> Self {
        Self { key, facts: Vec::new(), cause: None }
    }

    pub fn with(mut self, name: &'static str, fact: impl Serialize) -> Self {
        self.facts.push((name, serde_json::to_value(fact).unwrap_or_default()));
        self
    }

    pub fn because(self, cause: Self) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }

    pub fn fact(&self, wanted: &str) -> Option<&Value> {
        self.facts.iter().find(|(name, _)| *name == wanted).map(|(_, fact)| fact)
    }

    /// The word of the order that is at fault: the fact named `at`. The caret goes under it.
    pub fn offending_word(&self) -> Option<&str> {
        self.fact("at")?.as_str()
    }
}

/// A reason that can be stored, to be worded later.
#[derive(Serialize, Deserialize)]
pub struct SavedReason {
    pub key: String,
    pub facts: Map<String, Value>,
    pub cause: Option<Box<SavedReason>>,
}

impl SavedReason {
    pub fn of(Reason { key, facts, cause }: &Reason) -> Self {
        Self {
            key: (*key).to_owned(),
            facts: facts.iter().map(|(name, fact)| ((*name).to_owned(), fact.clone())).collect(),
            cause: cause.as_deref().map(|cause| Self::of(cause).into()),
        }
    }
}

/// `reason!("key", from, at = to)`. A test checks that every key written so has its phrase.
macro_rules! reason {
    ($key:literal $(, $name:ident $(= $fact:expr)?)* $(,)?) => {
        $crate::reason::Reason::new($key)
            $(.with(stringify!($name), $crate::reason::reason!(@fact $name $($fact)?)))*
    };
    (@fact $name:ident) => { &$name };
    (@fact $name:ident $fact:expr) => { &$fact };
}
pub(crate) use reason;

/// The known word that `word` is most likely a misspelling of.
pub fn closest_match<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness >= 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}
