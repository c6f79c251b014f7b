//! This game in the terms that reports share. Every figure is worth one, and a gun three.

use super::RangeBands;
use super::event::{self, Duel, Event, Fall, Step, Test, Volley};
use super::ground::{MELEE_RANGE, Zone};
use super::tables::Cover;
use super::unit::{Arm, Tag, Unit};
use crate::rules::{Actor, Blow, Deed, Heading, Manner, Move, Place, RollCallEntry};

/// Those who have got away still count.
pub fn roll_call(game: &RangeBands) -> Vec<RollCallEntry> {
    let post = |unit: &Unit| {
        let figures = u32::from(unit.strength()) + u32::from(unit.escaped);
        let (actor, at) = (actor(&unit.tag), unit.tag.name.clone());
        RollCallEntry { actor, at, place: None, is_in_front: false, figures, worth: figures * worth(&unit.tag) }
    };
    game.units.iter().map(post).filter(|post| post.figures > 0).collect()
}

pub fn deeds(event: &Event) -> Vec<Deed> {
    let blows = match &event.deed {
        event::Deed::Moved(moved) => return moved.moves.iter().filter_map(movement).collect(),
        event::Deed::Volley(volley) => vec![shot(volley)],
        event::Deed::Melee(melee) => melee.duels.iter().map(|duel| fight(duel).at(place(melee.zone))).collect(),
        event::Deed::Test(Test { unit, routed: true, fled, .. }) => {
            let fallen = u32::from(*fled);
            vec![Blow { fallen, worth: fallen * worth(unit), is_final: true, ..Blow::mishap("rout", actor(unit)) }]
        }
        _ => Vec::new(),
    };
    blows.into_iter().map(Deed::Blow).collect()
}

fn movement(made: &event::Move) -> Option<Deed> {
    let heading = match made.step {
        Step::Advanced | Step::Crossed | Step::Charged => Heading::Forward,
        Step::Retired | Step::Escaped => Heading::Back,
        Step::Shifted { .. } | Step::SentFigure { .. } => Heading::Across,
        Step::Balked | Step::Delayed => return None,
    };
    Some(Deed::Move(Move { actor: actor(&made.unit), heading, place: None }))
}

fn shot(volley: &Volley) -> Blow {
    let how = match volley.unit.arm {
        Arm::Gun => "gunfire",
        _ if volley.reach <= MELEE_RANGE => "spear",
        _ => "rifle",
    };
    let setting = Some(if matches!(volley.cover, Cover::Walls | Cover::Prone) { "covered" } else { "exposed" });
    let blow = Blow::new(actor(&volley.unit), Manner::Missile, how, actor(&volley.target)).at(place(volley.zone));
    toll(Blow { setting, tries: volley.faces.len() as u32, hits: volley.hits as u32, ..blow }, &volley.falls)
}

fn fight(Duel { attacker, defender, fall, .. }: &Duel) -> Blow {
    let victor = if fall.unit == attacker.unit { defender } else { attacker };
    let blow = Blow::new(actor(&victor.unit), Manner::Melee, "steel", actor(&fall.unit));
    toll(Blow { hits: 1, ..blow }, std::slice::from_ref(fall))
}

fn toll(blow: Blow, falls: &[Fall]) -> Blow {
    Blow {
        fallen: falls.len() as u32,
        worth: falls.iter().map(|fall| worth(&fall.unit)).sum(),
        wounds: falls.iter().filter(|fall| fall.was_leader && !fall.was_last).map(|_| "leader").collect(),
        is_final: falls.iter().any(|fall| fall.was_last),
        ..blow
    }
}

fn actor(unit: &Tag) -> Actor {
    Actor::named(unit.side, &unit.name, ["foot", "horse", "gun"][unit.arm as usize])
}

fn worth(unit: &Tag) -> u32 {
    if unit.arm == Arm::Gun { 3 } else { 1 }
}

/// Zones have one name for both sides, as the diagram labels them.
fn place(zone: Zone) -> Place {
    Place { whose: None, part: ["left", "centre", "right", "rear"][zone as usize] }
}
