//! Events into words and pictures: boards, narrative, articles. Every sentence is in `templates/`.
//!
//! Each module uses only those before it: `templates`, `picture`, `layout`, `narrator`, `position` and
//! `luck_summary`, `analysis`, `article`, `pages`.

mod analysis;
mod article;
mod layout;
mod luck_summary;
mod narrator;
mod pages;
mod picture;
mod position;
mod templates;

pub use self::analysis::{Standing, course};
pub use self::article::{Article, Part};
pub use self::layout::{Document, page};
pub use self::luck_summary::luck_summary;
pub use self::narrator::Narrator;
#[cfg(test)]
pub use self::pages::story;
pub use self::pages::{chronicle, doubt, verdict, walk};
pub use self::picture::{InlineImage, LetterImages, alt_text, legend, svg};
#[cfg(test)]
pub use self::position::draw;
pub use self::position::{Format, illustrated_board, position};
#[cfg(test)]
pub use self::templates::{MISSING, broken};
pub use self::templates::{built_in_files, diagnostic, excerpt, exists, message, override_templates, reason, say};
