//! Draws the field as a text diagram: the semicircle unrolled, the same way up for both sides.

use super::ground::{BEFORE_WORKS, Band, OUTERMOST, Zone};
use super::position::RangeBands;
use super::unit::Unit;
use crate::rules::seat::Colour;
use crate::rules::{Cell, Diagram};

/// Units side by side in one zone; more take another line.
const ABREAST: usize = 2;
/// Columns for a letter and up to two digits, with a space.
const UNIT_WIDTH: usize = 4;
const ZONE_WIDTH: usize = ABREAST * UNIT_WIDTH;

pub fn draw(game: &RangeBands, viewer: Option<Colour>) -> Diagram {
    let zones = &game.ground.zones;
    let mut diagram = Diagram::default();
    for zone in zones {
        diagram.columns.extend([String::new(), zone.to_string()]);
        diagram.columns.extend(std::iter::repeat_n(String::new(), ZONE_WIDTH / 2 - 1));
    }
    for band in (game.ground.innermost()..=OUTERMOST).rev() {
        let boxes: Vec<_> = zones.iter().map(|zone| lines_in(game, viewer, *zone, band)).collect();
        for depth in 0..boxes.iter().map(Vec::len).max().unwrap_or(0) {
            let label = if depth == 0 { band.to_string() } else { String::new() };
            diagram.rows.push((label, row(boxes.iter().map(|lines| lines.get(depth).cloned().unwrap_or_default()))));
        }
        if band == BEFORE_WORKS && !game.ground.works.is_empty() {
            let wall = |zone| if game.ground.works.contains(zone) { "=".repeat(ZONE_WIDTH - 1) } else { String::new() };
            diagram.rows.push((String::new(), row(zones.iter().map(wall))));
        }
    }
    diagram
}

fn lines_in(game: &RangeBands, viewer: Option<Colour>, zone: Zone, band: Band) -> Vec<String> {
    let is_shown = |unit: &&Unit| game.deployed[unit.side()] || viewer == Some(unit.side());
    let here = game.units.iter().filter(is_shown).filter(|unit| unit.band == band && unit.figures[zone] > 0);
    let mut marks: Vec<_> = here.map(|unit| format!("{}{}", unit.tag.letter, unit.figures[zone])).collect();
    if game.ground.is_rough(zone, band) {
        marks.push("^^^".to_owned());
    } else if marks.is_empty() {
        marks.push(".".to_owned());
    }
    marks.chunks(ABREAST).map(|line| line.iter().map(|mark| format!("{mark:UNIT_WIDTH$}")).collect()).collect()
}

/// A cell and its badge are two columns of text.
fn row(zones: impl Iterator<Item = String>) -> Vec<Cell> {
    let text: Vec<char> =
        zones.flat_map(|zone| format!("| {zone:ZONE_WIDTH$}").chars().collect::<Vec<_>>()).chain(['|']).collect();
    text.chunks(2)
        .map(|pair| Cell { badge: pair.get(1).copied().filter(|badge| *badge != ' '), ..Cell::plain(pair[0]) })
        .collect()
}
