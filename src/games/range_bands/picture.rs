//! Draws the field as a picture: the semicircle unrolled, the same way up for both sides.

use super::ground::{BEFORE_WORKS, OUTERMOST, Zone};
use super::position::RangeBands;
use super::unit::{Arm, Trace, Unit};
use crate::rules::picture::{Counter, Ink, Interlude, Livery, Mark, Pen, Picture, SHEET, Shape, Spot};
use crate::rules::seat::Colour;

use crate::rules::Reporter;

const LEFT: f32 = 20.0;
const RIGHT: f32 = 4.0;
const TOP: f32 = 20.0;
/// The room for one counter and its marks.
const PLACE: Spot = (36.0, 32.0);
const COUNTER: Spot = (29.0, 20.0);
/// Above and below the counters of a band.
const BAND_MARGIN: f32 = 5.0;

pub fn interludes(game: &RangeBands) -> Vec<Interlude> {
    if game.turns.len() < 2 {
        return Vec::new();
    }
    let mut then = game.clone();
    let picture = |(turn, traces): &(u32, Vec<Trace>)| {
        for (unit, trace) in then.units.iter_mut().zip(traces) {
            unit.band = trace.band;
            unit.figures = trace.figures;
            unit.escaped = trace.escaped;
        }
        let picture = draw(&then, None);
        then.start_traces();
        Interlude { turn: *turn, picture, roll_call: then.roll_call() }
    };
    game.turns.iter().map(picture).collect()
}

pub fn draw(game: &RangeBands, viewer: Option<Colour>) -> Picture {
    let ground = &game.ground;
    let width = ((SHEET - LEFT - RIGHT) / ground.zones.len().max(1) as f32).floor();
    let abreast = ((width / PLACE.0) as usize).max(1);
    let zones = || ground.zones.iter().enumerate().map(|(index, zone)| (LEFT + width * index as f32, *zone));
    let is_shown = |unit: &&Unit| game.deployed[unit.side()] || viewer == Some(unit.side());
    let units_in = |zone, band| -> Vec<_> {
        let is_here = |unit: &&Unit| unit.band == band && (unit.figures[zone] > 0 || fallen(unit, zone) > 0);
        game.units.iter().filter(is_shown).filter(is_here).collect()
    };

    let mut picture = Picture::new(TOP);
    let mut counters = Vec::new();
    for (left, zone) in zones() {
        picture.label((left + width / 2.0, TOP / 2.0), zone, 13.0);
    }
    for band in (ground.innermost()..=OUTERMOST).rev() {
        let lines = zones().map(|(_, zone)| units_in(zone, band).len().div_ceil(abreast)).max().unwrap_or(0);
        let top = picture.height;
        let depth = lines.max(1) as f32 * PLACE.1 + 2.0 * BAND_MARGIN;
        picture.label((LEFT / 2.0, top + depth / 2.0), band, 13.0);
        for (left, zone) in zones() {
            let is_rough = ground.is_rough(zone, band);
            picture.put(
                (left, top),
                Mark::Patch((width - 1.0, depth - 1.0), if is_rough { Ink::Sward } else { Ink::Sand }),
            );
            if is_rough {
                scrub(&mut picture, (left, top), (width, depth));
            }
            let units = units_in(zone, band);
            let first = top + (depth - PLACE.1 * (units.len().div_ceil(abreast) as f32 - 1.0)) / 2.0;
            for (line, units) in units.chunks(abreast).enumerate() {
                let start = left + (width - PLACE.0 * (units.len() as f32 - 1.0)) / 2.0;
                let place = |index: usize| (start + PLACE.0 * index as f32, first + PLACE.1 * line as f32);
                counters.extend(units.iter().enumerate().map(|(index, unit)| (place(index), *unit, zone)));
            }
        }
        picture.height += depth;
        if band == BEFORE_WORKS && !ground.works.is_empty() {
            for (left, zone) in zones() {
                works(&mut picture, left, width, ground.works.contains(&zone));
            }
            picture.height += 9.0;
        }
    }
    picture.height += RIGHT;
    for (place, unit, zone) in &counters {
        counter(&mut picture, *place, unit, *zone);
    }
    for ((x, y), unit, zone) in counters {
        let text = format!("-{}", fallen(unit, zone));
        let halo = Some(Ink::Foam);
        if fallen(unit, zone) > 0 {
            picture.put((x + 10.0, y + 11.0), Mark::Label { text, size: 12.0, ink: Ink::Blood, halo });
        }
    }
    picture
}

