//! The one club through which the unit tests, the integration tests and the benchmarks play by mail.
//!
//! `club`, `draft` and `letter` use nothing else of this crate, for `tests/all/support` includes them by path
//! and puts the real binary behind the club.

// A failure here is a failed test.
#![allow(clippy::unwrap_used, clippy::panic)]

mod club;
mod draft;
mod in_process_judge;
mod letter;

pub use self::club::{ANN, BOB, PLAYERS};
pub use self::draft::{Draft, JUDGE};
pub use self::in_process_judge::{Club, InProcessJudge};
pub use self::letter::{Letter, first_to, last_to, summary};
