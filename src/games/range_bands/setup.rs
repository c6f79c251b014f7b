//! From headers to the position at the start.

use std::ops::RangeInclusive;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value, verify};
use nom::multi::{many0, many1};
use nom::sequence::{preceded, terminated};

use super::ground::{self, Ground, OUTERMOST, Patch, Withdrawal, Zone};
use super::tables::{self, MOST_ROWS, Row, Tables, within};
use super::{Cards, RangeBands, Stage, muster, terms};
use crate::notation::lex::{self, Parsed, any_word, comma, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};
use crate::rules::headers::whole;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{HeaderError, headers};

pub const MOST_TURNS: u8 = 40;
/// Figures in a unit of foot.
pub const SCALES: RangeInclusive<u8> = 2..=muster::MOST_FIGURES;
const MOST_ROOM: u8 = 5;
const MOST_PATCHES: usize = 12;
const MOST_HEADERS: usize = 300;
const REPEATABLE: [&str; 3] = ["Unit", "Orders", "Place"];

/// The built-in headers that stand, and then the player's own.
pub struct Sheet<'a> {
    built_in: Vec<Header>,
    own: &'a [Header],
}

/// One header of a [`Sheet`].
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub header: &'a Header,
    /// The player's header that a fault here is laid to.
    index: usize,
    is_own: bool,
}

impl Line<'_> {
    pub fn fault(self, mut fault: InputError) -> HeaderError {
        if !self.is_own {
            fault.span = 0..0;
        }
        HeaderError { index: self.index, fault }
    }

    pub fn refuse(self, reason: Reason) -> HeaderError {
        self.fault(InputError::of(&self.header.value, reason))
    }
}

impl<'a> Line<'a> {
    pub fn read<T>(self, parser: impl FnMut(&'a str) -> Parsed<'a, T>) -> Result<T, HeaderError> {
        let shape = || reason!("range-bands.header_shape", key = self.header.key);
        whole(&self.header.value, parser, shape).map_err(|fault| self.fault(fault))
    }
}

impl Sheet<'_> {
    fn all(&self) -> impl Iterator<Item = Line<'_>> {
        // A built-in line can fail only for want of the tables, or for the scenario's sake.
        let blamed = ["Tables", "Scenario"].iter().find_map(|key| self.own.iter().position(|own| own.key == *key));
        let built_in =
            self.built_in.iter().map(move |header| Line { header, index: blamed.unwrap_or(0), is_own: false });
        built_in.chain(self.own.iter().enumerate().map(|(index, header)| Line { header, index, is_own: true }))
    }

    pub fn lines(&self, key: &'static str) -> impl Iterator<Item = Line<'_>> {
        self.all().filter(move |line| line.header.key == key)
    }

    /// The defaults have a line for every setting.
    fn setting(&self, key: &'static str) -> Result<Line<'_>, HeaderError> {
        let missing =
            || HeaderError { index: 0, fault: InputError::new(0..0, reason!("range-bands.header_shape", key)) };
        self.lines(key).next().ok_or_else(missing)
    }

    /// Whether a setting is its second word rather than its first.
    fn switch(&self, key: &'static str, off: &'static str, on: &'static str) -> Result<bool, HeaderError> {
        self.setting(key)?.read(|input| alt((value(false, word(off)), value(true, word(on)))).parse(input))
    }
}

pub fn set_up(own: &[Header]) -> Result<RangeBands, HeaderError> {
    if let Some(excess) = own.get(MOST_HEADERS) {
        let reason = reason!("range-bands.too_many_headers", most = MOST_HEADERS);
        return Err(HeaderError { index: MOST_HEADERS, fault: InputError::of(&excess.value, reason) });
    }
    headers::take_each(own, &[&REPEATABLE[..], &tables::KEYS].concat(), |_| Ok(()))?;
    let sheet = Sheet { built_in: terms::beneath(own)?, own };
    sheet.switch("Tables", "house", "own")?;
    let (tables, modifiers) = tables(&sheet)?;
    let is_auto = sheet.switch("Play", "turns", "auto")?;
    let mut game = RangeBands {
        defender: sheet.setting("Defender")?.read(Colour::parse)?,
        ground: ground(&sheet)?,
        modifiers,
        cards: Cards {
            sequence: sheet.switch("Sequence", "defenders", "cards")?,
            casualties: sheet.switch("Casualties", "halves", "cards")?,
        },
        house_tables: terms::are_house_tables(&tables.0),
        units: muster::units(&sheet, &tables, sheet.setting("Scale")?.read(within(SCALES))?)?,
        stage: Stage::Mustered,
        turn: 1,
        last_turn: sheet.setting("Turns")?.read(within(1..=MOST_TURNS))?,
        deployed: ByColour::default(),
        unasked_until: ByColour::default(),
        assailants: [None; 4],
        shot: ByColour::default(),
        dice_thrown: 0,
        turns: Vec::new(),
    };
    game.draw_up();
    muster::place(&mut game, &sheet)?;
    muster::brief(&mut game, &sheet)?;
    if is_auto {
        game.unasked_until = ByColour::new(|_| u8::MAX);
    }
    Ok(game)
}

fn tables(sheet: &Sheet) -> Result<(Tables, tables::Modifiers), HeaderError> {
    let lines: Vec<_> = sheet.all().filter(|line| tables::KEYS.contains(&line.header.key.as_str())).collect();
    let (mut tables, mut labels) = (Tables(Vec::new()), Vec::new());
    for line in &lines {
        let row = Row::read(line.header).map_err(|fault| line.fault(fault))?;
        if labels.contains(&row.label()) {
            return Err(line.refuse(reason!("range-bands.repeated_row", row = row.label())));
        }
        if labels.len() == MOST_ROWS {
            return Err(line.refuse(reason!("range-bands.too_many_rows", most = MOST_ROWS)));
        }
        labels.push(row.label());
        tables.0.push(row);
    }
    let source = sheet.setting("Tables")?;
    let modifiers = tables.modifiers().map_err(|reason| source.refuse(reason))?;
    // The player's own rows first, since a fault between two rows is his.
    for (line, row) in lines.iter().zip(&tables.0).rev() {
        tables.check(row).map_err(|reason| line.refuse(reason))?;
    }
    Ok((tables, modifiers))
}

fn ground(sheet: &Sheet) -> Result<Ground, HeaderError> {
    let zones = Zone::ALL[..sheet.setting("Zones")?.read(within(3..=4))?.into()].to_vec();
    let (works_line, rough_line) = (sheet.setting("Works")?, sheet.setting("Rough")?);
    let (works, low_works) = works_line.read(|input| works(input, &zones))?;
    let ground = Ground {
        square: sheet.switch("Formation", "line", "square")?,
        works,
        low_works,
        rough: rough_line.read(|input| rough(input, &zones))?,
        start: sheet
            .setting("Start")?
            .read(|input| preceded(opt(word("band")), within(1..=5)).parse(input))?
            .cast_signed(),
        withdrawal: sheet.setting("Withdrawal")?.read(withdrawal)?,
        zones,
    };
    ground.works.iter().try_for_each(|zone| ground.require_zone(*zone)).map_err(|reason| works_line.refuse(reason))?;
    for Patch { zones, bands } in &ground.rough {
        let mut ends = bands.iter().flat_map(|bands| [*bands.start(), *bands.end()]);
        let on_board = ends.try_for_each(|band| ground::require_band(band, ground.innermost()..=OUTERMOST));
        on_board
            .and(zones.iter().try_for_each(|zone| ground.require_zone(*zone)))
            .map_err(|reason| rough_line.refuse(reason))?;
    }
    Ok(ground)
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
