//! The table and what its terrain does to sight and movement. A unit is in the terrain where its centre is.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::terrain::{Feature, Going};
use crate::notation::lex::{self, Parsed};
use crate::reason::reason;
use crate::rules::geometry::{Inches, Point, Segment};

/// Cover shelters those who are no further behind it than this.
const LEE: Inches = Inches::whole(6);
/// Half the width of the narrowest river, so that no step can go over one.
const STEP: Inches = Inches::from_hundredths(25);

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

    /// The features along a line that bear on the pace.
    pub fn met_by(&self, line: Segment, going: Going) -> Vec<usize> {
        let matters = |feature: &Feature| feature.paces.of(going) != 100 || feature.kind.layer() > 0;
        let is_met = |index: &usize| matters(&self.features[*index]) && self.features[*index].is_crossed_by(line);
        (0..self.features.len()).filter(is_met).collect()
    }

    /// The hundredths of its pace that a unit keeps at a point, and the feature that sets them, out of those `met`.
    pub fn pace_at(&self, point: Point, going: Going, met: &[usize]) -> (i64, Option<usize>) {
        let pace = |index: usize| self.features[index].paces.of(going);
        let under = met.iter().copied().filter(|index| self.features[*index].holds(point));
        let ruling = under.min_by_key(|index| (Reverse(self.features[*index].kind.layer()), pace(*index)));
        (ruling.map_or(100, pace), ruling)
    }

    /// The feature that keeps a unit from standing at a point.
    pub fn bar_at(&self, point: Point, going: Going) -> Option<usize> {
        self.bar_on(Segment(point, point), going).map(|(index, _)| index)
    }

    /// The first feature that bars a straight line, and where.
    pub fn bar_on(&self, line @ Segment(from, to): Segment, going: Going) -> Option<(usize, Point)> {
        if !self.features.iter().any(|feature| feature.paces.of(going) == 0 && feature.is_crossed_by(line)) {
            return None;
        }
        let met = self.met_by(line, going);
        let steps = from.range_to(to).rounded_up().hundredths() / STEP.hundredths() + 1;
        (0..=steps).map(|step| from.towards(to, STEP * step)).find_map(|point| match self.pace_at(point, going, &met) {
            (0, Some(index)) => Some((index, point)),
            _ => None,
        })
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
