//! The position as a diagram, and as JSON.

use serde_json::json;

use super::army::Strength;
use super::field::{Board, DEPLOYMENT_DEPTH, Kind, SIZE};
use super::play::LONGEST_LULL;
use super::{ChessboardWar, Stage, Step};
use crate::notation::Square;
use crate::rules::grid::Pieces;
use crate::rules::picture::Sketch;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Cell, Loss, View};

pub fn view(game: &ChessboardWar, viewer: Colour) -> View {
    let mut diagram = Board::diagram(viewer, |square| Cell {
        badge: game.field.soldier(square).is_some_and(|soldier| soldier.general).then_some('+'),
        ..game.tracks.cell(square, letter(game, square))
    });
    let (stage, extra) = match game.stage {
        Stage::Deploying { deployed } => {
            // Only his own ground, for the player to copy and fill in.
            diagram.rows.drain(..diagram.rows.len() - usize::from(DEPLOYMENT_DEPTH));
            (if deployed[viewer] { "deployed" } else { "deploying" }, None)
        }
        Stage::Turn { step: Step::ExtraMove(square), .. } => ("extra_move", Some(square)),
        Stage::Turn { step: Step::Move, .. } => ("move", None),
        Stage::Turn { .. } => ("turn", None),
        _ => ("over", None),
    };
    let soldiers = |side| game.field.soldiers(side);
    let facts = json!({
        "stage": stage,
        "army": game.army,
        "extra": extra.map(|square| json!({"square": square, "man": game.field.soldier(square)})),
        "can_shoot": stage == "turn" && game.acting().is_some_and(|side| game.field.can_shoot(side)),
        "can_move": game.acting().is_some_and(|side| game.field.can_move(side)),
        "strength": ByColour::new(|side| soldiers(side).map(|(_, soldier)| soldier.kind).collect::<Strength>()),
        "losses": game.losses,
        "generals": Colour::BOTH.into_iter().any(|side| soldiers(side).any(|(_, soldier)| soldier.general)),
        "leaderless": game.leaderless,
        "turns_to_draw": LONGEST_LULL.saturating_sub(game.lull),
    });
    View { diagram, sketch: Sketch::of(game, move |game| super::picture::draw(game, viewer)), facts }
}

pub fn losses(game: &ChessboardWar) -> Vec<Loss> {
    let row = |side: Colour, kind: Kind| {
        let what = if kind == Kind::Archer { "archers".to_owned() } else { kind.to_string() };
        Loss { side: side.name(), what, count: game.losses[side][kind].into() }
    };
    Colour::BOTH.into_iter().flat_map(|side| Kind::ALL.map(|kind| row(side, kind))).collect()
}

pub fn pieces(game: &ChessboardWar) -> Pieces {
    let squares = (1..SIZE + 1).flat_map(|file| (1..SIZE + 1).map(move |rank| Square::new(file, rank)));
    let mut pieces = Vec::with_capacity(usize::from(SIZE).pow(2));
    squares.for_each(|square| pieces.extend(letter(game, square).map(|letter| (square, letter))));
    Pieces(pieces)
}

fn letter(game: &ChessboardWar, square: Square) -> Option<char> {
    let side = game.field.holder(square)?;
    match game.field.soldier(square) {
        Some(soldier) => Some(side.letter(soldier.kind.letter())),
        None => (game.stage != Stage::KingSlain { by: !side }).then(|| side.letter('K')),
    }
}
