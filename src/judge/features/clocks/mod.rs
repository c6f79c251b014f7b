//! Time in a game: clocks and deadlines, what happens when they run out, and the time for which nobody is charged.

pub mod deadlines;
pub mod expiry;
pub mod late_letters;
pub mod leave;
pub mod shift_deadlines;
pub mod unreachable;
