//! Sets a battle up from its headers: the settings and the tables, and then the rest by turns.

use std::sync::Arc;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;

use super::position::Battle;
use super::scenarios::turns;
use super::table_reader::{self, Label, Row};
use super::variant::{RuleBook, Variant, Version};
use super::{setup_ground, setup_terms, setup_units};
use crate::notation::Header;
use crate::notation::lex::{any_word, word};
use crate::reason::reason;
use crate::rules::HeaderError;
use crate::rules::geometry::Heading;
use crate::rules::scenario_reader::Scenario;
use crate::rules::seat::{ByColour, Colour};

const USUAL_TURNS: u32 = 10;
const MOST_ROWS: usize = 100;

pub fn set_up(book: RuleBook, own: &[Header]) -> Result<Battle, HeaderError> {
    let RuleBook { variant, version } = book;
    let scenario = Scenario::read(&book, own)?;
    scenario.setting("Tables", word("own"))?;
    let rows = read_rows(book, &scenario)?;
    let house = Header::all_in(book.house_tables());
    let is_house_row = |header: &Header| Row::read(book, header).is_ok_and(|row| rows.contains(&row));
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
    let figures = table_reader::rule_figures(variant, &rows).map_err(|reason| scenario.refuse(&["Tables"], reason))?;
    let ground = setup_ground::read_ground(version, &scenario, &rows)?;
    let last_turn = scenario.setting("Turns", turns)?.unwrap_or(USUAL_TURNS);
    let objectives = setup_terms::objectives(version, &scenario, &ground)?;
    let mut battle = Battle {
        variant,
        version,
        figures,
        has_house_tables: house.len() == rows.len() && house.iter().all(is_house_row),
        has_morale: has_morale.unwrap_or(false),
        margin: setup_terms::margin(&scenario, &objectives)?,
        objectives,
        deployment: setup_terms::deployment(&scenario, ground.table)?,
        ground: Arc::new(ground),
        units: Vec::new(),
        fronts: ByColour::new(|_| Heading::N),
        commanders: Default::default(),
        turn: 1,
        last_turn,
        first: first.unwrap_or(Colour::White),
        hides_orders: version > Version::One && scenario.setting("Orders", setup_terms::is_hidden)?.unwrap_or(true),
        are_orders_known: true,
        has_begun: false,
        ordered: Default::default(),
        outcome: None,
        traces: Default::default(),
    };
    setup_units::add_units(&mut battle, &scenario, &rows)?;
    battle.take_objectives();
    Ok(battle)
}

fn read_rows(book: RuleBook, scenario: &Scenario) -> Result<Vec<Row>, HeaderError> {
    let mut rows = Vec::<Row>::new();
    for line in scenario.lines(&table_reader::KEYS) {
        let row = Row::read(book, line.header).map_err(|error| line.locate(error))?;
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
            table_reader::troops(book, name, &rows).map_err(|reason| line.refuse(reason))?;
        }
    }
    Ok(rows)
}
