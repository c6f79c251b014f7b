//! Putting a deployment's soldiers on the battlefield.

use super::battlefield::{Battlefield, Soldier};
use super::order::Deployment;
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::Board;
use crate::rules::seat::Colour;

/// Puts them on empty squares, anywhere on the board, and gives back those that it has put there.
pub fn place(field: &mut Battlefield, side: Colour, deployment: &Deployment) -> Result<Vec<Soldier>, Reason> {
    let mut listed = deployment.array.map(|array| array.soldiers(field.figures(), side)).unwrap_or_default();
    for (name, square) in &deployment.soldiers {
        let kind = field.figures().kind_named(name).ok_or_else(|| reason!("chessboard-war.not_a_kind"))?;
        listed.push((kind, *square));
    }

    let mut placed = Vec::with_capacity(listed.len());
    for (kind, at) in listed {
        if !field.board().contains(at) {
            return Err(reason!("chessboard-war.off_board", at));
        }
        if field.soldier(at).is_some() {
            return Err(reason!("chessboard-war.two_on_a_square", at));
        }
        if field.occupier(at).is_some() {
            return Err(reason!("chessboard-war.kings_square", at));
        }
        let soldier = Soldier { side, kind, is_general: deployment.general == Some(at), origin: at };
        field.put(at, soldier);
        placed.push(soldier);
    }

    // A `Place:` header may name as its General a soldier from an earlier one.
    if let Some(at) = deployment.general {
        let is_earlier_general = |soldier: Soldier| soldier.is_general && !placed.contains(&soldier);
        if field.soldiers(side).any(|(_, soldier)| is_earlier_general(soldier)) {
            return Err(reason!("chessboard-war.one_general", at));
        }
        let Some(soldier) = field.soldier(at).filter(|soldier| soldier.side == side) else {
            return Err(reason!("chessboard-war.general_not_placed", at));
        };
        field.put(at, Soldier { is_general: true, ..soldier });
    }
    Ok(placed)
}

/// One that is all in White's half is turned round for Black, so that it looks the same from his own side.
pub fn on_own_ground(board: Board, side: Colour, written: Deployment) -> Deployment {
    let mut squares = written.soldiers.iter().map(|(_, square)| *square).chain(written.general);
    if !squares.all(|square| board.contains(square) && square.rank <= board.size / 2) {
        return written;
    }
    let turned = |square: Square| board.as_seen_by(side, square);
    Deployment {
        array: written.array,
        soldiers: written.soldiers.into_iter().map(|(kind, square)| (kind, turned(square))).collect(),
        general: written.general.map(turned),
    }
}
