//! A position as one reader may see it, for the report to draw.

use serde_json::Value;

use super::picture::Sketch;

pub struct View {
    pub diagram: Diagram,
    /// The same as a picture, which must show no secret that the diagram keeps.
    pub sketch: Sketch,
    /// What the game's own phrases `board` and `prompt` need: the legend, the losses, the stage.
    pub facts: Value,
}

/// One row of a casualty return, such as White's horse.
#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub side: &'static str,
    /// A plural noun.
    pub what: String,
    pub count: u32,
}

/// A labelled grid, top row first. It is drawn two columns to a cell.
#[derive(Default)]
pub struct Diagram {
    /// Written from the left edge of each column, so a label of more than two letters needs empty
    /// ones after it.
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Cell>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub glyph: char,
    /// Written after the glyph, as a badge of rank or a heading is.
    pub badge: Option<char>,
    /// Where the last move ended.
    pub moved: bool,
}

impl Cell {
    pub const fn plain(glyph: char) -> Self {
        Self { glyph, badge: None, moved: false }
    }
}
