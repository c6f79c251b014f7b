//! A table measured in inches, in whole numbers only, so that every machine rules alike.
//!
//! East is `x` and north is `y`. Every test is exact, and the only rounding, that of a diagonal move,
//! is done on lengths and not on places. A position and its mirror image therefore always agree.

mod block;
mod heading;
mod inches;
mod pathfinding;
mod point;
mod shape;
mod strip;
#[cfg(test)]
mod tests;

pub use block::{Block, Octagon};
pub use heading::{Hand, Heading, Pose, Quarter};
pub use inches::{Inches, Range};
pub use pathfinding::{Maze, Route};
pub use point::Point;
pub use shape::{Circle, Polygon, Segment};
pub use strip::Strip;
