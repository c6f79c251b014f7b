//! Free games, in which people make the rulings: Free Kriegspiel under an umpire, and a plain dice table.
//!
//! The judge only carries the mail, keeps the secrets and throws the dice. A mail is read into acts, each act
//! is checked against the [`FreeGame`], and applying it gives passages, each with its readers.

mod act;
mod act_outcome;
mod check;
mod dice_expression;
mod dice_spelling;
mod dice_term;
mod game;
mod lineup;
mod outcome_table;
mod participants;
mod play;
mod reader;
mod record_spelling;
mod roll_result;
mod rule_sets;
#[cfg(test)]
mod tests;
mod units;

pub use self::act::Act;
pub use self::act_outcome::{Message, Passage, PassageKind};
pub use self::check::{CheckedAct, MOST_ROLLS, check};
pub use self::game::FreeGame;
pub use self::lineup::Lineup;
pub use self::participants::{ALL, UMPIRE, may_be_seat};
pub use self::play::{apply, wind_up};
pub use self::reader::{Reader, WrittenAct, is_courtesy, is_roll, is_sign_off, mentions_a_roll};
pub use self::rule_sets::{REGISTRY, set_up};
