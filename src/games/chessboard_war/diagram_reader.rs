//! Reads a deployment that a player has drawn on the judge's diagram, and pasted back.

use super::order::Deployment;
use super::piece_stats::Figures;
use super::regions::base;
use crate::notation::Square;
use crate::notation::lex::{self, Parsed};
use crate::reason::reason;
use crate::rules::seat::Colour;

/// With fewer, on a small board, a short word might pass for a row.
const FEWEST_MARKS: usize = 5;

enum Line<'a> {
    /// The letters of the files, which say whose view this is.
    Files(Colour),
    Border,
    Row(Row<'a>),
}

struct Row<'a> {
    /// The input from this row on, to point at.
    at: &'a str,
    rank: Option<u8>,
    cells: Vec<DrawnCell>,
}

struct DrawnCell {
    letter: char,
    is_general: bool,
}

/// Where the rows lie on the board.
struct Orientation {
    /// One for each row.
    ranks: Vec<u8>,
    /// Whose view the order of the rows implies.
    viewer: Option<Colour>,
}

/// Whether a line looks like part of a diagram. A miscounted row does, so that it is reported.
pub fn is_part(figures: &Figures, line: &str) -> bool {
    read_line(figures, line, line).is_some()
}

pub fn read<'a>(figures: &Figures, input: &'a str) -> Parsed<'a, Deployment> {
    let board = figures.board;
    let (mut rest, ()) = lex::gap(input)?;
    let mut viewer = None;
    let mut rows = Vec::new();
    while let Some(line) = read_line(figures, rest.split(['\n', '#']).next().unwrap_or(rest), rest) {
        match line {
            Line::Files(colour) => viewer = Some(colour),
            Line::Border => {}
            Line::Row(row) => rows.push(row),
        }
        let line_end = rest.find('\n').unwrap_or(rest.len());
        rest = lex::gap(&rest[line_end..])?.0;
    }
    let Some(first) = rows.first() else { return lex::no_match(input) };
    if let Some(row) = rows.iter().find(|row| row.cells.len() != usize::from(board.files)) {
        return lex::refuse(
            row.at,
            reason!("chessboard-war.row_length", squares = row.cells.len(), files = board.files),
        );
    }
    let Some(orientation) = orient_by_numbers(&rows).or_else(|| orient_by_king(figures, &rows)) else {
        return lex::refuse(first.at, reason!("chessboard-war.number_the_rows"));
    };
    let Some(viewer) = viewer.or(orientation.viewer) else {
        return lex::refuse(first.at, reason!("chessboard-war.letter_the_files"));
    };

    let mut deployment = Deployment::default();
    for (row, rank) in rows.iter().zip(orientation.ranks) {
        for (&DrawnCell { letter, is_general }, column) in row.cells.iter().zip(1..) {
            let square = Square::new(board.as_seen_by(viewer, Square::new(column, 1)).file, rank);
            if is_empty(figures, letter) {
                continue;
            }
            if letter.eq_ignore_ascii_case(&'k') {
                let bases = Colour::BOTH.map(|side| base(board, side));
                if bases.contains(&square) {
                    continue;
                }
                // A King off his base means that the diagram is not the way round that we think.
                return lex::refuse(row.at, reason!("chessboard-war.king_astray", square, bases));
            }
            let Some(kind) = figures.kind_with_letter(letter) else {
                return lex::refuse(
                    row.at,
                    reason!("chessboard-war.unknown_letter", letter, letters = figures.key_to_letters()),
                );
            };
            deployment.soldiers.push((figures[kind].name.clone(), square));
            if is_general {
                if deployment.general.is_some() {
                    return lex::refuse(row.at, reason!("chessboard-war.one_general"));
                }
                deployment.general = Some(square);
            }
        }
    }
    if deployment.soldiers.is_empty() {
        return lex::refuse(first.at, reason!("chessboard-war.no_soldiers"));
    }
    Ok((rest, deployment))
}

/// A dot, or the mark of some terrain that the board has.
fn is_empty(figures: &Figures, mark: char) -> bool {
    mark == '.' || figures.terrain.iter().any(|(_, terrain)| terrain.glyph() == mark)
}

fn orient_by_numbers(rows: &[Row]) -> Option<Orientation> {
    let ranks: Vec<u8> = rows.iter().map(|row| row.rank).collect::<Option<_>>()?;
    let viewer = match ranks[..] {
        [top, next, ..] if top > next => Some(Colour::White),
        [_, _, ..] => Some(Colour::Black),
        _ => None,
    };
    Some(Orientation { ranks, viewer })
}

/// With no numbers, a whole board or a whole deployment zone can still be placed by its King.
fn orient_by_king(figures: &Figures, rows: &[Row]) -> Option<Orientation> {
    let board = figures.board;
    let count = u8::try_from(rows.len()).ok()?;
    if ![figures.deployment_depth, board.ranks].contains(&count) || rows.iter().any(|row| row.rank.is_some()) {
        return None;
    }
    let king =
        |row: &Row| Colour::BOTH.into_iter().find(|side| row.cells.iter().any(|cell| cell.letter == side.letter('K')));
    let (viewer, top) = match (king(rows.last()?), king(rows.first()?)) {
        (Some(near), _) => (near, count),
        (None, Some(far)) => (!far, board.ranks),
        (None, None) => return None,
    };
    let ranks = (0..count).map(|row| board.as_seen_by(viewer, Square::new(1, top - row)).rank).collect();
    Some(Orientation { ranks, viewer: Some(viewer) })
}

fn read_line<'a>(figures: &Figures, line: &str, at: &'a str) -> Option<Line<'a>> {
    // Autocorrect makes one character of three dots.
    let marks: String = line.replace('\u{2026}', "...").replace([' ', '|', '[', ']'], "");
    let files = (1..=figures.board.files).map(|file| Square::new(file, 1).file_letter());
    let letters = marks.chars().map(|mark| mark.to_ascii_lowercase());
    if letters.clone().eq(files.clone()) {
        return Some(Line::Files(Colour::White));
    }
    if letters.eq(files.rev()) {
        return Some(Line::Files(Colour::Black));
    }
    if marks.len() > 8 && marks.starts_with('+') && marks.chars().all(|c| c == '+' || c == '-') {
        return Some(Line::Border);
    }
    let squares = marks.trim_start_matches(|c: char| c.is_ascii_digit());
    let rank = marks[..marks.len() - squares.len()].parse().ok();
    let mut cells: Vec<DrawnCell> = Vec::new();
    for mark in squares.trim_end_matches(|c: char| c.is_ascii_digit()).chars() {
        match (mark, cells.last_mut()) {
            ('+', Some(last)) => last.is_general = true,
            ('\u{b7}' | '_' | '-', _) => cells.push(DrawnCell { letter: '.', is_general: false }),
            _ => cells.push(DrawnCell { letter: mark, is_general: false }),
        }
    }
    let is_known =
        |letter| is_empty(figures, letter) || matches!(letter, 'K' | 'k') || figures.kind_with_letter(letter).is_some();
    let known = cells.iter().filter(|cell| is_known(cell.letter)).count();
    let is_mostly_known =
        known >= usize::from(figures.board.files / 2).max(FEWEST_MARKS) && known * 3 >= cells.len() * 2;
    // A number and then single marks, however few or strange, can only be a row.
    let is_spaced_out =
        rank.is_some() && line.split_whitespace().skip(1).take(3).filter(|mark| mark.chars().count() == 1).count() == 3;
    (is_spaced_out || is_mostly_known).then_some(Line::Row(Row { at, rank, cells }))
}
