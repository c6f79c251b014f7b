//! Segments, circles and polygons, and whether they meet. Every shape includes its edge: to touch is to meet.

use serde::{Deserialize, Serialize};

use super::inches::{Inches, Range};
use super::point::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment(pub Point, pub Point);

impl Segment {
    /// 1 if the point is to the left of the line, -1 if to the right, and 0 if on it.
    fn side_of(self, point: Point) -> i64 {
        self.0.offset_to(self.1).cross(self.0.offset_to(point)).signum()
    }

    pub(super) fn range_from(self, point: Point) -> Range {
        let line = self.0.offset_to(self.1);
        let offset = self.0.offset_to(point);
        let along = line.dot(offset);
        let length_squared = line.dot(line);
        if along <= 0 || along >= length_squared {
            return self.0.range_to(point).min(self.1.range_to(point));
        }
        Range::from_square((i128::from(line.cross(offset)).pow(2) / i128::from(length_squared)) as i64)
    }

    pub(super) fn meets(self, other: Self) -> bool {
        let overlap = |axis: fn(Point) -> Inches| {
            let [a, b, c, d] = [self.0, self.1, other.0, other.1].map(axis);
            a.min(b) <= c.max(d) && c.min(d) <= a.max(b)
        };
        let straddles = |one: Self, other: Self| one.side_of(other.0) * one.side_of(other.1) <= 0;
        overlap(|point| point.x) && overlap(|point| point.y) && straddles(self, other) && straddles(other, self)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub centre: Point,
    pub radius: Inches,
}

impl Circle {
    pub fn holds(self, point: Point) -> bool {
        self.centre.range_to(point).is_within(self.radius)
    }

    pub fn meets(self, Segment(from, to): Segment) -> bool {
        let line = from.offset_to(to);
        let centre = from.offset_to(self.centre);
        let along = line.dot(centre);
        let length_squared = line.dot(line);
        if along <= 0 || along >= length_squared {
            return self.holds(from) || self.holds(to);
        }
        i128::from(line.cross(centre)).pow(2)
            <= i128::from(self.radius.hundredths()).pow(2) * i128::from(length_squared)
    }
}

/// An area whose edge does not cross itself. It need not be convex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Polygon(Vec<Point>);

impl Polygon {
    /// `None` unless the corners, in order either way round, enclose one area.
    pub fn new(corners: Vec<Point>) -> Option<Self> {
        let polygon = Self(corners);
        let edges: Vec<_> = polygon.edges().collect();
        let is_flat = edges.first().is_none_or(|edge| polygon.0.iter().all(|corner| edge.side_of(*corner) == 0));
        // An edge may meet only the two beside it.
        let is_crossed = (0..edges.len())
            .any(|one| (2..edges.len() - 1).any(|by| edges[one].meets(edges[(one + by) % edges.len()])));
        (!is_flat && !is_crossed).then_some(polygon)
    }

    pub fn rectangle(one: Point, opposite: Point) -> Self {
        Self(vec![one, Point { x: opposite.x, ..one }, opposite, Point { x: one.x, ..opposite }])
    }

    pub fn corners(&self) -> &[Point] {
        &self.0
    }

    pub fn holds(&self, point: Point) -> bool {
        self.meets(Segment(point, point))
    }

    pub fn meets(&self, segment: Segment) -> bool {
        self.edges().any(|edge| edge.meets(segment)) || self.surrounds(segment.0)
    }

    /// To the nearest part of it, which is no distance from within.
    pub fn range_from(&self, point: Point) -> Range {
        if self.surrounds(point) {
            return Range::from_square(0);
        }
        self.edges().map(|edge| edge.range_from(point)).min().unwrap_or(Range::from_square(0))
    }

    /// The mean of its corners; or where that is outside it, the nearest place halfway between two that is not.
    pub fn middle(&self) -> Point {
        let first = self.0[0];
        let count = self.0.len() as i64;
        let mean = |axis: fn(Point) -> Inches| {
            let sum: Inches = self.0.iter().map(|corner| axis(*corner) - axis(first)).sum();
            axis(first) + Inches::from_hundredths(sum.hundredths() / count)
        };
        let mean = Point { x: mean(|point| point.x), y: mean(|point| point.y) };
        let pairs = self.0.iter().flat_map(|one| self.0.iter().map(|other| (*one, *other)));
        let halfway = pairs.map(|(one, other)| one.towards(other, one.range_to(other).rounded_down().half()));
        let within = [mean].into_iter().chain(halfway).filter(|point| self.holds(*point));
        within.min_by_key(|point| point.range_to(mean)).unwrap_or(first)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.edges().any(|edge| other.meets(edge)) || other.0.iter().any(|corner| self.holds(*corner))
    }

    /// For a point that is on no edge: whether a ray to the east crosses an odd number of them.
    fn surrounds(&self, point: Point) -> bool {
        let is_crossed = |edge: &Segment| {
            let rises = edge.1.y > point.y;
            (edge.0.y > point.y) != rises && (edge.side_of(point) > 0) == rises
        };
        self.edges().filter(is_crossed).count() % 2 == 1
    }

    fn edges(&self) -> impl Iterator<Item = Segment> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(from, to)| Segment(*from, *to))
    }
}
