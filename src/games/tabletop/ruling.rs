//! Events as the record states them, and as luck is reckoned from them.

use super::event::{Call, Charge, Event, Handful, Harm, Hitch, March, Melee, Retreat, Roll, Throws, Upshot, Volley};
use crate::dice::Die;
use crate::rules::geometry::Pose;
use crate::rules::seat::Colour;
use crate::rules::{Recorded, Trial};

fn stand(pose: Pose) -> String {
    format!("{} {}", pose.place, pose.heading)
}

fn march(it: &March) -> String {
    let formed = it.formed.map(|formation| format!(" {}", formation.name())).unwrap_or_default();
    let hitch = it.hitch.as_ref().map_or("", |hitch| match hitch {
        Hitch::Engaged => " in melee",
        Hitch::Rallying => " rallying",
        Hitch::Pinned(_) => " pinned",
        Hitch::Blocked(_) => " blocked",
        Hitch::Edge => " at the edge",
        Hitch::NoRoomToForm(_) | Hitch::NoRoomToWheel => " cramped",
        Hitch::Gone(_) | Hitch::Absent(_) | Hitch::NoEnemy => " with no object",
    });
    format!("{} at {}{formed}{hitch}", it.unit.name, stand(it.to))
}

fn harm(it: &Harm) -> String {
    format!("hits {} falls {}{}", it.hits, it.fallen, if it.is_destroyed { " destroyed" } else { "" })
}

fn volley(it: &Volley) -> String {
    format!("{} shoots {} at {} {}", it.unit.name, it.target.name, it.range, harm(&it.harm))
}

fn retreat(it: &Retreat) -> String {
    match it.fled {
        0 => format!("{} retires {} to {}", it.unit.name, it.distance, stand(it.to)),
        _ => format!("{} is driven off the table", it.unit.name),
    }
}

fn charge(it: &Charge) -> Vec<String> {
    let upshot = match it.upshot {
        Upshot::Short => "falls short of",
        Upshot::Balked => "balks at",
        Upshot::ShotDown => "is shot down before",
        Upshot::Home => "charges",
    };
    let charge = format!("{} {upshot} {} at {}", it.unit.name, it.target.name, stand(it.to));
    it.canister.iter().map(volley).chain([charge]).chain(it.retreat.iter().map(retreat)).collect()
}

fn rolled(side: Colour, what: &'static str, roll: &Roll) -> Trial {
    Trial::of_die(side, what, Die { sides: 6, face: roll.face }, roll.least..=roll.most)
}

fn each(side: Colour, what: &'static str, dice: &Handful, needs: u16) -> impl Iterator<Item = Trial> {
    dice.faces.iter().map(move |face| Trial::of_die(side, what, Die { sides: 6, face: *face }, needs..=6))
}

fn of_volley(it: &Volley) -> impl Iterator<Item = Trial> {
    let thrown = each(it.unit.side, "shot", &it.aim, it.needs).chain(each(it.unit.side, "pips", &it.effect, 4));
    thrown.chain(each(it.target.side, "save", &it.harm.saves, it.harm.saves_on))
}

/// How many of the 36 falls of two dice put the first at least so far ahead.
fn leads_by(margin: i32) -> u32 {
    (1..=6).flat_map(|one| (1..=6).map(move |other| one - other)).filter(|lead| *lead >= margin).count() as u32
}

fn of_melee(melee: &Melee, side: Colour) -> Vec<Trial> {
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
            let pairs = bouts.iter().flat_map(|bout| bout.dice[side].faces.iter().zip(&bout.dice[!side].faces));
            let chances = leads_by((*margin).into());
            pairs.map(|(own, other)| trial("duel", vec![*own], chances, 36, *own >= other + margin)).collect()
        }
        Throws::Pooled { dice, .. } => each(side, "pips", &dice[side], 4).collect(),
    };
    trials.extend(melee.parties[side].iter().flat_map(|it| each(side, "save", &it.harm.saves, it.harm.saves_on)));
    trials
}

impl Recorded for Event {
    fn ruling(&self) -> Option<String> {
        let parts: Vec<String> = match self {
            Self::Reserves { calls, .. } => {
                let call = |it: &Call| match it.arrived {
                    Some(pose) => format!("{} arrives at {}", it.unit.name, stand(pose)),
                    None => format!("{} is delayed", it.unit.name),
                };
                calls.iter().map(call).collect()
            }
            Self::Marched { marches, .. } => marches.iter().map(march).collect(),
            Self::Fired { volleys, .. } => volleys.iter().map(volley).collect(),
            Self::Charged(it) => charge(it),
            Self::Melee(Melee { parties, retreats, .. }) => {
                let all = parties.white.iter().chain(&parties.black);
                let fought = all.map(|it| format!("{} in melee {}", it.unit.name, harm(&it.harm)));
                fought.chain(retreats.iter().map(retreat)).collect()
            }
            Self::Tested { unit, retreat: went, .. } => {
                vec![went.as_ref().map_or_else(|| format!("{} stands", unit.name), retreat)]
            }
            Self::Broke { unit, fled, .. } => vec![format!("{} breaks with {fled} left", unit.name)],
            Self::Taken { side, place } => vec![format!("{side} holds {}", place.name)],
            Self::Nightfall { left, .. } => {
                Colour::BOTH.map(|side| format!("{side} has {} left of {}", left[side].0, left[side].1)).into()
            }
        };
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    fn trials(&self) -> Vec<Trial> {
        match self {
            Self::Reserves { calls, .. } => {
                calls.iter().filter_map(|it| Some(rolled(it.unit.side, "reserve", it.roll.as_ref()?))).collect()
            }
            Self::Fired { volleys, .. } => volleys.iter().flat_map(of_volley).collect(),
            Self::Charged(it) => {
                let tests = [(&it.unit, &it.nerve), (&it.target, &it.stand)];
                let tests =
                    tests.into_iter().filter_map(|(unit, roll)| Some(rolled(unit.side, "nerve", roll.as_ref()?)));
                tests.chain(it.canister.iter().flat_map(of_volley)).collect()
            }
            Self::Melee(melee) => Colour::BOTH.into_iter().flat_map(|side| of_melee(melee, side)).collect(),
            Self::Tested { unit, roll, .. } => vec![rolled(unit.side, "nerve", roll)],
            Self::Marched { .. } | Self::Broke { .. } | Self::Taken { .. } | Self::Nightfall { .. } => Vec::new(),
        }
    }
}
