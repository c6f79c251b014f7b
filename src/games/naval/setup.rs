//! Sets a game up from its headers, and turns a challenge's options into headers.

use std::sync::LazyLock;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{not, opt, peek, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::class::{Class, Weapon};
use super::house_rules::{self, HouseRules};
use super::position::{Naval, Stage};
use super::scenarios::{NavalFormat, Version};
use super::sea::{self, Area, Ground, Sea};
use super::ship::{Damage, ENGINE_HIT, Part, Ship, State};
use super::{part_words, ship_name};
use crate::notation::lex::{self, Parsed, any_word, comma, end, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};
use crate::rules::geometry::{Heading, Inches, Point, Polygon, Pose};
use crate::rules::scenario_reader::{self, Format, Scenario};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{HeaderError, headers};

const USUAL_TURNS: u32 = 20;
/// With the most ships, this needs a quarter of the throws that a game by mail has.
const MOST_TURNS: u32 = 100;
const MOST_SHIPS: usize = 12;
const MOST_AREAS: usize = 16;
const MOST_BRIDGE_HITS: u8 = 9;

/// A record of version 1 does not pin these, so their figures must never change.
static USUAL_RULES: LazyLock<HouseRules> = LazyLock::new(|| {
    let usual = Scenario::read(&NavalFormat(Version::Two), &[]).and_then(|scenario| house_rules::read(&scenario));
    usual.unwrap_or_else(|error| unreachable!("the built-in rules are sound: {error:?}"))
});

/// The options are a scenario's name, a number of turns, or both.
pub fn terms(version: Version, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let format = NavalFormat(version);
    let label = |key| (word(key), opt(one_of(":=")));
    let name = |input| scenario_name(input, &format);
    let name = preceded((opt(label("scenario")), opt(word("before")), not(word("turns"))), name);
    let limit = alt((preceded(label("turns"), turns), preceded(peek(lex::number), terminated(turns, word("turns")))));
    let chosen =
        terminated((opt(name), preceded(comma, opt(limit))), expect(peek(end), || reason!("naval.which_options")));
    let (name, turns) = lex::read(options, chosen).required(options, || reason!("naval.which_options"))?;
    let chosen = [name.map(|name| Header::new("Scenario", name)), turns.map(|turns| Header::new("Turns", turns))];
    let pinned = scenario_reader::complete(&format, options, chosen.into_iter().flatten().collect(), given)?;
    Ok([pinned.inherited, pinned.chosen].concat())
}

pub fn set_up(version: Version, own: &[Header]) -> Result<Naval, HeaderError> {
    let format = NavalFormat(version);
    let scenario = Scenario::read(&format, own)?;
    let rules = match version {
        Version::One => USUAL_RULES.clone(),
        Version::Two => house_rules::read(&scenario)?,
    };
    let mut game = Naval {
        wakes: Default::default(),
        sea: Sea { corner: rules.corner, ships: Vec::new(), areas: Vec::new(), damage: rules.damage },
        turn: 1,
        last_turn: USUAL_TURNS,
        preference: ByColour::default(),
        stage: Stage::NotStarted { first: None },
    };
    for line in scenario.lines(&["Turns", "First", "Ship", "Shoal", "Land"]) {
        apply_header(&mut game, line.header, &rules, version).map_err(|error| line.locate(error))?;
    }
    if let Some(side) = Colour::BOTH.into_iter().find(|side| game.sea.fleet(*side).next().is_none()) {
        return Err(scenario.refuse(&["Ship"], reason!("naval.no_fleet", side)));
    }
    Ok(game)
}

/// A number that is no scenario's name is left to be a number of turns.
fn scenario_name<'a>(input: &'a str, format: &NavalFormat) -> Parsed<'a, &'a str> {
    let (rest, name) = lex::name(input)?;
    match format.built_in().file(name) {
        Ok(_) => Ok((rest, name)),
        Err(_) if lex::number(input).is_ok() => lex::no_match(input),
        Err(reason) => lex::refuse(input, reason),
    }
}

fn turns(input: &str) -> Parsed<'_, u32> {
    match lex::number(input) {
        Ok((rest, turns @ 1..=MOST_TURNS)) => Ok((rest, turns)),
        _ => lex::refuse(input, reason!("naval.how_many_turns", most = MOST_TURNS)),
    }
}

fn apply_header(
    game: &mut Naval,
    Header { key, value }: &Header,
    rules: &HouseRules,
    version: Version,
) -> Result<(), InputError> {
    let placed = match key.as_str() {
        "Turns" => {
            game.last_turn =
                lex::read(value, turns).required(value, || reason!("naval.how_many_turns", most = MOST_TURNS))?;
            Ok(())
        }
        "First" => {
            game.stage = Stage::NotStarted { first: Some(headers::colour(value)?) };
            Ok(())
        }
        "Ship" => {
            let ship = lex::read(value, |input| ship(input, rules, version));
            add_ship(&mut game.sea, ship.required(value, || reason!("table.which_colour"))?)
        }
        "Shoal" | "Land" => {
            let outline = lex::read(value, |input| headers::outline(input, |input| place(input, rules.corner)));
            let outline = outline.required(value, || reason!("table.which_corners"))?;
            add_area(&mut game.sea, if key == "Land" { Ground::Land } else { Ground::Shoal }, outline)
        }
        _ => Ok(()),
    };
    placed.map_err(|reason| InputError::of(value, reason))
}

