//! Losses, the roll call and events, in the terms that the reports of all games share.
//!
//! Every figure is worth one, and a gun three.

use super::event::{self, Duel, Event, EventKind, Fall, Step, Test, Volley};
use super::ground::{MELEE_RANGE, Zone};
use super::position::RangeBands;
use super::table_reader::Cover;
use super::unit::{Arm, Casualties, Unit, UnitTag};
use crate::rules::seat::Colour;
use crate::rules::{Actor, Blow, Deed, Heading, Loss, Manner, Milestone, Move, Place, Reporter, RollCallEntry};

impl Reporter for RangeBands {
    const HAS_REPORTS: bool = true;

    fn losses(&self) -> Vec<Loss> {
        losses(self)
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        roll_call(self)
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        deeds(event)
    }

    fn milestone(event: &Event) -> Option<Milestone> {
        matches!(event.kind, EventKind::Deployed(_)).then_some(Milestone::Deployment)
    }
}

fn losses(game: &RangeBands) -> Vec<Loss> {
    let row = |side: Colour, what: &str, count: fn(Casualties) -> u8| {
        let tolls = game.units.iter().filter(|unit| unit.side() == side).map(|unit| u32::from(count(unit.toll)));
        Loss { side: side.name(), what: what.to_owned(), count: tolls.sum() }
    };
    let rows = |side| {
        [
            row(side, "dead", |toll| toll.dead),
            row(side, "wounded", |toll| toll.wounded),
            row(side, "fled", |toll| toll.fled),
        ]
    };
    Colour::BOTH.into_iter().flat_map(rows).collect()
}

/// Those who have got away still count.
fn roll_call(game: &RangeBands) -> Vec<RollCallEntry> {
    let entry = |unit: &Unit| {
        let figures = u32::from(unit.strength()) + u32::from(unit.escaped);
        let actor = actor(&unit.tag);
        let at = unit.tag.name.clone();
        RollCallEntry { actor, at, place: None, is_in_front: false, figures, worth: figures * worth(&unit.tag) }
    };
    game.units.iter().map(entry).filter(|entry| entry.figures > 0).collect()
}

fn deeds(event: &Event) -> Vec<Deed> {
    let blows = match &event.kind {
        EventKind::Moved(moved) => return moved.moves.iter().filter_map(movement).collect(),
        EventKind::Volley(volley) => vec![shot(volley)],
        EventKind::Melee(melee) => melee.duels.iter().map(|duel| fight(duel).at(place(melee.zone))).collect(),
        EventKind::Test(Test { unit, routed: true, fled, .. }) => {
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
    let how = if volley.unit.arm == Arm::Gun {
        "gunfire"
    } else if volley.reach <= MELEE_RANGE {
        "spear"
    } else {
        "rifle"
    };
    let setting = Some(if matches!(volley.cover, Cover::Walls | Cover::Prone) { "covered" } else { "exposed" });
    let blow = Blow::new(actor(&volley.unit), Manner::Missile, how, actor(&volley.target)).at(place(volley.zone));
    with_losses(Blow { setting, tries: volley.faces.len() as u32, hits: volley.hits as u32, ..blow }, &volley.falls)
}

fn fight(Duel { attacker, defender, fall, .. }: &Duel) -> Blow {
    let victor = if fall.unit == attacker.unit { defender } else { attacker };
    let blow = Blow::new(actor(&victor.unit), Manner::Melee, "steel", actor(&fall.unit));
    with_losses(Blow { hits: 1, ..blow }, std::slice::from_ref(fall))
}

fn with_losses(blow: Blow, falls: &[Fall]) -> Blow {
    Blow {
        fallen: falls.len() as u32,
        worth: falls.iter().map(|fall| worth(&fall.unit)).sum(),
        wounds: falls.iter().filter(|fall| fall.was_leader && !fall.was_last).map(|_| "leader").collect(),
        is_final: falls.iter().any(|fall| fall.was_last),
        ..blow
    }
}

fn actor(unit: &UnitTag) -> Actor {
    Actor::named(unit.side, &unit.name, ["foot", "horse", "gun"][unit.arm as usize])
}

fn worth(unit: &UnitTag) -> u32 {
    if unit.arm == Arm::Gun { 3 } else { 1 }
}

/// Zones have one name for both sides, as the diagram labels them.
fn place(zone: Zone) -> Place {
    Place { whose: None, part: ["left", "centre", "right", "rear"][zone as usize] }
}
