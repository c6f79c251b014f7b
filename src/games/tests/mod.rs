//! Tests that span several games, and must name them.

mod buttons;
mod corrections;
mod doubts;
mod moved_games;
mod own_words;
pub(super) mod random_house_rules;
mod reserved_names;
mod strict_spelling;
mod turn_letters;
