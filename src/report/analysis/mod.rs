//! What a game came to, worked out from its deeds. It knows no rule set, and has no words.

mod chapters;
mod counting;
mod episode;
mod lessons;
mod luck;
mod moves_and_blows;
mod side_totals;
mod starting_forces;
mod strategy;
mod timeline;

pub use self::chapters::{Chapter, chapters};
pub use self::episode::{Episode, EpisodeKind};
pub use self::lessons::lessons;
pub use self::luck::luck_verdict;
pub use self::moves_and_blows::{GameHistory, TimedBlow};
pub use self::side_totals::SideTotals;
pub use self::starting_forces::Force;
pub use self::strategy::{Strategy, later_thrust};
pub use self::timeline::{Standing, timeline};
