//! What the games on a board of squares share.

mod board;
mod direction;
pub mod english;
mod highlights;
pub mod house_rules;
mod move_similarity;
mod path;
mod picture;
mod pieces_json;
pub mod record_spelling;
mod square_map;
mod terrain;

pub use self::board::Board;
pub use self::direction::{Direction, Directions, Heading};
pub use self::highlights::{Highlight, Highlights};
pub use self::move_similarity::move_difference;
pub use self::path::first_step;
pub use self::picture::GridPicture;
pub use self::pieces_json::Pieces;
pub use self::square_map::SquareMap;
pub use self::terrain::Terrain;
