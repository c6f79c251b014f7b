//! A position as an ASCII board with its legend, or as a picture file.

use serde_json::{Value, json};

use super::layout::Document;
use super::narrator::Narrator;
use super::picture::{self, LetterImages, png, svg};
use super::templates::render;
use crate::orders_file::PlayedGame;
use crate::rules::{Cell, Diagram, View};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Ascii,
    Svg,
    Png,
}

/// `side` is the one that `view` was made for.
pub fn draw_position(game: &PlayedGame, view: &View, side: Option<&str>, format: Format) -> Vec<u8> {
    let rules = game.state.rules().name;
    match format {
        Format::Ascii => {
            let who = Narrator::new(&game.state, &game.commanders, "").who;
            Document::parse(&ascii_board(rules, view, &who, side, None)).mail_text().into()
        }
        Format::Svg => svg::document(&view.sketch.draw(), &picture::alt_text(rules, side)).into(),
        Format::Png => png_of(view),
    }
}

pub fn png_of(view: &View) -> Vec<u8> {
    png::encode(&view.sketch.draw())
}

/// For a letter: [`ascii_board`], under a picture of it.
pub fn illustrated_board(
    images: &LetterImages,
    rules: &'static str,
    view: &View,
    who: &Value,
    side: Option<&str>,
) -> String {
    format!("{}\n{}", images.placeholder(rules, view, side), ascii_board(rules, view, who, side, side))
}

/// The diagram, and below it the rule set's own legend and losses. The side of a `reader` is called "you".
pub fn ascii_board(rules: &str, view: &View, who: &Value, side: Option<&str>, reader: Option<&str>) -> String {
    let facts = json!({"view": view.facts, "who": who, "side": side, "reader": reader});
    let legend = render(&format!("{rules}.board"), facts);
    format!("{}\n{legend}", draw_diagram(&view.diagram))
}

/// Indented, or Outlook joins the lines.
pub fn draw_diagram(diagram: &Diagram) -> String {
    paint_diagram(diagram, |cell| cell.glyph.into())
}

/// `paint` gives a cell's glyph, with whatever colours it.
pub fn paint_diagram(diagram: &Diagram, paint: impl Fn(&Cell) -> String) -> String {
    let margin = diagram.rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let mut heading = " ".repeat(margin + 3);
    for (column, label) in diagram.columns.iter().enumerate() {
        let start = margin + 3 + 2 * column;
        heading = format!("{heading:start$}{label}");
    }
    let heading = if heading.trim().is_empty() { String::new() } else { format!("{}\n", heading.trim_end()) };

    let mut text = heading.clone();
    for (label, cells) in &diagram.rows {
        let mut line = format!("  {label:>margin$}");
        let mut before = None;
        for cell in cells {
            line.push(between(before, Some(cell)));
            line += &paint(cell);
            before = Some(cell);
        }
        line.push(between(before, None));
        text += format!("{line}{label}").trim_end();
        text.push('\n');
    }
    text + &heading
}

/// The space between two cells carries the brackets of the last move, or a badge.
fn between(left: Option<&Cell>, right: Option<&Cell>) -> char {
    match (left.is_some_and(|cell| cell.moved), right.is_some_and(|cell| cell.moved)) {
        (true, true) => '|',
        (true, false) => ']',
        (false, true) => '[',
        (false, false) => left.and_then(|cell| cell.badge).unwrap_or(' '),
    }
}
