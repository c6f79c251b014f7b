//! Holds the readers to `grammar/`: to its examples, to its productions, and to any text at all.

pub mod ebnf;
mod examples;
mod productions;
mod properties;
mod readers;
mod sentences;
