//! The usual game's figures, and the headers that change them.
//!
//! A record pins only what the players changed, so `data/usual.txt` is part of the rules' version.

use std::mem::discriminant;
use std::sync::LazyLock;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, value};
use nom::sequence::{delimited, preceded, terminated};

use super::piece::Kind;
use super::piece_stats::{DEEPEST_ARRAY, Figures, PieceFigures, Rank};
use super::reader;
use super::square_set::LONGEST_LINE;
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};
use crate::rules::HeaderError;
use crate::rules::grid::Directions;
use crate::rules::grid::house_rules::{blame_last, number_within};
use crate::rules::headers::{read_whole, take_each};
use crate::rules::scenario_reader::{BuiltIn, Format};

const USUAL: &str = include_str!("data/usual.txt");
pub const KEYS: [&str; 2] = ["Piece", "Array"];
pub const REPEATABLE_KEYS: [&str; 3] = ["Place", "Piece", "Array"];

pub struct HouseRules;

impl Format for HouseRules {
    fn built_in(&self) -> BuiltIn {
        BuiltIn(&[])
    }

    fn forces_key(&self) -> &'static str {
        "Place"
    }

    fn repeatable_keys(&self) -> Vec<&'static str> {
        REPEATABLE_KEYS.to_vec()
    }

    fn defaults(&self) -> &'static str {
        USUAL
    }

    fn guide(&self) -> &'static str {
        include_str!("data/guide.txt")
    }

    fn label(&self, Header { key, value }: &Header) -> String {
        match (key.as_str(), reader::kind(value), rank_number(value)) {
            ("Piece", Ok((_, kind)), _) => format!("Piece {}", kind.name()),
            ("Array", _, Ok((_, rank))) => format!("Array {rank}"),
            _ => key.clone(),
        }
    }

    fn malformed(&self, key: &str) -> Reason {
        reason!("battle.header_shape", key)
    }
}

pub fn usual_figures() -> Figures {
    static FIGURES: LazyLock<Figures> = LazyLock::new(|| {
        let mut figures = Figures::worths_alone();
        let read = lay_over(&mut figures, &Header::all_in(USUAL));
        debug_assert!(read.is_ok(), "{read:?}");
        figures
    });
    *FIGURES
}

pub fn are_usual(figures: &Figures) -> bool {
    *figures == usual_figures()
}

/// The usual figures, with whatever these headers change. Those with other keys are passed over.
pub fn figures(given: &[Header]) -> Result<Figures, HeaderError> {
    let usual = usual_figures();
    let mut figures = usual;
    if given.iter().any(|header| KEYS.contains(&header.key.as_str())) {
        lay_over(&mut figures, given)?;
        for kind in Kind::ALL.into_iter().filter(|kind| !kind.is_passive()) {
            figures[kind].worth = (u32::from(usual[kind].worth) * figures[kind].power() / usual[kind].power()) as u16;
        }
    }
    Ok(figures)
}

fn lay_over(figures: &mut Figures, given: &[Header]) -> Result<(), HeaderError> {
    let mut labels = Vec::new();
    take_each(given, &REPEATABLE_KEYS, |header @ Header { key, value }| {
        let malformed = || HouseRules.malformed(key);
        let refuse = |reason| InputError::of(value, reason);
        match key.as_str() {
            "Piece" => {
                let (kind, traits) = read_whole(value, piece_line, malformed)?;
                figures[kind] = with_traits(kind, figures[kind], &traits).map_err(refuse)?;
            }
            "Array" => {
                let (number, rank) = read_whole(value, |input| (rank_number, rank).parse(input), malformed)?;
                figures.array[usize::from(number) - 1] = rank;
            }
            _ => return Ok(()),
        }
        let label = HouseRules.label(header);
        if labels.contains(&label) {
            return Err(refuse(reason!("battle.row_twice", key)));
        }
        labels.push(label);
        Ok(())
    })?;
    check_array(figures).map_err(|reason| blame_last(given, &["Array"], reason))
}

fn check_array(figures: &Figures) -> Result<(), Reason> {
    let pieces = || figures.array.iter().flatten().flatten();
    for kind in [Kind::General, Kind::Ammunition] {
        let count = pieces().filter(|piece| **piece == kind).count();
        if count != 1 {
            return Err(reason!("battle.array_needs_one", kind, letter = kind.letter(), count));
        }
    }
    if pieces().all(|piece| piece.is_passive()) { Err(reason!("battle.array_cannot_fight")) } else { Ok(()) }
}

#[derive(Clone, Copy)]
enum Trait {
    Value(u8),
    Range(u8),
    March(u8),
    LinesOfMarch(Directions),
    LinesOfFire(Directions),
}

/// `gun, value 6, marches 1 diagonally, attacks straight`
fn piece_line(input: &str) -> Parsed<'_, (Kind, Vec<Trait>)> {
    let kind = expect(preceded(opt(word("the")), reader::kind), || reason!("battle.which_piece"));
    let (mut input, kind) = terminated(kind, opt(char(':'))).parse(input)?;
    let mut traits: Vec<Trait> = Vec::new();
    loop {
        let (at, ()) = comma(input)?;
        if end(at).is_ok() && !traits.is_empty() {
            return Ok((at, (kind, traits)));
        }
        let (rest, found) = expect(one_phrase, || HouseRules.malformed("Piece"))(at)?;
        for found in found.into_iter().flatten() {
            if traits.iter().any(|earlier| discriminant(earlier) == discriminant(&found)) {
                return lex::refuse(at, reason!("house_rules.said_twice"));
            }
            traits.push(found);
        }
        input = rest;
    }
}

