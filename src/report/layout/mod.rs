//! Lays a filled-in template out as plain text or HTML.

mod document;
mod html;
#[cfg(test)]
mod tests;
mod wrapping;

pub use self::document::{Block, Document, render_text};
pub use self::html::letter_html;
