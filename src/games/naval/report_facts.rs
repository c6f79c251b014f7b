//! Losses, the roll call and events, in the terms that the reports of all games share.

use std::cmp::Reverse;

use serde_json::{Map, Value};

use super::class::{Class, Weapon};
use super::event::{Event, Salvo, ShipTag};
use super::house_rules::MOST_CLASSES;
use super::position::Naval;
use super::sea::Sea;
use super::ship::{Ship, State};
use super::tables::Reach;
use crate::rules::{Actor, Blow, Deed, Heading, Loss, Manner, Milestone, Move, Reporter, RollCallEntry};

/// A sound ship is worth this many times her class's value, and each hurt takes one off.
const SOUND: u32 = 10;

impl Reporter for Naval {
    const HAS_REPORTS: bool = true;

    fn losses(&self) -> Vec<Loss> {
        losses(&self.sea)
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        roll_call(&self.sea)
    }

    fn house_words(&self) -> Map<String, Value> {
        let classes = self.sea.ships.iter().map(|ship| &ship.class).filter(|class| kind(class) != class.name);
        let words = |class: &Class| {
            [("one", class.name.clone()), ("many", class.plural())]
                .map(|(how, word)| (format!("{how}.{}", kind(class)), word.into()))
        };
        classes.flat_map(words).collect()
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        deeds(event)
    }

    fn milestone(event: &Event) -> Option<Milestone> {
        match event {
            Event::Toss { first, .. } => Some(Milestone::Toss { first: first.name() }),
            _ => None,
        }
    }
}

/// Ships sunk, for each class that a side began with, the most valuable first.
fn losses(sea: &Sea) -> Vec<Loss> {
    let mut ships: Vec<_> = sea.ships.iter().collect();
    ships.sort_by_key(|ship| (ship.side as u8, Reverse(ship.class.value), &ship.class.name));
    let row = |alike: &[&Ship]| {
        let count = alike.iter().filter(|ship| ship.state == State::Sunk).count() as u32;
        Loss { side: alike[0].side.name(), what: alike[0].class.plural(), count }
    };
    ships.chunk_by(|one, next| one.side == next.side && one.class.name == next.class.name).map(row).collect()
}

/// A ship that has withdrawn still counts towards the result.
fn roll_call(sea: &Sea) -> Vec<RollCallEntry> {
    let entry = |ship: &Ship| {
        let hurts = u32::from(ship.damage.waterline + ship.damage.engine) + ship.damage.lost.len() as u32;
        RollCallEntry {
            actor: actor(&ShipTag::from(ship)),
            at: ship.name.to_string(),
            place: None,
            is_in_front: false,
            figures: 1,
            worth: ship.class.value * SOUND.saturating_sub(hurts).max(1),
        }
    };
    sea.ships.iter().filter(|ship| ship.state != State::Sunk).map(entry).collect()
}

fn deeds(event: &Event) -> Vec<Deed> {
    let mishap = |how, ship: &ShipTag| Blow { worth: ship.class.value, ..Blow::mishap(how, actor(ship)) };
    let blows = match event {
        Event::Steamed(run) => {
            let heading = if run.closed { Heading::Forward } else { Heading::Back };
            return vec![Deed::Move(Move { actor: actor(&run.ship), heading, place: None })];
        }
        Event::Fired(salvo) => {
            let setting = Some(if salvo.reach == Reach::Short { "close" } else { "distant" });
            vec![Blow { setting, ..shot(salvo, "shell") }]
        }
        Event::Torpedoed(salvo) => vec![shot(salvo, "torpedo")],
        Event::Rammed { ship, other, sunk } => {
            let rammed = if ship.side == other.side {
                mishap("collision", other)
            } else {
                Blow { by: Some(actor(ship)), manner: Manner::Melee, ..mishap("ram", other) }
            };
            let rammer = mishap(if ship.side == other.side { "collision" } else { "ramming" }, ship);
            let holed = |blow: Blow, hull: &ShipTag| {
                if sunk.contains(hull) {
                    sinking(blow, &hull.class)
                } else {
                    Blow { wounds: vec!["waterline"], ..blow }
                }
            };
            vec![holed(rammed, other), holed(rammer, ship)]
        }
        Event::Grounded { ship, .. } => vec![mishap("grounding", ship)],
        Event::Wrecked { ship, .. } => vec![sinking(mishap("wreck", ship), &ship.class)],
        Event::Withdrew { ship } => vec![mishap("withdrawal", ship)],
        _ => Vec::new(),
    };
    blows.into_iter().map(Deed::Blow).collect()
}

fn shot(salvo: &Salvo, how: &'static str) -> Blow {
    let wounds = salvo.wounds.iter().filter(|wound| !wound.is_idle).map(|wound| match wound.weapon {
        Some(Weapon::Tube) => "tube",
        _ => wound.part.name(),
    });
    let wounds: Vec<_> = wounds.collect();
    let blow = Blow {
        tries: salvo.faces.len() as u32,
        hits: salvo.hits as u32,
        worth: salvo.target.class.value * wounds.len() as u32,
        wounds,
        ..Blow::new(actor(&salvo.ship), Manner::Missile, how, actor(&salvo.target))
    };
    if salvo.sank { sinking(Blow { wounds: Vec::new(), ..blow }, &salvo.target.class) } else { blow }
}

fn sinking(blow: Blow, class: &Class) -> Blow {
    blow.fatal(class.value * SOUND)
}

fn actor(ship: &ShipTag) -> Actor {
    Actor::named(ship.side, &ship.name, kind(&ship.class))
}

/// The key of a class's words. The templates have those of the usual classes.
fn kind(class: &Class) -> &'static str {
    const NUMBERED: [&str; MOST_CLASSES] = [
        "class_0", "class_1", "class_2", "class_3", "class_4", "class_5", "class_6", "class_7", "class_8", "class_9",
        "class_10", "class_11", "class_12", "class_13", "class_14", "class_15",
    ];
    let usual = ["battleship", "cruiser", "destroyer"].into_iter().find(|name| *name == class.name);
    usual.unwrap_or(NUMBERED[class.number])
}
