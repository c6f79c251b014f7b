//! A ship, and her damage sheet.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::class::{Class, Weapon};
use super::ship_name::Name;
use crate::rules::geometry::{Inches, Pose};
use crate::rules::seat::Colour;

/// A ship that can move must go this far.
pub const LEAST_MOVE: Inches = Inches::whole(2);
/// What each hit in the engine room takes off her speed.
pub const ENGINE_HIT: Inches = Inches::whole(2);

/// Her place in the scenario's list, which she keeps even when sunk.
pub type ShipId = usize;

/// What can be hit, and mended. `Turret` takes in the torpedo tube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Waterline,
    Bridge,
    Turret,
    Engine,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["waterline", "bridge", "turret", "engine"][*self as usize])
    }
}

/// The order in which a side mends its ships: every part, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preference([Part; 4]);

impl Default for Preference {
    fn default() -> Self {
        Self([Part::Waterline, Part::Bridge, Part::Turret, Part::Engine])
    }
}

impl Preference {
    /// The parts that are not named follow in the usual order.
    pub fn starting_with(first: &[Part]) -> Self {
        let Self(mut parts) = Self::default();
        parts.sort_by_key(|part| first.iter().position(|named| named == part).unwrap_or(first.len()));
        Self(parts)
    }

    pub fn parts(self) -> [Part; 4] {
        self.0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    pub waterline: u8,
    pub engine: u8,
    /// Activations still to be spent out of control.
    pub bridge: u8,
    /// From the bow.
    pub lost: Vec<Weapon>,
}

impl Damage {
    pub fn has(&self, part: Part) -> bool {
        match part {
            Part::Waterline => self.waterline > 0,
            Part::Bridge => self.bridge > 0,
            Part::Turret => !self.lost.is_empty(),
            Part::Engine => self.engine > 0,
        }
    }

    pub fn lose(&mut self, weapon: Weapon) {
        if let Err(place) = self.lost.binary_search(&weapon) {
            self.lost.insert(place, weapon);
        }
    }

    /// Undoes one result, and gives the weapon if it was one.
    pub fn mend(&mut self, part: Part) -> Option<Weapon> {
        let hits = match part {
            Part::Turret => return self.has(part).then(|| self.lost.remove(0)),
            Part::Waterline => &mut self.waterline,
            Part::Bridge => &mut self.bridge,
            Part::Engine => &mut self.engine,
        };
        *hits = hits.saturating_sub(1);
        None
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    Afloat,
    /// She has rammed these, and they have not yet moved clear.
    Fouled(Vec<ShipId>),
    Aground,
    Sunk,
    Withdrawn,
}

impl State {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Afloat => "afloat",
            Self::Fouled(_) => "fouled",
            Self::Aground => "aground",
            Self::Sunk => "sunk",
            Self::Withdrawn => "withdrawn",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ship {
    pub name: Name,
    pub side: Colour,
    pub class: Class,
    pub pose: Pose,
    /// The speed at which she will run on if her bridge is hit.
    pub last_speed: Inches,
    pub damage: Damage,
    pub state: State,
    pub has_acted: bool,
}

impl Ship {
    pub fn is_on_table(&self) -> bool {
        !matches!(self.state, State::Sunk | State::Withdrawn)
    }

    /// What her engines can still do.
    pub fn speed(&self) -> Inches {
        (self.class.speed - ENGINE_HIT * self.damage.engine.into()).max(Inches::ZERO)
    }

    /// How far she may be ordered now.
    pub fn longest_move(&self) -> Inches {
        if self.state == State::Afloat { self.speed() } else { Inches::ZERO }
    }

    /// How far she must go.
    pub fn least_move(&self) -> Inches {
        LEAST_MOVE.min(self.longest_move())
    }

    /// How many more holes would sink her.
    pub fn holes_left(&self) -> u8 {
        self.class.sinks_at - self.damage.waterline
    }

    /// How far she goes in an activation out of control.
    pub fn blind_run(&self) -> Inches {
        self.last_speed.min(self.longest_move())
    }

    /// Whether she would sink, and not merely ground, if she struck on a move of this length.
    pub fn would_be_wrecked(&self, ordered: Inches) -> bool {
        ordered > self.class.speed.half()
    }

    /// Those in working order, from the bow.
    pub fn weapons(&self) -> impl Iterator<Item = Weapon> {
        self.class.weapons.iter().copied().filter(|weapon| !self.damage.lost.contains(weapon))
    }

    /// One hit below the waterline.
    pub fn hole(&mut self) {
        self.damage.waterline = (self.damage.waterline + 1).min(self.class.sinks_at);
        if self.damage.waterline == self.class.sinks_at {
            self.state = State::Sunk;
        }
    }
}
