//! What happened and why, with the dice that decided it.
//!
//! Reports read an event without its position. What they need of the game's figures is in the fields
//! that are not serialized.

use serde::Serialize;

use super::army_size::StrengthByName;
use super::battlefield::{Battlefield, Soldier};
use super::melee::{Contest, Odds, Throws};
use super::piece_stats::{KindFacts, KindName};
use super::regions::Region;
use crate::dice::Die;
use crate::notation::Square;
use crate::rules::grid::{Board, Heading};
use crate::rules::seat::Colour;
use crate::rules::{Recorded, Trial};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Event {
    Deployed {
        side: Colour,
        strength: StrengthByName,
        array: Option<&'static str>,
        general: Option<Man>,
    },
    Toss {
        face: u16,
        first: Colour,
    },
    Marched {
        man: Man,
        from: Square,
        to: Square,
        heading: Heading,
        #[serde(rename = "ground")]
        region: Region,
        #[serde(rename = "extra")]
        is_extra_move: bool,
        #[serde(skip)]
        board: Board,
    },
    Volley {
        side: Colour,
        arrows: Vec<Arrow>,
        slain: Vec<Man>,
        #[serde(skip)]
        board: Board,
    },
    DefenderSlain(Fight),
    AttackerSlain(Fight),
    Retired {
        #[serde(flatten)]
        fight: Fight,
        refuge: Square,
    },
    CapturedForWantOfRoom(Fight),
    KingSlain(Challenge),
    ChallengerSlain(Challenge),
    GeneralLost {
        side: Colour,
    },
    Held {
        man: Man,
    },
    Passed {
        side: Colour,
    },
    /// A side that had made some of its moves, and wanted no more.
    Rested {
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

/// A soldier as events describe him, with his kind written out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Man {
    pub side: Colour,
    #[serde(flatten)]
    pub kind: KindFacts,
    #[serde(rename = "general")]
    pub is_general: bool,
    #[serde(rename = "post")]
    pub origin: Square,
    #[serde(skip)]
    pub name: KindName,
    #[serde(skip)]
    pub worth: u32,
}

impl Man {
    pub fn of(field: &Battlefield, soldier: Soldier) -> Self {
        let Soldier { side, is_general, origin, .. } = soldier;
        let troop = field.troop(soldier);
        let kind = field.figures().facts_of(soldier.kind);
        Self { side, kind, is_general, origin, name: troop.name.clone(), worth: troop.worth() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Arrow {
    pub from: Square,
    pub to: Square,
    pub archer: Man,
    pub target: Man,
    pub face: u16,
    #[serde(rename = "needs")]
    pub score_to_kill: u16,
}

impl Arrow {
    pub fn hits(&self) -> bool {
        Self::kills(self.face, self.score_to_kill)
    }

    pub fn kills(face: u16, score_to_kill: u16) -> bool {
        face >= score_to_kill
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fight {
    pub attacker: Man,
    pub defender: Man,
    pub from: Square,
    pub at: Square,
    #[serde(rename = "ground")]
    pub region: Region,
    #[serde(rename = "extra")]
    pub is_extra_move: bool,
    pub contest: Contest,
    #[serde(rename = "needs")]
    pub score_to_kill: u16,
    pub is_in_wood: bool,
    pub odds: Odds,
    #[serde(flatten)]
    pub throws: Throws,
    #[serde(skip)]
    pub board: Board,
}

/// An attempt on the King.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Challenge {
    pub man: Man,
    pub at: Square,
    pub face: u16,
    #[serde(rename = "needs")]
    pub score_to_kill: u16,
    /// Where the King stands.
    pub base: Square,
    #[serde(skip)]
    pub board: Board,
}

impl Fight {
    /// The attacker tries to kill outright; if he fails, the defender tries to beat him.
    fn trials(&self, is_attacker_slain: bool) -> Vec<Trial> {
        let Odds { kills, is_slain, drives_back } = self.odds;
        let dice = |faces: [u16; 2]| faces.map(|face| Die { sides: 6, face }).to_vec();
        let mut trials = vec![Trial {
            side: self.attacker.side.name(),
            what: "attack",
            dice: dice(self.throws.attack),
            chances: kills.into(),
            out_of: (kills + is_slain + drives_back).into(),
            won: self.throws.defence.is_none(),
        }];
        if let Some(faces) = self.throws.defence {
            trials.push(Trial {
                side: self.defender.side.name(),
                what: "defence",
                dice: dice(faces),
                chances: is_slain.into(),
                out_of: (is_slain + drives_back).into(),
                won: is_attacker_slain,
            });
        }
        trials
    }
}

impl Recorded for Event {
    fn trials(&self) -> Vec<Trial> {
        let one_die =
            |man: &Man, what, face, score: u16| Trial::of_die(man.side, what, Die { sides: 6, face }, score..=6);
        match self {
            Self::Volley { arrows, .. } => {
                arrows.iter().map(|arrow| one_die(&arrow.archer, "arrow", arrow.face, arrow.score_to_kill)).collect()
            }
            Self::KingSlain(challenge) | Self::ChallengerSlain(challenge) => {
                vec![one_die(&challenge.man, "challenge", challenge.face, challenge.score_to_kill)]
            }
            Self::AttackerSlain(fight) => fight.trials(true),
            Self::DefenderSlain(fight) | Self::Retired { fight, .. } | Self::CapturedForWantOfRoom(fight) => {
                fight.trials(false)
            }
            _ => Vec::new(),
        }
    }

    fn ruling(&self) -> Option<String> {
        let who = |man: &Man, at: Square| format!("{} {} on {at}", man.side, man.name);
        Some(match self {
            Self::Toss { first, .. } => format!("{first} moves first"),
            Self::Volley { slain, .. } if slain.is_empty() => "nobody shot".to_owned(),
            Self::Volley { arrows, slain, .. } => {
                let fatal = slain.iter().filter_map(|man| arrows.iter().find(|arrow| arrow.target == *man));
                let fallen: Vec<_> = fatal.map(|arrow| who(&arrow.target, arrow.to)).collect();
                format!("{} shot", fallen.join(", "))
            }
            Self::DefenderSlain(fight) => format!("{} slain", who(&fight.defender, fight.at)),
            Self::AttackerSlain(fight) => format!("{} slain", who(&fight.attacker, fight.from)),
            Self::Retired { fight, refuge } => format!("{} retires to {refuge}", who(&fight.defender, fight.at)),
            Self::CapturedForWantOfRoom(fight) => format!("{} captured", who(&fight.defender, fight.at)),
            Self::KingSlain(Challenge { man, at, .. }) => format!("{} slays the King", who(man, *at)),
            Self::ChallengerSlain(Challenge { man, at, .. }) => format!("{} slain by the King", who(man, *at)),
            Self::GeneralLost { side } => format!("{side} loses its General"),
            Self::Deployed { .. }
            | Self::Marched { .. }
            | Self::Held { .. }
            | Self::Passed { .. }
            | Self::Rested { .. }
            | Self::TurnLost { .. }
            | Self::PassedOver { .. } => return None,
        })
    }
}
