//! Holds the readers to `grammar/`: to its examples, to its productions, and to any text at all.

pub mod ebnf;
mod examples;
mod productions;
mod properties;
mod readers;
mod sentences;

fn grammar_file(name: &str) -> String {
    let path = format!("grammar/{name}");
    std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{path}: {error}; grammar/README.md says what it holds"))
}
