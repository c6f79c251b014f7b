//! How a record states each event, and the chances that its dice took.

use super::event::{
    Call, Charge, ChargeResult, DiceRoll, Event, Harm, Hitch, March, Melee, Posting, Retreat, Roll, Throws, Volley,
};
use super::troops::Arm;
use crate::dice::Die;
use crate::rules::geometry::Pose;
use crate::rules::seat::Colour;
use crate::rules::{Recorded, Trial};

fn pose_text(pose: Pose) -> String {
    format!("{} {}", pose.place, pose.heading)
}

fn march_text(march: &March) -> String {
    let formed = march.formed.map(|formation| format!(" {}", formation.name())).unwrap_or_default();
    let hitch = march.hitch.as_ref().map_or("", |hitch| match hitch {
        Hitch::Engaged => " in melee",
        Hitch::Rallying => " rallying",
        Hitch::Pinned(_) => " pinned",
        Hitch::Blocked(_) => " blocked",
        Hitch::Barred(_) => " barred",
        Hitch::Edge => " at the edge",
        Hitch::NoRoomToForm(_) | Hitch::NoRoomToWheel => " cramped",
        Hitch::Gone(_) | Hitch::Absent(_) | Hitch::NoEnemy => " with no object",
    });
    format!("{} at {}{formed}{hitch}", march.unit.name, pose_text(march.to))
}

fn harm_text(harm: &Harm) -> String {
    format!("hits {} falls {}{}", harm.hits, harm.fallen, if harm.is_destroyed { " destroyed" } else { "" })
}

fn volley_text(volley: &Volley) -> String {
    format!("{} shoots {} at {} {}", volley.unit.name, volley.target.name, volley.range, harm_text(&volley.harm))
}

fn retreat_text(retreat: &Retreat) -> String {
    match retreat.fled {
        0 => format!("{} retires {} to {}", retreat.unit.name, retreat.distance, pose_text(retreat.to)),
        _ => format!("{} is driven off the table", retreat.unit.name),
    }
}

fn charge_text(charge: &Charge) -> Vec<String> {
    let verb = match charge.result {
        ChargeResult::Short => "falls short of",
        ChargeResult::Balked => "balks at",
        ChargeResult::ShotDown => "is shot down before",
        ChargeResult::Home => "charges",
    };
    let result = format!("{} {verb} {} at {}", charge.unit.name, charge.target.name, pose_text(charge.to));
    charge.canister.iter().map(volley_text).chain([result]).chain(charge.retreat.iter().map(retreat_text)).collect()
}

fn roll_trial(side: Colour, what: &'static str, roll: &Roll) -> Trial {
    Trial::of_die(side, what, Die { sides: 6, face: roll.face }, roll.least..=roll.most)
}

fn dice_trials(side: Colour, what: &'static str, dice: &DiceRoll, needs: u16) -> impl Iterator<Item = Trial> {
    dice.faces.iter().map(move |face| Trial::of_die(side, what, Die { sides: 6, face: *face }, needs..=6))
}

fn volley_trials(volley: &Volley) -> impl Iterator<Item = Trial> {
    let shots = dice_trials(volley.unit.side, "shot", &volley.aim, volley.needs);
    let pips = dice_trials(volley.unit.side, "pips", &volley.effect, 4);
    let saves = dice_trials(volley.target.side, "save", &volley.harm.saves, volley.harm.saves_on);
    shots.chain(pips).chain(saves)
}

/// How many of the 36 falls of two dice put the first at least so far ahead.
fn leads_by(margin: i32) -> u32 {
    (1..=6).flat_map(|one| (1..=6).map(move |other| one - other)).filter(|lead| *lead >= margin).count() as u32
}

