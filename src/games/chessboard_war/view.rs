//! The position as a player sees it: the diagram, and the facts for the templates and for JSON.

use serde_json::json;

use super::army_size::Strength;
use super::battlefield::{Battlefield, Soldier};
use super::event::Man;
use super::picture;
use super::position::{ChessboardWar, LONGEST_LULL, Phase, Stage};
use super::regions::base;
use crate::notation::Square;
use crate::rules::grid::Pieces;
use crate::rules::picture::Sketch;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Cell, Diagram, View};

pub fn view(game: &ChessboardWar, viewer: Colour) -> View {
    let field = &game.field;
    let figures = field.figures();
    let stage = match game.stage {
        Stage::Deploying { deployed } if deployed[viewer] => "deployed",
        Stage::Deploying { .. } => "deploying",
        Stage::Turn { phase: Phase::ExtraMove(_), .. } => "extra_move",
        Stage::Turn { phase: Phase::Move, .. } => "move",
        Stage::Turn { phase: Phase::VolleyOrMove, .. } => "turn",
        Stage::Placed | Stage::KingSlain { .. } | Stage::Drawn => "over",
    };
    let extra_move = match game.phase() {
        Some(Phase::ExtraMove(square)) => {
            Some(json!({"square": square, "man": field.soldier(square).map(|soldier| Man::of(field, soldier))}))
        }
        _ => None,
    };
    let can_shoot = matches!(game.stage, Stage::Turn { side, phase: Phase::VolleyOrMove } if field.can_shoot(side));
    let strength = |side| field.soldiers(side).map(|(_, soldier)| soldier.kind).collect::<Strength>();
    let facts = json!({
        "stage": stage,
        "army": game.army.by_name(figures),
        "extra": extra_move,
        "can_shoot": can_shoot,
        "can_move": game.side_to_act().is_some_and(|side| field.can_move(side)),
        "strength": ByColour::new(|side| strength(side).by_name(figures)),
        "losses": ByColour::new(|side| game.losses[side].by_name(figures)),
        "generals": field.all_soldiers().any(|(_, soldier)| soldier.is_general),
        "leaderless": game.turns_to_lose,
        "turns_to_draw": LONGEST_LULL.saturating_sub(game.lull),
    });
    View { diagram: diagram(game, viewer), sketch: Sketch::of(game, move |game| picture::draw(game, viewer)), facts }
}

fn diagram(game: &ChessboardWar, viewer: Colour) -> Diagram {
    let field = &game.field;
    let mut diagram = field.board().diagram(viewer, |square| Cell {
        badge: field.soldier(square).is_some_and(|soldier| soldier.is_general).then_some('+'),
        ..game.highlights.cell(square, letter_on(game, square))
    });
    if matches!(game.stage, Stage::Deploying { .. }) {
        // Only his own ground, for the player to copy and fill in.
        diagram.rows.drain(..diagram.rows.len() - usize::from(field.figures().deployment_depth));
    }
    diagram
}

pub fn pieces(game: &ChessboardWar) -> Pieces {
    let field = &game.field;
    let mut pieces = Vec::with_capacity(field.board().area());
    pieces.extend(field.all_soldiers().map(|(square, soldier)| (square, letter_of(field, soldier))));
    for side in Colour::BOTH.into_iter().filter(|side| game.has_king(*side)) {
        let square = base(field.board(), side);
        let index = pieces.partition_point(|(other, _)| *other < square);
        pieces.insert(index, (square, side.letter('K')));
    }
    Pieces(pieces)
}

fn letter_on(game: &ChessboardWar, square: Square) -> Option<char> {
    if let Some(soldier) = game.field.soldier(square) {
        return Some(letter_of(&game.field, soldier));
    }
    let side = game.field.occupier(square)?;
    game.has_king(side).then(|| side.letter('K'))
}

fn letter_of(field: &Battlefield, soldier: Soldier) -> char {
    soldier.side.letter(field.troop(soldier).letter)
}
