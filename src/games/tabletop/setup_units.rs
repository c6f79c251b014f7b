//! Sets up the units, from the `Unit:` and `Survivors:` headers.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::ground::point_on;
use super::order::Aim;
use super::position::{Battle, STAND_OFF};
use super::scenarios::turns;
use super::table_reader::{self, Row};
use super::troops::{Arm, Formation};
use super::unit::{State, ThisTurn, Unit, UnitTag};
use super::unit_name;
use crate::notation::lex::{self, Parsed, any_word, comma, expect, word};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::HeaderError;
use crate::rules::geometry::{Heading, Inches, Point, Pose};
use crate::rules::scenario_reader::{Line, Scenario};
use crate::rules::seat::{ByColour, Colour};

const MOST_UNITS: usize = 12;

/// `white Kempstons, 30 foot, column at 44 5 facing N, turn 2`
struct UnitLine<'a> {
    side: Colour,
    name: &'a str,
    strength: Option<u32>,
    troops: String,
    formation: Option<Formation>,
    placement: Placement<'a>,
}

#[derive(Clone, Copy)]
enum Placement<'a> {
    At(Pose, State),
    With(&'a str),
}

pub fn add_units(battle: &mut Battle, scenario: &Scenario, rows: &[Row]) -> Result<(), HeaderError> {
    let table = battle.ground.table;
    let mut escorted = Vec::new();
    for line in scenario.lines(&["Unit"]) {
        let unit_line = line.read(|input| unit_line(table, input))?;
        if let Placement::With(escort) = unit_line.placement {
            escorted.push((line, battle.units.len(), escort));
        }
        let unit = new_unit(battle, unit_line, rows).map_err(|reason| line.refuse(reason))?;
        battle.units.push(unit);
    }
    for (line, id, at) in escorted {
        let is_fit = |unit: &Unit| unit.side() == battle.units[id].side() && !unit.is_general();
        let escort = battle.units.iter().position(|unit| is_fit(unit) && unit.tag.name.eq_ignore_ascii_case(at));
        battle.units[id].escort = Some(escort.ok_or_else(|| line.refuse(unknown(at, battle, is_fit)))?);
    }
    battle.generals_follow();
    let mut carried = Vec::new();
    for line in scenario.lines(&["Survivors"]) {
        apply_survivors(battle, line, &mut carried)?;
    }
    battle.generals_follow();
    let leader = |side| battle.units.iter().find(|unit| unit.side() == side && unit.remaining() > 0);
    if let Some(side) = Colour::BOTH.into_iter().find(|side| leader(*side).is_none()) {
        return Err(scenario.refuse(&["Unit", "Survivors"], reason!("tabletop.no_army", side)));
    }
    battle.fronts = ByColour::new(|side| leader(side).map_or(Heading::N, |unit| unit.pose.heading));
    remove_empty_units(battle);
    Ok(())
}

fn unknown(at: &str, battle: &Battle, is_fit: impl Fn(&Unit) -> bool) -> Reason {
    let known: Vec<_> = battle.units.iter().filter(|unit| is_fit(unit)).map(|unit| unit.tag.name.as_str()).collect();
    reason!("tabletop.unknown_name", at, likely = closest_match(at, known.clone()), known, is_a_unit = true)
}

fn unit_line(table: Point, input: &str) -> Parsed<'_, UnitLine<'_>> {
    let (input, side) = expect(Colour::parse, || reason!("table.which_colour"))(input)?;
    let (input, name) = terminated(preceded(comma, unit_name::in_header), comma).parse(input)?;
    let (input, (strength, troops)) = (opt(lex::number), unit_name::lower_case).parse(input)?;
    let (input, formation) = opt(preceded((comma, opt(word("in"))), Formation::parse)).parse(input)?;
    let facing = preceded((comma, opt(word("facing"))), expect(Heading::parse, || reason!("tabletop.which_facing")));
    let pose = (preceded(opt(word("at")), |input| point_on(table, input)), facing);
    let state = alt((
        value(State::Reserve(None), (opt(word("in")), word("reserve"))),
        preceded((opt(any_word(&["on", "in", "from"])), word("turn")), turns).map(|turn| State::Reserve(Some(turn))),
    ));
    let placed = (pose, opt(preceded(comma, state)))
        .map(|((place, heading), state)| Placement::At(Pose { place, heading }, state.unwrap_or(State::Present)));
    let with = preceded((word("with"), opt(word("the"))), lex::name).map(Placement::With);
    let (input, placement) =
        preceded(comma, expect(alt((with, placed)), || reason!("tabletop.header_shape", key = "Unit"))).parse(input)?;
    Ok((input, UnitLine { side, name, strength, troops, formation, placement }))
}

