//! Dice that were thrown at a real table, and are known by their faces, their totals, or only what they did.

mod every_face;
mod note;
mod noted_dice;
mod resolve;

pub use self::every_face::{EveryFace, check_faces};
pub use self::note::{Note, is_a_line_of_notes, is_an_unread_note, read_notes, split_off_outcome};
pub use self::resolve::{TableStep, TableThrow, Trouble};
