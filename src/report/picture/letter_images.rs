//! The pictures of one letter. Its template decides which are shown, and only those are drawn.

use std::cell::RefCell;

use serde::Serialize;

use super::captions::{alt_text, legend};
use super::png;
use crate::dice::Digest;
use crate::rules::View;
use crate::rules::picture::Sketch;

/// Begins a line that stands for a picture. No cleaned text contains it.
const PLACEHOLDER_PREFIX: char = '\u{1}';

#[derive(Default)]
pub struct LetterImages(RefCell<Vec<PendingImage>>);

/// A picture that has not been drawn yet.
struct PendingImage {
    rules: &'static str,
    sketch: Sketch,
    side: Option<String>,
}

/// A picture for a mail.
#[derive(Serialize)]
pub struct InlineImage {
    /// Its Content-ID. It comes from the picture, for mail programs show the first of that ID in a thread.
    pub id: String,
    #[serde(skip)]
    pub png: Vec<u8>,
    alt: String,
    #[serde(rename = "key")]
    legend: Option<String>,
}

impl LetterImages {
    /// Gives the line that stands for the picture. `view` is what the reader, of `side`, may see.
    pub fn placeholder(&self, rules: &'static str, view: &View, side: Option<&str>) -> String {
        let mut pending = self.0.borrow_mut();
        pending.push(PendingImage { rules, sketch: view.sketch.clone(), side: side.map(str::to_owned) });
        format!("{PLACEHOLDER_PREFIX}{}", pending.len() - 1)
    }

    /// The picture that a line stands for, if it does.
    pub fn number_in(line: &str) -> Option<usize> {
        line.strip_prefix(PLACEHOLDER_PREFIX)?.parse().ok()
    }

    pub fn draw(&self, number: usize) -> Option<InlineImage> {
        let pending = self.0.borrow();
        let PendingImage { rules, sketch, side } = pending.get(number)?;
        let picture = sketch.draw();
        let png = png::encode(&picture);
        Some(InlineImage {
            id: format!("{:.16}@galloper.invalid", Digest::of(&png).to_string()),
            png,
            alt: alt_text(rules, side.as_deref()),
            legend: picture.shows_action().then(|| legend(rules)),
        })
    }
}
