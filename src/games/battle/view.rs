//! The position as a diagram, and as JSON.

use serde_json::{Map, Value, json};

use super::field::Field;
use super::piece::{Kind, Piece};
use super::play::{LONGEST_LULL, RETREAT};
use super::rota::Command;
use super::squares::Board;
use super::{Battle, Stage};
use crate::rules::grid::Pieces;
use crate::rules::picture::Sketch;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Loss, View};

pub fn view(game: &Battle, viewer: Colour) -> View {
    let field = &game.field;
    let army = |side| {
        let lost = lost(game, side).filter(|(_, count)| *count > 0);
        json!({
            "lost": lost.map(|(kind, count)| json!({"kind": kind, "count": count})).collect::<Vec<_>>(),
            "paralysed": !field.has(side, Kind::Ammunition) && !field.idle(side).is_empty(),
            "retired": field.retired[side],
            "retreat": field.is_in_retreat(side).then(|| RETREAT.saturating_sub(game.retreat[side])),
        })
    };
    let facts = json!({
        "variant": game.variant,
        "is_opening": *field == Field::opening(),
        "has_moved": game.last_to_move.is_some(),
        "to_move": to_move(game),
        "hemmed_in": to_move(game).is_some_and(|command| command.is_hemmed_in(field)),
        "armies": ByColour::new(army),
        "moves_to_draw": LONGEST_LULL.saturating_sub(game.lull),
    });
    let diagram = Board::diagram(viewer, |square| game.tracks.cell(square, field.piece(square).map(Piece::letter)));
    View { diagram, sketch: Sketch::of(game, move |game| super::picture::draw(game, viewer)), facts }
}

pub fn losses(game: &Battle) -> Vec<Loss> {
    let row = |side: Colour, (kind, count): (Kind, u8)| Loss {
        side: side.name(),
        what: kind.plural().to_owned(),
        count: count.into(),
    };
    Colour::BOTH.into_iter().flat_map(|side| lost(game, side).map(move |loss| row(side, loss))).collect()
}

pub fn pieces(game: &Battle) -> Pieces {
    Pieces(game.field.pieces(game.field.occupied()).map(|(square, piece)| (square, piece.letter())).collect())
}

pub fn fields(game: &Battle) -> Map<String, Value> {
    Map::from_iter([("officer".to_owned(), json!(to_move(game).and_then(|command| command.officer)))])
}

fn to_move(game: &Battle) -> Option<Command> {
    match game.stage {
        Stage::Turn(command) => Some(command),
        Stage::Over(_) => None,
    }
}

fn lost(game: &Battle, side: Colour) -> impl Iterator<Item = (Kind, u8)> {
    Kind::ALL.into_iter().zip(game.losses[side])
}