fn counter(picture: &mut Picture, (x, y): Spot, unit: &Unit, zone: Zone) {
    let figures = unit.figures[zone];
    let before = if figures > 0 { unit.trace } else { None };
    if before.is_some_and(|before| before.band != unit.band || before.figures[zone] < figures) {
        picture.put((x - 17.0, y - 13.0), Mark::Patch((34.0, 26.0), Ink::Limelight));
    }
    let shape = match unit.tag.arm {
        Arm::Foot => Shape::Block,
        Arm::Horse => Shape::Disc,
        Arm::Gun => Shape::Hexagon,
    };
    let mut counter = Counter::new(unit.side(), shape, COUNTER, format!("{}{figures}", unit.tag.letter));
    if figures == 0 {
        counter.livery = Livery::Lost;
        counter.text = unit.tag.letter.to_string();
    }
    picture.put((x, y), Mark::Counter(counter));
    if let Some(before) = before.filter(|before| before.band != unit.band) {
        // It comes from the side that the unit came from.
        let back = if before.band > unit.band { -1.0 } else { 1.0 };
        picture.line(&[(x - 6.0, y + back * 20.0), (x - 6.0, y + back * 8.0)], Ink::Movement, Pen::Arrow);
    }
}

/// The unit's losses since the last order, shared among the zones where it has grown weaker.
fn fallen(unit: &Unit, zone: Zone) -> u8 {
    let Some(before) = unit.trace else { return 0 };
    let decrease = |zone: Zone| before.figures[zone].saturating_sub(unit.figures[zone]);
    let lost = before.figures.total().saturating_sub(unit.strength() + unit.escaped);
    // Where figures still stand comes first: a zone left empty may only have been marched out of.
    let mut zones = Zone::ALL;
    zones.sort_by_key(|zone| unit.figures[*zone] == 0);
    let is_whole = before.figures.zones().count() == 1 && unit.figures.zones().count() == 1;
    if is_whole {
        return if unit.figures[zone] > 0 { lost } else { 0 };
    }
    let shown_earlier = zones.into_iter().take_while(|other| *other != zone).map(decrease).sum();
    decrease(zone).min(lost.saturating_sub(shown_earlier))
}

fn scrub(picture: &mut Picture, (left, top): Spot, (width, depth): Spot) {
    for (across, down) in [(0.1, 0.3), (0.3, 0.8), (0.5, 0.25), (0.7, 0.8), (0.9, 0.35)] {
        let x = left + width * across;
        let y = top + depth * down;
        picture.line(&[(x - 4.0, y + 2.0), (x, y - 3.0), (x + 4.0, y + 2.0)], Ink::Earth, Pen::Fine);
    }
}

/// A zone's share of the strip where works may stand, at the foot of the picture so far.
fn works(picture: &mut Picture, left: f32, width: f32, is_walled: bool) {
    const BAGS: u8 = 7;
    let top = picture.height;
    if !is_walled {
        return picture.put((left, top), Mark::Patch((width - 1.0, 8.0), Ink::Sand));
    }
    let bag = width / f32::from(BAGS);
    for index in 0..BAGS {
        picture.put((left + bag * f32::from(index), top), Mark::Patch((bag - 1.0, 8.0), Ink::Earth));
    }
}
