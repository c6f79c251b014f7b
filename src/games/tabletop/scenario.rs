//! Scenarios, built in or a player's own, and the battle that they give.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{opt, peek, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::battle::Battle;
use super::ground::{Feature, Ground, Kind};
use super::rows::{self, Label, Row};
use super::set::Set;
use super::troops::{Figures, Troops};
use super::{muster, name};
use crate::notation::lex::{self, Parsed, any_word, comma, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, likeliest, reason};
use crate::rules::HeaderError;
use crate::rules::geometry::{Heading, Inches, Point};
use crate::rules::headers::{self, has, whole};
use crate::rules::seat::{ByColour, Colour};

const USUAL_TABLE: Point = Point { x: Inches::whole(72), y: Inches::whole(48) };
const TABLE_SIDES: [Inches; 2] = [Inches::whole(24), Inches::whole(144)];
const USUAL_TURNS: u32 = 10;
const MOST_TURNS: u32 = 50;
const MOST_FEATURES: usize = 16;
const MOST_ROWS: usize = 100;
const GROUND: [&str; 4] = ["Hill", "Orchard", "Village", "Wall"];

/// Everything but `given`, written out so that no later change to the built-in data can touch the game.
pub fn terms(set: Set, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let read = |input| many0(preceded(comma, |input| option(set, input))).parse(input);
    let mut terms = whole(options, read, || unknown_option(set, ""))?.concat();
    if let Some((_, again)) = terms.iter().enumerate().find(|(at, one)| has(&terms[..*at], &one.key)) {
        return Err(InputError::of(options, reason!("tabletop.repeated_option", key = again.key)));
    }
    headers::chosen_once(options, terms.iter().map(|chosen| chosen.key.as_str()), given)?;
    // A fault in the challenger's own headers is for `set_up` to find, and to point at.
    let built_in = beneath(set, &[&terms, given].concat()).unwrap_or_default();
    terms.retain(|header| header.key != "Scenario");
    terms.extend((!has(given, "Tables")).then(|| Header::new("Tables", "own")));
    Ok([terms, built_in].concat())
}

fn option(set: Set, input: &str) -> Parsed<'_, Vec<Header>> {
    let limit = alt((
        preceded((word("turns"), opt(one_of(":="))), turns),
        preceded(peek(lex::number), terminated(turns, word("turns"))),
    ));
    let named = |input| match lex::name(input)? {
        (rest, name) if set.scenarios().named(name).is_ok() => Ok((rest, vec![Header::new("Scenario", name)])),
        (rest, name) if set == Set::HundredYears && word("morale")(name).is_ok() => {
            Ok((rest, vec![Header::new("Morale", "yes")]))
        }
        (_, name) => lex::refuse(input, unknown_option(set, name)),
    };
    let limit = limit.map(|turns| vec![Header::new("Turns", turns)]);
    alt((value(Vec::new(), any_word(&["scenario", "the", "with"])), limit, named)).parse(input)
}

fn unknown_option(set: Set, at: &str) -> Reason {
    let (known, has_morale) = (set.scenarios().names(), set == Set::HundredYears);
    reason!("tabletop.unknown_option", likely = likeliest(at, known.clone()), known, has_morale)
}

pub fn turns(input: &str) -> Parsed<'_, u32> {
    match lex::number(input) {
        Ok((rest, turns @ 1..=MOST_TURNS)) => Ok((rest, turns)),
        _ => lex::refuse(input, reason!("tabletop.how_many_turns", most = MOST_TURNS)),
    }
}

/// The built-in lines that `own` leave standing. A line replaces all of its key, but a row only the like row.
fn beneath(set: Set, own: &[Header]) -> Result<Vec<Header>, HeaderError> {
    let mut headers = Header::all_in(set.scenarios().beneath(own, "Unit")?);
    headers.retain(|header| !has(own, &header.key));
    if !has(own, "Tables") {
        let label = |header: &Header| Row::read(set, header).ok().map(|row| row.label);
        let replaced: Vec<_> =
            own.iter().filter(|it| rows::KEYS.contains(&it.key.as_str())).filter_map(label).collect();
        let is_left = |header: &Header| replaced.is_empty() || label(header).is_none_or(|it| !replaced.contains(&it));
        headers.extend(Header::all_in(set.tables()).into_iter().filter(is_left));
    }
    Ok(headers)
}

