//! Sets up the table and its terrain.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{not, opt, value};
use nom::multi::many1;
use nom::sequence::{delimited, preceded};

use super::ground::{Ground, point_on};
use super::table_reader::{self, Label, Row};
use super::terrain::{Outline, Terrain};
use super::unit_name;
use super::variant::Version;
use crate::notation::lex::{self, Parsed, any_word, comma, expect, word};
use crate::reason::reason;
use crate::rules::correcting::is_same_name;
use crate::rules::geometry::{Inches, Point, Strip};
use crate::rules::scenario_reader::Scenario;
use crate::rules::{HeaderError, headers};

const USUAL_TABLE: Point = Point { x: Inches::whole(72), y: Inches::whole(48) };
const TABLE_SIDES: [Inches; 2] = [Inches::whole(24), Inches::whole(144)];
const MOST_FEATURES: usize = 24;
const MOST_POINTS: usize = 16;
const WIDTHS: [Inches; 2] = [Inches::from_hundredths(50), Inches::whole(12)];
const CROSSING_WIDTH: Inches = Inches::whole(3);
/// How far a crossing reaches up each bank, and how far from the water a scenario may say that it is.
const APPROACH: Inches = Inches::whole(1);

pub fn read_ground(version: Version, scenario: &Scenario, rows: &[Row]) -> Result<Ground, HeaderError> {
    let table = scenario.setting("Table", table_size)?.unwrap_or(USUAL_TABLE);
    let mut ground = Ground { table, features: Vec::new() };
    let kinds = Terrain::KEYS.into_iter().zip(Terrain::ALL);
    let kind_of = |key: &str| kinds.clone().find(|(known, _)| *known == key).map_or(Terrain::Hill, |(_, kind)| kind);
    // A crossing takes its line from its river, wherever that is given.
    let mut lines: Vec<_> = scenario.lines(&Terrain::KEYS).map(|line| (line, kind_of(&line.header.key))).collect();
    lines.sort_by_key(|(_, kind)| kind.is_crossing());
    for (line, kind) in lines {
        let name = preceded(not(any_word(&["at", "width"])), |input| unit_name::given_in_header(version, input));
        let mut parser = (opt(name), |input| outline(&ground, kind, input));
        let (name, outline) = line.read(|input| parser.parse(input))?;
        let at = name.unwrap_or(kind.name());
        unit_name::check(version, at, false).map_err(|reason| line.refuse(reason))?;
        if ground.features.iter().any(|other| is_same_name(&other.name, at)) {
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

fn table_size(input: &str) -> Parsed<'_, Point> {
    let by = opt(alt((word("by"), lex::cross, value((), one_of(",")))));
    let (rest, (x, _, y, _)) = (Inches::parse, by, Inches::parse, opt(word("inches"))).parse(input)?;
    let [least, most] = TABLE_SIDES;
    if [x, y].iter().any(|side| !(least..=most).contains(side)) || y > x * 2 {
        return lex::refuse(input, reason!("tabletop.table_size", least, most));
    }
    Ok((rest, Point { x, y }))
}

fn outline<'a>(ground: &Ground, kind: Terrain, input: &'a str) -> Parsed<'a, Outline> {
    let point = |input| point_on(ground.table, input);
    match kind {
        Terrain::Ford | Terrain::Bridge => crossing(ground, input),
        Terrain::Stream => course(ground.table, Inches::whole(1), input),
        Terrain::River | Terrain::Road => course(ground.table, Inches::whole(2), input),
        _ => headers::outline(input, point).map(|(rest, area)| (rest, Outline::Area(area))),
    }
}

/// `0 20, 30 24, 72 22, width 3`
fn course(table: Point, usual_width: Inches, input: &str) -> Parsed<'_, Outline> {
    let width = || opt(delimited((comma, word("width")), Inches::parse, opt(word("inches"))));
    let points = expect(many1(preceded(comma, |input| point_on(table, input))), || {
        reason!("tabletop.which_course", most = MOST_POINTS)
    });
    let (rest, (before, points, after)) = (width(), points, width()).parse(input)?;
    let width = before.or(after).unwrap_or(usual_width);
    let [least, most] = WIDTHS;
    if !(least..=most).contains(&width) {
        return lex::refuse(input, reason!("tabletop.unfit_figure", name = "width", least, most, is_whole = false));
    }
    match Strip::new(points, width).filter(|strip| strip.points().len() <= MOST_POINTS) {
        Some(strip) => Ok((rest, Outline::Strip(strip))),
        None => lex::refuse(input, reason!("tabletop.which_course", most = MOST_POINTS)),
    }
}

/// `at 30 24`, which is on the water or beside it.
fn crossing<'a>(ground: &Ground, input: &'a str) -> Parsed<'a, Outline> {
    let (rest, place) = preceded((comma, opt(word("at"))), |input| point_on(ground.table, input)).parse(input)?;
    let waters =
        ground.features.iter().filter(|feature| feature.kind.is_water()).filter_map(|feature| feature.course());
    let water = waters.min_by_key(|water| water.range_from(place));
    let banks = water.filter(|water| water.range_from(place).is_within(APPROACH));
    match banks.and_then(|water| Strip::new(water.abreast(place, water.half_width + APPROACH).into(), CROSSING_WIDTH)) {
        Some(strip) => Ok((rest, Outline::Strip(strip))),
        None => lex::refuse(input, reason!("tabletop.dry_crossing", nearest = water.map(|water| water.nearest(place)))),
    }
}
