//! The table of figures that a game is played by: the board's size, and each kind of troops.

use std::borrow::Cow;
use std::ops::Index;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::melee::{Attack, Contest};
use crate::rules::grid::Board;

/// What orders, events and messages call a kind of troops.
pub type KindName = Cow<'static, str>;

pub const HORSE: KindName = Cow::Borrowed("horse");
pub const FOOT: KindName = Cow::Borrowed("foot");
pub const ARCHER: KindName = Cow::Borrowed("archer");

/// How many kinds of troops one game can have.
pub const MAX_KINDS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub board: Board,
    /// How many ranks from its baseline an army may deploy in.
    pub deployment_depth: u8,
    /// The least face with which a challenger slays the King.
    pub score_to_slay_king: u16,
    /// In the order in which an army lists them.
    pub troops: Vec<Troop>,
}

/// A kind of troops, by its row in [`Figures::troops`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(u8);

impl Kind {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The figures for one kind of troops.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Troop {
    pub name: KindName,
    pub plural: Cow<'static, str>,
    /// A capital, for diagrams.
    pub letter: char,
    pub arm: Arm,
    /// Every move is exactly so many squares, in a straight line.
    pub move_length: u8,
    pub attack: Attack,
    /// Used in place of `attack` on any who cannot withstand it.
    pub charge: Option<Attack>,
    pub withstands_charge: bool,
    pub bow: Option<Bow>,
    /// Among targets that are equally near, `fire all` shoots at the lowest.
    pub target_priority: u8,
    pub in_full_army: u16,
    pub in_skirmish: u16,
    /// By which reports measure the advantage.
    pub worth: u32,
    /// In hundredths of a knight.
    pub worth_to_bot: i32,
}

impl Troop {
    pub fn attack_on(&self, defender: &Self) -> Attack {
        match self.charge {
            Some(charge) if !defender.withstands_charge => charge,
            _ => self.attack,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bow {
    pub range: u8,
    /// The least face that kills.
    pub score_to_kill: u16,
}

/// Which of Bath's three arms a kind is drawn as, and told of in articles. No ruling depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arm {
    Horse,
    Foot,
    Archer,
}

impl Figures {
    /// Bath's own. Positions share them, so that a copy is cheap.
    pub fn standard() -> &'static Arc<Self> {
        static STANDARD: LazyLock<Arc<Figures>> = LazyLock::new(|| {
            Arc::new(Figures {
                board: Board { size: 18 },
                deployment_depth: 7,
                score_to_slay_king: 6,
                troops: standard_troops(),
            })
        });
        &STANDARD
    }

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
}

impl Index<Kind> for Figures {
    type Output = Troop;

    fn index(&self, kind: Kind) -> &Troop {
        &self.troops[kind.index()]
    }
}

fn standard_troops() -> Vec<Troop> {
    let attack = Attack::new(Contest::Equal, 6);
    let horse = Troop {
        name: HORSE,
        plural: HORSE,
        letter: 'H',
        arm: Arm::Horse,
        move_length: 2,
        attack,
        charge: Some(Attack::new(Contest::Charge, 4)),
        withstands_charge: true,
        bow: None,
        target_priority: 1,
        in_full_army: 29,
        in_skirmish: 12,
        worth: 4,
        worth_to_bot: 100,
    };
    let foot = Troop {
        name: FOOT,
        plural: FOOT,
        letter: 'F',
        arm: Arm::Foot,
        move_length: 1,
        attack,
        charge: None,
        withstands_charge: false,
        bow: None,
        target_priority: 3,
        in_full_army: 35,
        in_skirmish: 4,
        worth: 2,
        worth_to_bot: 50,
    };
    let archer = Troop {
        name: ARCHER,
        plural: "archers".into(),
        letter: 'A',
        arm: Arm::Archer,
        move_length: 1,
        attack,
        charge: None,
        withstands_charge: false,
        bow: Some(Bow { range: 2, score_to_kill: 6 }),
        target_priority: 2,
        in_full_army: 15,
        in_skirmish: 3,
        worth: 3,
        worth_to_bot: 70,
    };
    vec![horse, foot, archer]
}
