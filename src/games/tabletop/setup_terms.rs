//! Sets up what a battle is fought for, and how the armies deploy.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, value};
use nom::multi::many1;
use nom::sequence::{delimited, preceded, terminated};

use super::ground::{Ground, point_on};
use super::position::{Deployment, Margin, Objective, STAND_OFF, Zone};
use super::unit_name;
use super::variant::Version;
use crate::notation::lex::{self, Parsed, any_word, comma, expect, gap, word};
use crate::reason::{closest_match, reason};
use crate::rules::HeaderError;
use crate::rules::correcting::is_same_name;
use crate::rules::geometry::{Heading, Inches, Point};
use crate::rules::scenario_reader::Scenario;
use crate::rules::seat::{ByColour, Colour};

const MOST_POINTS: u32 = 99;
const SHALLOWEST_ZONE: Inches = Inches::whole(3);

/// `La Haye Sainte 2, ridge`: each is worth one point, unless it has a number.
pub fn objectives(version: Version, scenario: &Scenario, ground: &Ground) -> Result<Vec<Objective>, HeaderError> {
    let mut objectives = Vec::<Objective>::new();
    for line in scenario.lines(&["Objective"]) {
        let points = delimited((comma, opt(word("worth"))), lex::number, opt(any_word(&["points", "point"])));
        let mut list = many1((preceded(comma, |input| unit_name::in_header(version, input)), opt(points)));
        for (at, points) in line.read(|input| list.parse(input))? {
            let place = ground.features.iter().position(|feature| is_same_name(&feature.name, at));
            let Some(place) = place else {
                if at.eq_ignore_ascii_case("none") {
                    continue;
                }
                let known: Vec<_> = ground.features.iter().map(|feature| feature.name.as_str()).collect();
                let likely = closest_match(at, known.clone());
                return Err(line.refuse(reason!("tabletop.unknown_objective", at, likely, known)));
            };
            let feature = &ground.features[place];
            let refusal = if version == Version::One && (points.is_some() || !objectives.is_empty()) {
                reason!("tabletop.one_objective")
            } else if feature.course().is_some() || feature.paces.usual == 0 {
                reason!("tabletop.unfit_objective", at)
            } else if objectives.iter().any(|objective| objective.place == place) {
                reason!("tabletop.objective_twice", at)
            } else if points.is_some_and(|points| !(1..=MOST_POINTS).contains(&points)) {
                reason!("tabletop.unfit_figure", name = at, least = 1, most = MOST_POINTS, is_whole = true)
            } else {
                objectives.push(Objective { place, points: points.unwrap_or(1), holder: None });
                continue;
            };
            return Err(line.refuse(refusal));
        }
    }
    objectives.sort_by_key(|objective| std::cmp::Reverse(objective.points));
    Ok(objectives)
}

/// `white 20`, `2` or `none`
pub fn margin(scenario: &Scenario, objectives: &[Objective]) -> Result<Option<Margin>, HeaderError> {
    let Some(line) = scenario.line("Margin") else { return Ok(None) };
    let percent = alt((value((), (gap, char('%'))), any_word(&["percent", "per cent"])));
    let unit = opt(alt((value(true, percent), value(false, any_word(&["points", "point"])))));
    let mut parser =
        alt((value(None, word("none")), (opt(terminated(Colour::parse, comma)), lex::number, unit).map(Some)));
    let Some((side, lead, is_percent)) = line.read(|input| parser.parse(input))? else { return Ok(None) };
    let is_by_points = !objectives.is_empty();
    let most = if is_by_points { objectives.iter().map(|objective| objective.points).sum() } else { 99 };
    if !(1..=most).contains(&lead) || (is_by_points && is_percent == Some(true)) {
        return Err(line.refuse(reason!("tabletop.unfit_margin", most, is_by_points)));
    }
    Ok(Some(Margin { side, lead }))
}

pub fn deployment(scenario: &Scenario, table: Point) -> Result<Option<Deployment>, HeaderError> {
    let mut zones = ByColour::<Option<Zone>>::default();
    for line in scenario.lines(&["Deploy"]) {
        let side = terminated(expect(Colour::parse, || reason!("table.which_colour")), comma);
        let mut parser = (side, |input| zone(table, input));
        let (side, zone) = line.read(|input| parser.parse(input))?;
        if zones[side].replace(zone).is_some() {
            return Err(line.refuse(reason!("tabletop.zone_twice", side)));
        }
        if zones[!side].is_some_and(|other| other.outline().clearance(&zone.outline()) < STAND_OFF) {
            return Err(line.refuse(reason!("tabletop.zones_meet")));
        }
    }
    let is_hidden = scenario.setting("Deployment", is_hidden)?;
    match (zones.white.is_some() as u8 + zones.black.is_some() as u8, is_hidden) {
        (0, Some(_)) => Err(scenario.refuse(&["Deployment"], reason!("tabletop.no_zone"))),
        (0, None) => Ok(None),
        (sides, _) => Ok(Some(Deployment { zones, is_hidden: sides == 2 && is_hidden != Some(false) })),
    }
}

pub fn is_hidden(input: &str) -> Parsed<'_, bool> {
    alt((value(true, any_word(&["hidden", "secret"])), value(false, word("open")))).parse(input)
}

/// `within 12 of the south edge`, or two opposite corners.
fn zone(table: Point, input: &str) -> Parsed<'_, Zone> {
    let depth = delimited(word("within"), Inches::parse, (opt(word("inches")), word("of"), opt(word("the"))));
    let along_an_edge = (depth, terminated(Heading::parse, opt(word("edge")))).map_opt(|(depth, edge)| {
        let origin = Point { x: Inches::ZERO, y: Inches::ZERO };
        match edge {
            Heading::S => Some((origin, Point { y: depth.min(table.y), ..table })),
            Heading::W => Some((origin, Point { x: depth.min(table.x), ..table })),
            Heading::N => Some((Point { y: (table.y - depth).max(Inches::ZERO), ..origin }, table)),
            Heading::E => Some((Point { x: (table.x - depth).max(Inches::ZERO), ..origin }, table)),
            _ => None,
        }
    });
    let corner = |input| point_on(table, input);
    let corners = (corner, preceded((comma, opt(word("to"))), corner));
    let (rest, (one, other)) = alt((along_an_edge, corners)).parse(input)?;
    let south_west = Point { x: one.x.min(other.x), y: one.y.min(other.y) };
    let north_east = Point { x: one.x.max(other.x), y: one.y.max(other.y) };
    if (north_east.x - south_west.x).min(north_east.y - south_west.y) < SHALLOWEST_ZONE {
        return lex::refuse(input, reason!("tabletop.thin_zone", least = SHALLOWEST_ZONE));
    }
    // It faces the way in which there is most table before it.
    let room = [
        (table.x - north_east.x, Heading::E),
        (south_west.x, Heading::W),
        (south_west.y, Heading::S),
        (table.y - north_east.y, Heading::N),
    ];
    let front = room.into_iter().max_by_key(|(room, _)| *room).map_or(Heading::N, |(_, front)| front);
    Ok((rest, Zone { south_west, north_east, front }))
}
