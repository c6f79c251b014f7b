//! This game in the terms that reports share.

use super::ChessboardWar;
use super::combat::{Contest, SIX};
use super::event::{Arrow, Event, Fight, Ground};
use super::field::{DEPLOYMENT_DEPTH, Kind, SIZE, Soldier, as_seen_by, base};
use crate::notation::Square;
use crate::rules::seat::Colour;
use crate::rules::{Actor, Blow, Deed, Heading, Manner, Move, Place, RollCallEntry};

pub fn roll_call(game: &ChessboardWar) -> Vec<RollCallEntry> {
    let man = |(at, man): (Square, Soldier)| RollCallEntry {
        actor: actor(man),
        at: at.to_string(),
        place: Some(own_place(man.side, at)),
        is_in_front: as_seen_by(man.side, at).rank >= DEPLOYMENT_DEPTH,
        figures: 1,
        worth: worth(man),
    };
    let king = |side| RollCallEntry {
        actor: king(side),
        at: base(side).to_string(),
        place: None,
        is_in_front: false,
        figures: 0,
        worth: 0,
    };
    Colour::BOTH.into_iter().flat_map(|side| game.field.soldiers(side).map(man).chain([king(side)])).collect()
}

pub fn deeds(event: &Event) -> Vec<Deed> {
    let blows = match *event {
        Event::Marched { man, to, heading, .. } => return vec![march(man, heading, to)],
        Event::Volley { ref arrows, .. } => {
            let shot = |(index, arrow): (usize, &Arrow)| {
                let shot = Blow::new(actor(arrow.archer), Manner::Missile, "arrow", actor(arrow.target));
                let is_dead = arrows[..index].iter().any(|earlier| earlier.face == SIX && earlier.to == arrow.to);
                let shot = Blow { hits: (arrow.face == SIX).into(), ..shot.at(place(arrow.to)) };
                if arrow.face == SIX && !is_dead { shot.fatal(worth(arrow.target)) } else { shot }
            };
            arrows.iter().enumerate().map(shot).collect()
        }
        Event::DefenderSlain(fight) => vec![attack(&fight).fatal(worth(fight.defender))],
        Event::CapturedForWantOfRoom(fight) => {
            vec![Blow { how: "capture", ..attack(&fight).fatal(worth(fight.defender)) }]
        }
        Event::Retired { fight, .. } => vec![attack(&fight)],
        Event::AttackerSlain(fight) => vec![attack(&fight), riposte(actor(fight.defender), fight.attacker, fight.at)],
        Event::KingSlain { man, at, .. } => vec![Blow { hits: 1, is_final: true, ..challenge(man, at) }],
        Event::ChallengerSlain { man, at, .. } => vec![challenge(man, at), riposte(king(!man.side), man, at)],
        _ => Vec::new(),
    };
    blows.into_iter().map(Deed::Blow).collect()
}

fn march(man: Soldier, heading: Heading, to: Square) -> Deed {
    Deed::Move(Move { actor: actor(man), heading, place: Some(wing(man.side, to)) })
}

fn attack(fight: &Fight) -> Blow {
    let how = if fight.attacker.kind == Kind::Horse { "charge" } else { "thrust" };
    let setting = Some(if fight.contest == Contest::Charge { "on_foot" } else { "equal" });
    Blow { setting, ..Blow::new(actor(fight.attacker), Manner::Melee, how, actor(fight.defender)).at(place(fight.at)) }
}

fn challenge(man: Soldier, at: Square) -> Blow {
    Blow::new(actor(man), Manner::Challenge, "challenge", king(!man.side)).at(place(at))
}

fn riposte(by: Actor, man: Soldier, at: Square) -> Blow {
    Blow::new(by, Manner::Riposte, "defence", actor(man)).at(place(at)).fatal(worth(man))
}

fn actor(man: Soldier) -> Actor {
    let kind = ["horse", "archer", "foot"][man.kind as usize];
    Actor { title: man.general.then_some("general"), ..Actor::nameless(man.side, man.post, kind) }
}

fn king(side: Colour) -> Actor {
    Actor { title: Some("king"), ..Actor::nameless(side, base(side), "king") }
}

/// A General carries four turns with him.
fn worth(man: Soldier) -> u32 {
    [4, 3, 2][man.kind as usize] + if man.general { 12 } else { 0 }
}

/// Named for the side whose half of the board it is in.
fn place(square: Square) -> Place {
    own_place(if square.rank <= SIZE / 2 { Colour::White } else { Colour::Black }, square)
}

fn own_place(side: Colour, square: Square) -> Place {
    if Ground::of(side, square) == Ground::OwnGuard { Place::of(side, "guard") } else { wing(side, square) }
}

fn wing(side: Colour, square: Square) -> Place {
    Place::of(side, ["left", "centre", "right"][usize::from((as_seen_by(side, square).file - 1) / (SIZE / 3))])
}
