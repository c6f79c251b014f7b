//! A deployment drawn as the judge draws the board, and pasted back.

use super::army::Muster;
use super::field::{DEPLOYMENT_DEPTH, Kind, SIZE, as_seen_by, base};
use crate::notation::Square;
use crate::notation::lex::{self, Parsed};
use crate::reason::reason;
use crate::rules::seat::Colour;

const FILES: &str = "abcdefghijklmnopqr";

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
    /// Each square's letter, and whether it is marked as the General.
    cells: Vec<(char, bool)>,
}

/// Whether a line looks like part of a diagram. A miscounted row does, so that it is reported.
pub fn is_part(line: &str) -> bool {
    read_line(line, line).is_some()
}

pub fn parse(input: &str) -> Parsed<'_, Muster> {
    let (mut rest, mut viewer, mut rows) = (lex::gap(input)?.0, None, Vec::new());
    while let Some(line) = read_line(rest.split(['\n', '#']).next().unwrap_or(rest), rest) {
        match line {
            Line::Files(colour) => viewer = Some(colour),
            Line::Border => {}
            Line::Row(row) => rows.push(row),
        }
        rest = lex::gap(&rest[rest.find('\n').unwrap_or(rest.len())..])?.0;
    }
    let Some(first) = rows.first() else { return lex::pass_by(input) };
    if let Some(row) = rows.iter().find(|row| row.cells.len() != usize::from(SIZE)) {
        return lex::refuse(row.at, reason!("chessboard-war.row_length", squares = row.cells.len()));
    }
    let Some((ranks, implied_viewer)) = numbered(&rows).or_else(|| unnumbered(&rows)) else {
        return lex::refuse(first.at, reason!("chessboard-war.number_the_rows"));
    };
    let Some(viewer) = viewer.or(implied_viewer) else {
        return lex::refuse(first.at, reason!("chessboard-war.letter_the_files"));
    };

    let mut muster = Muster::default();
    for (row, rank) in rows.iter().zip(ranks) {
        for ((letter, general), column) in row.cells.iter().zip(1..) {
            let square = Square::new(as_seen_by(viewer, Square::new(column, 1)).file, rank);
            match Kind::of_letter(*letter) {
                Some(kind) => muster.soldiers.push((kind, square)),
                None if *letter == '.' => continue,
                // A King off his base means that the diagram is not the way round that we think.
                None if letter.eq_ignore_ascii_case(&'k') && Colour::BOTH.map(base).contains(&square) => continue,
                None if letter.eq_ignore_ascii_case(&'k') => {
                    return lex::refuse(row.at, reason!("chessboard-war.king_astray", square));
                }
                None => return lex::refuse(row.at, reason!("chessboard-war.unknown_letter", letter)),
            }
            if *general && muster.general.replace(square).is_some() {
                return lex::refuse(row.at, reason!("chessboard-war.one_general"));
            }
        }
    }
    if muster.soldiers.is_empty() {
        return lex::refuse(first.at, reason!("chessboard-war.no_soldiers"));
    }
    Ok((rest, muster))
}

/// Each row's rank, and whose view their order implies.
fn numbered(rows: &[Row]) -> Option<(Vec<u8>, Option<Colour>)> {
    let ranks: Vec<u8> = rows.iter().map(|row| row.rank).collect::<Option<_>>()?;
    let viewer = match ranks[..] {
        [top, next, ..] if top > next => Some(Colour::White),
        [_, _, ..] => Some(Colour::Black),
        _ => None,
    };
    Some((ranks, viewer))
}

/// With no numbers, a whole board or a whole zone can still be placed by its King.
fn unnumbered(rows: &[Row]) -> Option<(Vec<u8>, Option<Colour>)> {
    let count = u8::try_from(rows.len()).ok().filter(|count| [DEPLOYMENT_DEPTH, SIZE].contains(count))?;
    let king =
        |row: &Row| Colour::BOTH.into_iter().find(|side| row.cells.iter().any(|cell| cell.0 == side.letter('K')));
    let (viewer, top) = match (king(rows.last()?), king(rows.first()?)) {
        (Some(near), _) => (near, count),
        (None, Some(far)) => (!far, SIZE),
        (None, None) => return None,
    };
    let ranks = (0..count).map(|row| as_seen_by(viewer, Square::new(1, top - row)).rank).collect();
    rows.iter().all(|row| row.rank.is_none()).then_some((ranks, Some(viewer)))
}

fn read_line<'a>(line: &str, at: &'a str) -> Option<Line<'a>> {
    // Autocorrect makes one character of three dots.
    let marks: String = line.replace('\u{2026}', "...").replace([' ', '|', '[', ']'], "");
    if marks.eq_ignore_ascii_case(FILES) {
        return Some(Line::Files(Colour::White));
    }
    if marks.to_ascii_lowercase().chars().eq(FILES.chars().rev()) {
        return Some(Line::Files(Colour::Black));
    }
    if marks.len() > 8 && marks.starts_with('+') && marks.chars().all(|c| c == '+' || c == '-') {
        return Some(Line::Border);
    }
    let squares = marks.trim_start_matches(|c: char| c.is_ascii_digit());
    let rank = marks[..marks.len() - squares.len()].parse().ok();
    let mut cells: Vec<(char, bool)> = Vec::new();
    for mark in squares.trim_end_matches(|c: char| c.is_ascii_digit()).chars() {
        match (mark, cells.last_mut()) {
            ('+', Some((_, general))) => *general = true,
            ('\u{b7}' | '_' | '-', _) => cells.push(('.', false)),
            _ => cells.push((mark, false)),
        }
    }
    let known = cells.iter().filter(|(letter, _)| ".KHFAkhfa".contains(*letter)).count();
    // A number and then single marks, however few or strange, can only be a row.
    let is_spaced_out =
        rank.is_some() && line.split_whitespace().skip(1).take(3).filter(|mark| mark.chars().count() == 1).count() == 3;
    (is_spaced_out || (known >= 9 && known * 3 >= cells.len() * 2)).then_some(Line::Row(Row { at, rank, cells }))
}
