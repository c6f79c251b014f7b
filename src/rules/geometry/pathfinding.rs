//! The shortest route for a block that keeps its facing, round whatever is in the way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::block::{Block, Octagon};
use super::inches::Inches;
use super::point::Point;
use super::shape::Segment;

/// A route passes this far outside each corner, so that rounding cannot take it inside.
const CORNER_MARGIN: Inches = Inches::from_hundredths(6);
/// After so many legs have been tried, there is taken to be no route.
const MOST_TRIES: usize = 400;

pub struct Maze {
    /// Where the block's centre may not go, each with whether to reach it is to have arrived.
    pub obstacles: Vec<(Octagon, bool)>,
    pub block: Block,
    /// The table's north-east corner.
    pub table: Point,
}

/// From the block's place, by each waypoint, to where it ends.
pub struct Route {
    pub points: Vec<Point>,
    /// The obstacle that it ends against.
    pub stop: Option<usize>,
}

/// A corner that a route may turn at; and once it is reached, how far that took and from which other.
struct Waypoint {
    point: Point,
    reached: Option<(Inches, usize)>,
}

impl Maze {
    /// Straight on, until something is met.
    pub fn straight(&self, goal: Point) -> Route {
        let (end, stop) = self.leg(self.block.pose.place, goal);
        Route { points: vec![self.block.pose.place, end], stop }
    }

    /// A search of the obstacles' corners, which takes notice of an obstacle only when it has run into it.
    /// Of two routes that are equally long it takes the one nearer the middle of the table, as a mirror image would.
    pub fn route(&self, goal: Point) -> Option<Route> {
        const GOAL: usize = 1;
        let middle = Point { x: self.table.x.half(), y: self.table.y.half() };
        let length = |from: Point, to: Point| from.range_to(to).rounded_down();
        let leg = |waypoints: &[Waypoint], from: usize, to: usize| {
            let (run, _) = waypoints[from].reached?;
            let start = waypoints[from].point;
            let end = waypoints[to].point;
            let estimate = run + length(start, end) + length(end, goal);
            let leg = Reverse((estimate, to != GOAL, middle.range_to(end), middle.range_to(start), from, to));
            waypoints[to].reached.is_none().then_some(leg)
        };
        let start = Waypoint { point: self.block.pose.place, reached: Some((Inches::ZERO, 0)) };
        let mut waypoints = vec![start, Waypoint { point: goal, reached: None }];
        let mut legs = BinaryHeap::from_iter(leg(&waypoints, 0, GOAL));
        let mut noticed = Vec::new();
        for _ in 0..MOST_TRIES {
            let Reverse((.., from, to)) = legs.pop()?;
            let start = waypoints[from].point;
            let (run, _) = waypoints[from].reached?;
            if waypoints[to].reached.is_some() {
                continue;
            }
            match self.leg(start, waypoints[to].point) {
                (end, stop) if to == GOAL && stop.is_none_or(|index| self.obstacles[index].1) => {
                    return Some(Route { points: retrace(&waypoints, from, end), stop });
                }
                (end, None) => {
                    waypoints[to].reached = Some((run + length(start, end), from));
                    legs.extend((GOAL..waypoints.len()).filter_map(|next| leg(&waypoints, to, next)));
                }
                (_, Some(index)) if !noticed.contains(&index) => {
                    noticed.push(index);
                    let known = waypoints.len();
                    waypoints.extend(self.corners_of(index).map(|point| Waypoint { point, reached: None }));
                    for from in 0..known {
                        legs.extend((known..waypoints.len()).filter_map(|next| leg(&waypoints, from, next)));
                    }
                }
                _ => {}
            }
        }
        None
    }

    fn corners_of(&self, index: usize) -> impl Iterator<Item = Point> {
        let is_free = |point: &Point| {
            self.block.at(*point).outline().is_within(self.table)
                && !self.obstacles.iter().any(|(obstacle, _)| obstacle.holds(*point))
        };
        self.obstacles[index].0.grown(CORNER_MARGIN).corners().into_iter().filter(is_free)
    }

    /// Where a straight leg ends, and against what. Of two that are met at once, it is the one that was sought.
    fn leg(&self, from: Point, to: Point) -> (Point, Option<usize>) {
        let mut first: Option<((i64, i64), usize)> = None;
        for (index, (obstacle, is_end)) in self.obstacles.iter().enumerate() {
            if let Some((part, whole)) = obstacle.entry(Segment(from, to))
                && first.is_none_or(|((least, of), _)| part * of < least * whole + i64::from(*is_end))
            {
                first = Some(((part, whole), index));
            }
        }
        let Some(((part, whole), index)) = first else { return (to, None) };
        let run = Inches::from_hundredths(from.range_to(to).rounded_down().hundredths() * part / whole);
        // A hair short, since the place is rounded.
        (from.towards(to, (run - Inches::HAIR * 2).max(Inches::ZERO)), Some(index))
    }
}

fn retrace(waypoints: &[Waypoint], mut last: usize, end: Point) -> Vec<Point> {
    let mut points = vec![end, waypoints[last].point];
    while last > 0
        && let Some((_, before)) = waypoints[last].reached
    {
        points.push(waypoints[before].point);
        last = before;
    }
    points.reverse();
    points
}
