//! The code and the templates agree.

use std::fs;
use std::path::Path;

use crate::engine::registry;
use crate::report;

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![fs::read_to_string(path).unwrap()],
    }
}

#[test]
fn every_template_compiles() {
    assert_eq!(report::broken_built_in_templates(), []);
}

#[test]
fn every_reason_in_the_code_has_its_words() {
    let code = sources(Path::new("src")).concat();
    let calls = code.split(concat!("reason", "!(")).skip(1);
    let keys: Vec<_> = calls.filter_map(|call| call.trim_start().strip_prefix('"')?.split('"').next()).collect();
    assert!(keys.len() > 100);
    let missing: Vec<_> = keys.into_iter().filter(|key| key.contains('.') && !report::has_phrase(key)).collect();
    assert_eq!(missing, Vec::<&str>::new());
}

#[test]
fn every_rule_set_has_the_phrases_that_letters_need() {
    for rules in registry::judged() {
        for phrase in ["title", "credit", "about", "terms", "board", "prompt", "gloss", "lessons"] {
            assert!(report::has_phrase(&format!("{}.{phrase}", rules.name)), "{}.{phrase}", rules.name);
        }
    }
}

#[test]
fn nothing_outside_the_games_and_templates_names_a_game() {
    let src = Path::new("src");
    let layers = fs::read_dir(src).unwrap().map(|entry| entry.unwrap().path());
    let layers = layers.filter(|path| !["games", "free"].iter().any(|own| path.ends_with(own)));
    let text: String = layers.flat_map(|path| sources(&path)).collect();
    // The library's examples must name one, and a module of tests may be called after one.
    let is_code = |line: &&str| !line.trim_start().starts_with("//") && !line.starts_with("mod ");
    let code: String = text.split_inclusive('\n').filter(is_code).collect();
    let code = code.to_lowercase().replace('_', "-");
    for rules in registry::all() {
        // A name of one word may be plain English too, so it is looked for as code would use it.
        let uses = [format!("\"{}\"", rules.name), format!("\"{}.", rules.name), format!(": {}\\n", rules.name)];
        let is_named =
            uses.iter().any(|it| code.contains(it)) || (rules.name.contains('-') && code.contains(rules.name));
        assert!(!is_named, "{}", rules.name);
    }
}

/// Soldiers are men, and have files of their own. Nobody knows who the players are.
#[test]
fn no_letter_calls_a_player_he() {
    let is_about_soldiers =
        |path: &str| path.starts_with("games/") || path.ends_with("words.toml") || path.ends_with("article.toml");
    for (path, text) in crate::report::built_in_files() {
        let prose = text.lines().filter(|line| !line.starts_with('#') && !line.starts_with("{#"));
        // A variable is called `he`, and soldiers' pronouns come from `word`.
        let words = prose.flat_map(|line| {
            line.split(['{', '}']).flat_map(|part| {
                part.split(' ').collect::<Vec<_>>().windows(3).map(|three| (three[0], three[1])).collect::<Vec<_>>()
            })
        });
        for (before, word) in words.filter(|_| !is_about_soldiers(&path) && !path.ends_with(".md")) {
            let is_a_variable = ["", "set", "else"].contains(&before);
            assert!(
                is_a_variable || !["he", "He", "him", "his", "His", "himself"].contains(&word),
                "{path}: {before} {word}"
            );
        }
    }
}
