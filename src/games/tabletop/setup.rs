//! Sets a battle up from its headers: the settings, the tables and the terrain.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{opt, value};
use nom::sequence::preceded;

use super::ground::{Ground, Terrain, point_on};
use super::position::Battle;
use super::scenarios::{TERRAIN_KEYS, turns};
use super::table_reader::{self, Label, Row};
use super::variant::Variant;
use super::{setup_units, unit_name};
use crate::notation::Header;
use crate::notation::lex::{self, Parsed, any_word, word};
use crate::reason::{closest_match, reason};
use crate::rules::geometry::{Heading, Inches, Point};
use crate::rules::scenario_reader::Scenario;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{HeaderError, headers};

const USUAL_TABLE: Point = Point { x: Inches::whole(72), y: Inches::whole(48) };
const TABLE_SIDES: [Inches; 2] = [Inches::whole(24), Inches::whole(144)];
const USUAL_TURNS: u32 = 10;
const MOST_FEATURES: usize = 16;
const MOST_ROWS: usize = 100;

pub fn set_up(variant: Variant, own: &[Header]) -> Result<Battle, HeaderError> {
    let scenario = Scenario::read(&variant, own)?;
    scenario.setting("Tables", word("own"))?;
    let rows = read_rows(variant, &scenario)?;
    let house = Header::all_in(variant.house_tables());
    let is_house_row = |header: &Header| Row::read(variant, header).is_ok_and(|row| rows.contains(&row));
    let is_on =
        |input| alt((value(true, any_word(&["yes", "on"])), value(false, any_word(&["no", "off"])))).parse(input);
    let has_morale = scenario.setting("Morale", is_on)?;
    if has_morale.is_some() && variant != Variant::HundredYears {
        return Err(scenario.refuse(&["Morale"], reason!("tabletop.has_own_morale")));
    }
    let first = scenario.setting("First", Colour::parse)?;
    if first.is_some() && variant.is_simultaneous() {
        return Err(scenario.refuse(&["First"], reason!("tabletop.nobody_first")));
    }
    let mut battle = Battle {
        variant,
        figures: table_reader::rule_figures(variant, &rows).map_err(|reason| scenario.refuse(&["Tables"], reason))?,
        has_house_tables: house.len() == rows.len() && house.iter().all(is_house_row),
        has_morale: has_morale.unwrap_or(false),
        ground: read_ground(&scenario, &rows)?,
        units: Vec::new(),
        fronts: ByColour::new(|_| Heading::N),
        objective: None,
        holder: None,
        turn: 1,
        last_turn: scenario.setting("Turns", turns)?.unwrap_or(USUAL_TURNS),
        first: first.unwrap_or(Colour::White),
        has_begun: false,
        has_ordered: ByColour::default(),
        outcome: None,
        traces: Default::default(),
    };
    if let Some(line) = scenario.line("Objective") {
        let at = line.read(|input| preceded(opt(word("the")), lex::name).parse(input))?;
        let known: Vec<_> = battle.ground.features.iter().map(|feature| feature.name.as_str()).collect();
        battle.objective = known.iter().position(|name| name.eq_ignore_ascii_case(at));
        if battle.objective.is_none() && !at.eq_ignore_ascii_case("none") {
            return Err(line.refuse(reason!(
                "tabletop.unknown_objective",
                at,
                likely = closest_match(at, known.clone()),
                known
            )));
        }
    }
    setup_units::add_units(&mut battle, &scenario, &rows)?;
    battle.holder = battle.occupier();
    Ok(battle)
}

fn read_rows(variant: Variant, scenario: &Scenario) -> Result<Vec<Row>, HeaderError> {
    let mut rows = Vec::<Row>::new();
    for line in scenario.lines(&table_reader::KEYS) {
        let row = Row::read(variant, line.header).map_err(|error| line.locate(error))?;
        if rows.iter().any(|earlier| earlier.label == row.label) {
            return Err(line.refuse(reason!("tabletop.row_twice")));
        }
        if rows.len() == MOST_ROWS {
            return Err(line.refuse(reason!("tabletop.too_many", key = line.header.key, most = MOST_ROWS)));
        }
        rows.push(row);
    }
    for (line, row) in scenario.lines(&table_reader::KEYS).zip(&rows) {
        if let Label::Troops(name) | Label::Drill(name, _) | Label::Fire(name, _) = &row.label {
            table_reader::troops(name, &rows).map_err(|reason| line.refuse(reason))?;
        }
    }
    Ok(rows)
}

fn table_size(input: &str) -> Parsed<'_, Point> {
    let by = opt(alt((word("by"), lex::cross, value((), one_of(",")))));
    let (rest, (x, _, y, _)) = (Inches::parse, by, Inches::parse, opt(word("inches"))).parse(input)?;
    let [least, most] = TABLE_SIDES;
    if [x, y].iter().any(|side| !(least..=most).contains(side)) || y > x * 2 {
        return lex::refuse(input, reason!("tabletop.table_size", least, most));
    }
    Ok((rest, Point { x, y }))
}

fn read_ground(scenario: &Scenario, rows: &[Row]) -> Result<Ground, HeaderError> {
    let mut ground =
        Ground { table: scenario.setting("Table", table_size)?.unwrap_or(USUAL_TABLE), features: Vec::new() };
    for line in scenario.lines(&TERRAIN_KEYS) {
        let kind = Terrain::ALL
            .into_iter()
            .find(|kind| line.header.key.eq_ignore_ascii_case(kind.name()))
            .unwrap_or(Terrain::Hill);
        let outline = |input| headers::outline(input, |input| point_on(ground.table, input));
        let (name, outline) =
            line.read(|input| (opt(preceded(opt(word("the")), unit_name::in_header)), outline).parse(input))?;
        let at = name.unwrap_or(kind.name());
        unit_name::check(at, false).map_err(|reason| line.refuse(reason))?;
        if ground.features.iter().any(|other| other.name.eq_ignore_ascii_case(at)) {
            return Err(line.refuse(reason!("tabletop.name_taken", at)));
        }
        if ground.features.len() == MOST_FEATURES {
            return Err(line.refuse(reason!("tabletop.too_many", key = line.header.key, most = MOST_FEATURES)));
        }
        let row = rows.iter().find(|row| row.label == Label::Terrain(kind));
        let row =
            row.ok_or_else(|| line.refuse(reason!("tabletop.missing_row", row = format!("Terrain: {}", kind.name()))))?;
        ground.features.push(table_reader::feature(at, kind, outline, row));
    }
    Ok(ground)
}
