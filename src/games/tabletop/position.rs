//! The state of a battle under any of the three variants, and the questions that every phase asks of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::commanders::Commanders;
use super::event::Named;
use super::ground::Ground;
use super::order::Aim;
use super::terrain::Terrain;
use super::troops::{Formation, RuleFigures};
use super::unit::{Object, Unit, UnitId};
use super::variant::{Variant, Version};
use crate::rules::geometry::{Heading, Inches, Octagon, Point, Polygon, Pose};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Outcome, Place, Seats};

/// Only a charge comes nearer to an enemy than this.
pub const STAND_OFF: Inches = Inches::whole(1);
/// Enemies who are no further apart than this are in melee.
pub const CONTACT: Inches = Inches::from_hundredths(10);
/// A charge that will fall short by no more than this is seen to be one.
const PLAIN_CHARGE: Inches = Inches::whole(3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    #[serde(rename = "set")]
    pub variant: Variant,
    pub version: Version,
    pub figures: RuleFigures,
    pub has_house_tables: bool,
    /// The optional rule that a unit leaves the field when it has lost two thirds.
    pub has_morale: bool,
    /// Shared, since a search copies the battle thousands of times.
    pub ground: Arc<Ground>,
    /// In the order of their headers, which is the order of their dice.
    pub units: Vec<Unit>,
    /// The way that each army faced at first, by which its wings are named.
    pub fronts: ByColour<Heading>,
    /// The one with most points first.
    pub objectives: Vec<Objective>,
    pub margin: Option<Margin>,
    pub commanders: Commanders,
    /// Until both sides have deployed, in a scenario that leaves it to them.
    pub deployment: Option<Deployment>,
    pub turn: u32,
    pub last_turn: u32,
    pub first: Colour,
    /// Whether a judge keeps each side's orders from the other.
    pub hides_orders: bool,
    /// False once an order has been played by what it was seen to do, for the units may then have orders that are not here.
    pub are_orders_known: bool,
    pub has_begun: bool,
    /// Those whose orders for this turn are in.
    pub ordered: Seats,
    pub outcome: Option<Outcome>,
    pub traces: Traces,
}

/// A battle under the variant with this index in [`Variant::ALL`], which makes each variant a game of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tabletop<const VARIANT: usize>(pub(super) Battle);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub place: usize,
    pub points: u32,
    pub holder: Option<Colour>,
}

/// The lead that a win needs: in points, or where there is no objective in hundredths of an army.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Margin {
    /// The side that needs it, and loses without it. With `None` either does, and a closer battle is drawn.
    pub side: Option<Colour>,
    pub lead: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deployment {
    pub zones: ByColour<Option<Zone>>,
    /// Whether both sides deploy at once, under seal.
    pub is_hidden: bool,
}

/// The rectangle in which a side may deploy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub south_west: Point,
    pub north_east: Point,
    /// Towards the enemy: north, east, south or west.
    pub front: Heading,
}

impl Zone {
    pub fn holds(self, Point { x, y }: Point) -> bool {
        (self.south_west.x..=self.north_east.x).contains(&x) && (self.south_west.y..=self.north_east.y).contains(&y)
    }

    pub fn outline(self) -> Octagon {
        Octagon::around(Polygon::rectangle(self.south_west, self.north_east).corners())
    }

    /// The point at half its depth that is so many hundredths of the way from its left to its right.
    pub fn across(self, share: i64) -> Point {
        let (east, north) = match self.front {
            Heading::N => (share, 50),
            Heading::S => (100 - share, 50),
            Heading::E => (50, 100 - share),
            _ => (50, share),
        };
        let part =
            |low: Inches, high: Inches, share| low + Inches::from_hundredths((high - low).hundredths() * share / 100);
        Point {
            x: part(self.south_west.x, self.north_east.x, east),
            y: part(self.south_west.y, self.north_east.y, north),
        }
    }

    /// Every half inch of it.
    pub fn places(self) -> impl Iterator<Item = Point> {
        let steps =
            |low: Inches, high: Inches| (low.hundredths()..=high.hundredths()).step_by(50).map(Inches::from_hundredths);
        let (low, high) = (self.south_west, self.north_east);
        steps(low.x, high.x).flat_map(move |x| steps(low.y, high.y).map(move |y| Point { x, y }))
    }
}

/// The last moves, shots and losses, kept for the picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traces {
    /// Where each unit that has moved stood before.
    pub moves: Vec<(UnitId, Point)>,
    /// From where to where.
    pub shots: Vec<(Point, Point)>,
    pub melees: Vec<Point>,
    pub fallen: Vec<UnitId>,
}

