//! The table of figures that a game is played by: the board and its terrain, the turn, and each kind of troops.

use std::borrow::Cow;
use std::ops::{Index, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::melee::Attack;
use crate::notation::Square;
use crate::rules::grid::{Board, Terrain};

/// What orders and records call a kind of troops.
pub type KindName = Cow<'static, str>;

pub const HORSE: KindName = Cow::Borrowed("horse");
pub const FOOT: KindName = Cow::Borrowed("foot");
pub const ARCHER: KindName = Cow::Borrowed("archer");

/// How many kinds of troops one game can have.
pub const MAX_KINDS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub board: Board,
    /// In square order.
    pub terrain: Vec<(Square, Terrain)>,
    /// How many ranks from its baseline an army may deploy in.
    pub deployment_depth: u8,
    /// Each is by a different man. Extra moves are not counted.
    pub moves_in_a_turn: u8,
    /// The least face with which a challenger slays the King.
    pub score_to_slay_king: u16,
    /// Bath's three, and then the house's.
    pub troops: Vec<Troop>,
}

/// A kind of troops, by its row in [`Figures::troops`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(u8);

impl Kind {
    pub const HORSE: Self = Self(0);
    pub const FOOT: Self = Self(1);
    pub const ARCHER: Self = Self(2);

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Whether it is one of Bath's, whatever its figures now are.
    pub fn is_usual(self) -> bool {
        self.0 <= Self::ARCHER.0
    }

    /// Names its words in reports.
    pub fn key(self) -> &'static str {
        const KEYS: [&str; MAX_KINDS] = ["horse", "foot", "archer", "fourth", "fifth", "sixth", "seventh", "eighth"];
        KEYS[self.index()]
    }
}

/// The figures for one kind of troops.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Troop {
    /// One word, with hyphens for any spaces.
    pub name: KindName,
    pub singular: Cow<'static, str>,
    pub plural: Cow<'static, str>,
    /// A capital, for diagrams.
    pub letter: char,
    pub is_mounted: bool,
    /// How many squares a move may be. It is always in a straight line.
    pub strides: RangeInclusive<u8>,
    pub attack: Attack,
    /// Used in place of `attack` on any who cannot withstand it.
    pub charge: Option<Attack>,
    pub withstands_charge: bool,
    pub bow: Option<Bow>,
    pub in_full_army: u16,
    pub in_skirmish: u16,
}

impl Troop {
    pub fn attack_on(&self, defender: &Self) -> Attack {
        match self.charge {
            Some(charge) if !defender.withstands_charge => charge,
            _ => self.attack,
        }
    }

    pub fn arm(&self) -> Arm {
        match (self.is_mounted, self.bow) {
            (true, _) => Arm::Horse,
            (false, Some(_)) => Arm::Archer,
            (false, None) => Arm::Foot,
        }
    }

    /// In hundredths of one of Bath's horsemen. His foot come to 50, and his archers to 70.
    pub fn worth_to_bot(&self) -> i32 {
        let speed = 20 * i32::from(self.strides.end() - 1);
        let blow = 15 * (6 - i32::from(self.attack.score_to_kill()));
        let charge = self.charge.map_or(0, |charge| 20 * (13 - i32::from(charge.score_to_kill())) / 9);
        let bow = self.bow.map_or(0, |bow| 10 * i32::from(bow.range) * i32::from(bow.killing_faces()));
        50 + speed + blow + charge + bow + 10 * i32::from(self.withstands_charge)
    }

    /// By which reports measure the advantage.
    pub fn worth(&self) -> u32 {
        (self.worth_to_bot().unsigned_abs() + 12) / 25
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bow {
    pub range: u8,
    /// The least face that kills.
    pub score_to_kill: u16,
}

impl Bow {
    pub fn killing_faces(self) -> u16 {
        7 - self.score_to_kill
    }
}

/// Which of Bath's three arms a kind is drawn and drawn up as. `fire all` prefers its targets in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arm {
    Horse,
    Archer,
    Foot,
}

/// A kind as the templates are given it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct KindFacts {
    /// One of Bath's three: itself, or else its arm.
    pub kind: &'static str,
    /// See [`Kind::key`].
    pub troop: &'static str,
    /// Only for the house's own kinds, since the templates have the words for Bath's.
    pub noun: Option<Cow<'static, str>>,
    pub plural: Cow<'static, str>,
    pub is_mounted: bool,
}

impl Figures {
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + Clone + use<> {
        (0..self.troops.len().min(MAX_KINDS) as u8).map(Kind)
    }

    pub fn kind_named(&self, name: &str) -> Option<Kind> {
        self.kinds().find(|kind| self[*kind].name == name)
    }

    /// The letter may be of either case.
    pub fn kind_with_letter(&self, letter: char) -> Option<Kind> {
        let capital = letter.to_ascii_uppercase();
        self.kinds().find(|kind| self[*kind].letter == capital)
    }

    pub fn terrain_at(&self, square: Square) -> Option<Terrain> {
        let index = self.terrain.binary_search_by_key(&square, |(at, _)| *at).ok()?;
        Some(self.terrain[index].1)
    }

    pub fn is_wood(&self, square: Square) -> bool {
        self.terrain_at(square) == Some(Terrain::Wood)
    }

    pub fn is_impassable(&self, square: Square) -> bool {
        self.terrain_at(square) == Some(Terrain::Impassable)
    }

    pub fn has_terrain(&self, wanted: Terrain) -> bool {
        self.terrain.iter().any(|(_, terrain)| *terrain == wanted)
    }

    pub fn facts_of(&self, kind: Kind) -> KindFacts {
        let troop = &self[kind];
        let likeness = match troop.arm() {
            _ if kind.is_usual() => kind,
            Arm::Horse => Kind::HORSE,
            Arm::Archer => Kind::ARCHER,
            Arm::Foot => Kind::FOOT,
        };
        KindFacts {
            kind: likeness.key(),
            troop: kind.key(),
            noun: (!kind.is_usual()).then(|| troop.singular.clone()),
            plural: troop.plural.clone(),
            is_mounted: troop.is_mounted,
        }
    }

    /// `H horse, F foot, A archer`
    pub fn key_to_letters(&self) -> String {
        let entries: Vec<_> = self.troops.iter().map(|troop| format!("{} {}", troop.letter, troop.singular)).collect();
        entries.join(", ")
    }
}

impl Index<Kind> for Figures {
    type Output = Troop;

    fn index(&self, kind: Kind) -> &Troop {
        &self.troops[kind.index()]
    }
}
