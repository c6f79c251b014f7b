//! Events and notices into words: boards, narratives, letters. Every sentence is in `templates/`.

mod board;
mod chronicle;
mod english;
mod letter;
mod manual;
mod narrative;
mod phrases;
mod prose;
mod slip;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub use board::draw;
pub use chronicle::{chronicle, page, verdict};
pub use letter::Letter;
pub use phrases::say;
#[cfg(test)]
pub use phrases::{MISSING, broken, exists};
pub use slip::{diagnostic, message};
