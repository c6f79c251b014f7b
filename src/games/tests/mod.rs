//! Tests that span several games, and must name them.

mod buttons;
mod corrections;
mod doubts;
mod moved_games;
mod own_words;
mod reserved_names;
mod strict_spelling;
mod turn_letters;