fn melee_trials(melee: &Melee, side: Colour) -> Vec<Trial> {
    let trial = |what, faces: Vec<u16>, chances, out_of, won| {
        let dice = faces.into_iter().map(|face| Die { sides: 6, face }).collect();
        Trial { side: side.name(), what, dice, chances, out_of, won }
    };
    let mut trials = match &melee.throws {
        Throws::Opposed { bonus, rounds, .. } => {
            let [wins, losses] = [side, !side].map(|side| leads_by(1 + bonus[!side] - bonus[side]));
            let faces = rounds.iter().map(|round| round[side]).collect();
            vec![trial("melee", faces, wins, wins + losses, melee.loser != Some(side))]
        }
        Throws::Paired { bouts, margin } => {
            let mut duels = Vec::new();
            for bout in bouts {
                let needed = i32::from(*margin) + bout.bonus[!side] - bout.bonus[side];
                for (own, other) in bout.dice[side].faces.iter().zip(&bout.dice[!side].faces) {
                    let has_killed = i32::from(*own) - i32::from(*other) >= needed;
                    duels.push(trial("duel", vec![*own], leads_by(needed), 36, has_killed));
                }
            }
            duels
        }
        Throws::Pooled { dice, .. } => dice_trials(side, "pips", &dice[side], 4).collect(),
    };
    for combatant in &melee.parties[side] {
        trials.extend(dice_trials(side, "save", &combatant.harm.saves, combatant.harm.saves_on));
    }
    trials
}

impl Recorded for Event {
    fn ruling(&self) -> Option<String> {
        let parts: Vec<String> = match self {
            Self::Deployed { postings, .. } => {
                let posting =
                    |it: &Posting| format!("{} at {} {}", it.unit.name, pose_text(it.at), it.formation.name());
                postings.iter().map(posting).collect()
            }
            Self::Reserves { calls, .. } => {
                let call = |call: &Call| match call.arrived {
                    Some(pose) => format!("{} arrives at {}", call.unit.name, pose_text(pose)),
                    None => format!("{} is delayed", call.unit.name),
                };
                calls.iter().map(call).collect()
            }
            Self::Marched { marches, is_plainly_recorded: true, .. } => {
                let moved = marches.iter().filter(|march| march.has_changed && march.unit.arm != Arm::General);
                moved.map(|march| march_text(&March { hitch: None, ..march.clone() })).collect()
            }
            Self::Marched { marches, .. } => marches.iter().map(march_text).collect(),
            Self::Fired { volleys, .. } => volleys.iter().map(volley_text).collect(),
            Self::Charged(charge) => charge_text(charge),
            Self::Melee(Melee { parties, retreats, .. }) => {
                let all = parties.white.iter().chain(&parties.black);
                let fought =
                    all.map(|combatant| format!("{} in melee {}", combatant.unit.name, harm_text(&combatant.harm)));
                fought.chain(retreats.iter().map(retreat_text)).collect()
            }
            Self::Tested { unit, retreat: went, .. } => match went {
                Some(retreat) => vec![retreat_text(retreat)],
                None => vec![format!("{} stands", unit.name)],
            },
            Self::Broke { unit, fled, .. } => vec![format!("{} breaks with {fled} left", unit.name)],
            Self::Taken { side, place } => vec![format!("{side} holds {}", place.name)],
            Self::Nightfall { left, .. } => {
                Colour::BOTH.map(|side| format!("{side} has {} left of {}", left[side].0, left[side].1)).into()
            }
        };
        // A record is in ASCII, and a name may not be.
        (!parts.is_empty()).then(|| deunicode::deunicode(&parts.join(", ")))
    }

    fn trials(&self) -> Vec<Trial> {
        match self {
            Self::Reserves { calls, .. } => calls
                .iter()
                .filter_map(|call| Some(roll_trial(call.unit.side, "reserve", call.roll.as_ref()?)))
                .collect(),
            Self::Fired { volleys, .. } => volleys.iter().flat_map(volley_trials).collect(),
            Self::Charged(charge) => {
                let tests = [(&charge.unit, &charge.nerve), (&charge.target, &charge.stand)];
                let tests =
                    tests.into_iter().filter_map(|(unit, roll)| Some(roll_trial(unit.side, "nerve", roll.as_ref()?)));
                tests.chain(charge.canister.iter().flat_map(volley_trials)).collect()
            }
            Self::Melee(melee) => Colour::BOTH.into_iter().flat_map(|side| melee_trials(melee, side)).collect(),
            Self::Tested { unit, roll, .. } => vec![roll_trial(unit.side, "nerve", roll)],
            Self::Deployed { .. }
            | Self::Marched { .. }
            | Self::Broke { .. }
            | Self::Taken { .. }
            | Self::Nightfall { .. } => Vec::new(),
        }
    }
}