fn one_phrase(input: &str) -> Parsed<'_, [Option<Trait>; 2]> {
    let worth = preceded(any_word(&["value", "fighting value"]), number_within("value", 0..=2 * LONGEST_LINE));
    let marches = preceded(any_word(&["marches", "march", "moves", "move"]), length_and_lines("march"));
    let attacks = preceded(any_word(&["attacks", "attack", "fires", "fire", "range"]), length_and_lines("range"));
    alt((
        worth.map(|worth| [Some(Trait::Value(worth)), None]),
        marches.map(|(length, lines)| [length.map(Trait::March), lines.map(Trait::LinesOfMarch)]),
        attacks.map(|(length, lines)| [length.map(Trait::Range), lines.map(Trait::LinesOfFire)]),
    ))
    .parse(input)
}

/// `3 straight` or `straight 3`, or either word alone.
fn length_and_lines<'a>(what: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, (Option<u8>, Option<Directions>)> {
    move |input| {
        let unit = || opt(any_word(&["squares", "square", "miles", "mile"]));
        let length = || delimited(opt(word("up to")), number_within(what, 1..=LONGEST_LINE), unit());
        let length_first = (length(), opt(lines)).map(|(length, lines)| (Some(length), lines));
        let lines_first = (lines, opt(length())).map(|(lines, length)| (length, Some(lines)));
        alt((length_first, lines_first)).parse(input)
    }
}

fn lines(input: &str) -> Parsed<'_, Directions> {
    const ANY_WAY: &[&str] = &["any way", "anyway", "any direction", "in any direction", "all ways", "both ways"];
    alt((
        value(Directions::ALL, any_word(ANY_WAY)),
        value(Directions::STRAIGHT, any_word(&["straight", "orthogonally"])),
        value(Directions::DIAGONAL, any_word(&["diagonally", "diagonal"])),
    ))
    .parse(input)
}

fn with_traits(kind: Kind, mut piece: PieceFigures, traits: &[Trait]) -> Result<PieceFigures, Reason> {
    let mut given_value = None;
    let mut given_range = None;
    for it in traits {
        match *it {
            Trait::Value(worth) => given_value = Some(worth),
            Trait::Range(range) => given_range = Some(range),
            Trait::March(march) => piece.march = march,
            Trait::LinesOfMarch(lines) => piece.lines_of_march = lines,
            Trait::LinesOfFire(lines) => piece.lines_of_fire = lines,
        }
    }
    let march = piece.march;
    let value = given_value.or(given_range.map(|range| march + range)).unwrap_or(piece.fighting_value);
    let range = value.saturating_sub(march);
    if given_range.is_some_and(|given| given != range) {
        return Err(reason!("battle.range_disagrees", value, march, range));
    }
    if kind.is_passive() {
        let would_attack = range > 0 || piece.lines_of_fire != Directions::NONE;
        return if would_attack { Err(reason!("battle.passive_piece", kind)) } else { Ok(piece) };
    }
    // All but cavalry must step onto an empty square to attack, so a range of one would never reach anybody.
    let least = if kind == Kind::Cavalry { 1 } else { 2 };
    if !(least..=LONGEST_LINE).contains(&range) {
        return Err(reason!("battle.unfit_range", kind, value, march, range, least, most = LONGEST_LINE));
    }
    Ok(PieceFigures { fighting_value: value, ..piece })
}

/// `rank 2,`
fn rank_number(input: &str) -> Parsed<'_, u8> {
    let number = number_within("rank", 1..=DEEPEST_ARRAY);
    delimited(opt(any_word(&["rank", "row"])), number, (opt(char(':')), comma)).parse(input)
}

/// `G S C K A C S G`, with or without the spaces; or `empty`.
fn rank(input: &str) -> Parsed<'_, Rank> {
    if let Ok((rest, ())) = any_word(&["empty", "none"])(input) {
        return Ok((rest, Rank::default()));
    }
    let mut squares = Vec::new();
    for (index, mark) in input.char_indices().filter(|(_, mark)| !matches!(mark, ' ' | ',' | '\n' | '\t')) {
        match (mark, Kind::ALL.into_iter().find(|kind| kind.letter() == mark.to_ascii_uppercase())) {
            (_, Some(kind)) => squares.push(Some(kind)),
            ('.' | '-' | '_', _) => squares.push(None),
            // Autocorrect makes one character of three dots.
            ('\u{2026}', _) => squares.extend([None; 3]),
            _ => return lex::refuse(&input[index..], reason!("battle.array_letter", letter = mark)),
        }
    }
    match Rank::try_from(squares) {
        Ok(rank) => Ok((&input[input.len()..], rank)),
        Err(squares) => lex::refuse(input, reason!("battle.array_length", squares = squares.len())),
    }
}
