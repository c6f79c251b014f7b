//! Free games, in which people make the rulings: Free Kriegspiel under an umpire, and a plain dice table.
//!
//! The judge only carries the mail, keeps the secrets and throws the dice. A mail is read into acts, each act
//! is checked against the [`FreeGame`], and applying it gives passages, each with its readers.

mod act;
mod affair;
mod cast;
mod check;
mod expression;
mod muster;
mod passage;
mod play;
mod reading;
mod roster;
mod rule_sets;
mod spelling;
mod stakes;
#[cfg(test)]
mod tests;

pub use self::act::Act;
pub use self::affair::FreeGame;
pub use self::cast::{ALL, UMPIRE, may_be_seat};
pub use self::check::{CheckedAct, MOST_ROLLS, check};
pub use self::muster::Lineup;
pub use self::passage::{Passage, PassageKind};
pub use self::play::{apply, wind_up};
pub use self::reading::{Reader, WrittenAct, is_courtesy, is_roll, is_sign_off, mentions_a_roll};
pub use self::rule_sets::{REGISTRY, set_up};