fn new_unit(battle: &Battle, unit_line: UnitLine, rows: &[Row]) -> Result<Unit, Reason> {
    let UnitLine { side, name: at, strength, troops, formation, placement } = unit_line;
    unit_name::check(at, true)?;
    let mut names = battle
        .units
        .iter()
        .map(|unit| &unit.tag.name)
        .chain(battle.ground.features.iter().map(|feature| &feature.name));
    if names.any(|name| name.eq_ignore_ascii_case(at)) {
        return Err(reason!("tabletop.name_taken", at));
    }
    if battle.units.iter().filter(|unit| unit.side() == side).count() == MOST_UNITS {
        return Err(reason!("tabletop.too_many_units", most = MOST_UNITS));
    }
    let troops = table_reader::troops(&troops, rows)?;
    let most = if troops.arm == Arm::General { 1 } else { battle.variant.greatest_strength() };
    let strength =
        u16::try_from(strength.unwrap_or(troops.strength.into())).ok().filter(|count| (1..=most).contains(count));
    let strength = strength.ok_or_else(|| reason!("tabletop.how_strong", most))?;
    let known: Vec<_> = troops.drills.iter().map(|drill| drill.formation).collect();
    let drill = formation.map_or(Some(troops.fighting_drill()), |formation| troops.drill(formation));
    let drill = drill.ok_or_else(|| reason!("tabletop.no_such_drill", at, formation, known))?;
    let (pose, state) = match placement {
        Placement::At(pose, state) => (pose, state),
        Placement::With(_) if troops.arm == Arm::General => {
            (Pose { place: battle.ground.middle(), heading: Heading::N }, State::Present)
        }
        Placement::With(_) => return Err(reason!("tabletop.only_generals", at)),
    };
    let unit = Unit {
        tag: UnitTag { name: at.to_owned(), side, arm: troops.arm, worth: troops.worth },
        troops,
        state,
        started: strength,
        strength,
        drawn_up: strength,
        drill,
        pose,
        tasks: Vec::new(),
        mark: None,
        aim: Aim::AtWill,
        escort: None,
        rallies_until: 0,
        this_turn: ThisTurn::default(),
    };
    let block = unit.block();
    let outline = unit.block().outline();
    if !outline.is_within(battle.ground.table) {
        return Err(reason!("tabletop.over_the_edge", at, frontage = block.frontage, depth = block.depth));
    }
    let least = |other: &Unit| if other.side() == side { Inches::ZERO } else { STAND_OFF };
    let is_too_near =
        |other: &&Unit| other.is_in_the_field() && outline.clearance(&other.block().outline()) < least(other);
    if unit.is_in_the_field()
        && let Some(other) = battle.units.iter().find(is_too_near)
    {
        let is_enemy = other.side() != side;
        let other = &other.tag.name;
        return Err(reason!("tabletop.too_near", at, other, is_enemy, frontage = block.frontage, depth = block.depth));
    }
    Ok(unit)
}

/// `Kempstons 16 of 36`: the unit of that name begins with that share of its strength, to the nearest figure.
fn apply_survivors(battle: &mut Battle, line: Line, carried: &mut Vec<usize>) -> Result<(), HeaderError> {
    let entry = |input| {
        (preceded(comma, lex::name), preceded(comma, lex::number), opt(preceded(word("of"), lex::number))).parse(input)
    };
    for (at, left, out_of) in line.read(|input| many1(entry).parse(input))? {
        let id = battle.units.iter().position(|unit| !unit.is_general() && unit.tag.name.eq_ignore_ascii_case(at));
        let id = id.ok_or_else(|| line.refuse(unknown(at, battle, |unit| !unit.is_general())))?;
        if carried.contains(&id) {
            return Err(line.refuse(reason!("tabletop.carried_twice", at)));
        }
        carried.push(id);
        let unit = &mut battle.units[id];
        let full = u64::from(unit.started);
        let left = u64::from(left);
        let out_of = out_of.map_or(full, u64::from);
        if left > out_of || out_of == 0 {
            return Err(line.refuse(reason!("tabletop.too_many_survivors", at, most = out_of.max(1))));
        }
        let strength = ((2 * left * full + out_of) / (2 * out_of)).max(left.min(1)) as u16;
        unit.started = strength;
        unit.strength = strength;
        unit.drawn_up = strength;
        if strength == 0 {
            unit.state = State::Destroyed;
        }
    }
    Ok(())
}

/// A unit with no survivors is no part of the new battle. Its general comes on where it would have.
fn remove_empty_units(battle: &mut Battle) {
    let gone: Vec<_> = (0..battle.units.len()).filter(|id| battle.units[*id].is_gone()).collect();
    battle.units.retain(|unit| !unit.is_gone());
    for escort in battle.units.iter_mut().filter_map(|unit| unit.escort.as_mut()) {
        *escort -= gone.iter().filter(|id| **id < *escort).count();
    }
}
