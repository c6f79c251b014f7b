//! The kinds of terrain, and one piece of it.

use serde::{Deserialize, Serialize};

use super::troops::Arm;
use crate::rules::geometry::{Inches, Octagon, Point, Polygon, Range, Segment, Strip};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    Hill,
    Orchard,
    Wood,
    Impassable,
    Road,
    Stream,
    River,
    Village,
    Wall,
    Ford,
    Bridge,
}

impl Terrain {
    /// The lowest first.
    pub const ALL: [Self; 11] = [
        Self::Hill,
        Self::Orchard,
        Self::Wood,
        Self::Impassable,
        Self::Road,
        Self::Stream,
        Self::River,
        Self::Village,
        Self::Wall,
        Self::Ford,
        Self::Bridge,
    ];
    /// Their headers, in the same order.
    pub const KEYS: [&str; 11] =
        ["Hill", "Orchard", "Wood", "Impassable", "Road", "Stream", "River", "Village", "Wall", "Ford", "Bridge"];

    pub fn name(self) -> &'static str {
        ["hill", "orchard", "wood", "impassable", "road", "stream", "river", "village", "wall", "ford", "bridge"]
            [self as usize]
    }

    pub fn is_water(self) -> bool {
        matches!(self, Self::Stream | Self::River)
    }

    pub fn is_crossing(self) -> bool {
        matches!(self, Self::Ford | Self::Bridge)
    }

    /// Where pieces overlap, only those of the highest layer set the pace. So a road goes through a wood, but needs
    /// a bridge to go over a river.
    pub fn layer(self) -> u8 {
        match self {
            Self::Ford | Self::Bridge => 3,
            Self::Stream | Self::River => 2,
            Self::Road => 1,
            Self::Hill | Self::Orchard | Self::Wood | Self::Impassable | Self::Village | Self::Wall => 0,
        }
    }
}

/// All that the ground cares about in a unit.
#[derive(Clone, Copy, PartialEq)]
pub struct Going {
    pub arm: Arm,
    /// In column, or limbered.
    pub is_marching: bool,
}

/// The hundredths of their pace that troops keep. Nought bars the ground to them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paces {
    pub usual: i64,
    pub column: Option<i64>,
    pub light: Option<i64>,
    pub horse: Option<i64>,
    pub gun: Option<i64>,
}

impl Paces {
    pub fn of(&self, going: Going) -> i64 {
        let by_arm = match going.arm {
            Arm::Light => self.light,
            Arm::Horse => self.horse,
            Arm::Gun => self.gun,
            Arm::Foot | Arm::Bows | Arm::General => None,
        };
        match (by_arm, self.column) {
            (Some(0), _) => 0,
            (_, Some(column)) if going.is_marching => column,
            _ => by_arm.unwrap_or(self.usual),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outline {
    Area(Polygon),
    /// A road or a watercourse; or a crossing, which runs from bank to bank.
    Strip(Strip),
}

impl Outline {
    pub fn points(&self) -> &[Point] {
        match self {
            Self::Area(area) => area.corners(),
            Self::Strip(strip) => strip.points(),
        }
    }

    pub fn bounds(&self) -> Octagon {
        let margin = match self {
            Self::Area(_) => Inches::ZERO,
            Self::Strip(strip) => strip.half_width + Inches::HAIR,
        };
        Octagon::around(self.points()).grown(margin + Inches::HAIR)
    }

    pub fn middle(&self) -> Point {
        match self {
            Self::Area(area) => area.middle(),
            Self::Strip(strip) => strip.middle(),
        }
    }

    pub fn range_from(&self, point: Point) -> Range {
        match self {
            Self::Area(area) => area.range_from(point),
            Self::Strip(strip) => strip.range_from(point),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub name: String,
    pub kind: Terrain,
    pub outline: Outline,
    pub bounds: Octagon,
    pub middle: Point,
    pub paces: Paces,
    pub gives_cover: bool,
    pub blocks_sight: bool,
    pub melee: u16,
}

impl Feature {
    pub fn holds(&self, point: Point) -> bool {
        self.bounds.holds(point)
            && match &self.outline {
                Outline::Area(area) => area.holds(point),
                Outline::Strip(strip) => strip.holds(point),
            }
    }

    pub fn is_crossed_by(&self, line: Segment) -> bool {
        self.bounds.entry(line).is_some()
            && match &self.outline {
                Outline::Area(area) => area.meets(line),
                Outline::Strip(strip) => strip.meets(line),
            }
    }

    /// Its centre line, if it is a road or a watercourse.
    pub fn course(&self) -> Option<&Strip> {
        match &self.outline {
            Outline::Strip(strip) if !self.kind.is_crossing() => Some(strip),
            _ => None,
        }
    }

    /// What somebody at `from` means by it: its middle, or the nearest part of a road or a river.
    pub fn heart_from(&self, from: Point) -> Point {
        self.course().map_or(self.middle, |strip| strip.nearest(from))
    }

    /// Where a unit that is sent here may stand, the best first.
    pub fn spots(&self) -> impl Iterator<Item = Point> {
        let part = |from: Point, to: Point, tenths: i64| {
            from.towards(to, Inches::from_hundredths(from.range_to(to).rounded_down().hundredths() * tenths / 10))
        };
        let corners = self.outline.points();
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).map(move |(one, next)| part(*one, *next, 5));
        let rim = sides.chain(corners.iter().copied());
        let around = rim.flat_map(move |edge| [4, 8].map(|tenths| part(self.middle, edge, tenths)));
        [self.middle].into_iter().chain(around).filter(|point| self.holds(*point))
    }
}
