//! What happened and why, with the dice that decided it.

use serde::Serialize;

use super::account::{Account, Group};
use super::ground::{Band, Ground, Zone};
use super::tables::{Cover, Trial};
use super::unit::{Fate, Tag};
use crate::dice::{Dice, Die};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{self, Recorded};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    #[serde(flatten)]
    pub deed: Deed,
    /// One of several turns fought at a stroke, which a report leaves to [`Deed::Fought`].
    pub summed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Deed {
    Deployed(Deployed),
    Moved(Moved),
    Volley(Volley),
    Melee(Melee),
    Test(Test),
    /// The turns just ended, in brief.
    Fought {
        turns: Vec<Account>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Deployed {
    pub side: Colour,
    pub defending: bool,
    pub ground: Ground,
    pub units: Vec<Tag>,
    /// For each of the ground's zones.
    pub figures: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moved {
    pub turn: u8,
    pub side: Colour,
    pub defending: bool,
    pub groups: Vec<Group>,
    pub moves: Vec<Move>,
}

impl Moved {
    /// `present` is how many units the side had on the field.
    pub fn new(turn: u8, side: Colour, defending: bool, present: usize, moves: Vec<Move>) -> Self {
        Self { turn, side, defending, groups: Group::all(&moves, defending, present), moves }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Move {
    pub unit: Tag,
    pub step: Step,
    pub band: Band,
    /// To the nearest enemy, afterwards.
    pub range: Option<u8>,
    pub withdrawal: Option<Roll>,
    pub close: Option<Roll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Step {
    Advanced,
    /// Spent the turn in getting over the works.
    Crossed,
    Charged,
    /// Failed the test to close.
    Balked,
    Retired,
    /// Failed the withdrawal die.
    Delayed,
    Escaped,
    Shifted {
        from: Zone,
        to: Zone,
    },
    SentFigure {
        from: Zone,
        to: Zone,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Roll {
    pub need: u8,
    pub face: u16,
    pub passed: bool,
}

impl Roll {
    pub fn at_or_under(need: u8, dice: &mut dyn Dice) -> Self {
        let face = dice.roll(6);
        Self { need, face, passed: face <= need.into() }
    }

    fn trial(self, unit: &Tag, what: &'static str) -> rules::Trial {
        rules::Trial::of_die(unit.side, what, Die { sides: 6, face: self.face }, 1..=self.need.into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Volley {
    /// The draw that gave this side the shot.
    pub card: Option<u16>,
    pub unit: Tag,
    pub reach: u8,
    pub target: Tag,
    pub zone: Zone,
    pub range: u8,
    pub cover: Cover,
    pub need: u8,
    pub faces: Vec<u16>,
    pub hits: usize,
    pub falls: Vec<Fall>,
}

/// The loss of one figure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fall {
    pub unit: Tag,
    pub fate: Fate,
    pub card: Option<u16>,
    pub leader_die: Option<LeaderDie>,
    pub was_leader: bool,
    pub was_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LeaderDie {
    pub sides: u8,
    pub face: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Melee {
    pub zone: Zone,
    pub at_works: bool,
    pub lost: ByColour<u16>,
    pub duels: Vec<Duel>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Duel {
    pub attacker: Fighter,
    pub defender: Fighter,
    /// The attacker's odds.
    pub chances: usize,
    pub out_of: usize,
    /// The attacker's face and the defender's; all but the last pair were ties.
    pub throws: Vec<[u16; 2]>,
    pub fall: Fall,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fighter {
    pub unit: Tag,
    pub bonus: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Test {
    pub unit: Tag,
    pub trial: Trial,
    pub roll: Roll,
    pub leader: bool,
    pub routed: bool,
    /// The figures that ran, if it was routed.
    pub fled: u8,
}

impl Duel {
    /// One man's win is the other's loss, so it counts for both.
    fn trials(&self) -> [rules::Trial; 2] {
        [(0, &self.attacker, self.chances), (1, &self.defender, self.out_of - self.chances)].map(
            |(at, man, chances)| rules::Trial {
                side: man.unit.side.name(),
                what: "duel",
                dice: self.throws.iter().map(|throw| Die { sides: 6, face: throw[at] }).collect(),
                chances: chances as u32,
                out_of: self.out_of as u32,
                won: self.fall.unit.side != man.unit.side,
            },
        )
    }
}

impl Recorded for Event {
    fn trials(&self) -> Vec<rules::Trial> {
        match &self.deed {
            Deed::Moved(Moved { moves, .. }) => {
                let rolls = moves.iter().flat_map(|it| [(it, it.withdrawal, "withdrawal"), (it, it.close, "nerve")]);
                rolls.filter_map(|(it, roll, what)| Some(roll?.trial(&it.unit, what))).collect()
            }
            Deed::Volley(Volley { unit, need, faces, .. }) => {
                let shot = |face| rules::Trial::of_die(unit.side, "shot", Die { sides: 20, face }, 1..=(*need).into());
                faces.iter().copied().map(shot).collect()
            }
            Deed::Melee(Melee { duels, .. }) => duels.iter().flat_map(Duel::trials).collect(),
            Deed::Test(Test { unit, roll, .. }) => vec![roll.trial(unit, "nerve")],
            Deed::Deployed(_) | Deed::Fought { .. } => Vec::new(),
        }
    }

    fn ruling(&self) -> Option<String> {
        Some(match &self.deed {
            Deed::Deployed(Deployed { side, ground, figures, .. }) => {
                let zones = ground.zones.iter().zip(figures).map(|(zone, figures)| format!("{figures} {zone}"));
                format!("{side} deploys {}", zones.collect::<Vec<_>>().join(" "))
            }
            Deed::Moved(Moved { moves, .. }) if moves.is_empty() => return None,
            Deed::Moved(Moved { turn, moves, .. }) => listed(format!("turn {turn}"), moves.iter().map(Move::ruling)),
            Deed::Volley(Volley { unit, target, zone, hits, falls, .. }) => listed(
                format!("{} fire at {} {zone}, hits {hits}", unit.name, target.name),
                falls.iter().map(Fall::ruling),
            ),
            Deed::Melee(Melee { zone, duels, .. }) => {
                listed(format!("melee {zone}"), duels.iter().map(|duel| duel.fall.ruling()))
            }
            Deed::Test(Test { unit, trial, roll, routed, .. }) => {
                let trial = ["close", "stand", "shaken", "pinned", "critical"][*trial as usize];
                let (verdict, sequel) =
                    (if roll.passed { "pass" } else { "fail" }, if *routed { " and flee" } else { "" });
                format!("{} {verdict} {trial}{sequel}", unit.name)
            }
            Deed::Fought { .. } => return None,
        })
    }
}

fn listed(head: String, items: impl Iterator<Item = String>) -> String {
    items.fold(head, |list, item| list + ", " + &item)
}

impl Move {
    fn ruling(&self) -> String {
        let (name, band) = (&self.unit.name, self.band);
        match self.step {
            Step::Advanced => format!("{name} advance to {band}"),
            Step::Crossed => format!("{name} cross the works"),
            Step::Charged => format!("{name} close to {band}"),
            Step::Balked => format!("{name} fail to close"),
            Step::Retired => format!("{name} retreat to {band}"),
            Step::Delayed => format!("{name} fail to move"),
            Step::Escaped => format!("{name} slip away"),
            Step::Shifted { from, to } => format!("{name} shift {from} to {to} band {band}"),
            Step::SentFigure { from, to } => format!("{name} shift a figure {from} to {to}"),
        }
    }
}

impl Fall {
    fn ruling(&self) -> String {
        let fate = match self.fate {
            Fate::Dead => "dead",
            Fate::Wounded => "wounded",
            Fate::Fled => "fled",
        };
        format!("{} {} {fate}", self.unit.name, if self.was_leader { "leader" } else { "figure" })
    }
}
