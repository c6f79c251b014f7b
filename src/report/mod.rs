//! Events and notices into words: boards, narratives, letters. Every sentence is in `templates/`.

pub mod analysis;
pub mod article;
pub mod board;
pub mod chronicle;
pub mod english;
pub mod free;
pub mod luck;
pub mod narrative;
pub mod phrasebook;
pub mod phrases;
pub mod picture;
pub mod prose;
pub mod slip;
#[cfg(test)]
mod tests;
pub mod verdict;

#[cfg(test)]
pub use analysis::course;
pub use article::Article;
#[cfg(test)]
pub use article::Part;
#[cfg(test)]
pub use board::draw;
pub use board::{Format, position};
#[cfg(test)]
pub use chronicle::story;
pub use chronicle::{chronicle, page};
pub use phrasebook::built_in_files;
#[cfg(test)]
pub use phrases::{MISSING, broken, exists};
pub use phrases::{override_templates, say};
pub use picture::InlineImage;
pub use slip::{diagnostic, message, reason};
pub use verdict::{doubt, verdict, walk};
