//! Draws the table as a text diagram narrow enough for a phone, with north at the top.

use super::position::Battle;
use super::terrain::{Feature, Outline, Terrain};
use super::unit::State;
use crate::rules::geometry::{Inches, Octagon, Point, Segment};
use crate::rules::map_labels::{initials, marker};
use crate::rules::{Cell, Diagram};

const COLUMNS: i64 = 20;

pub fn letters(battle: &Battle) -> Vec<char> {
    let plain: Vec<_> = battle.units.iter().map(|unit| deunicode::deunicode(&unit.tag.name)).collect();
    initials(battle.units.iter().zip(&plain).map(|(unit, name)| (unit.side(), name.as_str())))
}

/// The side of a square, which is two letters wide.
pub fn square(battle: &Battle) -> Inches {
    Inches::from_hundredths(battle.ground.table.x.hundredths() / COLUMNS)
}

pub fn glyph(kind: Terrain) -> char {
    match kind {
        Terrain::Hill => ':',
        Terrain::Orchard => '*',
        Terrain::Village => '#',
        Terrain::Wall => '=',
        Terrain::Wood => '&',
        Terrain::Impassable => '%',
        Terrain::Road => '+',
        Terrain::Stream | Terrain::River => '~',
        Terrain::Ford => '_',
        Terrain::Bridge => '|',
    }
}

pub fn draw(battle: &Battle) -> Diagram {
    let square = square(battle);
    let table = battle.ground.table;
    let rows = (table.y + square.half()).hundredths() / square.hundredths();
    let height = Inches::from_hundredths(table.y.hundredths() / rows);
    let centre = |(column, row)| Point { x: square * column + square.half(), y: height * row + height.half() };
    let squares = || (0..rows).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)));

    // Each unit has its own square, unless another is in it already. A general with a unit is not shown.
    let letters = letters(battle);
    let is_shown = |id: &usize| battle.units[*id].state == State::Present && battle.units[*id].escort.is_none();
    let mut taken = Vec::new();
    for (id, unit) in (0..battle.units.len()).filter(is_shown).map(|id| (id, &battle.units[id])) {
        let free = squares().filter(|square| taken.iter().all(|(other, _)| other != square));
        let nearest = free.min_by_key(|square| centre(*square).range_to(unit.place()));
        if let Some(square) = nearest {
            taken.push((square, marker(letters[id], unit.pose.heading)));
        }
    }
    let bodies: Vec<_> = (0..battle.units.len())
        .filter(|id| battle.units[*id].is_in_the_field())
        .map(|id| (letters[id], battle.units[id].block().outline()))
        .collect();
    // Half a square shows whatever the line down its middle meets, so that a thin wall or a line is not missed.
    let half = |Point { x, y }: Point| {
        let line = Segment(Point { x, y: y - height.half() + Inches::HAIR }, Point { x, y: y + height.half() });
        let quarter = square.half().half();
        let across = Segment(Point { x: x - quarter, y }, Point { x: x + quarter - Inches::HAIR, y });
        let is_shown = |feature: &&Feature| match &feature.outline {
            _ if feature.holds(Point { x, y }) => true,
            Outline::Area(_) => feature.kind == Terrain::Wall && feature.is_crossed_by(line),
            Outline::Strip(strip) => strip.centre_line_meets(line) || strip.centre_line_meets(across),
        };
        battle
            .ground
            .features
            .iter()
            .filter(is_shown)
            .map(|feature| feature.kind)
            .max_by_key(|kind| *kind as u8)
            .map(glyph)
    };
    let wing = |square: (i64, i64), x: Inches| {
        let y = centre(square).y;
        let is_in_row = |letter: char| {
            taken.iter().any(|(at, cell)| at.1 == square.1 && [Some(cell.glyph), cell.badge].contains(&Some(letter)))
        };
        let line = Segment(Point { x, y: y - height.half() }, Point { x, y: y + height.half() });
        let is_met =
            |letter, body: &Octagon| body.holds(Point { x, y }) || (is_in_row(letter) && body.entry(line).is_some());
        bodies.iter().find(|(letter, body)| is_met(*letter, body)).map(|(letter, _)| *letter)
    };
    let cell = |at: (i64, i64)| {
        let Point { x, y } = centre(at);
        let [left, right] =
            [x - square.half().half(), x + square.half().half()].map(|x| wing(at, x).or_else(|| half(Point { x, y })));
        let plain = Cell { badge: right, ..Cell::plain(left.unwrap_or('.')) };
        taken.iter().find(|(square, _)| *square == at).map_or(plain, |(_, cell)| *cell)
    };
    let row = |row| (String::new(), (0..COLUMNS).map(|column| cell((column, row))).collect());
    Diagram { columns: Vec::new(), rows: (0..rows).rev().map(row).collect() }
}
