//! The position as a player sees it: the diagram, and the facts for the templates and for JSON.

use serde_json::{Map, Value, json};

use super::battlefield::Battlefield;
use super::house_rules::usual_figures;
use super::picture;
use super::piece::{Kind, Piece};
use super::position::{Battle, LONGEST_LULL, RETREAT_MOVES_TO_DRAW};
use super::square_set::BOARD;
use crate::rules::View;
use crate::rules::grid::Pieces;
use crate::rules::picture::Sketch;
use crate::rules::seat::{ByColour, Colour};

const TABLE_ORDER: [Kind; 6] = [Kind::Gun, Kind::Shell, Kind::Infantry, Kind::Cavalry, Kind::General, Kind::Ammunition];

pub fn view(game: &Battle, viewer: Colour) -> View {
    let field = &game.field;
    let facts = json!({
        "variant": game.variant,
        "is_opening": *field == Battlefield::opening(field.figures),
        "pieces": TABLE_ORDER.map(|kind| field.figures.facts_of(kind)),
        "has_house_pieces": Kind::ALL.into_iter().any(|kind| field.figures[kind] != usual_figures()[kind]),
        "has_house_array": field.figures.array != usual_figures().array,
        "has_moved": game.last_to_move.is_some(),
        "to_move": game.to_move(),
        "hemmed_in": game.to_move().is_some_and(|commander| commander.is_hemmed_in(field)),
        "armies": ByColour::new(|side| army_facts(game, side)),
        "moves_to_draw": LONGEST_LULL.saturating_sub(game.lull),
    });
    let diagram = BOARD.diagram(viewer, |square| game.highlights.cell(square, field.piece(square).map(Piece::letter)));
    View { diagram, sketch: Sketch::of(game, move |game| picture::draw(game, viewer)), facts }
}

fn army_facts(game: &Battle, side: Colour) -> Value {
    let lost = game.losses_by_kind(side).filter(|(_, count)| *count > 0);
    json!({
        "lost": lost.map(|(kind, count)| json!({"kind": kind, "count": count})).collect::<Vec<_>>(),
        "paralysed": game.field.is_paralysed(side),
        "retired": game.field.retired[side],
        "retreat": game.field.is_in_retreat(side).then(|| RETREAT_MOVES_TO_DRAW.saturating_sub(game.retreat_moves[side])),
    })
}

pub fn pieces(game: &Battle) -> Pieces {
    Pieces(game.field.pieces(game.field.occupied()).map(|(square, piece)| (square, piece.letter())).collect())
}

pub fn fields(game: &Battle) -> Map<String, Value> {
    let officer = game.to_move().and_then(|commander| commander.officer);
    Map::from_iter([("officer".to_owned(), json!(officer))])
}
