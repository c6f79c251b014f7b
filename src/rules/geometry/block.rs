//! The rectangle that a body of troops stands on, and the octagon by which overlaps are tested.
//!
//! A rectangle that has one of the eight headings has every edge square to one of four axes: east, north and
//! the two diagonals. So two of them overlap exactly when their projections overlap on all four.

use serde::{Deserialize, Serialize};

use super::heading::{Hand, Pose, Quarter};
use super::inches::{Inches, Range};
use super::point::{Offset, Point};
use super::shape::Segment;

/// Root two, in ten-thousandths.
const DIAGONAL: i64 = 14_142;

/// A rectangle, centred on its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub pose: Pose,
    pub frontage: Inches,
    pub depth: Inches,
}

impl Block {
    /// From the centre to the middle of the front, and to the middle of the left flank.
    fn half_axes(self) -> [Offset; 2] {
        let Offset { east, north } = self.pose.heading.step();
        let half = |length: Inches| if east != 0 && north != 0 { length.half().along_axis() } else { length.half() };
        let ahead = half(self.depth).hundredths();
        let aside = half(self.frontage).hundredths();
        [Offset { east: east * ahead, north: north * ahead }, Offset { east: -north * aside, north: east * aside }]
    }

    /// Left front, right front, right rear and left rear.
    pub fn corners(self) -> [Point; 4] {
        let [ahead, left] = self.half_axes();
        let Point { x, y } = self.pose.place;
        [(1, 1), (1, -1), (-1, -1), (-1, 1)].map(|(forward, leftward)| Point {
            x: x + Inches::from_hundredths(forward * ahead.east + leftward * left.east),
            y: y + Inches::from_hundredths(forward * ahead.north + leftward * left.north),
        })
    }

    pub fn outline(self) -> Octagon {
        let [ahead, left] = self.half_axes();
        let centre = project(self.pose.place);
        let ahead = project_offset(ahead.east, ahead.north);
        let left = project_offset(left.east, left.north);
        let mut outline = Octagon { low: centre, high: centre };
        for axis in 0..4 {
            let reach = ahead[axis].abs() + left[axis].abs();
            outline.low[axis] -= reach;
            outline.high[axis] += reach;
        }
        outline
    }

    pub fn at(self, place: Point) -> Self {
        Self { pose: Pose { place, ..self.pose }, ..self }
    }

    /// Between the nearest points of two that do not overlap.
    pub fn range_to(self, other: Self) -> Range {
        let nearest = |one: Self, other: Self| other.corners().map(|corner| one.range_from(corner));
        nearest(self, other).into_iter().chain(nearest(other, self)).min().unwrap_or(Range::from_square(0))
    }

    fn range_from(self, point: Point) -> Range {
        let step = self.pose.heading.step();
        let offset = self.pose.place.offset_to(point);
        let [ahead, left] = self.half_axes();
        let beyond = |sum: i64, arm: i64| (sum.abs() - arm.abs()).max(0);
        let along = beyond(step.dot(offset), step.dot(ahead));
        let across = beyond(step.cross(offset), step.cross(left));
        let scale = step.dot(step);
        Range::from_square((along * along + across * across + scale - 1) / scale)
    }

    /// Whether a point is within 45 degrees of straight ahead, from some part of the front.
    pub fn has_before_it(self, point: Point) -> bool {
        let [left, right, ..] = self.corners().map(|place| Pose { place, ..self.pose });
        let step = self.pose.heading.step();
        let [to_left, to_right] = [left, right].map(|corner| corner.place.offset_to(point));
        let is_abreast = step.dot(to_left) >= 0 && step.cross(to_left) <= 0 && step.cross(to_right) >= 0;
        is_abreast || left.has_in(Quarter::Front, point) || right.has_in(Quarter::Front, point)
    }

    /// Whether a point is behind the line of the front.
    pub fn is_outflanked_from(self, point: Point) -> bool {
        self.pose.heading.step().dot(self.corners()[0].offset_to(point)) < 0
    }

