//! Sets up the units, from the `Unit:` and `Survivors:` headers.

use std::sync::Arc;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, peek, value, verify};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::deployment;
use super::ground::point_on;
use super::order::Aim;
use super::position::{Battle, STAND_OFF};
use super::scenarios::turns;
use super::table_reader::{self, Label, Row};
use super::troops::{Arm, Formation, Quality};
use super::unit::{State, ThisTurn, Unit, UnitTag};
use super::unit_name;
use super::variant::Version;
use crate::notation::lex::{self, Parsed, any_word, comma, expect, word};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::HeaderError;
use crate::rules::correcting::is_same_name;
use crate::rules::geometry::{Heading, Inches, Point, Pose};
use crate::rules::scenario_reader::{Line, Scenario};
use crate::rules::seat::{ByColour, Colour};

const MOST_UNITS: usize = 12;

/// `white Kempstons, 30 elite foot, column at 44 5 facing N, turn 2`
struct UnitLine<'a> {
    side: Colour,
    name: &'a str,
    strength: Option<u32>,
    quality: Quality,
    troops: String,
    formation: Option<Formation>,
    placement: Placement<'a>,
}

#[derive(Clone, Copy)]
enum Placement<'a> {
    At(Pose, State),
    With(&'a str),
    /// Wherever its commander deploys it.
    Free(State),
}

pub fn add_units(battle: &mut Battle, scenario: &Scenario, rows: &[Row]) -> Result<(), HeaderError> {
    let mut escorted = Vec::new();
    let mut free = Vec::new();
    for line in scenario.lines(&["Unit"]) {
        let unit_line = line.read(|input| unit_line(battle, rows, input))?;
        let placement = unit_line.placement;
        let unit = new_unit(battle, unit_line, rows).map_err(|reason| line.refuse(reason))?;
        match placement {
            Placement::With(escort) => escorted.push((line, battle.units.len(), escort)),
            Placement::Free(_) => free.push((line, battle.units.len())),
            Placement::At(..) => require_room(battle, &unit).map_err(|reason| line.refuse(reason))?,
        }
        battle.units.push(unit);
    }
    for side in Colour::BOTH {
        let own: Vec<_> = free.iter().map(|(_, id)| *id).filter(|id| battle.units[*id].side() == side).collect();
        let zone = battle.deployment.and_then(|deployment| deployment.zones[side]);
        if let Some(zone) = zone
            && let Err(id) = deployment::spread_out(battle, zone, &own)
            && let Some((line, _)) = free.iter().find(|(_, other)| *other == id)
        {
            return Err(line.refuse(reason!("tabletop.zone_is_full", at = battle.units[id].tag.name)));
        }
    }
    for (line, id, at) in escorted {
        let is_fit = |unit: &Unit| unit.side() == battle.units[id].side() && !unit.is_general();
        let escort = battle.units.iter().position(|unit| is_fit(unit) && is_same_name(&unit.tag.name, at));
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
    for line in scenario.lines(&["Command"]) {
        hand_to_second(battle, line)?;
    }
    remove_empty_units(battle);
    let has_troops = |side, is_seconds| {
        battle.units.iter().any(|unit| unit.side() == side && unit.is_seconds == is_seconds && !unit.is_general())
    };
    let has_second = ByColour::new(|side| battle.units.iter().any(|unit| unit.side() == side && unit.is_seconds));
    if let Some(side) =
        Colour::BOTH.into_iter().find(|side| !has_troops(*side, false) || has_troops(*side, true) != has_second[*side])
    {
        return Err(scenario.refuse(&["Command"], reason!("tabletop.empty_command", side)));
    }
    battle.commanders.has_second = has_second;
    Ok(())
}

/// `white, Buffs, Rangers`: those units take their orders from a second commander.
fn hand_to_second(battle: &mut Battle, line: Line) -> Result<(), HeaderError> {
    let name = |input| unit_name::in_header(battle.version, input);
    let side = expect(Colour::parse, || reason!("table.which_colour"));
    let mut parser = (side, many1(preceded(comma, name)));
    let (side, names) = line.read(|input| parser.parse(input))?;
    for at in names {
        let id = battle.units.iter().position(|unit| unit.side() == side && is_same_name(&unit.tag.name, at));
        let id = id.ok_or_else(|| line.refuse(unknown(at, battle, |unit| unit.side() == side)))?;
        battle.units[id].is_seconds = true;
    }
    Ok(())
}

fn unknown(at: &str, battle: &Battle, is_fit: impl Fn(&Unit) -> bool) -> Reason {
    let known: Vec<_> = battle.units.iter().filter(|unit| is_fit(unit)).map(|unit| unit.tag.name.as_str()).collect();
    reason!("tabletop.unknown_name", at, likely = closest_match(at, known.clone()), known, is_a_unit = true)
}

/// The name, up to its comma. A name of one word needs none.
fn name_of_unit<'a>(version: Version, rows: &[Row], input: &'a str) -> Parsed<'a, &'a str> {
    let is_kind = |word: &String| {
        rows.iter().any(|row| matches!(&row.label, Label::Troops(name) | Label::Quality(name) if name == word))
    };
    let goes_on = |rest| (comma, opt(lex::number), verify(unit_name::lower_case, is_kind)).parse(rest).is_ok();
    let whole = unit_name::given_in_header(version, input)?;
    match unit_name::in_header(Version::One, input) {
        Ok((rest, word)) if !goes_on(whole.0) && goes_on(rest) => Ok((rest, word)),
        _ => Ok(whole),
    }
}

