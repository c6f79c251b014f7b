//! The events of a battle, with the dice that decided them, and how a record states them.

use serde::Serialize;

use super::ground::{Band, Ground, Zone};
use super::table_reader::{Cover, MoraleTest};
use super::unit::{Fate, UnitTag};
use crate::dice::{Dice, Die, Role};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Recorded, Trial};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    #[serde(flatten)]
    pub kind: EventKind,
    /// One of several turns fought at a stroke, which a report leaves to [`EventKind::Fought`].
    pub summed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum EventKind {
    Deployed(Deployed),
    Moved(Moved),
    Volley(Volley),
    Melee(Melee),
    Test(Test),
    /// The turns just ended, in brief.
    Fought {
        turns: Vec<TurnSummary>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Deployed {
    pub side: Colour,
    pub defending: bool,
    pub ground: Ground,
    pub units: Vec<UnitTag>,
    /// For each of the ground's zones.
    pub figures: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moved {
    pub turn: u8,
    pub side: Colour,
    pub defending: bool,
    pub groups: Vec<MoveGroup>,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Move {
    pub unit: UnitTag,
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
    pub fn at_or_under(need: u8, unit: &UnitTag, purpose: &'static str, dice: &mut dyn Dice) -> Self {
        dice.call(&|| unit.call(purpose, Role::Test).needing(1..=need.into()));
        let face = dice.roll(6);
        Self { need, face, passed: face <= need.into() }
    }

    fn trial(self, unit: &UnitTag, what: &'static str) -> Trial {
        Trial::of_die(unit.side, what, Die { sides: 6, face: self.face }, 1..=self.need.into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Volley {
    /// The draw that gave this side the shot.
    pub card: Option<u16>,
    pub unit: UnitTag,
    pub reach: u8,
    pub target: UnitTag,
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
    pub unit: UnitTag,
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
    pub unit: UnitTag,
    pub bonus: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Test {
    pub unit: UnitTag,
    pub trial: MoraleTest,
    pub roll: Roll,
    pub leader: bool,
    pub routed: bool,
    /// The figures that ran, if it was routed.
    pub fled: u8,
}

impl Duel {
    /// One man's win is the other's loss, so it counts for both.
    fn trials(&self) -> [Trial; 2] {
        [(0, &self.attacker, self.chances), (1, &self.defender, self.out_of - self.chances)].map(
            |(at, man, chances)| Trial {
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
    fn trials(&self) -> Vec<Trial> {
        match &self.kind {
            EventKind::Moved(Moved { moves, .. }) => {
                let rolls =
                    moves.iter().flat_map(|made| [(made, made.withdrawal, "withdrawal"), (made, made.close, "nerve")]);
                rolls.filter_map(|(made, roll, what)| Some(roll?.trial(&made.unit, what))).collect()
            }
            EventKind::Volley(Volley { unit, need, faces, .. }) => {
                let shot = |face| Trial::of_die(unit.side, "shot", Die { sides: 20, face }, 1..=(*need).into());
                faces.iter().copied().map(shot).collect()
            }
            EventKind::Melee(Melee { duels, .. }) => duels.iter().flat_map(Duel::trials).collect(),
            EventKind::Test(Test { unit, roll, .. }) => vec![roll.trial(unit, "nerve")],
            EventKind::Deployed(_) | EventKind::Fought { .. } => Vec::new(),
        }
    }

    fn ruling(&self) -> Option<String> {
        Some(match &self.kind {
            EventKind::Deployed(Deployed { side, ground, figures, .. }) => {
                let zones = ground.zones.iter().zip(figures).map(|(zone, figures)| format!("{figures} {zone}"));
                format!("{side} deploys {}", zones.collect::<Vec<_>>().join(" "))
            }
            EventKind::Moved(Moved { moves, .. }) if moves.is_empty() => return None,
            EventKind::Moved(Moved { turn, moves, .. }) => {
                listed(format!("turn {turn}"), moves.iter().map(Move::ruling))
            }
            EventKind::Volley(Volley { unit, target, zone, hits, falls, .. }) => listed(
                format!("{} fire at {} {zone}, hits {hits}", unit.name, target.name),
                falls.iter().map(Fall::ruling),
            ),
            EventKind::Melee(Melee { zone, duels, .. }) => {
                listed(format!("melee {zone}"), duels.iter().map(|duel| duel.fall.ruling()))
            }
            EventKind::Test(Test { unit, trial, roll, routed, .. }) => {
                let trial = ["close", "stand", "shaken", "pinned", "critical"][*trial as usize];
                let verdict = if roll.passed { "pass" } else { "fail" };
                let sequel = if *routed { " and flee" } else { "" };
                format!("{} {verdict} {trial}{sequel}", unit.name)
            }
            EventKind::Fought { .. } => return None,
        })
    }
}

fn listed(head: String, items: impl Iterator<Item = String>) -> String {
    items.fold(head, |list, item| list + ", " + &item)
}

impl Move {
    fn ruling(&self) -> String {
        let name = &self.unit.name;
        let band = self.band;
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

/// Units of one side that did the same thing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoveGroup {
    pub step: Step,
    pub defending: bool,
    pub units: Vec<UnitTag>,
    pub is_whole_force: bool,
    /// The range to the enemy, if it is the same for all.
    pub range: Option<u8>,
}

/// One turn, as a report would tell it in brief.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TurnSummary {
    pub turn: u8,
    /// Each side's most notable move.
    #[serde(skip)]
    pub moves: Vec<MoveGroup>,
    pub headline: Option<MoveGroup>,
    /// In the order in which the sides opened fire.
    pub fire: Vec<FireSummary>,
    pub melee_zones: Vec<Zone>,
    pub at_works: bool,
    pub lost_in_melee: ByColour<u16>,
    pub destroyed: Vec<UnitTag>,
    pub routed: Vec<UnitTag>,
    pub pinned: Vec<UnitTag>,
    pub leaderless: Vec<UnitTag>,
    /// Morale tests and withdrawal dice.
    pub tests: usize,
    pub failed: usize,
}

/// All of one side's shooting.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FireSummary {
    pub side: Colour,
    pub weapons: Weapons,
    pub dice: usize,
    /// Of the twenty faces of every die, how many would have hit.
    pub chances: usize,
    pub hits: usize,
    pub felled: usize,
    /// The units that lost figures, the worst hit first.
    pub sufferers: Vec<UnitTag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Weapons {
    Guns,
    Spears,
    Firearms,
    Mixed,
}
