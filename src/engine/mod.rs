//! A game in progress under any rule set. An order is read and checked once, and stays typed until the dice.
//!
//! [`GameState`] is the way in. It is a [`JudgedGame`] or a free one, and [`GameKind`] says which.

mod event;
mod judged;
mod narrative_memory;
mod order;
pub mod registry;
mod state;
mod step_log;

pub use event::Event;
pub use judged::{JudgedGame, Rehearsal};
pub use narrative_memory::LULL;
pub use order::{CheckedOrder, OpenOrder, SealedMove, SecretOrder};
pub use registry::AnyRules;
pub use state::{GameKind, GameState, StateSnapshot};
pub use step_log::{StepLog, StepStory};