fn unit_line<'a>(battle: &Battle, rows: &[Row], input: &'a str) -> Parsed<'a, UnitLine<'a>> {
    let (table, version) = (battle.ground.table, battle.version);
    let (input, side) = expect(Colour::parse, || reason!("table.which_colour"))(input)?;
    let (input, name) = terminated(preceded(comma, |input| name_of_unit(version, rows, input)), comma).parse(input)?;
    let quality = terminated(unit_name::lower_case.map_opt(|word| table_reader::quality(&word, rows)), comma);
    let (input, (strength, quality, troops)) = (opt(lex::number), opt(quality), unit_name::lower_case).parse(input)?;
    let (input, formation) = opt(preceded((comma, opt(word("in"))), Formation::parse)).parse(input)?;
    let facing = preceded((comma, opt(word("facing"))), expect(Heading::parse, || reason!("tabletop.which_facing")));
    let pose = (preceded(opt(word("at")), |input| point_on(table, input)), facing);
    let placed = (pose, state).map(|((place, heading), state)| Placement::At(Pose { place, heading }, state));
    let with = preceded(word("with"), |input| unit_name::in_header(version, input)).map(Placement::With);
    let has_zone = battle.deployment.is_some_and(|deployment| deployment.zones[side].is_some());
    if !has_zone && version > Version::One && terminated(state, lex::end).parse(input).is_ok() {
        return lex::refuse(input, reason!("tabletop.no_place", side));
    }
    let free = verify(terminated(state, peek(lex::end)), |_| has_zone).map(Placement::Free);
    let malformed = || reason!("tabletop.header_shape", key = "Unit");
    let (input, placement) = preceded(comma, expect(alt((with, placed, free)), malformed)).parse(input)?;
    Ok((input, UnitLine { side, name, strength, quality: quality.unwrap_or_default(), troops, formation, placement }))
}

/// `reserve`, `turn 2`, or nothing.
fn state(input: &str) -> Parsed<'_, State> {
    let late = alt((
        value(State::Reserve(None), (opt(word("in")), word("reserve"))),
        preceded((opt(any_word(&["on", "in", "from"])), word("turn")), turns).map(|turn| State::Reserve(Some(turn))),
    ));
    opt(preceded(comma, late)).map(|state| state.unwrap_or(State::Present)).parse(input)
}

