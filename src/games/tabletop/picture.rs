//! Draws the table as a picture, with north at the top for both sides, so that a compass point means one thing.

use super::ground::{Feature, Terrain};
use super::position::Battle;
use super::troops::Arm;
use super::unit::{State, Unit};
use crate::rules::geometry::{Inches, Point};
use crate::rules::map_labels::{NAME_SIZE, Rect, ahead, degrees, half_text_size, label_counters};
use crate::rules::picture::{Counter, Ink, Livery, Mark, Pen, Picture, SHEET, Shape, Spot, towards};

const MARGIN: f32 = 6.0;
const FOOT: f32 = 20.0;
/// Inches between the lines of the grid.
const GRID: usize = 12;
/// No unit is drawn thinner than this.
const THINNEST: f32 = 4.5;

struct Painter<'a> {
    battle: &'a Battle,
    picture: Picture,
    /// Pixels to the inch.
    scale: f32,
}

pub fn draw(battle: &Battle) -> Picture {
    let inches = |length: Inches| length.hundredths() as f32 / 100.0;
    let scale = (SHEET - 2.0 * MARGIN) / inches(battle.ground.table.x);
    let depth = inches(battle.ground.table.y) * scale;
    let mut painter = Painter { battle, picture: Picture::new((MARGIN + depth + FOOT).ceil()), scale };
    painter.picture.put((MARGIN, MARGIN), Mark::Patch((SHEET - 2.0 * MARGIN, depth), Ink::Turf));
    painter.grid(depth);
    let mut features: Vec<_> = battle.ground.features.iter().enumerate().collect();
    features.sort_by_key(|(_, feature)| feature.kind as u8);
    for (index, feature) in &features {
        painter.feature(feature, battle.objective == Some(*index));
    }
    let mut titles: Vec<_> = features.iter().map(|(_, feature)| painter.title(feature)).collect();
    painter.traces();

    let mut units: Vec<_> = battle.units.iter().filter(|unit| unit.state == State::Present).collect();
    units.sort_by_key(|unit| unit.is_general());
    let lost = battle.traces.fallen.iter().map(|id| &battle.units[*id]).filter(|unit| unit.is_gone());
    let mut named = Vec::new();
    for unit in lost.chain(units) {
        let (place, counter) = painter.unit(unit);
        let text = if unit.is_gone() { unit.tag.name.clone() } else { format!("{} {}", unit.tag.name, unit.strength) };
        if unit.is_general() { titles.push((place, (4.0, 4.0))) } else { named.push((text, place, counter)) }
    }
    for melee in &battle.traces.melees {
        painter.picture.put(painter.spot(*melee), Mark::Burst(9.0));
    }
    label_counters(&mut painter.picture, [(0.0, 0.0), (SHEET, MARGIN + depth + 4.0)], &named, titles);
    painter.picture
}

