//! The position as a player sees it: the diagram, and the facts for the templates and for JSON.

use serde_json::{Value, json};

use super::army_size::Strength;
use super::battlefield::{Battlefield, Soldier};
use super::event::Man;
use super::house_rules::{are_usual, usual_figures};
use super::melee::Attack;
use super::picture;
use super::piece_stats::{Figures, Kind};
use super::position::{ChessboardWar, LONGEST_LULL, Phase, Stage};
use super::regions::base;
use crate::notation::Square;
use crate::rules::grid::{Pieces, Terrain};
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
        "can_move": game.side_to_act().is_some_and(|side| game.can_move(side)),
        "strength": ByColour::new(|side| strength(side).by_name(figures)),
        "losses": ByColour::new(|side| game.losses[side].by_name(figures)),
        "generals": field.all_soldiers().any(|(_, soldier)| soldier.is_general),
        "leaderless": game.turns_to_lose,
        "letters": figures.key_to_letters(),
        "house": (!are_usual(figures)).then(|| house_facts(game)),
        "turns_to_draw": LONGEST_LULL.saturating_sub(game.lull),
    });
    View { diagram: diagram(game, viewer), sketch: Sketch::of(game, move |game| picture::draw(game, viewer)), facts }
}

fn house_facts(game: &ChessboardWar) -> Value {
    let figures = game.field.figures();
    let is_covered = |square| game.highlights.cell(square, letter_on(game, square)).glyph != '.';
    let woods = figures.terrain.iter().filter(|(_, terrain)| *terrain == Terrain::Wood).map(|(square, _)| *square);
    let archers = || game.side_to_act().into_iter().flat_map(|side| game.field.archers(side));
    let has_target = |kind| archers().any(|(at, man)| man.kind == kind && game.field.targets(man, at).next().is_some());
    let shooters = figures.kinds().filter(|kind| has_target(*kind)).map(|kind| &figures[kind]);
    json!({
        "board": figures.board,
        "depth": figures.deployment_depth,
        "moves": figures.moves_in_a_turn,
        "moves_made": game.moves_made,
        "moved": game.moved.iter().filter(|at| game.field.occupier(**at) == game.side_to_act()).collect::<Vec<_>>(),
        "king": figures.score_to_slay_king,
        "has_woods": figures.has_terrain(Terrain::Wood),
        "has_impassable": figures.has_terrain(Terrain::Impassable),
        "covered_woods": woods.filter(|square| is_covered(*square)).collect::<Vec<_>>(),
        "troops": figures.kinds().map(|kind| troop_facts(figures, kind)).collect::<Vec<_>>(),
        "men": game.army.total(),
        "commonest": figures.kinds().max_by_key(|kind| game.army[*kind]).map(|kind| &figures[kind].plural),
        "shooters": shooters.map(|troop| &troop.plural).collect::<Vec<_>>(),
    })
}

fn troop_facts(figures: &Figures, kind: Kind) -> Value {
    let fighting_figures = |figures: &Figures| {
        let troop = &figures[kind];
        json!({
            "shortest": troop.strides.start(),
            "longest": troop.strides.end(),
            "kills": troop.attack.score_to_kill(),
            "charges": troop.charge.map(Attack::score_to_kill),
            "stands": troop.withstands_charge,
            "bow": troop.bow,
        })
    };
    let mut facts = fighting_figures(figures);
    facts["is_changed"] = (!kind.is_usual() || facts != fighting_figures(usual_figures())).into();
    facts["plural"] = json!(figures[kind].plural);
    facts["letter"] = json!(figures[kind].letter);
    facts
}

fn diagram(game: &ChessboardWar, viewer: Colour) -> Diagram {
    let field = &game.field;
    let mut diagram = field.board().diagram(viewer, |square| {
        let cell = game.highlights.cell(square, letter_on(game, square));
        let terrain = field.figures().terrain_at(square).filter(|_| cell.glyph == '.');
        Cell {
            glyph: terrain.map_or(cell.glyph, Terrain::glyph),
            badge: field.soldier(square).is_some_and(|soldier| soldier.is_general).then_some('+'),
            ..cell
        }
    });
    diagram.rows.drain(..diagram.rows.len() - usize::from(game.ranks_shown()));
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
