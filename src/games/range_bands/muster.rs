//! The headers that raise the forces, place them and give them their standing orders.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, peek, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::ground::{self, BEFORE_WORKS, Figures, HOME};
use super::order::{Command, Order, Stance};
use super::setup::{Line, Sheet};
use super::tables::{Tables, short_name, weapon_name, within};
use super::unit::{Arm, Tag, ThisTurn, Toll, Unit};
use super::{RangeBands, read};
use crate::notation::lex::{self, Parsed, any_word, comma, expect, word};
use crate::reason::{Reason, reason};
use crate::rules::HeaderError;
use crate::rules::seat::{ByColour, Colour};

pub const MOST_FIGURES: u8 = 20;
const MOST_GUNS: u8 = 4;
const LONGEST_NAME: usize = 12;
/// No letter serves both sides, so case does not matter in an order. I is a word, and o like a nought.
const LETTERS: ByColour<&str> = ByColour { white: "ABCDEFGHJKLM", black: "npqrstuvwxyz" };

/// `white Buffs, 4 of 5 british foot, rifle, close order`
struct Written<'a> {
    side: Colour,
    name: &'a str,
    figures: Option<(u8, Option<u8>)>,
    troops: String,
    arm: Arm,
    weapon: String,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    CloseOrder,
    NoLeader,
    Pinned,
    Inside,
}

pub fn units(sheet: &Sheet, tables: &Tables, scale: u8) -> Result<Vec<Unit>, HeaderError> {
    let mut units = Vec::new();
    for line in sheet.lines("Unit") {
        let unit = raise(line.read(written)?, &units, tables, scale).map_err(|reason| line.refuse(reason))?;
        units.push(unit);
    }
    let absent = Colour::BOTH.into_iter().find(|side| !units.iter().any(|unit| unit.side() == *side));
    match (absent, sheet.lines("Unit").last()) {
        (Some(side), Some(line)) => Err(line.refuse(reason!("range-bands.no_units", side))),
        _ => Ok(units),
    }
}

fn written(input: &str) -> Parsed<'_, Written<'_>> {
    let (input, side) = expect(Colour::parse, || reason!("table.which_colour"))(input)?;
    let (input, name) = terminated(preceded(comma, lex::name), comma).parse(input)?;
    let count = || within(1..=MOST_FIGURES);
    let (input, figures) = opt((count(), opt(preceded(word("of"), count())))).parse(input)?;
    let arm = alt((
        value(Arm::Foot, any_word(&["foot", "infantry"])),
        value(Arm::Horse, any_word(&["horse", "cavalry"])),
        value(Arm::Gun, any_word(&["gun", "guns", "artillery"])),
    ));
    let mark = alt((value(Mark::CloseOrder, word("close order")), value(Mark::NoLeader, word("no leader"))));
    (short_name, arm, preceded(comma, weapon_name), many0(preceded(comma, mark)))
        .map(|(troops, arm, weapon, marks)| Written { side, name, figures, troops, arm, weapon, marks })
        .parse(input)
}

fn raise(written: Written, raised: &[Unit], tables: &Tables, scale: u8) -> Result<Unit, Reason> {
    let Written { side, name, figures, troops, arm, weapon, marks } = written;
    let is_word = name.is_ascii() && (2..=LONGEST_NAME).contains(&name.len()) && name.contains(char::is_alphabetic);
    if !is_word {
        return Err(reason!("range-bands.bad_name", at = name, most = LONGEST_NAME));
    }
    if !read::can_name_a_unit(name) {
        return Err(reason!("range-bands.reserved_name", at = name));
    }
    if raised.iter().any(|unit| unit.answers_to(name)) {
        return Err(reason!("range-bands.name_taken", at = name));
    }
    let letter = LETTERS[side].chars().nth(raised.iter().filter(|unit| unit.side() == side).count());
    let letter = letter.ok_or_else(|| reason!("range-bands.too_many_units", side, most = LETTERS[side].len()))?;
    let (started, full) = figures.unwrap_or((arm.establishment(scale), None));
    let full = full.unwrap_or(started);
    if started > full {
        return Err(reason!("range-bands.over_strength", started, full));
    }
    if arm == Arm::Gun && full > MOST_GUNS {
        return Err(reason!("range-bands.too_many_guns", most = MOST_GUNS));
    }
    Ok(Unit {
        tag: Tag { name: name.to_owned(), letter, side, arm },
        troops: tables.troops(&troops)?,
        weapon: tables.weapon(&weapon, &troops)?,
        close_order: marks.contains(&Mark::CloseOrder),
        full,
        started,
        figures: Figures::default(),
        band: HOME,
        leader: !marks.contains(&Mark::NoLeader),
        pinned: false,
        inside: false,
        stance: Stance::Discretion,
        target: None,
        toll: Toll::default(),
        escaped: 0,
        this_turn: ThisTurn::default(),
        trace: None,
    })
}

