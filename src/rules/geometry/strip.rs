//! A band of even width along a line with bends, such as a river or a road. It includes its edge.

use serde::{Deserialize, Serialize};

use super::inches::{Inches, Range};
use super::point::Point;
use super::shape::Segment;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strip {
    /// Two or more.
    points: Vec<Point>,
    pub half_width: Inches,
}

impl Strip {
    /// `None` unless the points make a line of some length.
    pub fn new(mut points: Vec<Point>, width: Inches) -> Option<Self> {
        points.dedup();
        (points.len() >= 2).then_some(Self { points, half_width: width.half() })
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn legs(&self) -> impl Iterator<Item = Segment> {
        self.points.windows(2).map(|ends| Segment(ends[0], ends[1]))
    }

    pub fn holds(&self, point: Point) -> bool {
        self.legs().any(|leg| leg.range_from(point).is_within(self.half_width))
    }

    pub fn meets(&self, line: Segment) -> bool {
        let is_near = |one: Segment, other: Segment| {
            [other.0, other.1].into_iter().any(|end| one.range_from(end).is_within(self.half_width))
        };
        self.legs().any(|leg| leg.meets(line) || is_near(leg, line) || is_near(line, leg))
    }

    pub fn centre_line_meets(&self, line: Segment) -> bool {
        self.legs().any(|leg| leg.meets(line))
    }

    /// To the nearest part of it, which is no distance from within.
    pub fn range_from(&self, point: Point) -> Range {
        let gap = (self.nearest_leg(point).range_from(point).rounded_down() - self.half_width).max(Inches::ZERO);
        Range::from_square(gap.hundredths().pow(2))
    }

    /// The point of its centre line that is nearest to another.
    pub fn nearest(&self, point: Point) -> Point {
        let Segment(from, to) = self.nearest_leg(point);
        let along = from.offset_to(to).dot(from.offset_to(point)).max(0);
        from.towards(to, Inches::from_hundredths(along / from.range_to(to).rounded_down().hundredths().max(1)))
    }

    /// Halfway along it.
    pub fn middle(&self) -> Point {
        let length = |leg: Segment| leg.0.range_to(leg.1).rounded_down();
        let mut left = self.legs().map(length).sum::<Inches>().half();
        for leg in self.legs() {
            if left <= length(leg) {
                return leg.0.towards(leg.1, left);
            }
            left = left - length(leg);
        }
        self.points[0]
    }

    /// The two points that lie so far to either side of its centre line, abreast of `near`.
    pub fn abreast(&self, near: Point, distance: Inches) -> [Point; 2] {
        let Segment(from, to) = self.nearest_leg(near);
        let way = from.offset_to(to);
        let length = from.range_to(to).rounded_down().hundredths().max(1);
        let part = |offset: i64| Inches::from_hundredths(offset * distance.hundredths() / length);
        let Point { x, y } = self.nearest(near);
        [
            Point { x: x - part(way.north), y: y + part(way.east) },
            Point { x: x + part(way.north), y: y - part(way.east) },
        ]
    }

    fn nearest_leg(&self, point: Point) -> Segment {
        self.legs().min_by_key(|leg| leg.range_from(point)).unwrap_or(Segment(self.points[0], self.points[1]))
    }
}
