//! Putting a deployment's soldiers on the battlefield.

use super::army_size::Strength;
use super::battlefield::{Battlefield, Soldier};
use super::order::Deployment;
use super::reader;
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::Board;
use crate::rules::seat::Colour;

/// Puts them on empty squares, anywhere on the board, and gives back those that it has put there: those of any array,
/// which is made for the `army`, and then the listed ones in their order.
pub fn place(
    field: &mut Battlefield,
    army: Strength,
    side: Colour,
    deployment: &Deployment,
) -> Result<Vec<Soldier>, Reason> {
    let mut listed = deployment.array.map(|array| array.soldiers(field.figures(), army, side)).unwrap_or_default();
    for (name, square) in &deployment.soldiers {
        let kind = reader::kind_called(field.figures(), name);
        let kind = kind.ok_or_else(|| reader::not_a_kind(field.figures()).with("at", name))?;
        listed.push((kind, *square));
    }

    let mut placed = Vec::with_capacity(listed.len());
    for (kind, at) in listed {
        if !field.board().contains(at) {
            return Err(reason!("chessboard-war.off_board", at, corner = field.board().far_corner()));
        }
        if field.figures().is_impassable(at) {
            return Err(reason!("chessboard-war.placed_on_impassable", at));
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
    if !squares.all(|square| board.contains(square) && square.rank <= board.ranks / 2) {
        return written;
    }
    let turned = |square: Square| board.as_seen_by(side, square);
    Deployment {
        array: written.array,
        soldiers: written.soldiers.into_iter().map(|(kind, square)| (kind, turned(square))).collect(),
        general: written.general.map(turned),
    }
}
