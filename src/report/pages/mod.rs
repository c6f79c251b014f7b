//! Whole pages that the command line prints.

mod audit_verdict;
mod game_summary;
mod scenario;

pub use self::audit_verdict::{explain_throw, unproved_verdict, verdict};
pub use self::game_summary::game_summary;
#[cfg(test)]
pub use self::game_summary::narrate_steps;
pub use self::scenario::{scenario_summary, starter_text};
