//! This game in the terms that reports share.

use super::Battle;
use super::event::{Event, Unit};
use super::piece::Kind;
use super::squares::Board;
use crate::notation::Square;
use crate::rules::seat::Colour;
use crate::rules::{Actor, Blow, Deed, Manner, Move, Place, RollCallEntry};

/// Idle pieces are worth nothing, which is what the Ammunition is for.
pub fn roll_call(game: &Battle) -> Vec<RollCallEntry> {
    let posts = game.field.pieces(game.field.occupied()).map(|(at, piece)| RollCallEntry {
        actor: actor(Unit { piece, post: game.posts.get(at).unwrap_or(at) }),
        at: at.to_string(),
        place: Some(Place::of(piece.side, wing(piece.side, at))),
        is_in_front: Board::as_seen_by(piece.side, at).rank > 1,
        figures: 1,
        worth: if game.field.fighters(piece.side).contains(at) { piece.kind.worth() } else { 0 },
    });
    posts.collect()
}

pub fn deeds(event: &Event) -> Vec<Deed> {
    match *event {
        Event::Marched { unit, to, heading, .. } => {
            let side = unit.piece.side;
            vec![Deed::Move(Move { actor: actor(unit), heading, place: Some(Place::of(side, wing(side, to))) })]
        }
        Event::Attacked { unit, ref victims, .. } => {
            let by = actor(unit);
            let manner = if unit.piece.kind == Kind::Cavalry { Manner::Melee } else { Manner::Missile };
            let blows = victims.iter().map(|victim| {
                let blow = Blow::new(by.clone(), manner, by.kind, actor(victim.unit));
                Deed::Blow(blow.at(place(victim.at)).fatal(victim.unit.piece.kind.worth()))
            });
            blows.collect()
        }
        _ => Vec::new(),
    }
}

fn actor(Unit { piece, post }: Unit) -> Actor {
    let kind = ["general", "ammunition", "gun", "shell", "cavalry", "infantry"][piece.kind as usize];
    Actor { title: piece.kind.is_passive().then_some(kind), ..Actor::nameless(piece.side, post, kind) }
}

/// The ground between the armies is nobody's, and is named as White sees it.
fn place(square: Square) -> Place {
    match square.rank {
        ..=2 => Place::of(Colour::White, "lines"),
        7.. => Place::of(Colour::Black, "lines"),
        _ => Place { whose: None, part: wing(Colour::White, square) },
    }
}

fn wing(side: Colour, square: Square) -> &'static str {
    match Board::as_seen_by(side, square).file {
        ..=2 => "left",
        7.. => "right",
        _ => "centre",
    }
}
