//! Draws the sea as a picture, with north at the top for both sides, so that bearings mean one thing.

use super::diagram;
use super::last_moves::Wake;
use super::position::Naval;
use super::sea::{Ground, Sea};
use super::ship::{Ship, State};
use crate::rules::geometry::{Inches, Point};
use crate::rules::map_labels::{ahead, degrees, label_counters};
use crate::rules::picture::{Counter, Ink, Livery, Mark, Pen, Picture, SHEET, Shape, Spot, towards};

/// The longer side of the sea, in pixels.
const LONGER_SIDE: f32 = 324.0;
const LEFT: f32 = 22.0;
const TOP: f32 = 12.0;
const FOOT: f32 = 20.0;

/// The sea on the sheet.
#[derive(Clone, Copy)]
struct Chart {
    corner: Point,
    /// Pixels to the inch.
    scale: f32,
}

impl Chart {
    fn of(sea: &Sea) -> Self {
        let longer = sea.corner.x.max(sea.corner.y);
        Self { corner: sea.corner, scale: LONGER_SIDE / (longer.hundredths() as f32 / 100.0) }
    }

    fn pixels(self, inches: Inches) -> f32 {
        inches.hundredths() as f32 / 100.0 * self.scale
    }

    fn size(self) -> Spot {
        (self.pixels(self.corner.x), self.pixels(self.corner.y))
    }

    fn spot(self, Point { x, y }: Point) -> Spot {
        (LEFT + self.pixels(x), TOP + self.pixels(self.corner.y - y))
    }
}

pub fn draw(game: &Naval) -> Picture {
    let sea = &game.sea;
    let wakes = &game.wakes;
    let chart = Chart::of(sea);
    let (width, depth) = chart.size();
    let spot = |place| chart.spot(place);
    let mut picture = Picture::new(TOP + depth + FOOT);
    picture.put((LEFT, TOP), Mark::Patch((width, depth), Ink::Water));
    for (ground, ink) in [(Ground::Shoal, Ink::Shallows), (Ground::Land, Ink::Dune)] {
        for area in sea.areas.iter().filter(|area| area.ground == ground) {
            let mut corners: Vec<_> = area.outline.corners().iter().copied().map(spot).collect();
            picture.put((0.0, 0.0), Mark::Area(corners.clone(), ink));
            corners.extend(corners.first().copied());
            picture.line(&corners, Ink::Earth, if ground == Ground::Land { Pen::Fine } else { Pen::Dashed });
        }
    }
    grid(&mut picture, chart, diagram::square(sea) * 2);

    for wake in wakes.runs.iter().filter(|wake| wake.is_fresh || sea[wake.ship].is_on_table()) {
        picture.line(
            &course(chart, wake, &sea[wake.ship]),
            if wake.is_fresh { Ink::Movement } else { Ink::Foam },
            Pen::Broad,
        );
    }
    for shot in &wakes.shots {
        let from = spot(sea[shot.ship].pose.place);
        let to = spot(sea[shot.target].pose.place);
        picture.line(&[from, if shot.has_hit { to } else { towards(to, from, 9.0) }], Ink::Blood, Pen::Shot);
    }
    // Wrecks lie under the living.
    let mut ships: Vec<_> = sea.ships.iter().filter(|ship| ship.state != State::Withdrawn).collect();
    ships.sort_by_key(|ship| ship.is_on_table());
    for ship in &ships {
        picture.put(spot(ship.pose.place), Mark::Counter(hull(ship)));
        if ship.state == State::Sunk {
            picture.put(spot(ship.pose.place), Mark::Cross(8.0));
        }
    }
    for shot in wakes.shots.iter().filter(|shot| shot.has_hit) {
        picture.put(spot(sea[shot.target].pose.place), Mark::Burst(11.0));
    }
    let just_sunk = |id| wakes.shots.iter().any(|shot| shot.target == id);
    let named = sea.ships.iter().enumerate().filter(|(id, ship)| ship.is_on_table() || just_sunk(*id));
    let named: Vec<_> = named.map(|(_, ship)| (ship.name.to_string(), spot(ship.pose.place), hull(ship))).collect();
    label_counters(&mut picture, [(LEFT, 0.0), (LEFT + LONGER_SIDE, TOP + depth)], &named, Vec::new());
    picture
}

/// The lines are `apart`, or on a long and narrow sea as much further as their labels need.
fn grid(picture: &mut Picture, chart: Chart, apart: Inches) {
    let (width, depth) = chart.size();
    let apart = if chart.pixels(apart) < 24.0 { apart * 2 } else { apart };
    let lines = |length: Inches| (0..).map(move |line| apart * line).take_while(move |at| *at <= length);
    for x in lines(chart.corner.x) {
        let (left, foot) = chart.spot(Point { x, y: Inches::ZERO });
        picture.put((left, TOP), Mark::Patch((0.5, depth), Ink::Ripple));
        picture.label((left, foot + FOOT / 2.0), x, 11.0);
    }
    for y in lines(chart.corner.y) {
        let (_, top) = chart.spot(Point { x: Inches::ZERO, y });
        picture.put((LEFT, top), Mark::Patch((width, 0.5), Ink::Ripple));
        picture.label((LEFT / 2.0, top), y, 11.0);
    }
    picture.label((SHEET - 7.0, TOP + 34.0), 'N', 11.0);
    picture.line(&[(SHEET - 7.0, TOP + 26.0), (SHEET - 7.0, TOP + 4.0)], Ink::Print, Pen::Arrow);
}

fn hull(ship: &Ship) -> Counter {
    let size = match ship.class.sinks_at {
        1 => (6.0, 15.0),
        2 => (7.5, 19.0),
        _ => (9.0, 24.0),
    };
    let hull = Counter { facing: degrees(ship.pose.heading), ..Counter::new(ship.side, Shape::Hull, size, "") };
    if ship.is_on_table() { hull } else { Counter { livery: Livery::Lost, ..hull } }
}

/// With a turn, her two legs meet where the old heading crosses the new.
fn course(chart: Chart, wake: &Wake, ship: &Ship) -> Vec<Spot> {
    let from = chart.spot(wake.from);
    let to = chart.spot(ship.pose.place);
    if wake.heading == ship.pose.heading {
        return vec![from, to];
    }
    let old = ahead(wake.heading);
    let new = ahead(ship.pose.heading);
    let run = ((to.0 - from.0) * new.1 - (to.1 - from.1) * new.0) / (old.0 * new.1 - old.1 * new.0);
    vec![from, (from.0 + old.0 * run, from.1 + old.1 * run), to]
}
