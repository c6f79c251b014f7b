//! Sets up the units, from the `Unit:`, `Place:` and `Orders:` headers.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, peek, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::ground::{self, BEFORE_WORKS, Figures, HOME};
use super::limits::{MOST_FIGURES, within};
use super::order::{Command, Order, Stance};
use super::position::RangeBands;
use super::table_reader::{Tables, short_name, weapon_name};
use super::unit::{Arm, Casualties, ThisTurn, Unit, UnitTag};
use super::{clause_reader, unit_name};
use crate::notation::lex::{self, Parsed, any_word, comma, expect, word};
use crate::reason::{Reason, reason};
use crate::rules::HeaderError;
use crate::rules::scenario_reader::{Line, Scenario};
use crate::rules::seat::{ByColour, Colour};

const MOST_GUNS: u8 = 4;
/// No letter serves both sides, so case does not matter in an order. I is a word, and o like a nought.
const LETTERS: ByColour<&str> = ByColour { white: "ABCDEFGHJKLM", black: "npqrstuvwxyz" };

/// `white Buffs, 4 of 5 british foot, rifle, close order`
struct UnitLine<'a> {
    side: Colour,
    name: &'a str,
    figures: Option<(u8, Option<u8>)>,
    troops: String,
    arm: Arm,
    weapon: String,
    flags: Vec<Flag>,
}

#[derive(Clone, Copy, PartialEq)]
enum Flag {
    CloseOrder,
    NoLeader,
    Pinned,
    Inside,
}

pub fn read_units(scenario: &Scenario, tables: &Tables, scale: u8) -> Result<Vec<Unit>, HeaderError> {
    let mut units = Vec::new();
    for line in scenario.lines(&["Unit"]) {
        let unit = new_unit(line.read(unit_line)?, &units, tables, scale).map_err(|reason| line.refuse(reason))?;
        units.push(unit);
    }
    let absent = Colour::BOTH.into_iter().find(|side| !units.iter().any(|unit| unit.side() == *side));
    match (absent, scenario.line("Unit")) {
        (Some(side), Some(line)) => Err(line.refuse(reason!("range-bands.no_units", side))),
        _ => Ok(units),
    }
}

fn unit_line(input: &str) -> Parsed<'_, UnitLine<'_>> {
    let (input, side) = expect(Colour::parse, || reason!("table.which_colour"))(input)?;
    let (input, name) = terminated(preceded(comma, lex::name), comma).parse(input)?;
    let count = || within(1..=MOST_FIGURES);
    let (input, figures) = opt((count(), opt(preceded(word("of"), count())))).parse(input)?;
    let arm = alt((
        value(Arm::Foot, any_word(&["foot", "infantry"])),
        value(Arm::Horse, any_word(&["horse", "cavalry"])),
        value(Arm::Gun, any_word(&["gun", "guns", "artillery"])),
    ));
    let flag = alt((value(Flag::CloseOrder, word("close order")), value(Flag::NoLeader, word("no leader"))));
    (short_name, arm, preceded(comma, weapon_name), many0(preceded(comma, flag)))
        .map(|(troops, arm, weapon, flags)| UnitLine { side, name, figures, troops, arm, weapon, flags })
        .parse(input)
}

fn new_unit(unit_line: UnitLine, earlier: &[Unit], tables: &Tables, scale: u8) -> Result<Unit, Reason> {
    let UnitLine { side, name, figures, troops, arm, weapon, flags } = unit_line;
    let is_word =
        name.is_ascii() && (2..=unit_name::LONGEST).contains(&name.len()) && name.contains(char::is_alphabetic);
    if !is_word {
        return Err(reason!("range-bands.bad_name", at = name, most = unit_name::LONGEST));
    }
    if !unit_name::can_name_a_unit(name) {
        return Err(reason!("range-bands.reserved_name", at = name));
    }
    if earlier.iter().any(|unit| unit.answers_to(name)) {
        return Err(reason!("range-bands.name_taken", at = name));
    }
    let letter = LETTERS[side].chars().nth(earlier.iter().filter(|unit| unit.side() == side).count());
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
        tag: UnitTag { name: name.to_owned(), letter, side, arm },
        troops: tables.troops(&troops)?,
        weapon: tables.weapon(&weapon, &troops)?,
        close_order: flags.contains(&Flag::CloseOrder),
        full,
        started,
        figures: Figures::default(),
        band: HOME,
        leader: !flags.contains(&Flag::NoLeader),
        pinned: false,
        inside: false,
        stance: Stance::Discretion,
        target: None,
        toll: Casualties::default(),
        escaped: 0,
        this_turn: ThisTurn::default(),
        trace: None,
    })
}

