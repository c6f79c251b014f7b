//! The movement phase.

mod army_move;
mod cross_country;
pub mod mover;
pub mod pathfinding;
pub mod stations;
pub mod unit_move;
