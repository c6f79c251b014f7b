//! A position as SVG or PNG. Both are made from the same strokes, so they cannot disagree.

mod captions;
mod font;
mod letter_images;
mod mark_styles;
pub mod png;
pub mod svg;
#[cfg(test)]
mod tests;

pub use self::captions::{alt_text, legend};
pub use self::letter_images::{InlineImage, LetterImages};
