//! What one player asks for and another grants: a pause, a takeback, or a substitute in a seat.

pub mod correction;
pub mod pause;
pub mod substitutes;
pub mod takeback;
