//! Listing the orders that a side may give.

use super::army_size::Strength;
use super::check::check_deployment;
use super::order::{Deployment, LegalMove, Order, Shot};
use super::position::{ChessboardWar, Phase};
use super::preset_deployments::{Array, suits_baths_arrays};
use super::regions::{base, deployment_ground};
use crate::rules::grid::Direction;
use crate::rules::seat::Colour;

/// Each single shot is listed, not their combinations; of deployments, only the ready-made ones.
pub fn list(game: &ChessboardWar, side: Colour) -> Vec<Order> {
    let Some(phase) = game.phase() else {
        return ready_deployments(game, side).into_iter().map(Order::Deploy).collect();
    };
    let as_order = |made: LegalMove| Order::Move { from: made.from, to: made.to, attack: made.is_attack };
    let mut orders: Vec<_> = moves(game, side).into_iter().map(as_order).collect();
    match phase {
        Phase::ExtraMove(_) => orders.push(Order::Hold),
        Phase::Move => orders.extend(game.has_moves_to_spare().then_some(Order::Pass)),
        Phase::VolleyOrMove => {
            if orders.is_empty() {
                orders.push(Order::Pass);
            }
            for (from, archer) in game.field.archers(side) {
                orders.extend(game.field.targets(archer, from).map(|(to, _)| Order::Fire(vec![Shot { from, to }])));
            }
        }
    }
    orders
}

/// Every move and attack that the side may make now.
pub fn moves(game: &ChessboardWar, side: Colour) -> Vec<LegalMove> {
    let field = &game.field;
    let mut moves = Vec::new();
    for (from, soldier) in field.soldiers(side) {
        let may_move = match game.phase() {
            Some(Phase::ExtraMove(only)) => only == from,
            _ => !game.moved.contains(&from),
        };
        if !may_move {
            continue;
        }
        for direction in Direction::ALL {
            for to in field.destinations_along(soldier, from, direction) {
                let is_attack = field.occupier(to).is_some();
                moves.push(LegalMove { soldier, from, to, direction, is_attack, defender: field.soldier(to) });
            }
        }
    }
    moves
}

/// The arrays that the army allows, after one made to measure if none of them uses all its men.
fn ready_deployments(game: &ChessboardWar, side: Colour) -> Vec<Deployment> {
    let figures = game.field.figures();
    let mut deployments = Array::ALL.map(Deployment::from).to_vec();
    deployments.retain(|deployment| check_deployment(game, side, deployment).is_ok());
    let is_whole_army = |array: &Array| {
        array.soldiers(figures, game.army, side).into_iter().map(|(kind, _)| kind).collect::<Strength>() == game.army
    };
    if suits_baths_arrays(figures) && !Array::ALL.iter().any(is_whole_army) {
        deployments.insert(0, fitted_deployment(game, side));
    }
    deployments
}

/// Arthur's array, cut down from the wings to fit the army. Men for whom it has no place fill the free
/// squares from the front.
fn fitted_deployment(game: &ChessboardWar, side: Colour) -> Deployment {
    let figures = game.field.figures();
    let board = figures.board;
    let king = base(board, side);
    let mut places = Array::Arthur.soldiers(figures, game.army, side);
    places.sort_by_key(|(_, square)| square.file.abs_diff(king.file));

    let mut unplaced = game.army;
    let mut soldiers = Vec::new();
    for (kind, square) in places {
        if unplaced[kind] > 0 {
            unplaced[kind] -= 1;
            soldiers.push((figures[kind].name.clone(), square));
        }
    }

    let rank = |square| board.as_seen_by(side, square).rank;
    let is_taken = |square| soldiers.iter().any(|(_, taken)| *taken == square);
    let mut free: Vec<_> = deployment_ground(figures, side).filter(|at| !is_taken(*at)).collect();
    free.sort_by_key(|square| (figures.deployment_depth - rank(*square), square.file.abs_diff(king.file)));
    let mut free = free.into_iter();
    for kind in figures.kinds() {
        soldiers.extend(free.by_ref().take(unplaced[kind].into()).map(|square| (figures[kind].name.clone(), square)));
    }
    Deployment { soldiers, ..Deployment::default() }
}
