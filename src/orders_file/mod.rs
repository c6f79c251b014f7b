//! Plays an orders file, or a record with any further orders below it.

mod adjudicate;
mod bad_lines;
mod bot_matches;
mod caller_inputs;
mod free;
mod judged;
mod moving;
mod odds_by_playouts;
mod played_game;
mod preamble;
pub mod real_table;
mod runner;
mod scenario_file;
pub mod scenario_headers;
mod top_lines;

pub use self::adjudicate::{adjudicate, play_more, play_through};
pub use self::bad_lines::{SetUpError, set_up_or_refuse};
pub use self::bot_matches::{PracticeMatch, Score, SparringPartner};
pub use self::caller_inputs::FileInputs;
pub use self::moving::{MovedGame, has_orders};
pub use self::odds_by_playouts::{Simulation, Tally};
pub use self::played_game::{PlayedGame, Provenance};
pub use self::preamble::{value_of, with_version};
pub use self::runner::Runner;
pub use self::scenario_file::ScenarioFile;