/// A header, and its place among the player's own if it is one of them.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    index: Option<usize>,
    pub header: &'a Header,
}

impl<'a> Line<'a> {
    pub fn read<T>(self, parser: impl FnMut(&'a str) -> Parsed<'a, T>) -> Result<T, HeaderError> {
        let shape = || reason!("tabletop.header_shape", key = self.header.key);
        whole(&self.header.value, parser, shape).map_err(|fault| self.fault(fault))
    }

    pub fn refuse(self, reason: Reason) -> HeaderError {
        self.fault(InputError::of(&self.header.value, reason))
    }

    /// A built-in line can only have been upset by the player's own, so it is quoted.
    fn fault(self, fault: InputError) -> HeaderError {
        match self.index {
            Some(index) => HeaderError { index, fault },
            None => {
                let reason = reason!("tabletop.upsets", line = self.header.to_string()).because(fault.reason);
                HeaderError { index: 0, fault: InputError::new(0..0, reason) }
            }
        }
    }
}

/// The built-in lines first, so that a clash is laid at the player's own.
pub struct Sheet<'a>(Vec<Line<'a>>);

impl<'a> Sheet<'a> {
    pub fn lines(&self, keys: &[&str]) -> impl Iterator<Item = Line<'a>> {
        self.0.iter().copied().filter(|line| keys.contains(&line.header.key.as_str()))
    }

    fn setting<T>(&self, key: &str, parser: impl FnMut(&'a str) -> Parsed<'a, T>) -> Result<Option<T>, HeaderError> {
        self.lines(&[key]).last().map(|line| line.read(parser)).transpose()
    }

    /// For something that is missing: at the last line of its sort, or else the last of all.
    pub fn lacks(&self, keys: &[&str], reason: Reason) -> HeaderError {
        let index = self.lines(keys).filter_map(|line| line.index).last().or(self.0.last().and_then(|line| line.index));
        HeaderError { index: index.unwrap_or(0), fault: InputError::new(0..0, reason) }
    }
}

pub fn set_up(set: Set, own: &[Header]) -> Result<Battle, HeaderError> {
    headers::take_each(own, &[&GROUND[..], &rows::KEYS, &["Unit", "Survivors"]].concat(), |_| Ok(()))?;
    let built_in = beneath(set, own)?;
    let lines = built_in.iter().map(|header| Line { index: None, header });
    let sheet =
        Sheet(lines.chain(own.iter().enumerate().map(|(at, header)| Line { index: Some(at), header })).collect());
    sheet.setting("Tables", word("own"))?;
    let rows = tables(set, &sheet)?;
    let house = Header::all_in(set.tables());
    let is_house_row = |header: &Header| Row::read(set, header).is_ok_and(|row| rows.contains(&row));
    let is_on =
        |input| alt((value(true, any_word(&["yes", "on"])), value(false, any_word(&["no", "off"])))).parse(input);
    let has_morale = sheet.setting("Morale", is_on)?;
    if has_morale.is_some() && set != Set::HundredYears {
        return Err(sheet.lacks(&["Morale"], reason!("tabletop.has_own_morale")));
    }
    let first = sheet.setting("First", Colour::parse)?;
    if first.is_some() && set.is_simultaneous() {
        return Err(sheet.lacks(&["First"], reason!("tabletop.nobody_first")));
    }
    let mut battle = Battle {
        set,
        figures: Figures::of(set, &rows).map_err(|reason| sheet.lacks(&["Tables"], reason))?,
        has_house_tables: house.len() == rows.len() && house.iter().all(is_house_row),
        has_morale: has_morale.unwrap_or(false),
        ground: survey(&sheet, &rows)?,
        units: Vec::new(),
        fronts: ByColour::new(|_| Heading::N),
        objective: None,
        holder: None,
        turn: 1,
        last_turn: sheet.setting("Turns", turns)?.unwrap_or(USUAL_TURNS),
        first: first.unwrap_or(Colour::White),
        has_begun: false,
        has_ordered: ByColour::default(),
        outcome: None,
        traces: Default::default(),
    };
    if let Some(line) = sheet.lines(&["Objective"]).last() {
        let at = line.read(|input| preceded(opt(word("the")), lex::name).parse(input))?;
        let known: Vec<_> = battle.ground.features.iter().map(|it| it.name.as_str()).collect();
        battle.objective = known.iter().position(|name| name.eq_ignore_ascii_case(at));
        if battle.objective.is_none() && !at.eq_ignore_ascii_case("none") {
            return Err(line.refuse(reason!(
                "tabletop.unknown_objective",
                at,
                likely = likeliest(at, known.clone()),
                known
            )));
        }
    }
    muster::raise(&mut battle, &sheet, &rows)?;
    battle.holder = battle.occupier();
    Ok(battle)
}

