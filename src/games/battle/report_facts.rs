//! This game's forces, losses and fighting, in the terms that every game's reports share.

use super::event::{Event, Unit, Victim};
use super::piece::{Kind, Piece};
use super::position::Battle;
use super::regions::{Region, is_in_lines};
use super::square_set::BOARD;
use crate::notation::Square;
use crate::rules::seat::Colour;
use crate::rules::{Actor, Blow, Deed, Loss, Manner, Move, Place, Reporter, RollCallEntry};

impl Reporter for Battle {
    const HAS_REPORTS: bool = true;

    fn losses(&self) -> Vec<Loss> {
        let mut rows = Vec::new();
        for side in Colour::BOTH {
            for (kind, count) in self.losses_by_kind(side) {
                rows.push(Loss { side: side.name(), what: kind.plural().to_owned(), count: count.into() });
            }
        }
        rows
    }

    /// Idle pieces are worth nothing, which is what the Ammunition is for.
    fn roll_call(&self) -> Vec<RollCallEntry> {
        let entry = |(at, piece): (Square, Piece)| {
            let unit = self.unit(piece, at);
            RollCallEntry {
                actor: actor(unit),
                at: at.to_string(),
                place: Some(Place::of(piece.side, wing(piece.side, at))),
                is_in_front: BOARD.as_seen_by(piece.side, at).rank > 1,
                figures: 1,
                worth: if self.field.fighters(piece.side).contains(at) { unit.worth.into() } else { 0 },
            }
        };
        self.field.pieces(self.field.occupied()).map(entry).collect()
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        match *event {
            Event::Marched { unit, to, heading, .. } => {
                let side = unit.piece.side;
                vec![Deed::Move(Move { actor: actor(unit), heading, place: Some(Place::of(side, wing(side, to))) })]
            }
            Event::Attacked { unit, ref victims, .. } => {
                victims.iter().map(|victim| Deed::Blow(blow(unit, victim))).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn blow(attacker: Unit, victim: &Victim) -> Blow {
    let kind = attacker.piece.kind;
    let manner = if kind == Kind::Cavalry { Manner::Melee } else { Manner::Missile };
    let blow = Blow::new(actor(attacker), manner, kind.name(), actor(victim.unit));
    blow.at(place(victim.at)).fatal(victim.unit.worth.into())
}

fn actor(Unit { piece, origin, .. }: Unit) -> Actor {
    let name = piece.kind.name();
    Actor { title: piece.kind.is_passive().then_some(name), ..Actor::nameless(piece.side, origin, name) }
}

/// The ground between the armies is nobody's, and is named as White sees it.
fn place(square: Square) -> Place {
    match Colour::BOTH.into_iter().find(|side| is_in_lines(*side, square)) {
        Some(side) => Place::of(side, "lines"),
        None => Place { whose: None, part: wing(Colour::White, square) },
    }
}

fn wing(side: Colour, square: Square) -> &'static str {
    match Region::wing(side, square) {
        Region::Left => "left",
        Region::Right => "right",
        _ => "centre",
    }
}
