//! The movement phase.

mod army_move;
pub mod pathfinding;
mod unit_move;
