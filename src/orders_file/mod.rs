//! Plays an orders file, or a record with any further orders below it.

mod adjudicate;
mod free;
mod hand_dice;
mod inputs;
mod judged;
mod odds;
mod played_game;
mod practice;
mod preamble;
mod runner;
pub mod scenario;

pub use self::adjudicate::{adjudicate, play_through};
pub use self::inputs::FileInputs;
pub use self::odds::{Simulation, Tally};
pub use self::played_game::{PlayedGame, Provenance};
pub use self::practice::{PracticeMatch, Score};
pub use self::runner::Runner;
