//! The terms of a game, and the position that it starts from.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, peek, value};
use nom::multi::many1;
use nom::sequence::{delimited, terminated};

use super::battlefield::Battlefield;
use super::house_rules::{self, KEYS, REPEATABLE_KEYS};
use super::piece::{Kind, Piece};
use super::position::{Battle, Stage};
use super::reader::kind;
use super::square_set::BOARD;
use super::turn_order::Variant;
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::notation::{Header, InputError, Square};
use crate::reason::{Reason, reason};
use crate::rules::grid::{Highlights, SquareMap};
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
    let figures = house_rules::figures(given)?;
    let mut variant = Variant::Single;
    let mut first = Colour::White;
    let mut field = Battlefield::empty(figures);
    headers::take_each(given, &REPEATABLE_KEYS, |Header { key, value }| {
        match key.as_str() {
            "Variant" => variant = read_variant(value)?,
            "First" => first = headers::colour(value)?,
            key if KEYS.contains(&key) => {}
            _ => {
                let (side, groups) = headers::colour_and(value, groups)?;
                place(&mut field, side, &groups).map_err(|reason| InputError::of(value, reason))?;
            }
        }
        Ok(())
    })?;
    if let Some(index) = given.iter().rposition(|header| header.key == "Place") {
        if let Some(side) = Colour::BOTH.into_iter().find(|side| !field.has(*side, Kind::General)) {
            let error = InputError::of(&given[index].value, reason!("battle.no_general", side));
            return Err(HeaderError { index, error });
        }
    } else {
        field = Battlefield::opening(figures);
    }
    let mut origins = SquareMap::new(BOARD);
    for square in field.occupied().iter() {
        origins.insert(square, square);
    }
    Ok(Battle {
        variant,
        field,
        stage: Stage::Turn(variant.first_commander(first)),
        lull: 0,
        retreat_moves: ByColour::default(),
        origins,
        losses: ByColour::default(),
        last_to_move: None,
        highlights: Highlights::default(),
    })
}

fn place(field: &mut Battlefield, side: Colour, groups: &[(Kind, Vec<Square>)]) -> Result<(), Reason> {
    for &(kind, ref squares) in groups {
        for &at in squares {
            if !BOARD.contains(at) {
                return Err(reason!("battle.off_board", at));
            }
            if field.occupied().contains(at) {
                return Err(reason!("battle.two_on_a_square", at));
            }
            if kind.is_passive() && field.has(side, kind) {
                return Err(reason!("battle.only_one", at, kind));
            }
            field.put(at, Piece { side, kind });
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
    let label = terminated(kind, opt(alt((value((), char(':')), any_word(&["on", "at"])))));
    let group = (label, expect(Square::list, || reason!("battle.which_squares")));
    let not_a_kind = || reason!("battle.not_a_kind");
    terminated(expect(many1(terminated(group, comma)), not_a_kind), expect(peek(end), not_a_kind)).parse(input)
}