/// `Place:` takes up a battle in the middle, so the rules of deployment do not bind it.
pub fn place(game: &mut RangeBands, sheet: &Sheet) -> Result<(), HeaderError> {
    let mut placed = Vec::new();
    for line in sheet.lines("Place") {
        let index = place_one(game, line, &placed)?;
        placed.push(index);
    }
    let Some(last) = sheet.lines("Place").last() else { return Ok(()) };
    if let Some(index) = (0..game.units.len()).find(|index| !placed.contains(index)) {
        return Err(last.refuse(reason!("range-bands.not_placed", unit = game.units[index].tag.name)));
    }
    game.deployed = ByColour::new(|_| true);
    Ok(())
}

fn place_one(game: &mut RangeBands, line: Line, placed: &[usize]) -> Result<usize, HeaderError> {
    let (posting, band, marks) = line.read(|input| {
        let mark = alt((value(Mark::Pinned, word("pinned")), value(Mark::Inside, word("inside"))));
        (read::posting, preceded((comma, word("band")), ground::band), many0(preceded(comma, mark))).parse(input)
    })?;
    let mut put = || {
        let index = game.unit_named(&posting.unit, None)?;
        if placed.contains(&index) {
            return Err(reason!("range-bands.posted_twice", at = posting.unit));
        }
        let (figures, defends) = (game.figures_posted(index, &posting)?, game.defends(&game.units[index]));
        ground::require_band(band, game.ground.bands(defends))?;
        let has_passed = |other: &&Unit| {
            let is_beyond = if defends { band >= other.band } else { band <= other.band };
            game.defends(other) != defends && is_beyond && figures.zones().any(|zone| other.figures[zone] > 0)
        };
        if let Some(other) = placed.iter().map(|other| &game.units[*other]).find(has_passed) {
            return Err(reason!("range-bands.lines_crossed", other = other.tag.name));
        }
        let unit = &mut game.units[index];
        (unit.figures, unit.band, unit.this_turn) = (figures, band, ThisTurn::default());
        unit.pinned = marks.contains(&Mark::Pinned);
        unit.inside = !defends && (band < BEFORE_WORKS || marks.contains(&Mark::Inside));
        Ok(index)
    };
    put().map_err(|reason| line.refuse(reason))
}

/// Each `Orders:` line is read and checked as an order would be.
pub fn brief(game: &mut RangeBands, sheet: &Sheet) -> Result<(), HeaderError> {
    for line in sheet.lines("Orders") {
        let (side, order): (_, Order) = line.read(|input| {
            let side = expect(Colour::parse, || reason!("table.which_colour"));
            let sign = (opt(nom::character::complete::char(':')), comma, peek(lex::name));
            (terminated(side, sign), read::clauses).parse(input)
        })?;
        if order.commands.iter().any(|(_, command)| matches!(command, Command::Shift { .. })) {
            return Err(line.refuse(reason!("range-bands.shift_is_not_standing", at = "shift")));
        }
        let legal = game.resolve(side, &order).map_err(|reason| line.refuse(reason))?;
        game.adopt(&legal);
        game.deployed[side] |= order.deploy;
    }
    Ok(())
}
