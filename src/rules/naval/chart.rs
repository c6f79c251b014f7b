//! The sea as a diagram narrow enough for a phone, with north at the top.

use super::sea::{DEPTH, Ground, Sea, WIDTH};
use crate::rules::geometry::{Heading, Inches, Point, Polygon};
use crate::rules::{Cell, Diagram};

const SQUARE: Inches = Inches::whole(4);
const COLUMNS: i64 = WIDTH.hundredths() / SQUARE.hundredths();
const ROWS: i64 = DEPTH.hundredths() / SQUARE.hundredths();

/// Each ship's letter: the first in her name that her side has free. `v` is the mark for south.
pub fn letters(sea: &Sea) -> Vec<char> {
    let mut letters = Vec::new();
    for ship in &sea.ships {
        let capitals = ship.name.as_str().chars().map(|c| c.to_ascii_uppercase()).chain('A'..='Z');
        let mut usable = capitals.filter(|c| c.is_ascii_alphabetic() && *c != 'V').map(|c| ship.side.letter(c));
        letters.push(usable.find(|letter| !letters.contains(letter)).unwrap_or('?'));
    }
    letters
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
        taken.extend(square.map(|square| (square, marker(letters[id], ship.pose.heading))));
    }
    let cell =
        |square| taken.iter().find(|(at, _)| *at == square).map_or_else(|| water(sea, square), |(_, cell)| *cell);
    let row = |row| ((SQUARE * row).to_string(), (0..COLUMNS).map(|column| cell((column, row))).collect());
    let label = |column| if column % 2 == 0 { (SQUARE * column).to_string() } else { String::new() };
    Diagram { columns: (0..COLUMNS).map(label).collect(), rows: (0..ROWS).rev().map(row).collect() }
}

/// The mark stands on the side that she is heading for, which tells `A/` from `/A`.
fn marker(letter: char, heading: Heading) -> Cell {
    let (glyph, badge) = match heading {
        Heading::N => (letter, '^'),
        Heading::Ne => (letter, '/'),
        Heading::E => (letter, '>'),
        Heading::Se => (letter, '\\'),
        Heading::S => (letter, 'v'),
        Heading::Sw => ('/', letter),
        Heading::W => ('<', letter),
        Heading::Nw => ('\\', letter),
    };
    Cell { badge: Some(badge), ..Cell::plain(glyph) }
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
