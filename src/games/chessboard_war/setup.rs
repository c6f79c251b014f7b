//! The terms of a game, and the position that it starts from.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::army::{Muster, Strength};
use super::field::{Board, Field, Soldier};
use super::{ChessboardWar, Stage, order};
use crate::notation::lex::{self, Parsed, comma, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};
use crate::rules::grid::Tracks;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{HeaderError, headers};

pub fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    if options.is_empty() && given.iter().any(|header| header.key == "Army") {
        return Ok(Vec::new());
    }
    let army = if options.is_empty() { Strength::FULL } else { read_army(options)? };
    Ok(vec![Header::new("Army", army)])
}

pub fn set_up(headers: &[Header]) -> Result<ChessboardWar, HeaderError> {
    let mut game = ChessboardWar {
        field: Field::empty(),
        army: Strength::FULL,
        first: None,
        stage: Stage::Deploying { deployed: ByColour::default() },
        leaderless: ByColour::default(),
        lull: 0,
        blood_this_turn: false,
        losses: ByColour::default(),
        tracks: Tracks::default(),
    };
    headers::take_each(headers, &["Place"], |header| take_header(&mut game, header))?;
    Ok(game)
}

fn take_header(game: &mut ChessboardWar, Header { key, value }: &Header) -> Result<(), InputError> {
    match key.as_str() {
        "Army" => game.army = read_army(value)?,
        "First" => game.first = Some(headers::colour(value)?),
        _ => {
            let men = expect(order::muster, || reason!("chessboard-war.not_a_kind"));
            let (side, muster) = headers::colour_and(value, men)?;
            place(&mut game.field, side, &muster).map_err(|reason| InputError::of(value, reason))?;
            game.stage = Stage::Placed;
        }
    }
    Ok(())
}

/// Puts men on empty squares, anywhere on the board.
pub fn place(field: &mut Field, side: Colour, muster: &Muster) -> Result<(), Reason> {
    for (kind, post) in muster.men(side) {
        match field.holder(post) {
            _ if !Board::holds(post) => return Err(reason!("chessboard-war.off_board", at = post)),
            Some(_) if field.soldier(post).is_none() => return Err(reason!("chessboard-war.kings_square", at = post)),
            Some(_) => return Err(reason!("chessboard-war.two_on_a_square", at = post)),
            None => field.put(post, Soldier { side, kind, general: false, post }),
        }
    }
    if let Some(at) = muster.general {
        if field.soldiers(side).any(|(_, soldier)| soldier.general) {
            return Err(reason!("chessboard-war.one_general", at));
        }
        let soldier = field.soldier(at).filter(|soldier| soldier.side == side);
        let soldier = soldier.ok_or_else(|| reason!("chessboard-war.general_not_placed", at))?;
        field.put(at, Soldier { general: true, ..soldier });
    }
    Ok(())
}

fn read_army(text: &str) -> Result<Strength, InputError> {
    let army = lex::read(text, preceded(opt(word("with")), army));
    let army = army.required(text, || reason!("chessboard-war.which_army"))?;
    match army.excess_over(Strength::FULL) {
        Some(kind) => {
            Err(InputError::of(text, reason!("chessboard-war.army_too_big", kind, most = Strength::FULL[kind])))
        }
        None if army == Strength::default() => Err(InputError::of(text, reason!("chessboard-war.no_soldiers"))),
        None => Ok(army),
    }
}

/// `skirmish`, `full army`, or `army 6 horse, 4 foot, 2 archers`
fn army(input: &str) -> Parsed<'_, Strength> {
    let counted = many1(preceded(comma, (lex::number, order::kind))).map(|arms| {
        let mut army = Strength::default();
        for (count, kind) in arms {
            army[kind] = army[kind].saturating_add(count.try_into().unwrap_or(u16::MAX));
        }
        army
    });
    let size = alt((value(Strength::FULL, word("full")), value(Strength::SKIRMISH, word("skirmish")), counted));
    let label = (word("army"), opt(nom::character::complete::one_of("=:")));
    preceded(opt(label), terminated(size, opt(word("army")))).parse(input)
}
