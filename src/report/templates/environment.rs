//! MiniJinja's environment: its settings, and the functions that templates may call.

use std::collections::HashMap;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Rest};
use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value, context};

use super::phrase_set::PhraseSet;
use super::second_person::{self, READER};
use super::variation::{self, SEED, USE_COUNTS};
use super::{grammar_filters, markup};

/// What a phrase hands on to those that it calls.
const INHERITED: [&str; 8] = ["who", "rules", "names", "house_words", "same", READER, SEED, USE_COUNTS];

/// A set of phrases, ready to be filled in.
pub struct Templates {
    pub phrases: Arc<PhraseSet>,
    environment: Environment<'static>,
}

impl Templates {
    pub fn new(phrases: PhraseSet) -> Self {
        let phrases = Arc::new(phrases);
        let mut environment = without_phrases();

        // `key` or `2#key`: the number goes first so that `.html` still ends the name and turns on escaping.
        let set = Arc::clone(&phrases);
        environment.set_loader(move |name: &str| {
            let (index, key) = name.split_once('#').unwrap_or(("0", name));
            let Ok(index) = index.parse::<usize>() else { return Ok(None) };
            Ok(set.alternatives(key).get(index).cloned())
        });

        let set = Arc::clone(&phrases);
        environment.add_function("phrase", move |state: &State, key: &str, it: Option<Value>, named: Kwargs| {
            let key = if key.starts_with('.') { format!("{}{key}", variable(state, "book")) } else { key.to_owned() };
            call_phrase(state, &set, &key, it, &named)
        });

        let set = Arc::clone(&phrases);
        environment.add_function("word", move |state: &State, key: &str, it: Option<Value>, named: Kwargs| {
            if let Some(word) = variable(state, "house_words").get_attr(key).unwrap_or_default().as_str() {
                return Ok(word.to_owned());
            }
            let key = format!("words.{key}");
            let key = set.nearest(&variable(state, "rules").to_string(), &key).unwrap_or(key);
            call_phrase(state, &set, &key, it, &named)
        });

        second_person::add_functions(&mut environment);
        environment.add_function("any", any);
        environment.add_function("is_new", is_new);
        Self { phrases, environment }
    }

    pub fn fill(&self, key: &str, facts: Value) -> Result<String, Error> {
        fill(&self.environment, &self.phrases, key, facts)
    }
}

/// Enough to show whether a template compiles.
pub fn without_phrases() -> Environment<'static> {
    let mut environment = Environment::new();
    if let Ok(syntax) = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build() {
        environment.set_syntax(syntax);
    }
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    grammar_filters::add_filters(&mut environment);
    markup::add_filters(&mut environment);
    environment
}

fn fill(environment: &Environment, phrases: &PhraseSet, key: &str, facts: Value) -> Result<String, Error> {
    let seed = facts.get_attr(SEED).unwrap_or_default();
    let counts = facts.get_attr(USE_COUNTS).unwrap_or_default();
    let index = variation::choose(&seed, &counts, key, phrases.alternatives(key).len());
    let template = environment.get_template(&format!("{index}#{key}"))?;
    // `book` is what a key that begins with a dot is under.
    let text = template.render(context! { book => key.split('.').next(), ..facts })?;
    Ok(text.trim_start_matches('\n').trim_end().to_owned())
}

fn call_phrase(
    state: &State,
    phrases: &PhraseSet,
    key: &str,
    it: Option<Value>,
    named: &Kwargs,
) -> Result<String, Error> {
    let mut facts: HashMap<_, _> = INHERITED.map(|name| (name.to_owned(), variable(state, name))).into();
    facts.insert("it".to_owned(), it.unwrap_or(Value::from(())));
    for name in named.args() {
        facts.insert(name.to_owned(), named.get::<Value>(name)?);
    }
    fill(state.env(), phrases, key, facts.into())
        .map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
}

fn any(state: &State, choices: Rest<String>) -> String {
    // Choices that differ only in whom they name are the same choices.
    let mut key = choices.join("|");
    let who = variable(state, "who");
    for side in who.try_iter().into_iter().flatten() {
        if let Ok(name) = who.get_item(&side) {
            key = key.replace(&name.to_string(), "");
        }
    }
    let index = variation::choose(&variable(state, SEED), &variable(state, USE_COUNTS), &key, choices.len());
    choices.get(index).cloned().unwrap_or_default()
}

fn is_new(state: &State, text: String) -> bool {
    variation::count_use(&variable(state, USE_COUNTS), &text) == 0
}

fn variable(state: &State, name: &str) -> Value {
    state.lookup(name).unwrap_or_default()
}
