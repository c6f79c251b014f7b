//! Filling in the templates. `templates/README.md` says how they are written.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Object, Rest, Serde};
use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value, context};
use serde::Serialize;

use super::english;
use super::phrasebook::{self, Broken, Phrasebook};
use crate::dice::Digest;

/// Stands in for a phrase that cannot be made. A letter is still sent: its dice have been thrown.
pub const MISSING: &str = "[words missing";

/// What a phrase hands on to those that it calls.
const INHERITED: [&str; 6] = ["who", "rules", "names", "same", "whim", "deck"];

static BUILT_IN: LazyLock<Press> = LazyLock::new(|| Press::new(Phrasebook::built_in()));
static OPERATORS: OnceLock<Press> = OnceLock::new();

struct Press {
    book: Arc<Phrasebook>,
    engine: Environment<'static>,
}

/// How often each thing has been said in one letter or article, so that it is next said another way.
#[derive(Debug, Default)]
struct Deck(Mutex<HashMap<String, usize>>);

impl Object for Deck {}

/// Says several things that belong together, with facts in common, and does not repeat itself.
pub struct Voice(Value);

impl Voice {
    pub fn new(common: impl Serialize) -> Self {
        Self(context! { deck => Value::from_object(Deck::default()), ..Value::from(Serde(common)) })
    }

    pub fn say(&self, key: &str, facts: impl Serialize) -> String {
        print(key, &context! { ..self.0.clone(), ..Value::from(Serde(facts)) })
    }
}

/// Fills in a phrase. Where it has alternatives, the fact `whim` chooses: the same whim, the same words.
pub fn say(key: &str, facts: impl Serialize) -> String {
    print(key, &Serde(facts).into())
}

/// The rule set's own key for something, or else the one that all games share.
pub fn key_for(rules: &str, key: &str) -> String {
    Some(format!("{rules}.{key}")).filter(|own| exists(own)).unwrap_or_else(|| key.to_owned())
}

/// As [`key_for`], but a key that is missing may fall back on its neighbour `any`.
pub fn nearest_key(rules: &str, key: &str) -> Option<String> {
    press().book.nearest(rules, key)
}

pub fn exists(key: &str) -> bool {
    !press().book.alternatives(key).is_empty()
}

/// Puts an operator's files, as paths and texts, before the built-in ones for the rest of the run.
/// Any that come later are only checked.
pub fn override_templates(files: &[(String, String)]) -> Result<(), Vec<Broken>> {
    let book = phrasebook::overridden(&BUILT_IN.book, files, &engine())?;
    OPERATORS.get_or_init(|| Press::new(book));
    Ok(())
}

/// Every built-in template that does not compile.
#[cfg(test)]
pub fn broken() -> Vec<Broken> {
    phrasebook::overridden(&BUILT_IN.book, &phrasebook::built_in_files(), &engine()).err().unwrap_or_default()
}

fn press() -> &'static Press {
    OPERATORS.get().unwrap_or(&BUILT_IN)
}

/// An operator's phrase can still fail on a fact that is not there. The built-in one is then used.
fn print(key: &str, facts: &Value) -> String {
    let attempt = |press: &Press| {
        let text = render(&press.engine, &press.book, key, facts.clone());
        text.inspect_err(|error| tracing::error!("the phrase {key} cannot be made: {error}"))
    };
    attempt(press())
        .or_else(|error| if OPERATORS.get().is_some() { attempt(&BUILT_IN) } else { Err(error) })
        .unwrap_or_else(|error| format!("{MISSING}: {key}: {error}]"))
}

fn engine() -> Environment<'static> {
    let mut engine = Environment::new();
    if let Ok(syntax) = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build() {
        engine.set_syntax(syntax);
    }
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    english::add_filters(&mut engine);
    engine
}

impl Press {
    fn new(book: Phrasebook) -> Self {
        let (book, mut engine) = (Arc::new(book), engine());
        let [for_loader, for_phrase, for_word] = [(); 3].map(|()| book.clone());
        // `key` or `2#key`: the number goes first so that `.html` still ends the name and turns on escaping.
        engine.set_loader(move |name: &str| {
            let (index, key) = name.split_once('#').unwrap_or(("0", name));
            Ok(index.parse().ok().and_then(|index: usize| for_loader.alternatives(key).get(index)).cloned())
        });
        engine.add_function("phrase", move |state: &State, key: &str, it: Option<Value>, named: Kwargs| {
            let book = if key.starts_with('.') { inherited(state, "book").to_string() } else { String::new() };
            nested(state, &for_phrase, &(book + key), it, &named)
        });
        engine.add_function("word", move |state: &State, key: &str, it: Option<Value>, named: Kwargs| {
            let key = format!("words.{key}");
            let key = for_word.nearest(&inherited(state, "rules").to_string(), &key).unwrap_or(key);
            nested(state, &for_word, &key, it, &named)
        });
        engine.add_function("any", |state: &State, choices: Rest<String>| {
            let (whim, deck) = (inherited(state, "whim"), inherited(state, "deck"));
            // Choices that differ only in whom they name are the same choices.
            let who = inherited(state, "who");
            let names = who.try_iter().into_iter().flatten().filter_map(|side| who.get_item(&side).ok());
            let card = names.fold(choices.join("|"), |card, name| card.replace(&name.to_string(), ""));
            choices.get(choose(&whim, &deck, &card, choices.len())).cloned().unwrap_or_default()
        });
        engine.add_function("is_new", |state: &State, it: String| draw(&inherited(state, "deck"), &it) == 0);
        Self { book, engine }
    }
}

fn inherited(state: &State, name: &str) -> Value {
    state.lookup(name).unwrap_or_default()
}

/// How many times this has been drawn before.
fn draw(deck: &Value, card: &str) -> usize {
    let Some(Deck(counts)) = deck.downcast_object_ref() else { return 0 };
    let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
    let count = counts.entry(card.to_owned()).or_default();
    std::mem::replace(count, *count + 1)
}

/// The whim says where to begin, and from there the alternatives are taken in turn.
fn choose(whim: &Value, deck: &Value, key: &str, count: usize) -> usize {
    if count < 2 || whim.is_undefined() {
        return 0;
    }
    (usize::from(Digest::of_text(format_args!("{whim} {key}")).0[0]) + draw(deck, key)) % count
}

fn render(engine: &Environment, phrases: &Phrasebook, key: &str, facts: Value) -> Result<String, Error> {
    let fact = |name| facts.get_attr(name).unwrap_or_default();
    let index = choose(&fact("whim"), &fact("deck"), key, phrases.alternatives(key).len());
    let book = key.split('.').next();
    let text = engine.get_template(&format!("{index}#{key}"))?.render(context! { book, ..facts })?;
    Ok(text.trim_start_matches('\n').trim_end().to_owned())
}

fn nested(state: &State, book: &Phrasebook, key: &str, it: Option<Value>, named: &Kwargs) -> Result<String, Error> {
    let mut facts: HashMap<_, _> = INHERITED.map(|name| (name.to_owned(), inherited(state, name))).into();
    facts.insert("it".to_owned(), it.unwrap_or(Value::from(())));
    for name in named.args() {
        facts.insert(name.to_owned(), named.get::<Value>(name)?);
    }
    render(state.env(), book, key, facts.into())
        .map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
}
