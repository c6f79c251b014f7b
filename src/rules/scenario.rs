//! Reads a scenario: the headers of a player, laid over the built-in ones.