fn add_ship(sea: &mut Sea, ship: Ship) -> Result<(), Reason> {
    let at = &ship.name;
    let place = ship.pose.place;
    if sea.named(at).is_some() {
        return Err(reason!("naval.name_taken", at));
    }
    if sea.fleet(ship.side).count() == MOST_SHIPS {
        return Err(reason!("naval.too_many_ships", at, most = MOST_SHIPS));
    }
    if let Some(area) = sea.areas.iter().find(|area| area.outline.holds(place)) {
        return Err(reason!("naval.starts_aground", ship = at, place, ground = area.ground));
    }
    if let Some(other) = sea.ships.iter().find(|other| sea::contact_zone(other).holds(place)) {
        return Err(reason!("naval.starts_in_contact", at, other = other.name));
    }
    sea.ships.push(ship);
    Ok(())
}

fn add_area(sea: &mut Sea, ground: Ground, outline: Polygon) -> Result<(), Reason> {
    if sea.areas.len() == MOST_AREAS {
        return Err(reason!("naval.too_many_areas", most = MOST_AREAS));
    }
    if let Some(ship) = sea.ships.iter().find(|ship| outline.holds(ship.pose.place)) {
        return Err(reason!("naval.starts_aground", ship = ship.name, place = ship.pose.place, ground));
    }
    sea.areas.push(Area { ground, outline });
    Ok(())
}

fn place(input: &str, corner: Point) -> Parsed<'_, Point> {
    match Point::parse(input)? {
        (_, place) if place.x > corner.x || place.y > corner.y => {
            lex::refuse(input, reason!("naval.off_the_table", place, corner))
        }
        found => Ok(found),
    }
}

/// The longest name of a class that stands first.
fn class<'a>(input: &'a str, classes: &[Class]) -> Parsed<'a, Class> {
    let mut words = Vec::new();
    let mut rest = input;
    let mut found = None;
    while let Ok((after, word)) = house_rules::class_word(rest) {
        words.push(word);
        rest = after;
        let name = house_rules::as_class_name(&words);
        found = classes.iter().find(|class| class.name == name).map(|class| (rest, class.clone())).or(found);
    }
    let known = classes.iter().map(|class| class.name.as_str());
    found.map_or_else(|| lex::refuse(input, house_rules::unknown_class(words.first().unwrap_or(&""), known)), Ok)
}

/// `white cruiser Ajax at 10 24 heading E`, and then any damage.
fn ship<'a>(input: &'a str, rules: &HouseRules, version: Version) -> Parsed<'a, Ship> {
    let name = match version {
        Version::One => ship_name::name_in_version_1,
        Version::Two => ship_name::name_in_scenario,
    };
    let (mut input, (side, class, name, place, heading)) = (
        terminated(Colour::parse, comma),
        |input| class(input, &rules.classes),
        expect(name, || reason!("naval.ship_where")),
        preceded((comma, opt(word("at"))), expect(|input| place(input, rules.corner), || reason!("naval.ship_where"))),
        preceded(
            (comma, opt(any_word(&["heading", "facing"]))),
            expect(Heading::parse, || reason!("naval.which_heading")),
        ),
    )
        .parse(input)?;
    let pose = Pose { place, heading };
    let last_speed = class.speed.half();
    let mut ship =
        Ship { name, side, class, pose, last_speed, damage: Damage::default(), state: State::Afloat, has_acted: false };
    while end(input).is_err() {
        (input, ()) = condition(comma(input)?.0, &mut ship)?;
    }
    Ok((input, ship))
}

/// `making 6`, `lost A tube`, or so many hits, as in `engine 2`.
fn condition<'a>(input: &'a str, ship: &mut Ship) -> Parsed<'a, ()> {
    let class = ship.class.clone();
    if let Ok((rest, speed)) = preceded(word("making"), Inches::parse).parse(input) {
        if speed > class.speed {
            return lex::refuse(input, reason!("naval.too_much_way", class = class.name, most = class.speed));
        }
        ship.last_speed = speed;
        return Ok((rest, ()));
    }
    let weapons = many1(alt((part_words::turrets, value(vec![Weapon::Tube], word("tube")))));
    if let Ok((rest, lost)) = preceded(word("lost"), weapons).parse(input) {
        for weapon in lost.concat() {
            if !class.weapons.contains(&weapon) {
                return lex::refuse(input, reason!("naval.never_had", class = class.name, weapons = class.weapons));
            }
            ship.damage.lose(weapon);
        }
        return Ok((rest, ()));
    }
    let (rest, (part, hits)) = expect((part_words::part, lex::number), || reason!("naval.which_condition"))(input)?;
    let (recorded_hits, most) = match part {
        Part::Waterline => (&mut ship.damage.waterline, class.sinks_at - 1),
        Part::Engine => {
            (&mut ship.damage.engine, (class.speed.hundredths() as u16).div_ceil(ENGINE_HIT.hundredths() as u16) as u8)
        }
        Part::Bridge => (&mut ship.damage.bridge, MOST_BRIDGE_HITS),
        Part::Turret => return lex::refuse(input, reason!("naval.which_condition")),
    };
    match u8::try_from(hits) {
        Ok(hits) if hits <= most => *recorded_hits = hits,
        _ => return lex::refuse(input, reason!("naval.too_much_damage", class = class.name, part, most)),
    }
    Ok((rest, ()))
}
