//! Events into words and pictures: boards, narrative, articles. Every sentence is in `templates/`.
//!
//! Each module uses only those before it: `templates`, `picture`, `layout`, `narrator`, `render_position` and
//! `luck_summary`, `analysis`, `article`, `pages`.

mod analysis;
mod article;
mod layout;
mod luck_summary;
mod narrator;
mod pages;
mod picture;
mod render_position;
mod templates;

pub use self::analysis::{Standing, timeline};
pub use self::article::{Article, Part};
pub use self::layout::{Document, letter_html, render_text};
pub use self::luck_summary::luck_summary;
pub use self::narrator::Narrator;
#[cfg(test)]
pub use self::pages::narrate_steps;
pub use self::pages::{explain_throw, game_summary, scenario_summary, starter_text, unproved_verdict, verdict};
pub use self::picture::{InlineImage, LetterImages, alt_text, legend, svg};
#[cfg(test)]
pub use self::render_position::draw_diagram;
pub use self::render_position::{Format, draw_position, illustrated_board, paint_diagram, png_of};
#[cfg(test)]
pub use self::templates::{MISSING, broken_built_in_templates};
pub use self::templates::{
    built_in_files, diagnostic, excerpt, has_phrase, message, more_bad_lines, override_templates, reason, render,
    saved_reason,
};