impl Painter<'_> {
    fn pixels(&self, length: Inches) -> f32 {
        length.hundredths() as f32 / 100.0 * self.scale
    }

    fn spot(&self, Point { x, y }: Point) -> Spot {
        (MARGIN + self.pixels(x), MARGIN + self.pixels(self.battle.ground.table.y - y))
    }

    /// A line at every foot, a scale, and the north.
    fn grid(&mut self, depth: f32) {
        let table = self.battle.ground.table;
        let foot = MARGIN + depth + FOOT / 2.0;
        let lines = |length: Inches| (GRID as i64..(length.hundredths() + 99) / 100).step_by(GRID).map(Inches::whole);
        for x in lines(table.x) {
            self.picture.put((MARGIN + self.pixels(x), MARGIN), Mark::Patch((0.5, depth), Ink::Sward));
        }
        for y in lines(table.y) {
            self.picture
                .put((MARGIN, MARGIN + depth - self.pixels(y)), Mark::Patch((SHEET - 2.0 * MARGIN, 0.5), Ink::Sward));
        }
        let end = MARGIN + self.pixels(Inches::whole(GRID as i64));
        self.picture.line(
            &[(MARGIN, foot - 3.0), (MARGIN, foot), (end, foot), (end, foot - 3.0)],
            Ink::Print,
            Pen::Fine,
        );
        self.picture.label((end + 14.0, foot), format!("{GRID}\""), 11.0);
        self.picture.label((SHEET - 24.0, foot), 'N', 11.0);
        self.picture.line(&[(SHEET - 12.0, foot + 7.0), (SHEET - 12.0, foot - 8.0)], Ink::Print, Pen::Arrow);
    }

    fn feature(&mut self, feature: &Feature, is_objective: bool) {
        let mut corners: Vec<_> = feature.outline.corners().iter().map(|corner| self.spot(*corner)).collect();
        let (ink, pen) = match feature.kind {
            Terrain::Hill => (Ink::Dune, Pen::Fine),
            Terrain::Orchard => (Ink::Sward, Pen::Dashed),
            Terrain::Village => (Ink::Paper, Pen::Fine),
            Terrain::Wall => (Ink::Earth, Pen::Fine),
        };
        self.picture.put((0.0, 0.0), Mark::Area(corners.clone(), ink));
        corners.extend(corners.first().copied());
        self.picture.line(&corners, Ink::Earth, if is_objective { Pen::Broad } else { pen });
    }

    /// In the middle of a place, unless troops are there or it is a wall; and then above or below it.
    fn title(&mut self, feature: &Feature) -> Rect {
        let (x, y) = self.spot(feature.middle);
        let half = half_text_size(&feature.name);
        let heights = || feature.outline.corners().iter().map(|corner| self.spot(*corner).1);
        let top = heights().fold(y, f32::min);
        let foot = heights().fold(y, f32::max);
        let x = x.min(SHEET - half.0).max(half.0);
        let is_clear = |y: &f32| {
            let mut units = self.battle.units.iter().filter(|unit| unit.is_in_the_field());
            units.all(|unit| {
                let spots = unit.block().corners().map(|corner| self.spot(corner));
                spots.iter().all(|spot| spot.0 < x - half.0)
                    || spots.iter().all(|spot| spot.0 > x + half.0)
                    || spots.iter().all(|spot| spot.1 < y - half.1)
                    || spots.iter().all(|spot| spot.1 > y + half.1)
            })
        };
        let mut candidates = Vec::new();
        if foot - top > NAME_SIZE + 4.0 {
            candidates.extend([y, top + half.1 + 1.0, foot - half.1 - 1.0]);
        }
        candidates.extend([top - half.1 - 1.0, foot + half.1 + 1.0]);
        let y = candidates.into_iter().find(is_clear).unwrap_or(y).max(half.1);
        self.picture
            .put((x, y), Mark::Label { text: feature.name.clone(), size: NAME_SIZE, ink: Ink::Earth, halo: None });
        ((x, y), half)
    }

    fn traces(&mut self) {
        let battle = self.battle;
        for (id, from) in battle.traces.moves.iter().filter(|(id, _)| battle.units[*id].is_in_the_field()) {
            self.picture.line(&[self.spot(*from), self.spot(battle.units[*id].place())], Ink::Movement, Pen::Broad);
        }
        for (from, to) in &battle.traces.shots {
            let from = self.spot(*from);
            let to = self.spot(*to);
            self.picture.line(&[from, towards(to, from, 2.0)], Ink::Blood, Pen::Shot);
        }
    }

    /// A block of its true size, with a point on its front.
    fn unit(&mut self, unit: &Unit) -> (Spot, Counter) {
        let block = unit.block();
        let (x, y) = self.spot(unit.place());
        let (east, south) = ahead(unit.pose.heading);
        if unit.is_general() {
            let back = if unit.escort.is_some() { 5.0 } else { 0.0 };
            let counter = Counter { is_commander: true, ..Counter::new(unit.side(), Shape::Disc, (6.5, 6.5), "") };
            let place = (x - east * back, y - south * back);
            self.picture.put(place, Mark::Counter(counter.clone()));
            return (place, counter);
        }
        let size = (self.pixels(block.frontage).max(THINNEST), self.pixels(block.depth).max(THINNEST));
        let shape = if unit.tag.arm == Arm::Gun { Shape::Hexagon } else { Shape::Block };
        let mut counter = Counter { facing: degrees(unit.pose.heading), ..Counter::new(unit.side(), shape, size, "") };
        if unit.is_gone() {
            counter.livery = Livery::Lost;
            self.picture.put((x, y), Mark::Counter(counter.clone()));
            self.picture.put((x, y), Mark::Cross(8.0));
            return ((x, y), counter);
        }
        let from_front = |along: f32, aside: f32| {
            let along = size.1 * 0.45 + along;
            (east * along - south * aside, south * along + east * aside)
        };
        self.picture.put(
            (x, y),
            Mark::Area(vec![from_front(0.0, -2.6), from_front(3.8, 0.0), from_front(0.0, 2.6)], Ink::Print),
        );
        self.picture.put((x, y), Mark::Counter(counter.clone()));
        ((x, y), Counter { size: (size.0, size.1 + 4.0), ..counter })
    }
}
