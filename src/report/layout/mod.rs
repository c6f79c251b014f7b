//! Lays a filled-in template out as plain text or HTML.

mod document;
#[cfg(test)]
mod tests;
mod wrapping;

pub use self::document::{Block, Document, render_text};
