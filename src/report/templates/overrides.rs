//! Checking an operator's own templates, and putting them before the built-in ones.

use std::fmt;

use super::environment::{self, Templates};
use super::phrase_set::PhraseSet;
use super::render::{BUILT_IN, OVERRIDDEN};
use super::{diagnostics, files};
use crate::engine::registry;
use crate::reason::{Reason, reason};

/// A template that cannot be used.
#[derive(Debug, PartialEq)]
pub struct BrokenTemplate {
    path: String,
    line: usize,
    reason: Reason,
}

/// `PATH:LINE:1: why`
impl fmt::Display for BrokenTemplate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:1: {}", self.path, self.line, diagnostics::reason(&self.reason))
    }
}

/// Puts an operator's files, as paths and texts, before the built-in ones for the rest of the run.
/// Any that come later are only checked.
pub fn override_templates(files: &[(String, String)]) -> Result<(), Vec<BrokenTemplate>> {
    let phrases = merge_with_built_in(files)?;
    OVERRIDDEN.get_or_init(|| Templates::new(phrases));
    Ok(())
}

/// Every built-in template that does not compile.
#[cfg(test)]
pub fn broken_built_in_templates() -> Vec<BrokenTemplate> {
    merge_with_built_in(&files::built_in_files()).err().unwrap_or_default()
}

/// Every phrase must compile, and must be one that the judge or another of the files asks for.
fn merge_with_built_in(files: &[(String, String)]) -> Result<PhraseSet, Vec<BrokenTemplate>> {
    let environment = environment::without_phrases();
    let mut merged = PhraseSet::clone(&BUILT_IN.phrases);
    let mut errors = Vec::new();
    for (path, text) in files {
        let mut reject = |line, reason| errors.push(BrokenTemplate { path: path.clone(), line, reason });
        let phrases = match files::parse(path, text) {
            Ok(phrases) => phrases,
            Err(error) => {
                reject(error.line, error.reason);
                continue;
            }
        };
        for phrase in phrases {
            let key = phrase.key.as_str();
            if !is_used_by_the_judge(key) && !RETIRED.iter().any(|end| key.ends_with(end)) && !is_called_in(files, key)
            {
                reject(phrase.line, reason!("template.unknown", key, likely = similar_key(key)));
            }
            for alternative in &phrase.alternatives {
                if let Err(error) = environment.template_from_str(&alternative.text) {
                    let cause = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
                    let line = alternative.line + error.line().unwrap_or(1) - 1;
                    reject(line, reason!("template.broken", key, cause));
                }
            }
            merged.insert(phrase);
        }
    }
    if errors.is_empty() { Ok(merged) } else { Err(errors) }
}

/// A release has had keys that end so, and a club's files may have them still.
const RETIRED: [&str; 2] = [".takes_no_draw", ".which_class"];

fn is_used_by_the_judge(key: &str) -> bool {
    let shared = registry::all().find_map(|rules| key.strip_prefix(rules.name)?.strip_prefix('.')).unwrap_or(key);
    BUILT_IN.phrases.contains(key) || BUILT_IN.phrases.nearest("", shared).is_some()
}

/// Whether any of the files has a quoted text that ends as the key does.
fn is_called_in(files: &[(String, String)], key: &str) -> bool {
    let last = match key.rsplit_once('.') {
        Some((_, last)) if !key.contains('/') => last,
        _ => key,
    };
    let calls = ['"', '\''].map(|quote| [format!(".{last}{quote}"), format!("{quote}{last}{quote}")]).concat();
    files.iter().any(|(_, text)| calls.iter().any(|call| text.contains(call)))
}

/// The built-in key that this may be a misspelling of.
fn similar_key(key: &str) -> Option<&'static str> {
    let (distance, known) = BUILT_IN.phrases.keys().map(|known| (strsim::osa_distance(key, known), known)).min()?;
    (distance <= 3).then_some(known.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::templates::old_templates_check;

    #[test]
    fn the_whole_folder_of_0_1_0_is_accepted_as_a_clubs_own_wording() {
        let released = files::files_in(&old_templates_check::FOLDER);
        assert!(released.len() > 100);
        assert_eq!(merge_with_built_in(&released).err(), None);
    }
}
