//! The terms of a game, and the position that it starts from.

use std::sync::Arc;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{map_opt, opt, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::army_size::Strength;
use super::battlefield::Battlefield;
use super::deployment::place;
use super::piece_stats::Figures;
use super::position::{ChessboardWar, Stage};
use super::reader;
use crate::notation::lex::{self, Parsed, comma, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::reason;
use crate::rules::grid::Highlights;
use crate::rules::seat::ByColour;
use crate::rules::{HeaderError, headers};

pub fn terms(figures: &Figures, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    if options.is_empty() && headers::has(given, "Army") {
        return Ok(Vec::new());
    }
    let army = if options.is_empty() { Strength::full(figures) } else { read_army(figures, options)? };
    let counts: Vec<_> = figures.kinds().map(|kind| format!("{} {}", army[kind], figures[kind].plural)).collect();
    Ok(vec![Header::new("Army", counts.join(", "))])
}

pub fn set_up(figures: &Arc<Figures>, given: &[Header]) -> Result<ChessboardWar, HeaderError> {
    let mut game = ChessboardWar {
        field: Battlefield::empty(figures),
        army: Strength::full(figures),
        first: None,
        stage: Stage::Deploying { deployed: ByColour::default() },
        turns_to_lose: ByColour::default(),
        lull: 0,
        casualty_this_turn: false,
        losses: ByColour::default(),
        highlights: Highlights::default(),
    };
    headers::take_each(given, &["Place"], |header| apply_header(&mut game, header))?;
    Ok(game)
}

fn apply_header(game: &mut ChessboardWar, Header { key, value }: &Header) -> Result<(), InputError> {
    match key.as_str() {
        "Army" => game.army = read_army(game.field.figures(), value)?,
        "First" => game.first = Some(headers::colour(value)?),
        _ => {
            let groups = expect(reader::groups, || reason!("chessboard-war.not_a_kind"));
            let (side, deployment) = headers::colour_and(value, groups)?;
            place(&mut game.field, side, &deployment).map_err(|reason| InputError::of(value, reason))?;
            game.stage = Stage::Placed;
        }
    }
    Ok(())
}

fn read_army(figures: &Figures, text: &str) -> Result<Strength, InputError> {
    let reading = lex::read(text, preceded(opt(word("with")), |input| army(figures, input)));
    let army = reading.required(text, || reason!("chessboard-war.which_army"))?;
    if let Some(kind) = army.excess_over(Strength::full(figures), figures) {
        let troop = &figures[kind];
        let reason = reason!("chessboard-war.army_too_big", kind = troop.name, most = troop.in_full_army);
        return Err(InputError::of(text, reason));
    }
    if army == Strength::default() {
        return Err(InputError::of(text, reason!("chessboard-war.no_soldiers")));
    }
    Ok(army)
}

/// `skirmish`, `full army`, or `army 6 horse, 4 foot, 2 archers`
fn army<'a>(figures: &Figures, input: &'a str) -> Parsed<'a, Strength> {
    let kind = map_opt(reader::kind, |name| figures.kind_named(&name));
    let counted = many1(preceded(comma, (lex::number, kind))).map(|counts| {
        let mut army = Strength::default();
        for (count, kind) in counts {
            army[kind] = army[kind].saturating_add(count.try_into().unwrap_or(u16::MAX));
        }
        army
    });
    let full = value(Strength::full(figures), word("full"));
    let skirmish = value(Strength::skirmish(figures), word("skirmish"));
    let label = (word("army"), opt(one_of("=:")));
    preceded(opt(label), terminated(alt((full, skirmish, counted)), opt(word("army")))).parse(input)
}
