//! Moving, removing and restoring soldiers outside the rules. No die is thrown, and no turn is lost for a General.

use super::battlefield::{Battlefield, Soldier};
use super::event::Event;
use super::play;
use super::position::{ChessboardWar, Phase, Stage};
use super::reader;
use crate::notation::{Correction, Square};
use crate::reason::{Reason, reason};
use crate::rules::Events;
use crate::rules::correcting::OnSquares;
use crate::rules::grid::Highlight;
use crate::rules::seat::Colour;

pub fn correct(game: &mut ChessboardWar, correction: &Correction, events: &mut Events<Event>) -> Result<(), Reason> {
    let Stage::Turn { side: mover, phase } = game.stage else { return Err(reason!("correction.not_deployed")) };
    let mut is_turn_over = false;
    game.highlights.clear();
    match OnSquares::read(correction, game.field.board())? {
        OnSquares::Move { from, to } => {
            let soldier = soldier_on(&game.field, from)?;
            require_empty(&game.field, to)?;
            play::relocate(game, soldier, from, to);
            game.moved.retain(|square| *square != to);
            for square in game.moved.iter_mut().chain(&mut game.extra_moves).filter(|square| **square == from) {
                *square = to;
            }
            if phase == Phase::ExtraMove(from) {
                game.stage = Stage::Turn { side: mover, phase: Phase::ExtraMove(to) };
            }
        }
        OnSquares::Remove(at) => {
            let soldier = soldier_on(&game.field, at)?;
            game.field.remove(at);
            game.extra_moves.retain(|square| *square != at);
            game.highlights.add(at, Highlight::Fell);
            game.losses[soldier.side][soldier.kind] += 1;
        }
        OnSquares::Restore { side, kind, at } => restore(game, side, kind, at)?,
        OnSquares::EndTurn => is_turn_over = true,
    }
    if is_turn_over {
        play::end_turn(game, events);
    } else if !can_go_on(game) {
        play::carry_on(game, mover, events);
    }
    Ok(())
}

/// `words` are his kind, and `general` if he is that too.
fn restore(game: &mut ChessboardWar, side: Colour, words: &str, at: Square) -> Result<(), Reason> {
    let field = &mut game.field;
    let is_general = words.split(' ').any(|word| word == "general");
    let kind = reader::kind_called(field.figures(), words.replace("general", "").trim());
    let kind = kind.ok_or_else(|| reason!("correction.restore_what"))?;
    require_empty(field, at)?;
    if is_general && field.soldiers(side).any(|(_, soldier)| soldier.is_general) {
        return Err(reason!("chessboard-war.one_general", at));
    }
    // Reports tell one man from another by his origin.
    let board = field.board();
    let is_nobodys = |origin: &Square| field.all_soldiers().all(|(_, soldier)| soldier.origin != *origin);
    let origin = std::iter::once(at).chain(board.around(at, u8::MAX)).find(is_nobodys).unwrap_or(at);
    field.put(at, Soldier { side, kind, is_general, origin });
    game.moved.retain(|square| *square != at);
    game.highlights.add(at, Highlight::Arrived);
    game.losses[side][kind] = game.losses[side][kind].saturating_sub(1);
    if is_general {
        game.turns_to_lose[side] = 0;
    }
    Ok(())
}

/// Whether there is still an order to give in this phase of the turn.
fn can_go_on(game: &ChessboardWar) -> bool {
    let field = &game.field;
    match game.stage {
        Stage::Turn { phase: Phase::ExtraMove(at), .. } => field.soldier(at).is_some_and(|man| field.has_move(man, at)),
        Stage::Turn { side, phase: Phase::Move } => game.can_move(side),
        Stage::Turn { side, phase: Phase::VolleyOrMove } => field.can_move(side) || field.can_shoot(side),
        _ => true,
    }
}

fn soldier_on(field: &Battlefield, at: Square) -> Result<Soldier, Reason> {
    field.soldier(at).ok_or_else(|| reason!("correction.nobody_there", at, is_king = field.occupier(at).is_some()))
}

fn require_empty(field: &Battlefield, at: Square) -> Result<(), Reason> {
    if field.figures().is_impassable(at) {
        return Err(reason!("chessboard-war.placed_on_impassable", at));
    }
    if field.occupier(at).is_none() { Ok(()) } else { Err(reason!("correction.occupied", at)) }
}
