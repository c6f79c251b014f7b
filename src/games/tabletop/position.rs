//! The state of a battle under any of the three variants, and the questions that every phase asks of it.

use serde::{Deserialize, Serialize};

use super::event::Named;
use super::ground::{Ground, Terrain};
use super::troops::RuleFigures;
use super::unit::{Object, Unit, UnitId};
use super::variant::Variant;
use crate::rules::geometry::{Heading, Inches, Octagon, Point, Pose};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Outcome, Place};

/// Only a charge comes nearer to an enemy than this.
pub const STAND_OFF: Inches = Inches::whole(1);
/// Enemies who are no further apart than this are in melee.
pub const CONTACT: Inches = Inches::from_hundredths(10);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    #[serde(rename = "set")]
    pub variant: Variant,
    pub figures: RuleFigures,
    pub has_house_tables: bool,
    /// The optional rule that a unit leaves the field when it has lost two thirds.
    pub has_morale: bool,
    pub ground: Ground,
    /// In the order of their headers, which is the order of their dice.
    pub units: Vec<Unit>,
    /// The way that each army faced at first, by which its wings are named.
    pub fronts: ByColour<Heading>,
    pub objective: Option<usize>,
    pub holder: Option<Colour>,
    pub turn: u32,
    pub last_turn: u32,
    pub first: Colour,
    pub has_begun: bool,
    pub has_ordered: ByColour<bool>,
    pub outcome: Option<Outcome>,
    pub traces: Traces,
}

/// A battle under the variant with this index in [`Variant::ALL`], which makes each variant a game of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tabletop<const VARIANT: usize>(pub(super) Battle);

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

    pub fn outflanks(&self, id: UnitId, enemy: UnitId) -> bool {
        self.units[enemy].block().is_outflanked_from(self.units[id].place())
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

    /// For the closing article, which knows places only by their kind and their third of the table.
    pub fn part_at(&self, point: Point) -> Place {
        let is_only = |kind: &Terrain| self.ground.features.iter().filter(|feature| feature.kind == *kind).count() == 1;
        let objective = self.objective.map(|index| &self.ground.features[index]).filter(|feature| feature.holds(point));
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
