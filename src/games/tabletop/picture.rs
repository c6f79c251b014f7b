//! Draws the table as a picture, with north at the top for both sides, so that a compass point means one thing.

use deunicode::deunicode;

use super::position::{Battle, Zone};
use super::terrain::{Feature, Outline, Terrain};
use super::troops::{Arm, Formation};
use super::unit::{State, Unit};
use super::variant::Version;
use crate::rules::geometry::{Inches, Point, Polygon, Segment, Strip};
use crate::rules::map_labels::{NAME_SIZE, Rect, ahead, degrees, half_text_size, label_counters};
use crate::rules::picture::{Counter, Ink, Livery, Mark, Pen, Picture, SHEET, Shape, Spot, towards};
use crate::rules::seat::Colour;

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
        painter.feature(feature, battle.is_objective(*index));
    }
    let mut titles: Vec<_> = features.iter().map(|(_, feature)| painter.title(feature)).collect();
    let zones = battle.deployment.iter().flat_map(|deployment| [deployment.zones.white, deployment.zones.black]);
    zones.flatten().for_each(|zone| painter.zone(zone));
    painter.traces();

    let mut units: Vec<_> = battle.units.iter().filter(|unit| unit.state == State::Present).collect();
    units.sort_by_key(|unit| unit.is_general());
    let lost = battle.traces.fallen.iter().map(|id| &battle.units[*id]).filter(|unit| unit.is_gone());
    let mut named = Vec::new();
    for unit in lost.chain(units) {
        let (place, counter) = painter.unit(unit);
        let name = deunicode(&unit.tag.name);
        let text = if unit.is_gone() { name } else { format!("{name} {}", unit.strength) };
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
        let (ink, pen) = match feature.kind {
            Terrain::Hill => (Ink::Dune, Pen::Fine),
            Terrain::Orchard => (Ink::Sward, Pen::Dashed),
            Terrain::Wood => (Ink::Underwood, Pen::Dashed),
            Terrain::Village | Terrain::Bridge => (Ink::Paper, Pen::Fine),
            Terrain::Wall => (Ink::Earth, Pen::Fine),
            Terrain::Impassable => (Ink::Rock, Pen::Fine),
            Terrain::Road => (Ink::Sand, Pen::Fine),
            Terrain::River => (Ink::Water, Pen::Fine),
            Terrain::Stream | Terrain::Ford => (Ink::Shallows, Pen::Dashed),
        };
        let mut corners = match &feature.outline {
            Outline::Area(area) => area.corners().iter().map(|corner| self.spot(*corner)).collect(),
            Outline::Strip(strip) if feature.kind.is_crossing() => {
                strip.legs().flat_map(|leg| self.band(leg, strip)).collect()
            }
            Outline::Strip(strip) => return self.course(strip, ink),
        };
        self.picture.put((0.0, 0.0), Mark::Area(Vec::clone(&corners), ink));
        corners.extend(corners.first().copied());
        self.picture.line(&corners, Ink::Earth, if is_objective { Pen::Broad } else { pen });
    }

    /// A road or a watercourse: a band for each leg, and a wedge to fill each bend.
    fn course(&mut self, strip: &Strip, ink: Ink) {
        let bands: Vec<_> = strip.legs().map(|leg| self.band(leg, strip)).collect();
        let wedges = bands.windows(2).map(|pair| [pair[0][1], pair[1][0], pair[0][2], pair[1][3]]);
        for corners in wedges.chain(bands.iter().copied()) {
            self.picture.put((0.0, 0.0), Mark::Area(corners.into(), ink));
        }
    }

    /// The corners of one leg of a strip, cut off at the table's edge: down its left side, and back up its right.
    fn band(&self, Segment(from, to): Segment, strip: &Strip) -> [Spot; 4] {
        let (from, to) = (self.spot(from), self.spot(to));
        let along = towards((0.0, 0.0), (to.0 - from.0, to.1 - from.1), self.pixels(strip.half_width).max(1.5));
        let (east, south) = self.spot(Point { y: Inches::ZERO, ..self.battle.ground.table });
        [(from, 1.0), (to, 1.0), (to, -1.0), (from, -1.0)]
            .map(|((x, y), side)| ((x + side * along.1).clamp(MARGIN, east), (y - side * along.0).clamp(MARGIN, south)))
    }

    fn zone(&mut self, zone: Zone) {
        let outline = Polygon::rectangle(zone.south_west, zone.north_east);
        let corners: Vec<_> = outline.corners().iter().cycle().take(5).map(|corner| self.spot(*corner)).collect();
        self.picture.line(&corners, Ink::Print, Pen::Dashed);
    }

    /// In the middle of a place, unless troops are there or it is a wall; and then above or below it.
    fn title(&mut self, feature: &Feature) -> Rect {
        // The middle of a road or a river is where a bridge is likeliest.
        let first_leg = feature.course().and_then(|strip| strip.legs().next());
        let quarter_way = |Segment(from, to): Segment| from.towards(to, from.range_to(to).rounded_down().half());
        let (x, y) = self.spot(first_leg.map_or(feature.middle, |leg| quarter_way(Segment(leg.0, quarter_way(leg)))));
        let name = deunicode(&feature.name);
        let half = half_text_size(&name);
        let corners = if first_leg.is_some() { &[] } else { feature.outline.points() };
        let heights = || corners.iter().map(|corner| self.spot(*corner).1);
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
        self.picture.put((x, y), Mark::Label { text: name, size: NAME_SIZE, ink: Ink::Earth, halo: None });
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
        // A square has no front.
        if unit.formation() != Formation::Square {
            let point = vec![from_front(0.0, -2.6), from_front(3.8, 0.0), from_front(0.0, 2.6)];
            self.picture.put((x, y), Mark::Area(point, Ink::Print));
        }
        self.picture.put((x, y), Mark::Counter(counter.clone()));
        if unit.tag.arm == Arm::Horse && self.battle.version > Version::One {
            let [left_front, _, right_rear, _] = block.corners().map(|corner| self.spot(corner));
            let ink = if unit.side() == Colour::White { Ink::Print } else { Ink::Paper };
            self.picture.line(&[left_front, right_rear], ink, Pen::Fine);
        }
        ((x, y), Counter { size: (size.0, size.1 + 4.0), ..counter })
    }
}
