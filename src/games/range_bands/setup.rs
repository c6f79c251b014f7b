//! Sets a battle up from its headers: the settings, the tables and the ground.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value, verify};
use nom::multi::{many0, many1};
use nom::sequence::{preceded, terminated};

use super::ground::{self, Ground, OUTERMOST, Patch, Withdrawal, Zone};
use super::limits::{MOST_TURNS, SCALES, within};
use super::position::{Cards, RangeBands, Stage};
use super::scenarios::{self, RangeBandsFormat};
use super::setup_units;
use super::table_reader::{self, MOST_ROWS, Row, Tables};
use crate::notation::lex::{self, Parsed, any_word, comma, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};
use crate::rules::HeaderError;
use crate::rules::scenario_reader::Scenario;
use crate::rules::seat::{ByColour, Colour};

const MOST_ROOM: u8 = 5;
const MOST_PATCHES: usize = 12;
const MOST_HEADERS: usize = 300;

pub fn set_up(format: &RangeBandsFormat, own: &[Header]) -> Result<RangeBands, HeaderError> {
    if let Some(excess) = own.get(MOST_HEADERS) {
        let reason = reason!("range-bands.too_many_headers", most = MOST_HEADERS);
        return Err(HeaderError { index: MOST_HEADERS, error: InputError::of(&excess.value, reason) });
    }
    let scenario = &Scenario::read(format, own)?;
    switch(scenario, "Tables", "house", "own")?;
    let (tables, modifiers) = tables(scenario)?;
    let is_auto = switch(scenario, "Play", "turns", "auto")?;
    let mut game = RangeBands {
        defender: scenario.required("Defender")?.read(Colour::parse)?,
        ground: ground(scenario)?,
        modifiers,
        cards: Cards {
            sequence: switch(scenario, "Sequence", "defenders", "cards")?,
            casualties: switch(scenario, "Casualties", "halves", "cards")?,
        },
        house_tables: scenarios::are_house_tables(&tables.0),
        units: setup_units::read_units(scenario, &tables, scenario.required("Scale")?.read(within(SCALES))?)?,
        stage: Stage::NotStarted,
        turn: 1,
        last_turn: scenario.required("Turns")?.read(within(1..=MOST_TURNS))?,
        deployed: ByColour::default(),
        unasked_until: ByColour::default(),
        assailants: [None; 4],
        shot: ByColour::default(),
        dice_thrown: 0,
        turns: Vec::new(),
    };
    game.deploy_by_default();
    setup_units::place_units(&mut game, scenario)?;
    setup_units::give_orders(&mut game, scenario)?;
    if is_auto {
        game.unasked_until = ByColour::new(|_| u8::MAX);
    }
    Ok(game)
}

/// Whether a setting is the word `on` rather than the word `off`.
fn switch(scenario: &Scenario, key: &str, off: &'static str, on: &'static str) -> Result<bool, HeaderError> {
    scenario.required(key)?.read(|input| alt((value(false, word(off)), value(true, word(on)))).parse(input))
}

fn tables(scenario: &Scenario) -> Result<(Tables, table_reader::Modifiers), HeaderError> {
    let lines: Vec<_> = scenario.lines(&table_reader::KEYS).collect();
    let mut tables = Tables(Vec::new());
    let mut labels = Vec::new();
    for line in &lines {
        let row = Row::read(line.header).map_err(|error| line.locate(error))?;
        if labels.contains(&row.label()) {
            return Err(line.refuse(reason!("range-bands.repeated_row", row = row.label())));
        }
        if labels.len() == MOST_ROWS {
            return Err(line.refuse(reason!("range-bands.too_many_rows", most = MOST_ROWS)));
        }
        labels.push(row.label());
        tables.0.push(row);
    }
    let source = scenario.required("Tables")?;
    let modifiers = tables.modifiers().map_err(|reason| source.refuse(reason))?;
    // The player's own rows first, since a fault between two rows is his.
    for (line, row) in lines.iter().zip(&tables.0).rev() {
        tables.check(row).map_err(|reason| line.refuse(reason))?;
    }
    Ok((tables, modifiers))
}

