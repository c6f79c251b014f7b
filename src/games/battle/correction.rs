//! Moving, removing and restoring pieces outside the rules.

use super::battlefield::Battlefield;
use super::event::Event;
use super::piece::Piece;
use super::play;
use super::position::{Battle, Ending};
use super::reader;
use super::square_set::{BOARD, SquareSet};
use crate::notation::{Correction, Reading, Square, lex};
use crate::reason::{Reason, reason};
use crate::rules::Events;
use crate::rules::correcting::OnSquares;
use crate::rules::grid::Highlight;
use crate::rules::seat::Colour;

pub fn correct(game: &mut Battle, correction: &Correction, events: &mut Events<Event>) -> Result<(), Reason> {
    let Some(mut commander) = game.to_move() else { return Ok(()) };
    game.highlights.clear();
    match OnSquares::read(correction, BOARD)? {
        OnSquares::Move { from, to } => {
            require_empty(&game.field, to)?;
            let (piece, origin) = lift(game, from, Highlight::Left)?;
            put(game, to, piece, origin);
        }
        OnSquares::Remove(at) => {
            let (Piece { side, kind }, _) = lift(game, at, Highlight::Fell)?;
            game.losses[side][kind.index()] = game.losses[side][kind.index()].saturating_add(1);
        }
        OnSquares::Restore { side, kind, at } => {
            let Reading::Order(kind) = lex::read(kind, reader::kind) else {
                return Err(reason!("correction.restore_what"));
            };
            require_empty(&game.field, at)?;
            if kind.is_passive() && game.field.has(side, kind) {
                return Err(reason!("battle.only_one", at, kind));
            }
            // Reports tell one piece from another by its origin.
            let is_nobodys = |origin: &Square| game.origins.iter().all(|(_, taken)| taken != *origin);
            let origin = std::iter::once(at).chain(BOARD.around(at, BOARD.ranks)).find(is_nobodys).unwrap_or(at);
            put(game, at, Piece { side, kind }, origin);
            game.losses[side][kind.index()] = game.losses[side][kind.index()].saturating_sub(1);
        }
        OnSquares::EndTurn => commander = commander.next(),
    }
    if Colour::BOTH.into_iter().any(|side| Ending::defeat_of(side, &game.field).is_some()) {
        return Err(reason!("correction.ends_the_game"));
    }
    game.stage = play::next_turn(game, commander, events);
    Ok(())
}

/// Takes a piece off, and gives it with its origin.
fn lift(game: &mut Battle, at: Square, highlight: Highlight) -> Result<(Piece, Square), Reason> {
    let piece = game.field.piece(at).ok_or_else(|| reason!("correction.nobody_there", at, is_king = false))?;
    game.field.clear(SquareSet::of(at));
    game.highlights.add(at, highlight);
    Ok((piece, game.origins.remove(at).unwrap_or(at)))
}

fn put(game: &mut Battle, at: Square, piece: Piece, origin: Square) {
    game.field.put(at, piece);
    game.origins.insert(at, origin);
    game.highlights.add(at, Highlight::Arrived);
}

fn require_empty(field: &Battlefield, at: Square) -> Result<(), Reason> {
    if field.piece(at).is_none() { Ok(()) } else { Err(reason!("correction.occupied", at)) }
}
