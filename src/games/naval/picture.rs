//! Draws the sea as a picture, with north at the top for both sides, so that bearings mean one thing.

use super::last_moves::Wake;
use super::position::Naval;
use super::sea::{DEPTH, Ground, WIDTH};
use super::ship::{Class, Ship, State};
use crate::rules::geometry::{Inches, Point};
use crate::rules::map_labels::{ahead, degrees, label_counters};
use crate::rules::picture::{Counter, Ink, Livery, Mark, Pen, Picture, SHEET, Shape, Spot, towards};

/// Pixels to the inch.
const SCALE: f32 = 4.5;
const LEFT: f32 = 22.0;
const TOP: f32 = 12.0;
const FOOT: f32 = 20.0;
/// Inches between the lines of the grid.
const GRID: usize = 8;

pub fn draw(game: &Naval) -> Picture {
    let sea = &game.sea;
    let wakes = &game.wakes;
    let mut picture = Picture::new(TOP + pixels(DEPTH) + FOOT);
    picture.put((LEFT, TOP), Mark::Patch((pixels(WIDTH), pixels(DEPTH)), Ink::Water));
    for (ground, ink) in [(Ground::Shoal, Ink::Shallows), (Ground::Land, Ink::Dune)] {
        for area in sea.areas.iter().filter(|area| area.ground == ground) {
            let mut corners: Vec<_> = area.outline.corners().iter().copied().map(spot).collect();
            picture.put((0.0, 0.0), Mark::Area(corners.clone(), ink));
            corners.extend(corners.first().copied());
            picture.line(&corners, Ink::Earth, if ground == Ground::Land { Pen::Fine } else { Pen::Dashed });
        }
    }
    grid(&mut picture);

    for wake in wakes.runs.iter().filter(|wake| wake.is_fresh || sea[wake.ship].is_on_table()) {
        picture.line(&course(wake, &sea[wake.ship]), if wake.is_fresh { Ink::Movement } else { Ink::Foam }, Pen::Broad);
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
    label_counters(&mut picture, [(LEFT, 0.0), (LEFT + pixels(WIDTH), TOP + pixels(DEPTH))], &named, Vec::new());
    picture
}

fn grid(picture: &mut Picture) {
    let lines = |length: Inches| (0..=length.hundredths() / 100).step_by(GRID).map(Inches::whole);
    for x in lines(WIDTH) {
        let (left, foot) = spot(Point { x, y: Inches::ZERO });
        picture.put((left, TOP), Mark::Patch((0.5, pixels(DEPTH)), Ink::Ripple));
        picture.label((left, foot + FOOT / 2.0), x, 11.0);
    }
    for y in lines(DEPTH) {
        let (_, top) = spot(Point { x: Inches::ZERO, y });
        picture.put((LEFT, top), Mark::Patch((pixels(WIDTH), 0.5), Ink::Ripple));
        picture.label((LEFT / 2.0, top), y, 11.0);
    }
    picture.label((SHEET - 7.0, TOP + 34.0), 'N', 11.0);
    picture.line(&[(SHEET - 7.0, TOP + 26.0), (SHEET - 7.0, TOP + 4.0)], Ink::Print, Pen::Arrow);
}

fn hull(ship: &Ship) -> Counter {
    let size = match ship.class {
        Class::Battleship => (9.0, 24.0),
        Class::Cruiser => (7.5, 19.0),
        Class::Destroyer => (6.0, 15.0),
    };
    let hull = Counter { facing: degrees(ship.pose.heading), ..Counter::new(ship.side, Shape::Hull, size, "") };
    if ship.is_on_table() { hull } else { Counter { livery: Livery::Lost, ..hull } }
}

/// With a turn, her two legs meet where the old heading crosses the new.
fn course(wake: &Wake, ship: &Ship) -> Vec<Spot> {
    let from = spot(wake.from);
    let to = spot(ship.pose.place);
    if wake.heading == ship.pose.heading {
        return vec![from, to];
    }
    let old = ahead(wake.heading);
    let new = ahead(ship.pose.heading);
    let run = ((to.0 - from.0) * new.1 - (to.1 - from.1) * new.0) / (old.0 * new.1 - old.1 * new.0);
    vec![from, (from.0 + old.0 * run, from.1 + old.1 * run), to]
}

fn pixels(inches: Inches) -> f32 {
    inches.hundredths() as f32 / 100.0 * SCALE
}

fn spot(Point { x, y }: Point) -> Spot {
    (LEFT + pixels(x), TOP + pixels(DEPTH - y))
}