fn new_unit(battle: &Battle, unit_line: UnitLine, rows: &[Row]) -> Result<Unit, Reason> {
    let UnitLine { side, name: at, strength, quality, troops, formation, placement } = unit_line;
    unit_name::check(battle.version, at, true)?;
    let mut names = battle
        .units
        .iter()
        .map(|unit| &unit.tag.name)
        .chain(battle.ground.features.iter().map(|feature| &feature.name));
    if names.any(|name| is_same_name(name, at)) {
        return Err(reason!("tabletop.name_taken", at));
    }
    if battle.units.iter().filter(|unit| unit.side() == side).count() == MOST_UNITS {
        return Err(reason!("tabletop.too_many_units", most = MOST_UNITS));
    }
    let troops = table_reader::troops(battle.variant.in_version(battle.version), &troops, rows)?;
    let most = if troops.arm == Arm::General { 1 } else { battle.variant.greatest_strength() };
    let strength =
        u16::try_from(strength.unwrap_or(troops.strength.into())).ok().filter(|count| (1..=most).contains(count));
    let strength = strength.ok_or_else(|| reason!("tabletop.how_strong", most))?;
    let known: Vec<_> = troops.drills.iter().map(|drill| drill.formation).collect();
    let drill = formation.map_or(Some(troops.fighting_drill()), |formation| troops.drill(formation));
    let drill = drill.ok_or_else(|| reason!("tabletop.no_such_drill", at, formation, known))?;
    // Off the table, where it is in nobody's way until it is given its place.
    let nowhere = Pose { place: Point { x: Inches::whole(-1000), y: Inches::ZERO }, heading: Heading::N };
    let (pose, state) = match placement {
        Placement::At(pose, state) => (pose, state),
        Placement::Free(state) => (nowhere, state),
        Placement::With(_) if troops.arm == Arm::General => (nowhere, State::Present),
        Placement::With(_) => return Err(reason!("tabletop.only_generals", at)),
    };
    Ok(Unit {
        tag: UnitTag { name: at.to_owned(), side, arm: troops.arm, worth: troops.worth },
        troops: Arc::new(troops),
        quality,
        is_seconds: false,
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
    })
}

fn require_room(battle: &Battle, unit: &Unit) -> Result<(), Reason> {
    let (at, side) = (&unit.tag.name, unit.side());
    let block = unit.block();
    let outline = unit.block().outline();
    if !outline.is_within(battle.ground.table) {
        return Err(reason!("tabletop.over_the_edge", at, frontage = block.frontage, depth = block.depth));
    }
    if let Some(index) = battle.ground.bar_at(unit.place(), unit.going()) {
        return Err(reason!("tabletop.on_barred_ground", at, place = battle.ground.features[index].name));
    }
    let enemy_zone = battle.deployment.and_then(|deployment| deployment.zones[!side]);
    let own_zone = battle.deployment.and_then(|deployment| deployment.zones[side]);
    if enemy_zone.is_some_and(|zone| unit.is_in_the_field() && outline.clearance(&zone.outline()) < STAND_OFF) {
        return Err(reason!("tabletop.in_enemy_zone", at));
    }
    if own_zone
        .is_some_and(|zone| zone.holds(unit.place()) && !block.corners().into_iter().all(|corner| zone.holds(corner)))
    {
        return Err(reason!("tabletop.astride_zone", at, frontage = block.frontage, depth = block.depth));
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
    Ok(())
}

/// `Kempstons 16 of 36`: the unit of that name begins with that share of its strength, to the nearest figure.
fn apply_survivors(battle: &mut Battle, line: Line, carried: &mut Vec<usize>) -> Result<(), HeaderError> {
    let version = battle.version;
    let entry = |input| {
        (
            preceded(comma, |input| unit_name::in_header(version, input)),
            preceded(comma, lex::number),
            opt(preceded(word("of"), lex::number)),
        )
            .parse(input)
    };
    for (at, left, out_of) in line.read(|input| many1(entry).parse(input))? {
        let id = battle.units.iter().position(|unit| !unit.is_general() && is_same_name(&unit.tag.name, at));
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
