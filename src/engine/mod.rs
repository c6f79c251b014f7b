//! A game in progress under any rule set. An order is read and checked once, and stays typed until the dice.
//!
//! [`GameState`] is the way in. It is a [`JudgedGame`] or a free one, and [`GameKind`] says which.

mod checked_order;
mod event;
mod fair_draw;
mod game_state;
mod judged_game;
mod narrative_memory;
pub mod registry;
mod step_log;

pub use checked_order::{CheckedOrder, OpenOrder, SealedMove, SecretOrder};
pub use event::Event;
pub use game_state::{GameKind, GameState, StateSnapshot};
pub use judged_game::{JudgedGame, Rehearsal};
pub use narrative_memory::LULL;
pub use registry::AnyRules;
pub use step_log::{StepLog, StepStory};
