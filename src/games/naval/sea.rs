//! The sea: its size, its ships, its land and shoals, and the damage table in force.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::ship::{Ship, ShipId, State};
use super::ship_name::Name;
use super::tables::DamageTable;
use crate::rules::geometry::{Circle, Inches, Point, Polygon, Range};
use crate::rules::seat::Colour;

/// Two ships as near as this have collided.
pub const CONTACT: Inches = Inches::whole(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ground {
    Land,
    Shoal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub ground: Ground,
    pub outline: Polygon,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sea {
    /// The north-east one.
    pub corner: Point,
    pub ships: Vec<Ship>,
    pub areas: Vec<Area>,
    pub damage: DamageTable,
}

/// The water that no other ship can enter without ramming.
pub fn contact_zone(ship: &Ship) -> Circle {
    Circle { centre: ship.pose.place, radius: CONTACT }
}

impl Sea {
    /// The edge is on the table.
    pub fn holds(&self, Point { x, y }: Point) -> bool {
        (Inches::ZERO..=self.corner.x).contains(&x) && (Inches::ZERO..=self.corner.y).contains(&y)
    }

    pub fn named(&self, name: &Name) -> Option<ShipId> {
        self.ships.iter().position(|ship| ship.name == *name)
    }

    /// The ships still on the table, in the scenario's order.
    pub fn present(&self) -> impl Iterator<Item = (ShipId, &Ship)> {
        self.ships.iter().enumerate().filter(|(_, ship)| ship.is_on_table())
    }

    pub fn fleet(&self, side: Colour) -> impl Iterator<Item = (ShipId, &Ship)> {
        self.present().filter(move |(_, ship)| ship.side == side)
    }

    pub fn is_contested(&self) -> bool {
        Colour::BOTH.into_iter().all(|side| self.fleet(side).next().is_some())
    }

    /// Those that have yet to act in this turn.
    pub fn unmoved(&self, side: Colour) -> impl Iterator<Item = (ShipId, &Ship)> {
        self.fleet(side).filter(|(_, ship)| !ship.has_acted)
    }

    /// Those that may be given an order now.
    pub fn ready(&self, side: Colour) -> impl Iterator<Item = (ShipId, &Ship)> {
        self.unmoved(side).filter(|(_, ship)| ship.damage.bridge == 0)
    }

    pub fn range_to_enemy(&self, side: Colour, place: Point) -> Option<Range> {
        self.fleet(!side).map(|(_, enemy)| place.range_to(enemy.pose.place)).min()
    }

    /// The worth of every ship that has not sunk.
    pub fn value(&self, side: Colour) -> u32 {
        let survivors = self.ships.iter().filter(|ship| ship.side == side && ship.state != State::Sunk);
        survivors.map(|ship| ship.class.value).sum()
    }
}

impl Index<ShipId> for Sea {
    type Output = Ship;

    fn index(&self, id: ShipId) -> &Ship {
        &self.ships[id]
    }
}

impl IndexMut<ShipId> for Sea {
    fn index_mut(&mut self, id: ShipId) -> &mut Ship {
        &mut self.ships[id]
    }
}