    /// The place so far out from the middle of one flank.
    pub fn beside(self, hand: Hand, distance: Inches) -> Point {
        self.pose.turned(hand).turned(hand).advanced(self.frontage.half() + distance).place
    }
}

fn project_offset(east: i64, north: i64) -> [i64; 4] {
    [east, north, east + north, east - north]
}

fn project(point: Point) -> [i64; 4] {
    project_offset(point.x.hundredths(), point.y.hundredths())
}

/// All that lies between two limits on each of the four axes. Its edge is not part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Octagon {
    low: [i64; 4],
    high: [i64; 4],
}

impl Octagon {
    /// The least that has all these points in it or on its edge.
    pub fn around(points: &[Point]) -> Self {
        let on = |axis: usize| points.iter().map(move |point| project(*point)[axis]);
        let axes = [0, 1, 2, 3];
        Self { low: axes.map(|axis| on(axis).min().unwrap_or(0)), high: axes.map(|axis| on(axis).max().unwrap_or(0)) }
    }

    pub fn grown(mut self, margin: Inches) -> Self {
        for axis in 0..4 {
            let by = if axis < 2 { margin.hundredths() } else { margin.hundredths() * DIAGONAL / 10_000 };
            self.low[axis] -= by;
            self.high[axis] += by;
        }
        self
    }

    /// Where the centre of a block cannot be without the block's overlapping this.
    pub fn excluding(mut self, block: Block) -> Self {
        let outline = block.outline();
        let centre = project(block.pose.place);
        for (axis, centre) in centre.into_iter().enumerate() {
            let reach = outline.high[axis] - centre;
            self.low[axis] -= reach;
            self.high[axis] += reach;
        }
        self
    }

    /// The widest lane between the two that runs on one of the eight headings. Less than none if they overlap.
    pub fn clearance(&self, other: &Self) -> Inches {
        let gap = |axis: usize| (other.low[axis] - self.high[axis]).max(self.low[axis] - other.high[axis]);
        let diagonal = (gap(2).max(gap(3)) * DIAGONAL).div_euclid(20_000);
        Inches::from_hundredths(gap(0).max(gap(1)).max(diagonal))
    }

    /// Whether it is all on a table that reaches from nought to this corner.
    pub fn is_within(&self, corner: Point) -> bool {
        self.low[0].min(self.low[1]) >= 0
            && self.high[0] <= corner.x.hundredths()
            && self.high[1] <= corner.y.hundredths()
    }

    pub fn holds(&self, point: Point) -> bool {
        let at = project(point);
        let Self { low, high } = self;
        let holds = |axis: usize| low[axis] < at[axis] && at[axis] < high[axis];
        holds(0) && holds(1) && holds(2) && holds(3)
    }

    /// The share of a line, as a fraction, that is run before it enters.
    pub fn entry(&self, Segment(from, to): Segment) -> Option<(i64, i64)> {
        let from = project(from);
        let to = project(to);
        let mut enters = (0, 1);
        let mut leaves = (1, 1);
        for axis in 0..4 {
            let low = self.low[axis] - from[axis];
            let high = self.high[axis] - from[axis];
            let run = to[axis] - from[axis];
            let (near, far, run) = if run < 0 { (-high, -low, -run) } else { (low, high, run) };
            if near >= run || far <= 0 {
                return None;
            }
            if run > 0 && near * enters.1 > enters.0 * run {
                enters = (near, run);
            }
            if run > 0 && far * leaves.1 < leaves.0 * run {
                leaves = (far, run);
            }
        }
        (enters.0 * leaves.1 < leaves.0 * enters.1).then_some(enters)
    }

    pub(super) fn corners(&self) -> [Point; 8] {
        let [west, south, least_sum, least_lean] = self.low;
        let [east, north, sum, lean] = self.high;
        [
            (east, sum - east),
            (sum - north, north),
            (least_lean + north, north),
            (west, west - least_lean),
            (west, least_sum - west),
            (least_sum - south, south),
            (lean + south, south),
            (east, east - lean),
        ]
        .map(|(x, y)| Point { x: Inches::from_hundredths(x), y: Inches::from_hundredths(y) })
    }
}
