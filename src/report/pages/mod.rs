//! Whole pages that the command line prints.

mod audit_verdict;
mod game_summary;

pub use self::audit_verdict::{doubt, verdict, walk};
pub use self::game_summary::chronicle;
#[cfg(test)]
pub use self::game_summary::story;