fn tables(set: Set, sheet: &Sheet) -> Result<Vec<Row>, HeaderError> {
    let mut rows = Vec::<Row>::new();
    for line in sheet.lines(&rows::KEYS) {
        let row = Row::read(set, line.header).map_err(|fault| line.fault(fault))?;
        if rows.iter().any(|earlier| earlier.label == row.label) {
            return Err(line.refuse(reason!("tabletop.row_twice")));
        }
        if rows.len() == MOST_ROWS {
            return Err(line.refuse(reason!("tabletop.too_many", key = line.header.key, most = MOST_ROWS)));
        }
        rows.push(row);
    }
    for (line, row) in sheet.lines(&rows::KEYS).zip(&rows) {
        if let Label::Troops(name) | Label::Drill(name, _) | Label::Fire(name, _) = &row.label {
            Troops::named(name, &rows).map_err(|reason| line.refuse(reason))?;
        }
    }
    Ok(rows)
}

fn table(input: &str) -> Parsed<'_, Point> {
    let by = opt(alt((word("by"), lex::cross, value((), one_of(",")))));
    let (rest, (x, _, y, _)) = (Inches::parse, by, Inches::parse, opt(word("inches"))).parse(input)?;
    let [least, most] = TABLE_SIDES;
    if [x, y].iter().any(|side| !(least..=most).contains(side)) || y > x * 2 {
        return lex::refuse(input, reason!("tabletop.table_size", least, most));
    }
    Ok((rest, Point { x, y }))
}

pub fn place(table: Point, input: &str) -> Parsed<'_, Point> {
    match Point::parse(input)? {
        (_, place) if place.x > table.x || place.y > table.y => {
            lex::refuse(input, reason!("tabletop.off_the_table", place, table))
        }
        found => Ok(found),
    }
}

fn survey(sheet: &Sheet, rows: &[Row]) -> Result<Ground, HeaderError> {
    let mut ground = Ground { table: sheet.setting("Table", table)?.unwrap_or(USUAL_TABLE), features: Vec::new() };
    for line in sheet.lines(&GROUND) {
        let kind =
            Kind::ALL.into_iter().find(|kind| line.header.key.eq_ignore_ascii_case(kind.name())).unwrap_or(Kind::Hill);
        let outline = |input| headers::outline(input, |input| place(ground.table, input));
        let (name, outline) =
            line.read(|input| (opt(preceded(opt(word("the")), name::given)), outline).parse(input))?;
        let at = name.unwrap_or(kind.name());
        name::allow(at, false).map_err(|reason| line.refuse(reason))?;
        if ground.features.iter().any(|other| other.name.eq_ignore_ascii_case(at)) {
            return Err(line.refuse(reason!("tabletop.name_taken", at)));
        }
        if ground.features.len() == MOST_FEATURES {
            return Err(line.refuse(reason!("tabletop.too_many", key = line.header.key, most = MOST_FEATURES)));
        }
        let row = rows.iter().find(|row| row.label == Label::Terrain(kind));
        let row =
            row.ok_or_else(|| line.refuse(reason!("tabletop.missing_row", row = format!("Terrain: {}", kind.name()))))?;
        ground.features.push(Feature::new(at, kind, outline, row));
    }
    Ok(ground)
}
