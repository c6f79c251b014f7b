//! The functions by which a phrase says "you" to its reader, and names everybody else.

use minijinja::{Environment, State};

/// The variable that has the reader's side, if the reader has one.
pub const READER: &str = "reader";

pub fn add_functions(environment: &mut Environment) {
    environment.add_function("is_reader", is_reader);
    environment.add_function("commander", |state: &State, side: &str| named(state, side, "you", ""));
    environment.add_function("whose", |state: &State, side: &str| named(state, side, "your", "'s"));
    environment.add_function("theirs", |state: &State, side: &str| named(state, side, "yours", "'s"));
    environment.add_function(
        "verb",
        |state: &State, side: &str, of_another: String, of_the_reader: String| {
            if is_reader(state, side) { of_the_reader } else { of_another }
        },
    );
}

fn is_reader(state: &State, side: &str) -> bool {
    state.lookup(READER).is_some_and(|reader| reader.as_str() == Some(side))
}

fn named(state: &State, side: &str, pronoun: &str, ending: &str) -> String {
    if is_reader(state, side) {
        return pronoun.to_owned();
    }
    let name = state.lookup("who").and_then(|who| who.get_attr(side).ok()).unwrap_or_default();
    format!("{}{ending}", name.as_str().unwrap_or(side))
}
