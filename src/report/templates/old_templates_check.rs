//! Keeps the templates of 0.1.0 working, for a club may have a copy of them as its own wording.
//!
//! Whatever any unit test has filled in is filled in from those templates too. So a fact that they
//! use cannot be renamed or dropped, in any kind of letter or article.

use std::collections::HashMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use minijinja::{Value, context};

use super::environment::Templates;
use super::files;
use super::phrase_set::PhraseSet;
use super::variation::{USE_COUNTS, UseCounts};

pub static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/released/0.1.0-templates");

static RELEASED: LazyLock<Templates> = LazyLock::new(|| {
    let mut phrases = PhraseSet::built_in();
    phrases.insert_files(&files::files_in(&FOLDER));
    Templates::new(phrases)
});

pub fn assert_can_fill(key: &str, facts: &Value) {
    // With counts of its own, so that it does not change the words that the test sees.
    let counts = HashMap::from([(USE_COUNTS.to_owned(), Value::from_object(UseCounts::default()))]);
    if let Err(error) = RELEASED.fill(key, context! { ..Value::from(counts), ..facts.clone() }) {
        panic!("{key} cannot be filled in from the templates of 0.1.0: {error:#}");
    }
}
