//! The templates, compiled into the binary. `templates/README.md` says how they are written.

use std::collections::HashMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value, context};
use serde::Serialize;

use super::english;
use crate::dice::Digest;

/// Stands in for a phrase that cannot be made. A letter is still sent: its dice have been thrown.
pub const MISSING: &str = "[words missing";

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Each key's alternatives. A file that is not TOML is one phrase, with its path for a key.
static PHRASES: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
    let mut phrases = HashMap::new();
    gather(&TEMPLATES, &mut phrases);
    phrases
});

static ENGINE: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut engine = Environment::new();
    if let Ok(syntax) = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build() {
        engine.set_syntax(syntax);
    }
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    // `key` or `2#key`: the number goes first so that `.html` still ends the name and turns on escaping.
    engine.set_loader(|name: &str| {
        let (index, key) = name.split_once('#').unwrap_or(("0", name));
        Ok(PHRASES.get(key).and_then(|alternatives| alternatives.get(index.parse::<usize>().ok()?)).cloned())
    });
    engine.add_function("phrase", nested);
    english::add_filters(&mut engine);
    engine
});

/// Fills in a phrase. Where it has alternatives, the fact `whim` chooses: the same whim, the same words.
pub fn say(key: &str, facts: impl Serialize) -> String {
    render(key, Serde(facts).into()).unwrap_or_else(|error| {
        tracing::error!("the phrase {key} cannot be made: {error}");
        format!("{MISSING}: {key}: {error}]")
    })
}

/// The rule set's own key for something, or else the one that all games share.
pub fn key_for(rules: &str, key: &str) -> String {
    Some(format!("{rules}.{key}")).filter(|own| exists(own)).unwrap_or_else(|| key.to_owned())
}

pub fn exists(key: &str) -> bool {
    PHRASES.contains_key(key)
}

/// Every template that does not compile, with the reason.
#[cfg(test)]
pub fn broken() -> Vec<String> {
    let names = PHRASES.iter().flat_map(|(key, all)| (0..all.len()).map(move |index| format!("{index}#{key}")));
    names.filter_map(|name| ENGINE.get_template(&name).err()).map(|error| error.to_string()).collect()
}

fn render(key: &str, facts: Value) -> Result<String, Error> {
    let count = PHRASES.get(key).map_or(1, Vec::len).max(1);
    let index = match facts.get_attr("whim") {
        Ok(whim) if count > 1 => usize::from(Digest::of_text(format_args!("{whim} {key}")).0[0]) % count,
        _ => 0,
    };
    let book = key.split('.').next();
    let text = ENGINE.get_template(&format!("{index}#{key}"))?.render(context! { book, ..facts })?;
    Ok(text.trim_start_matches('\n').trim_end().to_owned())
}

/// `phrase("key", it, name=value)` in a template. A key that starts with a dot is in the caller's book.
fn nested(state: &State, key: &str, it: Option<Value>, named: Kwargs) -> Result<String, Error> {
    let inherited = |name| state.lookup(name).unwrap_or_default();
    let key = if key.starts_with('.') { format!("{}{key}", inherited("book")) } else { key.to_owned() };
    let named = named.args().map(|name| Ok((name.to_owned(), named.get::<Value>(name)?)));
    let mut facts = named.collect::<Result<HashMap<_, _>, Error>>()?;
    facts.extend(
        [("it", it.unwrap_or_default()), ("who", inherited("who")), ("whim", inherited("whim"))]
            .map(|(name, fact)| (name.to_owned(), fact)),
    );
    render(&key, facts.into()).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
}

fn gather(dir: &Dir, phrases: &mut HashMap<String, Vec<String>>) {
    for file in dir.files() {
        let (path, text) = (file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default());
        match path.rsplit('.').next() {
            Some("md") => {}
            Some("toml") => match text.parse() {
                Ok(table) => flatten("", table, phrases),
                // Kept as a template that cannot compile, so that the tests name the file.
                Err(error) => _ = phrases.insert(format!("{path}: {error}"), vec!["{%".to_owned()]),
            },
            _ => _ = phrases.insert(path.into_owned(), vec![text.to_owned()]),
        }
    }
    dir.dirs().for_each(|dir| gather(dir, phrases));
}

fn flatten(prefix: &str, table: toml::Table, phrases: &mut HashMap<String, Vec<String>>) {
    for (name, value) in table {
        let text = |value: &toml::Value| value.as_str().unwrap_or_default().to_owned();
        match value {
            toml::Value::Table(inner) => flatten(&format!("{prefix}{name}."), inner, phrases),
            toml::Value::Array(all) => _ = phrases.insert(format!("{prefix}{name}"), all.iter().map(text).collect()),
            one => _ = phrases.insert(format!("{prefix}{name}"), vec![text(&one)]),
        }
    }
}
