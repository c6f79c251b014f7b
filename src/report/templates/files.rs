//! Reading a template file into phrases, and the files that are compiled into the binary.

use include_dir::{Dir, include_dir};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::reason::{Reason, reason};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// One key of a TOML file. Any other file is one phrase, with its path for a key.
pub struct Phrase {
    pub key: String,
    pub line: usize,
    pub alternatives: Vec<Alternative>,
}

pub struct Alternative {
    /// The line on which its text begins.
    pub line: usize,
    pub text: String,
}

pub struct FileError {
    pub line: usize,
    pub reason: Reason,
}

/// Paths within `templates/`, and texts.
pub fn built_in_files() -> Vec<(String, String)> {
    files_in(&TEMPLATES)
}

pub fn files_in(folder: &Dir) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for file in folder.files() {
        let path = file.path().to_string_lossy().into_owned();
        files.push((path, file.contents_utf8().unwrap_or_default().to_owned()));
    }
    for inner in folder.dirs() {
        files.extend(files_in(inner));
    }
    files
}

pub fn parse(path: &str, text: &str) -> Result<Vec<Phrase>, FileError> {
    match path.rsplit('.').next() {
        Some("md") => Ok(Vec::new()),
        Some("toml") => {
            let table = DeTable::parse(text).map_err(|error| FileError {
                line: line_at(text, error.span().map_or(0, |span| span.start)),
                reason: reason!("template.not_toml", cause = error.message()),
            })?;
            let mut phrases = Vec::new();
            flatten("", table.get_ref(), text, &mut phrases)?;
            phrases.sort_by_key(|phrase| phrase.line);
            Ok(phrases)
        }
        _ => {
            let alternatives = vec![Alternative { line: 1, text: text.to_owned() }];
            Ok(vec![Phrase { key: path.to_owned(), line: 1, alternatives }])
        }
    }
}

fn flatten(prefix: &str, table: &DeTable, file: &str, phrases: &mut Vec<Phrase>) -> Result<(), FileError> {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        let values = match value.get_ref() {
            DeValue::Table(inner) => {
                flatten(&format!("{key}."), inner, file, phrases)?;
                continue;
            }
            DeValue::Array(all) if !all.is_empty() => all.iter().collect(),
            _ => vec![value],
        };
        let alternatives = values.into_iter().map(|value| alternative(&key, value, file)).collect::<Result<_, _>>()?;
        phrases.push(Phrase { key, line: line_at(file, name.span().start), alternatives });
    }
    Ok(())
}

fn alternative(key: &str, value: &Spanned<DeValue>, file: &str) -> Result<Alternative, FileError> {
    let line = line_at(file, value.span().start);
    let Some(text) = value.get_ref().as_str() else {
        return Err(FileError { line, reason: reason!("template.not_text", key) });
    };
    // TOML drops a line end that comes straight after the opening marks.
    let begins_below = file[value.span()].get(3..).is_some_and(|rest| rest.starts_with('\n'));
    Ok(Alternative { line: line + usize::from(begins_below), text: text.to_owned() })
}

fn line_at(text: &str, offset: usize) -> usize {
    text.get(..offset).unwrap_or(text).matches('\n').count() + 1
}
