//! The terms of a game, and the position that it starts from.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, peek, value};
use nom::multi::many1;
use nom::sequence::{delimited, terminated};

use super::field::Field;
use super::piece::{Kind, Piece};
use super::rota::Variant;
use super::squares::Board;
use super::{Battle, Stage};
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::notation::{Header, InputError, Square};
use crate::reason::{Reason, reason};
use crate::rules::grid::Tracks;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{HeaderError, headers};

pub fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let variant = match options {
        "" if headers::has(given, "Variant") => return Ok(Vec::new()),
        "" => Variant::Single,
        _ => read_variant(options)?,
    };
    headers::chosen_once(options, ["Variant"], given)?;
    Ok(vec![Header::new("Variant", variant)])
}

pub fn set_up(given: &[Header]) -> Result<Battle, HeaderError> {
    let (mut variant, mut first, mut placed) = (Variant::Single, Colour::White, Field::default());
    headers::take_each(given, &["Place"], |Header { key, value }| {
        match key.as_str() {
            "Variant" => variant = read_variant(value)?,
            "First" => first = headers::colour(value)?,
            _ => {
                let (side, groups) = headers::colour_and(value, groups)?;
                place(&mut placed, side, &groups).map_err(|reason| InputError::of(value, reason))?;
            }
        }
        Ok(())
    })?;
    let field = match given.iter().rposition(|header| header.key == "Place") {
        None => Field::opening(),
        Some(index) => match Colour::BOTH.into_iter().find(|side| !placed.has(*side, Kind::General)) {
            None => placed,
            Some(side) => {
                let fault = InputError::of(&given[index].value, reason!("battle.no_general", side));
                return Err(HeaderError { index, fault });
            }
        },
    };
    let mut posts = Board::empty();
    for square in field.occupied().iter() {
        posts.set(square, Some(square));
    }
    Ok(Battle {
        variant,
        field,
        stage: Stage::Turn(variant.leader(first)),
        lull: 0,
        retreat: ByColour::default(),
        posts,
        losses: ByColour::default(),
        last_to_move: None,
        tracks: Tracks::default(),
    })
}

fn place(field: &mut Field, side: Colour, groups: &[(Kind, Vec<Square>)]) -> Result<(), Reason> {
    for (kind, at) in groups.iter().flat_map(|(kind, squares)| squares.iter().map(|at| (*kind, *at))) {
        match field.piece(at) {
            _ if !Board::holds(at) => return Err(reason!("battle.off_board", at)),
            Some(_) => return Err(reason!("battle.two_on_a_square", at)),
            None if kind.is_passive() && field.has(side, kind) => return Err(reason!("battle.only_one", at, kind)),
            None => field.put(at, Piece { side, kind }),
        }
    }
    Ok(())
}

/// `double`, `the double game` or `variant: double`
fn read_variant(text: &str) -> Result<Variant, InputError> {
    let name = alt((value(Variant::Single, word("single")), value(Variant::Double, any_word(&["double", "doubles"]))));
    let label = (opt(word("the")), opt((word("variant"), opt(one_of("=:")))));
    let variant = delimited(label, name, (opt(word("game")), peek(end)));
    lex::read(text, variant).required(text, || reason!("battle.which_variant"))
}

/// `infantry c3 d3, general a1`
fn groups(input: &str) -> Parsed<'_, Vec<(Kind, Vec<Square>)>> {
    let heading = terminated(kind, opt(alt((value((), char(':')), any_word(&["on", "at"])))));
    let group = (heading, expect(Square::list, || reason!("battle.which_squares")));
    let not_a_kind = || reason!("battle.not_a_kind");
    terminated(expect(many1(terminated(group, comma)), not_a_kind), expect(peek(end), not_a_kind)).parse(input)
}

fn kind(input: &str) -> Parsed<'_, Kind> {
    alt((
        value(Kind::General, word("general")),
        value(Kind::Ammunition, word("ammunition")),
        value(Kind::Gun, any_word(&["gun", "guns"])),
        value(Kind::Shell, any_word(&["shell", "shells"])),
        value(Kind::Cavalry, word("cavalry")),
        value(Kind::Infantry, word("infantry")),
    ))
    .parse(input)
}
