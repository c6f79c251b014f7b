//! What happened and why, with the dice that decided it.

use serde::Serialize;

use super::army::Strength;
use super::combat::{Contest, Odds, SIX, Throws};
use super::field::{SIZE, Soldier, as_seen_by, base};
use crate::dice::Die;
use crate::notation::Square;
use crate::rules::grid::Heading;
use crate::rules::seat::Colour;
use crate::rules::{Recorded, Trial};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Event {
    Deployed {
        side: Colour,
        strength: Strength,
        array: Option<&'static str>,
        general: Option<Soldier>,
    },
    Toss {
        face: u16,
        first: Colour,
    },
    Marched {
        man: Soldier,
        from: Square,
        to: Square,
        heading: Heading,
        ground: Ground,
        extra: bool,
    },
    Volley {
        side: Colour,
        arrows: Vec<Arrow>,
        slain: Vec<Soldier>,
    },
    DefenderSlain(Fight),
    AttackerSlain(Fight),
    Retired {
        #[serde(flatten)]
        fight: Fight,
        refuge: Square,
    },
    CapturedForWantOfRoom(Fight),
    KingSlain {
        man: Soldier,
        at: Square,
        face: u16,
    },
    ChallengerSlain {
        man: Soldier,
        at: Square,
        face: u16,
    },
    GeneralLost {
        side: Colour,
    },
    Held {
        man: Soldier,
    },
    Passed {
        side: Colour,
    },
    /// A turn lost for the General, with `left` still to lose.
    TurnLost {
        side: Colour,
        left: u8,
    },
    /// A side with nothing legal to do, while the other has.
    PassedOver {
        side: Colour,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Arrow {
    pub from: Square,
    pub to: Square,
    pub archer: Soldier,
    pub target: Soldier,
    pub face: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fight {
    pub attacker: Soldier,
    pub defender: Soldier,
    pub from: Square,
    pub at: Square,
    pub ground: Ground,
    pub extra: bool,
    pub contest: Contest,
    pub odds: Odds,
    #[serde(flatten)]
    pub throws: Throws,
}

/// A part of the field, as the side that acts there would name it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    Left,
    Centre,
    Right,
    OwnGuard,
    EnemyGuard,
}

impl Ground {
    pub fn of(side: Colour, square: Square) -> Self {
        const GUARD: u8 = 3;
        match (as_seen_by(side, square).file - 1) / (SIZE / 3) {
            _ if square.distance(base(!side)) <= GUARD => Self::EnemyGuard,
            _ if square.distance(base(side)) <= GUARD => Self::OwnGuard,
            0 => Self::Left,
            1 => Self::Centre,
            _ => Self::Right,
        }
    }
}

impl Fight {
    /// The attacker tries to kill outright; if he fails, the defender tries to beat him.
    fn trials(&self, is_attacker_slain: bool) -> Vec<Trial> {
        let Odds { kills, is_slain, drives_back } = self.odds;
        let trial = |man: Soldier, what, faces: [u16; 2], chances: u16, out_of: u16, won| {
            let dice = faces.map(|face| Die { sides: 6, face }).to_vec();
            Trial { side: man.side.name(), what, dice, chances: chances.into(), out_of: out_of.into(), won }
        };
        let Throws { attack, defence } = self.throws;
        let attack = trial(self.attacker, "attack", attack, kills, kills + is_slain + drives_back, defence.is_none());
        let defence = defence
            .map(|faces| trial(self.defender, "defence", faces, is_slain, is_slain + drives_back, is_attacker_slain));
        [attack].into_iter().chain(defence).collect()
    }
}

impl Recorded for Event {
    fn trials(&self) -> Vec<Trial> {
        let six = |man: &Soldier, what, face| Trial::of_die(man.side, what, Die { sides: 6, face }, SIX..=SIX);
        match self {
            Self::Volley { arrows, .. } => arrows.iter().map(|arrow| six(&arrow.archer, "arrow", arrow.face)).collect(),
            Self::KingSlain { man, face, .. } | Self::ChallengerSlain { man, face, .. } => {
                vec![six(man, "challenge", *face)]
            }
            Self::AttackerSlain(fight) => fight.trials(true),
            Self::DefenderSlain(fight) | Self::Retired { fight, .. } | Self::CapturedForWantOfRoom(fight) => {
                fight.trials(false)
            }
            _ => Vec::new(),
        }
    }

    fn ruling(&self) -> Option<String> {
        let man = |soldier: &Soldier, at: &Square| format!("{} {} on {at}", soldier.side, soldier.kind);
        Some(match self {
            Self::Toss { first, .. } => format!("{first} moves first"),
            Self::Volley { arrows, slain, .. } => {
                let fallen = slain.iter().filter_map(|dead| arrows.iter().find(|arrow| arrow.target == *dead));
                let fallen: Vec<_> = fallen.map(|arrow| man(&arrow.target, &arrow.to)).collect();
                format!("{} shot", if fallen.is_empty() { "nobody".to_owned() } else { fallen.join(", ") })
            }
            Self::DefenderSlain(fight) => format!("{} slain", man(&fight.defender, &fight.at)),
            Self::AttackerSlain(fight) => format!("{} slain", man(&fight.attacker, &fight.from)),
            Self::Retired { fight, refuge } => format!("{} retires to {refuge}", man(&fight.defender, &fight.at)),
            Self::CapturedForWantOfRoom(fight) => format!("{} captured", man(&fight.defender, &fight.at)),
            Self::KingSlain { man: challenger, at, .. } => format!("{} slays the King", man(challenger, at)),
            Self::ChallengerSlain { man: challenger, at, .. } => format!("{} slain by the King", man(challenger, at)),
            Self::GeneralLost { side } => format!("{side} loses its General"),
            Self::Deployed { .. }
            | Self::Marched { .. }
            | Self::Held { .. }
            | Self::Passed { .. }
            | Self::TurnLost { .. }
            | Self::PassedOver { .. } => return None,
        })
    }
}
