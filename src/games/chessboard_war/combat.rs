//! Hand-to-hand combat, and its odds.

use serde::Serialize;

use super::field::Kind;
use crate::dice::Dice;

/// The face that an arrow or a challenger needs.
pub const SIX: u16 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Contest {
    /// Horse against foot or archer: a total of four kills.
    Charge,
    /// Any other: a six on either die kills.
    Equal,
}

/// Chances in 1,296. A test holds them against [`Contest::fight`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Odds {
    pub kills: u16,
    pub is_slain: u16,
    pub drives_back: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blow {
    Kills,
    IsSlain,
    DrivesBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Throws {
    pub attack: [u16; 2],
    /// A defender who is killed outright does not throw.
    pub defence: Option<[u16; 2]>,
}

impl Contest {
    pub fn between(attacker: Kind, defender: Kind) -> Self {
        if attacker == Kind::Horse && defender != Kind::Horse { Self::Charge } else { Self::Equal }
    }

    pub fn odds(self) -> Odds {
        match self {
            Self::Charge => Odds { kills: 1188, is_slain: 101, drives_back: 7 },
            Self::Equal => Odds { kills: 396, is_slain: 505, drives_back: 395 },
        }
    }

    pub fn fight(self, dice: &mut dyn Dice) -> (Blow, Throws) {
        let total = |[first, second]: [u16; 2]| first + second;
        let attack = [dice.roll(6), dice.roll(6)];
        let kills = match self {
            Self::Charge => total(attack) >= 4,
            Self::Equal => attack.contains(&SIX),
        };
        if kills {
            return (Blow::Kills, Throws { attack, defence: None });
        }
        let defence = [dice.roll(6), dice.roll(6)];
        let blow = if total(defence) > total(attack) { Blow::IsSlain } else { Blow::DrivesBack };
        (blow, Throws { attack, defence: Some(defence) })
    }
}
