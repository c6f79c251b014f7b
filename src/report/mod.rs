//! Events and notices into words: boards, narratives, letters. Every sentence is in `templates/`.

mod board;
mod chronicle;
mod english;
mod letter;
mod luck;
mod manual;
mod narrative;
mod phrases;
mod prose;
mod slip;
#[cfg(test)]
mod tests;
mod verdict;

#[cfg(test)]
pub use board::draw;
pub use chronicle::{chronicle, page};
pub use letter::Letter;
pub use phrases::say;
#[cfg(test)]
pub use phrases::{MISSING, broken, exists};
pub use slip::{diagnostic, message, reason};
pub use verdict::{verdict, walk};