fn ground(scenario: &Scenario) -> Result<Ground, HeaderError> {
    let zones = Zone::ALL[..scenario.required("Zones")?.read(within(3..=4))?.into()].to_vec();
    let works_line = scenario.required("Works")?;
    let rough_line = scenario.required("Rough")?;
    let (works, low_works) = works_line.read(|input| works(input, &zones))?;
    let ground = Ground {
        square: switch(scenario, "Formation", "line", "square")?,
        works,
        low_works,
        rough: rough_line.read(|input| rough(input, &zones))?,
        start: scenario
            .required("Start")?
            .read(|input| preceded(opt(word("band")), within(1..=5)).parse(input))?
            .cast_signed(),
        withdrawal: scenario.required("Withdrawal")?.read(withdrawal)?,
        zones,
    };
    for zone in &ground.works {
        ground.require_zone(*zone).map_err(|reason| works_line.refuse(reason))?;
    }
    for patch in &ground.rough {
        check_patch(patch, &ground).map_err(|reason| rough_line.refuse(reason))?;
    }
    Ok(ground)
}

fn check_patch(patch: &Patch, ground: &Ground) -> Result<(), Reason> {
    if let Some(bands) = &patch.bands {
        for band in [*bands.start(), *bands.end()] {
            ground::require_band(band, ground.innermost()..=OUTERMOST)?;
        }
    }
    for zone in &patch.zones {
        ground.require_zone(*zone)?;
    }
    Ok(())
}

/// `none`, `all`, or `left centre, low`
fn works<'a>(input: &'a str, all: &[Zone]) -> Parsed<'a, (Vec<Zone>, bool)> {
    let listed = many1(preceded(comma, Zone::parse)).map(in_order);
    let zones = alt((value(Vec::new(), word("none")), value(all.to_vec(), word("all")), listed));
    (zones, opt((comma, word("low"))).map(|low| low.is_some())).parse(input)
}

/// `none`, `all`, or patches such as `left right, centre bands 3 to 5, band 0`
fn rough<'a>(input: &'a str, all: &[Zone]) -> Parsed<'a, Vec<Patch>> {
    let span = (ground::band, opt(preceded(lex::dash, ground::band))).map(|(one, other)| {
        let other = other.unwrap_or(one);
        one.min(other)..=one.max(other)
    });
    let parts = (many0(Zone::parse), opt(preceded(any_word(&["bands", "band"]), span)));
    let patch = verify(parts, |(zones, bands)| !zones.is_empty() || bands.is_some())
        .map(|(zones, bands)| Patch { zones: if zones.is_empty() { all.to_vec() } else { in_order(zones) }, bands });
    let patches = verify(many1(preceded(comma, patch)), |patches: &[Patch]| patches.len() <= MOST_PATCHES);
    let everywhere = vec![Patch { zones: all.to_vec(), bands: None }];
    alt((value(Vec::new(), word("none")), value(everywhere, word("all")), patches)).parse(input)
}

fn in_order(zones: Vec<Zone>) -> Vec<Zone> {
    Zone::ALL.into_iter().filter(|zone| zones.contains(zone)).collect()
}

/// `none`, or `3 bands, then escape`
fn withdrawal(input: &str) -> Parsed<'_, Option<Withdrawal>> {
    let room = terminated(within(1..=MOST_ROOM), (opt(any_word(&["bands", "band"])), comma, opt(word("then"))));
    let then = alt((value(true, word("escape")), value(false, word("stand"))));
    let some = (room, then).map(|(room, escape)| Some(Withdrawal { last_band: -room.cast_signed(), escape }));
    alt((value(None, word("none")), some)).parse(input)
}