impl Battle {
    /// A side's units on the table, but for its generals.
    pub fn force(&self, side: Colour) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.units.iter().enumerate().filter(move |(_, unit)| unit.is_in_the_field() && unit.side() == side)
    }

    pub fn enemies_of(&self, id: UnitId) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.force(!self.units[id].side())
    }

    pub fn nearest_enemy(&self, id: UnitId) -> Option<UnitId> {
        let block = self.units[id].block();
        self.enemies_of(id).min_by_key(|(_, enemy)| block.range_to(enemy.block())).map(|(enemy, _)| enemy)
    }

    /// Without the enemy's standing orders, which a side is not to know.
    pub fn as_seen_by(&self, side: Colour) -> Self {
        let mut seen = self.clone();
        (0..self.units.len()).filter(|id| self.units[*id].side() != side).for_each(|id| seen.forget_orders(id));
        seen
    }

    /// Leaves a unit with only what an enemy can see of it.
    pub fn forget_orders(&mut self, id: UnitId) {
        let quarry = self.plain_quarry(id);
        let unit = &mut self.units[id];
        (unit.tasks, unit.mark, unit.aim) = (Vec::new(), None, Aim::AtWill);
        (unit.this_turn.quarry, unit.this_turn.is_charging) = (quarry, quarry.is_some());
    }

    /// Whom a unit is charging, if it has come near enough for that to be plain.
    pub fn plain_quarry(&self, id: UnitId) -> Option<UnitId> {
        let unit = &self.units[id];
        unit.this_turn.quarry.filter(|quarry| self.clearance(id, *quarry) <= unit.reach_left() + PLAIN_CHARGE)
    }

    /// The room taken by every unit but one.
    pub fn others(&self, id: UnitId) -> Vec<(UnitId, Octagon)> {
        let others = self.units.iter().enumerate().filter(|(other, unit)| *other != id && unit.is_in_the_field());
        others.map(|(other, unit)| (other, unit.block().outline())).collect()
    }

    pub fn are_enemies(&self, one: UnitId, other: UnitId) -> bool {
        self.units[one].side() != self.units[other].side()
    }

    pub fn clearance(&self, one: UnitId, other: UnitId) -> Inches {
        self.units[one].block().outline().clearance(&self.units[other].block().outline())
    }

    /// The enemies that a unit is in melee with.
    pub fn foes(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        let is_here = self.units[id].is_in_the_field();
        let outline = self.units[id].block().outline();
        let touches = move |enemy: &Unit| is_here && outline.clearance(&enemy.block().outline()) <= CONTACT;
        self.enemies_of(id).filter(move |(_, enemy)| touches(enemy)).map(|(enemy, _)| enemy)
    }

    pub fn is_engaged(&self, id: UnitId) -> bool {
        self.foes(id).next().is_some()
    }

    pub fn is_rallying(&self, id: UnitId) -> bool {
        self.units[id].rallies_until >= self.turn
    }

    /// A square has no flank.
    pub fn outflanks(&self, id: UnitId, enemy: UnitId) -> bool {
        let enemy = &self.units[enemy];
        enemy.formation() != Formation::Square && enemy.block().is_outflanked_from(self.units[id].place())
    }

    pub fn general_with(&self, id: UnitId) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.escort == Some(id))
    }

    pub fn name_of(&self, object: Object) -> &str {
        match object {
            Object::Unit(id) => &self.units[id].tag.name,
            Object::Place(index) => &self.ground.features[index].name,
        }
    }

    pub fn middle_of(&self, object: Object) -> Point {
        match object {
            Object::Unit(id) => self.units[id].place(),
            Object::Place(index) => self.ground.features[index].middle,
        }
    }

    /// The same, but of a road or a river the part that is nearest to `from`.
    pub fn heart_of(&self, object: Object, from: Point) -> Point {
        match object {
            Object::Unit(id) => self.units[id].place(),
            Object::Place(index) => self.ground.features[index].heart_from(from),
        }
    }

    /// What a side has on the table or still to come, and what it began with.
    pub fn worth(&self, side: Colour) -> (u32, u32) {
        let own = self.units.iter().filter(|unit| unit.side() == side && !unit.is_general());
        own.fold((0, 0), |(left, all), unit| (left + unit.worth(), all + u32::from(unit.started * unit.tag.worth)))
    }

    pub fn named(&self, object: Object) -> Named {
        let (side, kind) = match object {
            Object::Unit(id) => (Some(self.units[id].side()), None),
            Object::Place(index) => (None, Some(self.ground.features[index].kind)),
        };
        Named { name: self.name_of(object).to_owned(), side, kind }
    }

    /// The last piece of terrain in the scenario that holds a point.
    pub fn ground_at(&self, point: Point) -> Option<Named> {
        let index = self.ground.features.iter().rposition(|feature| feature.holds(point))?;
        Some(self.named(Object::Place(index)))
    }

    pub fn is_objective(&self, place: usize) -> bool {
        self.objectives.iter().any(|objective| objective.place == place)
    }

    /// For the closing article, which knows places only by their kind and their third of the table.
    pub fn part_at(&self, point: Point) -> Place {
        let is_only = |kind: &Terrain| self.ground.features.iter().filter(|feature| feature.kind == *kind).count() == 1;
        let objective = self.objectives.first().map(|objective| &self.ground.features[objective.place]);
        let objective = objective.filter(|feature| feature.holds(point));
        let kind =
            objective.map(|feature| feature.kind).or(self.ground.at(point).map(|feature| feature.kind).filter(is_only));
        let third = third(point.x - self.ground.middle().x, self.ground.table.x, ["west", "centre", "east"]);
        Place { whose: None, part: kind.map_or(third, Terrain::name) }
    }

    /// As a side would name it, facing as it first did.
    pub fn wing_at(&self, side: Colour, point: Point) -> Place {
        let (_, left) = Pose { place: self.ground.middle(), heading: self.fronts[side] }.ahead_and_left(point);
        Place::of(side, third(left, self.ground.table.x.min(self.ground.table.y), ["right", "centre", "left"]))
    }
}

fn third(off_centre: Inches, width: Inches, [below, middle, above]: [&'static str; 3]) -> &'static str {
    match off_centre * 6 {
        offset if offset > width => above,
        offset if offset * -1 > width => below,
        _ => middle,
    }
}
