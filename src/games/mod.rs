//! The games that the judge conducts, each in a folder of its own.

pub mod battle;
pub mod chessboard_war;
pub mod naval;
pub mod range_bands;
pub mod tabletop;
#[cfg(test)]
mod tests;
