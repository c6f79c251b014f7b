//! Template files, as phrases by key: those compiled into the binary, and an operator's own.

use std::collections::HashMap;
use std::fmt;

use include_dir::{Dir, include_dir};
use minijinja::Environment;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::engine::RuleSet;
use crate::reason::{Reason, reason};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Each key's alternatives. A file that is not TOML is one phrase, with its path for a key.
#[derive(Clone, Default)]
pub struct Phrasebook(HashMap<String, Vec<String>>);

/// A template that cannot be used.
#[derive(Debug, PartialEq)]
pub struct Broken {
    pub path: String,
    pub line: usize,
    pub reason: Reason,
}

/// One key of one file.
struct Phrase {
    key: String,
    line: usize,
    /// Each with the line on which it begins.
    alternatives: Vec<(usize, String)>,
}

impl Phrasebook {
    pub fn built_in() -> Self {
        let mut book = Self::default();
        built_in_files().iter().flat_map(|(path, text)| read(path, text)).flatten().for_each(|it| book.enter(it));
        book
    }

    /// A game that has the phrase `family` takes whatever it lacks from under that name.
    pub fn alternatives(&self, key: &str) -> &[String] {
        let inherited = || {
            let (game, rest) = key.split_once('.')?;
            self.0.get(&format!("{}.{rest}", self.0.get(&format!("{game}.family"))?.first()?))
        };
        self.0.get(key).or_else(inherited).map_or(&[], Vec::as_slice)
    }

    /// The rule set's own phrase, or its `any` beside it, or else the same of the shared ones.
    pub fn nearest(&self, rules: &str, key: &str) -> Option<String> {
        let any = format!("{}.any", key.rsplit_once('.').map_or(key, |(parent, _)| parent));
        [format!("{rules}.{key}"), format!("{rules}.{any}"), key.to_owned(), any]
            .into_iter()
            .find(|key| !self.alternatives(key).is_empty())
    }

    fn enter(&mut self, Phrase { key, alternatives, .. }: Phrase) {
        self.0.insert(key, alternatives.into_iter().map(|(_, text)| text).collect());
    }

    /// Whether anything would ever ask for this key.
    fn wants(&self, key: &str) -> bool {
        let shared = RuleSet::all().find_map(|rules| key.strip_prefix(rules.name)?.strip_prefix('.')).unwrap_or(key);
        !self.alternatives(key).is_empty() || self.nearest("", shared).is_some()
    }
}

/// Paths within `templates/`, and texts.
pub fn built_in_files() -> Vec<(String, String)> {
    fn gather(dir: &Dir, files: &mut Vec<(String, String)>) {
        files.extend(dir.files().map(|file| {
            (file.path().to_string_lossy().into_owned(), file.contents_utf8().unwrap_or_default().to_owned())
        }));
        dir.dirs().for_each(|dir| gather(dir, files));
    }
    let mut files = Vec::new();
    gather(&TEMPLATES, &mut files);
    files
}

/// Every phrase must compile, and must be one that the judge or another of the files asks for.
pub fn overridden(
    built_in: &Phrasebook,
    files: &[(String, String)],
    engine: &Environment,
) -> Result<Phrasebook, Vec<Broken>> {
    let (mut book, mut broken) = (built_in.clone(), Vec::new());
    let is_called = |key: &str| {
        let last = key.rsplit_once('.').filter(|_| !key.contains('/')).map_or(key, |(_, last)| last);
        let calls = ['"', '\''].map(|mark| [format!(".{last}{mark}"), format!("{mark}{last}{mark}")]).concat();
        files.iter().any(|(_, text)| calls.iter().any(|call| text.contains(call)))
    };
    for (path, text) in files {
        let mut object = |line, reason| broken.push(Broken { path: path.clone(), line, reason });
        for phrase in read(path, text).map_err(|(line, reason)| object(line, reason)).unwrap_or_default() {
            let key = phrase.key.as_str();
            if !built_in.wants(key) && !is_called(key) {
                let near = built_in.0.keys().map(|known| (strsim::osa_distance(key, known), known));
                let likely = near.min().filter(|(distance, _)| *distance <= 3).map(|(_, known)| known);
                object(phrase.line, reason!("template.unknown", key, likely));
            }
            for (line, text) in &phrase.alternatives {
                if let Err(error) = engine.template_from_str(text) {
                    let cause = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
                    object(line + error.line().unwrap_or(1) - 1, reason!("template.broken", key, cause));
                }
            }
            book.enter(phrase);
        }
    }
    if broken.is_empty() { Ok(book) } else { Err(broken) }
}

/// An error comes with its line.
fn read(path: &str, text: &str) -> Result<Vec<Phrase>, (usize, Reason)> {
    match path.rsplit('.').next() {
        Some("md") => Ok(Vec::new()),
        Some("toml") => {
            let table = DeTable::parse(text).map_err(|error| {
                let line = line_at(text, error.span().map_or(0, |span| span.start));
                (line, reason!("template.not_toml", cause = error.message()))
            })?;
            let mut phrases = Vec::new();
            flatten("", table.get_ref(), text, &mut phrases)?;
            phrases.sort_by_key(|phrase| phrase.line);
            Ok(phrases)
        }
        _ => Ok(vec![Phrase { key: path.to_owned(), line: 1, alternatives: vec![(1, text.to_owned())] }]),
    }
}

fn flatten(prefix: &str, table: &DeTable, file: &str, phrases: &mut Vec<Phrase>) -> Result<(), (usize, Reason)> {
    for (name, value) in table {
        let (key, line) = (format!("{prefix}{}", name.get_ref()), line_at(file, name.span().start));
        let values = match value.get_ref() {
            DeValue::Table(inner) => {
                flatten(&format!("{key}."), inner, file, phrases)?;
                continue;
            }
            DeValue::Array(all) if !all.is_empty() => all.iter().collect(),
            _ => vec![value],
        };
        let alternative = |value: &Spanned<DeValue>| {
            // TOML drops a line end that comes straight after the opening marks.
            let begins_below = file[value.span()].get(3..).is_some_and(|rest| rest.starts_with('\n'));
            let line = line_at(file, value.span().start);
            let text = value.get_ref().as_str().ok_or_else(|| (line, reason!("template.not_text", key)))?;
            Ok((line + usize::from(begins_below), text.to_owned()))
        };
        let alternatives = values.into_iter().map(alternative).collect::<Result<_, _>>()?;
        phrases.push(Phrase { key, line, alternatives });
    }
    Ok(())
}

fn line_at(text: &str, offset: usize) -> usize {
    text.get(..offset).unwrap_or(text).matches('\n').count() + 1
}

/// `PATH:LINE:1: why`
impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:1: {}", self.path, self.line, super::slip::reason(&self.reason))
    }
}
