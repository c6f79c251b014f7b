//! The terms of a game, and the position that it starts from.

use std::sync::Arc;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{opt, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::army_size::Strength;
use super::battlefield::Battlefield;
use super::deployment::place;
use super::house_rules::{self, KEYS, REPEATABLE_KEYS, are_usual};
use super::piece_stats::Figures;
use super::position::{ChessboardWar, Stage};
use super::reader;
use super::regions::deployment_ground;
use crate::notation::lex::{self, Parsed, comma, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};
use crate::rules::grid::Highlights;
use crate::rules::grid::house_rules::blame_last;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{HeaderError, headers};

pub fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    if options.is_empty() && headers::has(given, "Army") {
        return Ok(Vec::new());
    }
    // An error in the house rules is left for the set-up, which can point at its line.
    let Ok(figures) = &house_rules::figures(given) else { return Ok(Vec::new()) };
    let army = if options.is_empty() { Strength::full(figures) } else { read_army(figures, options)? };
    let counts: Vec<_> = figures.kinds().map(|kind| format!("{} {}", army[kind], figures[kind].plural)).collect();
    Ok(vec![Header::new("Army", counts.join(", "))])
}

pub fn set_up(given: &[Header]) -> Result<ChessboardWar, HeaderError> {
    let figures = &house_rules::figures(given)?;
    let mut game = ChessboardWar {
        field: Battlefield::empty(figures),
        army: Strength::full(figures),
        first: None,
        stage: Stage::Deploying { deployed: ByColour::default() },
        moves_made: 0,
        moved: Vec::new(),
        extra_moves: Vec::new(),
        turns_to_lose: ByColour::default(),
        lull: 0,
        casualty_this_turn: false,
        losses: ByColour::default(),
        highlights: Highlights::default(),
    };
    headers::take_each(given, &REPEATABLE_KEYS, |header| apply_header(&mut game, header))?;
    if game.stage != Stage::Placed && !are_usual(figures) {
        let keys = ["Army", "Board", "Depth", "Troops", "Impassable"];
        check_army_fits(&game).map_err(|reason| blame_last(given, &keys, reason))?;
    }
    Ok(game)
}

fn check_army_fits(game: &ChessboardWar) -> Result<(), Reason> {
    let figures = game.field.figures();
    let men = game.army.total();
    if men == 0 {
        return Err(reason!("chessboard-war.no_soldiers"));
    }
    for side in Colour::BOTH {
        let room = deployment_ground(figures, side).count();
        if men > room {
            return Err(reason!("chessboard-war.no_room", men, army = game.army.by_name(figures), side, room));
        }
    }
    Ok(())
}

fn apply_header(game: &mut ChessboardWar, Header { key, value }: &Header) -> Result<(), InputError> {
    match key.as_str() {
        "Army" => game.army = read_army(game.field.figures(), value)?,
        "First" => game.first = Some(headers::colour(value)?),
        key if KEYS.contains(&key) => {}
        _ => {
            let figures = game.field.figures();
            let groups = expect(|input| reader::groups(figures, input), || reader::not_a_kind(figures));
            let (side, deployment) = headers::colour_and(value, groups)?;
            place(&mut game.field, game.army, side, &deployment).map_err(|reason| InputError::of(value, reason))?;
            game.stage = Stage::Placed;
        }
    }
    Ok(())
}

fn read_army(figures: &Arc<Figures>, text: &str) -> Result<Strength, InputError> {
    let reading = lex::read(text, preceded(opt(word("with")), |input| army(figures, input)));
    let army = reading.required(text, || reason!("chessboard-war.which_army"))?;
    // Under house rules the only limit is the room on the board.
    if let Some(kind) = army.excess_over(Strength::full(figures), figures).filter(|_| are_usual(figures)) {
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
    let kind = |input| reader::kind(figures, input);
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
