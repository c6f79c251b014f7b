//! Finds the quickest way over the ground alone: by a bridge or a ford, along a road, and round what is impassable.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::games::tabletop::ground::Ground;
use crate::games::tabletop::terrain::{Feature, Going, Outline, Terrain};
use crate::rules::geometry::{Heading, Inches, Point, Pose, Segment};

/// How wide of impassable ground a way passes.
const BERTH: Inches = Inches::whole(1);
/// The ground along a leg is looked at so many times.
const SAMPLES: i64 = 8;
/// After so many legs have been costed, the best way so far is taken.
const MOST_TRIES: usize = 600;
const START: usize = 0;
const GOAL: usize = 1;

/// The points at which the way turns. There are none if it is straight, or if there is no way.
pub fn bends(ground: &Ground, going: Going, from: Point, goal: Point) -> Vec<Point> {
    let fastest = ground.features.iter().map(|feature| feature.paces.of(going)).fold(100, i64::max);
    let is_in_the_way = |feature: &Feature| {
        (feature.paces.of(going) == 0 || feature.kind.is_water()) && feature.is_crossed_by(Segment(from, goal))
    };
    if fastest == 100 && !ground.features.iter().any(is_in_the_way) {
        return Vec::new();
    }
    let points = waypoints(ground, going, from, goal);
    let least =
        |one: usize, other: usize| points[one].range_to(points[other]).rounded_down().hundredths() * 100 / fastest;

    // For each point: the least cost so far of reaching it, and from which other.
    let mut best = vec![(i64::MAX, START); points.len()];
    best[START].0 = 0;
    // A leg waits under the least that a whole way by it could cost, and is costed only when it comes to the top.
    let legs_from = |one: usize, cost: i64| {
        let others = (GOAL..points.len()).filter(move |other| *other != one);
        others.map(move |other| Reverse((cost + least(one, other) + least(other, GOAL), other, one, cost)))
    };
    let mut legs: BinaryHeap<_> = legs_from(START, 0).collect();
    let mut tries = 0;
    while let Some(Reverse((hope, to, by, cost))) = legs.pop()
        && hope < best[GOAL].0
        && tries < MOST_TRIES
    {
        if cost > best[by].0 || cost + least(by, to) >= best[to].0 {
            continue;
        }
        tries += 1;
        // A bend must be worth its while, for a line pays to wheel.
        let toll = if to == GOAL { 0 } else { BERTH.half().hundredths() };
        if let Some(time) = time(ground, going, Segment(points[by], points[to]))
            && cost + time + toll < best[to].0
        {
            best[to] = (cost + time + toll, by);
            if to != GOAL {
                legs.extend(legs_from(to, best[to].0));
            }
        }
    }
    let before = |index: &usize| Some(best[*index].1).filter(|before| *before != START);
    let mut bends: Vec<_> = std::iter::successors(before(&GOAL), before).map(|index| points[index]).collect();
    bends.reverse();
    bends
}

/// In hundredths of an inch of open ground. `None` if the leg is barred.
fn time(ground: &Ground, going: Going, leg @ Segment(from, to): Segment) -> Option<i64> {
    if ground.bar_on(leg, going).is_some() {
        return None;
    }
    let length = from.range_to(to).rounded_down().hundredths();
    let met = ground.met_by(leg, going);
    // A stream is so narrow that a few samples would miss it.
    let is_wet = met.iter().any(|index| ground.features[*index].kind.is_water());
    let samples = if is_wet { SAMPLES.max(length / 50) } else { SAMPLES };
    let pace = |sample: i64| {
        let point = from.towards(to, Inches::from_hundredths(length * (2 * sample + 1) / (2 * samples)));
        ground.pace_at(point, going, &met).0.max(1)
    };
    Some((0..samples).map(|sample| length * 100 / pace(sample)).sum::<i64>() / samples)
}

/// The start, the goal, and then wherever a way might turn.
fn waypoints(ground: &Ground, going: Going, from: Point, goal: Point) -> Vec<Point> {
    let mut turns = Vec::new();
    for feature in &ground.features {
        let pace = feature.paces.of(going);
        match &feature.outline {
            Outline::Strip(crossing) if feature.kind.is_crossing() => turns.extend(crossing.points()),
            Outline::Strip(road) if feature.kind == Terrain::Road => {
                turns.extend(road.points());
                turns.extend([road.nearest(from), road.nearest(goal)]);
            }
            Outline::Strip(river) if pace == 0 => {
                let berth = river.half_width + BERTH;
                let points = river.points();
                turns.extend(points.windows(3).map(|bend| outside(bend[0], bend[1], bend[2], berth)));
                for place in [points[0], points[points.len() - 1]] {
                    turns.extend(Heading::ALL.map(|heading| Pose { place, heading }.advanced(berth).place));
                }
            }
            Outline::Area(area) if pace == 0 => {
                let corners = area.corners();
                let corner = |index: usize| corners[index % corners.len()];
                turns.extend((0..corners.len()).map(|at| outside(corner(at), corner(at + 1), corner(at + 2), BERTH)));
            }
            _ => {}
        }
    }
    let is_on_the_table = |point: &Point| {
        (BERTH..=ground.table.x - BERTH).contains(&point.x) && (BERTH..=ground.table.y - BERTH).contains(&point.y)
    };
    turns.retain(|point| is_on_the_table(point) && ground.bar_at(*point, going).is_none());
    [vec![from, goal], turns].concat()
}

/// So far out from the point of a corner.
fn outside(before: Point, corner: Point, after: Point, distance: Inches) -> Point {
    let [one, other] = [before, after].map(|end| corner.towards(end, BERTH));
    corner.away_from(one.towards(other, one.range_to(other).rounded_down().half()), distance)
}
