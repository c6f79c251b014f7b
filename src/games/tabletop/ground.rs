//! The table and its terrain. A unit is in the terrain where its centre is.

use serde::{Deserialize, Serialize};

use crate::notation::lex::{self, Parsed};
use crate::reason::reason;
use crate::rules::geometry::{Inches, Octagon, Point, Polygon, Segment};

/// Cover shelters those who are no further behind it than this.
const LEE: Inches = Inches::whole(6);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    Hill,
    Orchard,
    Village,
    Wall,
}

impl Terrain {
    /// The lowest first.
    pub const ALL: [Self; 4] = [Self::Hill, Self::Orchard, Self::Village, Self::Wall];

    pub fn name(self) -> &'static str {
        ["hill", "orchard", "village", "wall"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub name: String,
    pub kind: Terrain,
    pub outline: Polygon,
    pub bounds: Octagon,
    pub middle: Point,
    /// The hundredths of its pace that a unit keeps here.
    pub pace: i64,
    pub gives_cover: bool,
    pub blocks_sight: bool,
    pub melee: u16,
}

impl Feature {
    pub fn holds(&self, point: Point) -> bool {
        self.bounds.holds(point) && self.outline.holds(point)
    }

    pub fn is_crossed_by(&self, line: Segment) -> bool {
        self.bounds.entry(line).is_some() && self.outline.meets(line)
    }

    /// Where a unit that is sent here may stand, the best first.
    pub fn spots(&self) -> impl Iterator<Item = Point> {
        let part = |from: Point, to: Point, tenths: i64| {
            from.towards(to, Inches::from_hundredths(from.range_to(to).rounded_down().hundredths() * tenths / 10))
        };
        let corners = self.outline.corners();
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).map(move |(one, next)| part(*one, *next, 5));
        let rim = sides.chain(corners.iter().copied());
        let around = rim.flat_map(move |edge| [4, 8].map(|tenths| part(self.middle, edge, tenths)));
        [self.middle].into_iter().chain(around).filter(|point| self.holds(*point))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// The north-east corner; the south-west is at nought.
    pub table: Point,
    pub features: Vec<Feature>,
}

impl Ground {
    pub fn middle(&self) -> Point {
        Point { x: self.table.x.half(), y: self.table.y.half() }
    }

    pub fn under(&self, point: Point) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(move |feature| feature.holds(point))
    }

    /// The uppermost, as a village is on a hill.
    pub fn at(&self, point: Point) -> Option<&Feature> {
        self.under(point).max_by_key(|feature| feature.kind as u8)
    }

    /// Whatever blocks the line. Ground hides nothing from those who are in it, and does not hide them.
    pub fn screen(&self, line: Segment, target: Point) -> Option<usize> {
        self.features.iter().position(|feature| {
            feature.blocks_sight && feature.is_crossed_by(line) && !feature.holds(line.0) && !feature.holds(target)
        })
    }

    /// Whether a shot's target is in cover, or close behind cover that the firer is not in.
    pub fn covers(&self, line @ Segment(firer, target): Segment) -> bool {
        let is_behind =
            |feature: &Feature| feature.is_crossed_by(line) && feature.outline.range_from(target).is_within(LEE);
        let is_cover = |feature: &Feature| feature.holds(target) || (is_behind(feature) && !feature.holds(firer));
        self.features.iter().filter(|feature| feature.gives_cover).any(is_cover)
    }
}

/// A point, which must be on a table that reaches to the corner `table`.
pub fn point_on(table: Point, input: &str) -> Parsed<'_, Point> {
    match Point::parse(input)? {
        (_, place) if place.x > table.x || place.y > table.y => {
            lex::refuse(input, reason!("tabletop.off_the_table", place, table))
        }
        found => Ok(found),
    }
}
