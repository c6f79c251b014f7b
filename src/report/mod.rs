//! Events and notices into words: boards, narratives, letters. Every sentence is in `templates/`.

mod analysis;
mod article;
mod board;
mod chronicle;
mod clock;
mod english;
mod free;
mod gallery;
mod letter;
mod luck;
mod manual;
mod narrative;
mod phrasebook;
mod phrases;
mod picture;
mod prose;
mod site;
mod slip;
mod stored;
#[cfg(test)]
mod tests;
mod verdict;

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
pub use letter::{Articles, Letter, Record};
pub use phrasebook::built_in_files;
#[cfg(test)]
pub use phrases::{MISSING, broken, exists};
pub use phrases::{override_templates, say};
pub use picture::Plate;
pub use site::{Magazine, played_by_nobody};
pub use slip::{diagnostic, message, reason};
pub use verdict::{doubt, verdict, walk};