/// `Place:` takes up a battle in the middle, so the rules of deployment do not bind it.
pub fn place_units(game: &mut RangeBands, scenario: &Scenario) -> Result<(), HeaderError> {
    let mut placed = Vec::new();
    for line in scenario.lines(&["Place"]) {
        let index = place_one(game, line, &placed)?;
        placed.push(index);
    }
    let Some(last) = scenario.line("Place") else { return Ok(()) };
    if let Some(index) = (0..game.units.len()).find(|index| !placed.contains(index)) {
        return Err(last.refuse(reason!("range-bands.not_placed", unit = game.units[index].tag.name)));
    }
    game.deployed = ByColour::new(|_| true);
    Ok(())
}

fn place_one(game: &mut RangeBands, line: Line, placed: &[usize]) -> Result<usize, HeaderError> {
    let (posting, band, flags) = line.read(|input| {
        let flag = alt((value(Flag::Pinned, word("pinned")), value(Flag::Inside, word("inside"))));
        (clause_reader::posting, preceded((comma, word("band")), ground::band), many0(preceded(comma, flag)))
            .parse(input)
    })?;
    let mut try_place = || {
        let index = game.unit_named(&posting.unit, None)?;
        if placed.contains(&index) {
            return Err(reason!("range-bands.posted_twice", at = posting.unit));
        }
        let figures = game.figures_posted(index, &posting)?;
        let defends = game.defends(&game.units[index]);
        ground::require_band(band, game.ground.bands(defends))?;
        let has_passed = |other: &&Unit| {
            let is_beyond = if defends { band >= other.band } else { band <= other.band };
            game.defends(other) != defends && is_beyond && figures.zones().any(|zone| other.figures[zone] > 0)
        };
        if let Some(other) = placed.iter().map(|other| &game.units[*other]).find(has_passed) {
            return Err(reason!("range-bands.lines_crossed", other = other.tag.name));
        }
        let unit = &mut game.units[index];
        unit.figures = figures;
        unit.band = band;
        unit.this_turn = ThisTurn::default();
        unit.pinned = flags.contains(&Flag::Pinned);
        unit.inside = !defends && (band < BEFORE_WORKS || flags.contains(&Flag::Inside));
        Ok(index)
    };
    try_place().map_err(|reason| line.refuse(reason))
}

/// Each `Orders:` line is read and checked as an order would be.
pub fn give_orders(game: &mut RangeBands, scenario: &Scenario) -> Result<(), HeaderError> {
    for line in scenario.lines(&["Orders"]) {
        let (side, order): (_, Order) = line.read(|input| {
            let side = expect(Colour::parse, || reason!("table.which_colour"));
            let sign = (opt(nom::character::complete::char(':')), comma, peek(lex::name));
            (terminated(side, sign), clause_reader::clauses).parse(input)
        })?;
        if order.commands.iter().any(|(_, command)| matches!(command, Command::Shift { .. })) {
            return Err(line.refuse(reason!("range-bands.shift_is_not_standing", at = "shift")));
        }
        let legal = game.resolve(side, &order).map_err(|reason| line.refuse(reason))?;
        game.store_orders(&legal);
        game.deployed[side] |= order.deploy;
    }
    Ok(())
}
