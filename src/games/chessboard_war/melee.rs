//! Hand-to-hand combat, and its odds.

use serde::{Deserialize, Serialize};

use crate::dice::{Dice, DiceCall, Role};
use crate::notation::Square;
use crate::rules::seat::Colour;

/// The ways in which four dice can fall.
pub const ALL_THROWS: u16 = 1_296;

/// How the attacker's two dice are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contest {
    /// Their total must reach the score to kill.
    Charge,
    /// Either die must reach it.
    Equal,
}

/// Chances in [`ALL_THROWS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Odds {
    pub kills: u16,
    pub is_slain: u16,
    pub drives_back: u16,
}

/// What the attacker does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeleeResult {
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

/// One way of attacking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attack {
    pub contest: Contest,
    score_to_kill: u16,
    odds: Odds,
}

impl Attack {
    pub fn new(contest: Contest, score_to_kill: u16) -> Self {
        let mut attack = Self { contest, score_to_kill, odds: Odds::default() };
        let pairs = || (1..=6).flat_map(|first| (1..=6).map(move |second| [first, second]));
        for attack_faces in pairs() {
            for defence_faces in pairs() {
                if attack.kills_with(attack_faces) {
                    attack.odds.kills += 1;
                } else if defence_wins(attack_faces, defence_faces) {
                    attack.odds.is_slain += 1;
                } else {
                    attack.odds.drives_back += 1;
                }
            }
        }
        attack
    }

    pub fn score_to_kill(self) -> u16 {
        self.score_to_kill
    }

    pub fn odds(self) -> Odds {
        self.odds
    }

    /// The attacker is of `side`.
    pub fn throw(self, side: Colour, from: Square, to: Square, dice: &mut dyn Dice) -> (MeleeResult, Throws) {
        dice.call(&|| {
            let call = DiceCall::new("attack", Role::Melee).by(side.name(), [from]).against([to]).dice(2, 6);
            if self.contest == Contest::Charge { call.for_the_total() } else { call }
        });
        let attack = [dice.roll(6), dice.roll(6)];
        if self.kills_with(attack) {
            return (MeleeResult::Kills, Throws { attack, defence: None });
        }
        let call = || DiceCall::new("defence", Role::Melee).by((!side).name(), [to]).against([from]);
        dice.call(&|| call().dice(2, 6).for_the_total());
        let defence = [dice.roll(6), dice.roll(6)];
        let result = if defence_wins(attack, defence) { MeleeResult::IsSlain } else { MeleeResult::DrivesBack };
        (result, Throws { attack, defence: Some(defence) })
    }

    fn kills_with(self, [first, second]: [u16; 2]) -> bool {
        match self.contest {
            Contest::Charge => first + second >= self.score_to_kill,
            Contest::Equal => first.max(second) >= self.score_to_kill,
        }
    }
}

fn defence_wins(attack: [u16; 2], defence: [u16; 2]) -> bool {
    defence[0] + defence[1] > attack[0] + attack[1]
}
