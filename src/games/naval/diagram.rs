//! Draws the sea as a text diagram narrow enough for a phone, with north at the top.

use super::sea::{DEPTH, Ground, Sea, WIDTH};
use crate::rules::geometry::{Inches, Point, Polygon};
use crate::rules::map_labels::{initials, marker};
use crate::rules::{Cell, Diagram};

const SQUARE: Inches = Inches::whole(4);
const COLUMNS: i64 = WIDTH.hundredths() / SQUARE.hundredths();
const ROWS: i64 = DEPTH.hundredths() / SQUARE.hundredths();

pub fn letters(sea: &Sea) -> Vec<char> {
    initials(sea.ships.iter().map(|ship| (ship.side, ship.name.as_str())))
}

pub fn draw(sea: &Sea) -> Diagram {
    let squares = || (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)));
    let mut taken = Vec::new();
    let letters = letters(sea);
    for (id, ship) in sea.present() {
        // Her own square, unless another ship is in it already.
        let free = squares().filter(|square| taken.iter().all(|(other, _)| other != square));
        let centre = |(column, row)| Point { x: SQUARE * column + SQUARE.half(), y: SQUARE * row + SQUARE.half() };
        // On a line between squares she belongs to the one that the line labels.
        let square = free.min_by_key(|square| (centre(*square).range_to(ship.pose.place), -square.0, -square.1));
        if let Some(square) = square {
            taken.push((square, marker(letters[id], ship.pose.heading)));
        }
    }
    let cell =
        |square| taken.iter().find(|(at, _)| *at == square).map_or_else(|| water(sea, square), |(_, cell)| *cell);
    let row = |row| ((SQUARE * row).to_string(), (0..COLUMNS).map(|column| cell((column, row))).collect());
    let label = |column| if column % 2 == 0 { (SQUARE * column).to_string() } else { String::new() };
    Diagram { columns: (0..COLUMNS).map(label).collect(), rows: (0..ROWS).rev().map(row).collect() }
}

/// A dot promises that the whole square is deep water.
fn water(sea: &Sea, (column, row): (i64, i64)) -> Cell {
    let corner = |inset| Point { x: SQUARE * column + inset, y: SQUARE * row + inset };
    let square = Polygon::rectangle(corner(Inches::HAIR), corner(SQUARE - Inches::HAIR));
    Cell::plain(match sea.areas.iter().filter(|area| area.outline.overlaps(&square)).map(|area| area.ground).min() {
        Some(Ground::Land) => '#',
        Some(Ground::Shoal) => '~',
        None => '.',
    })
}
