//! Draws the sea as a text diagram narrow enough for a phone, with north at the top.

use super::sea::{Ground, Sea};
use crate::rules::geometry::{Inches, Point, Polygon};
use crate::rules::map_labels::{initials, marker};
use crate::rules::{Cell, Diagram};

const MOST_COLUMNS: i64 = 18;
const MOST_ROWS: i64 = 24;

/// The side of a square: the fewest whole inches with which the chart fits.
pub fn square(sea: &Sea) -> Inches {
    let across = how_many(Inches::whole(MOST_COLUMNS), sea.corner.x);
    Inches::whole(across.max(how_many(Inches::whole(MOST_ROWS), sea.corner.y)))
}

/// How many of a length it takes to cover the whole.
fn how_many(length: Inches, whole: Inches) -> i64 {
    (whole + length - Inches::HAIR).hundredths() / length.hundredths()
}

pub fn letters(sea: &Sea) -> Vec<char> {
    initials(sea.ships.iter().map(|ship| (ship.side, ship.name.as_str())))
}

pub fn draw(sea: &Sea) -> Diagram {
    let side = square(sea);
    let columns = how_many(side, sea.corner.x);
    let rows = how_many(side, sea.corner.y);
    let squares = || (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let mut taken = Vec::new();
    let letters = letters(sea);
    for (id, ship) in sea.present() {
        // Her own square, unless another ship is in it already.
        let free = squares().filter(|square| taken.iter().all(|(other, _)| other != square));
        let centre = |(column, row)| Point { x: side * column + side.half(), y: side * row + side.half() };
        // On a line between squares she belongs to the one that the line labels.
        let square = free.min_by_key(|square| (centre(*square).range_to(ship.pose.place), -square.0, -square.1));
        if let Some(square) = square {
            taken.push((square, marker(letters[id], ship.pose.heading)));
        }
    }
    let cell =
        |square| taken.iter().find(|(at, _)| *at == square).map_or_else(|| water(sea, square), |(_, cell)| *cell);
    let row = |row| ((side * row).to_string(), (0..columns).map(|column| cell((column, row))).collect());
    let label = |column| if column % 2 == 0 { (side * column).to_string() } else { String::new() };
    Diagram { columns: (0..columns).map(label).collect(), rows: (0..rows).rev().map(row).collect() }
}

/// A dot promises that the whole square is deep water.
fn water(sea: &Sea, (column, row): (i64, i64)) -> Cell {
    let side = square(sea);
    let corner = |inset| Point { x: side * column + inset, y: side * row + inset };
    let square = Polygon::rectangle(corner(Inches::HAIR), corner(side - Inches::HAIR));
    Cell::plain(match sea.areas.iter().filter(|area| area.outline.overlaps(&square)).map(|area| area.ground).min() {
        Some(Ground::Land) => '#',
        Some(Ground::Shoal) => '~',
        None => '.',
    })
}
