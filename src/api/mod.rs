//! The public library. It wraps the crate's own types, so that those can change freely.

mod audit;
mod board;
mod error;
mod game;
mod throw;

pub use self::audit::{Audit, audit};
pub use self::board::Board;
pub use self::error::{Blame, Error};
pub use self::game::{Game, Outcome, adjudicate, rule_sets};
pub use self::throw::{Die, Throw};
