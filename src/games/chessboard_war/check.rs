//! Whether an order is legal, and if not, why.

use super::army_size::Strength;
use super::battlefield::{Battlefield, Obstacle, Soldier};
use super::deployment::place;
use super::order::{Deployment, Legal, LegalMove, LegalShot, Order, Shot};
use super::piece_stats::Kind;
use super::position::{ChessboardWar, Phase};
use super::reader;
use super::regions::base;
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::{Direction, Terrain};
use crate::rules::seat::Colour;

pub fn check(game: &ChessboardWar, side: Colour, order: &Order) -> Result<Legal, Reason> {
    let field = &game.field;
    let Some(phase) = game.phase() else {
        return match order {
            Order::Deploy(deployment) => check_deployment(game, side, deployment),
            _ => Err(reason!("chessboard-war.deploy_first")),
        };
    };
    match (order, phase) {
        (Order::Deploy(_), _) => Err(reason!("chessboard-war.already_deployed")),
        (&Order::Move { from, to, attack }, _) => check_move(game, side, phase, from, to, attack).map(Legal::Move),
        (Order::Fire(shots), Phase::VolleyOrMove) => check_volley(field, side, shots),
        (Order::FireAll, Phase::VolleyOrMove) => check_volley(field, side, &every_shot(field, side)),
        (Order::Fire(_) | Order::FireAll, Phase::Move) if game.moves_made > 0 => {
            Err(reason!("chessboard-war.volley_first"))
        }
        (Order::Fire(_) | Order::FireAll, Phase::Move) => Err(reason!("chessboard-war.one_volley")),
        (Order::Fire(_) | Order::FireAll, Phase::ExtraMove(square)) => {
            Err(reason!("chessboard-war.no_volley_now", square))
        }
        (Order::Hold, Phase::ExtraMove(square)) => Ok(Legal::Hold(square, own_soldier(field, side, square)?)),
        (Order::Hold, _) => Err(reason!("chessboard-war.nothing_to_hold")),
        (Order::Pass, Phase::ExtraMove(square)) => Err(reason!("chessboard-war.hold_not_pass", square)),
        (Order::Pass, _) if game.moves_made == 0 && field.can_move(side) => {
            Err(reason!("chessboard-war.must_move", moves = field.figures().moves_in_a_turn))
        }
        (Order::Pass, _) => Ok(Legal::Pass(side)),
    }
}

pub fn check_deployment(game: &ChessboardWar, side: Colour, deployment: &Deployment) -> Result<Legal, Reason> {
    let figures = game.field.figures();
    // The other side's deployment is secret, so this one is tried on an empty board.
    let soldiers = place(&mut Battlefield::empty(figures), game.army, side, deployment)?;
    if soldiers.is_empty() && deployment.array.is_some() {
        return Err(reason!("chessboard-war.no_soldiers"));
    }
    let is_too_far = |square| figures.board.as_seen_by(side, square).rank > figures.deployment_depth;
    if let Some(soldier) = soldiers.iter().find(|soldier| is_too_far(soldier.origin)) {
        let (depth, ranks) = (figures.deployment_depth, figures.board.ranks);
        return Err(reason!("chessboard-war.outside_zone", at = soldier.origin, side, depth, ranks));
    }
    let strength: Strength = soldiers.iter().map(|soldier| soldier.kind).collect();
    if let Some(kind) = strength.excess_over(game.army, figures) {
        let army = game.army.by_name(figures);
        return Err(about(&game.field, kind, reason!("chessboard-war.too_many", count = strength[kind], army)));
    }
    // The record has each kind by its own name, whatever the player called it.
    let listed = &soldiers[soldiers.len() - deployment.soldiers.len()..];
    let listed = listed.iter().map(|soldier| (figures[soldier.kind].name.clone(), soldier.origin)).collect();
    Ok(Legal::Deploy { side, deployment: Deployment { soldiers: listed, ..*deployment }, soldiers })
}

/// Adds what the templates need to name a kind of troops.
fn about(field: &Battlefield, kind: Kind, reason: Reason) -> Reason {
    let troops = field.figures().facts_of(kind);
    reason.with("kind", troops.kind).with("troops", troops)
}

fn off_board(field: &Battlefield, at: Square) -> Reason {
    reason!("chessboard-war.off_board", at, corner = field.board().far_corner())
}

fn check_move(
    game: &ChessboardWar,
    side: Colour,
    phase: Phase,
    from: Square,
    to: Square,
    is_written_as_attack: bool,
) -> Result<LegalMove, Reason> {
    let field = &game.field;
    let soldier = own_soldier(field, side, from)?;
    match phase {
        Phase::ExtraMove(square) if square != from => {
            return Err(reason!("chessboard-war.not_his_extra_move", at = from, square));
        }
        Phase::Move if game.moved.contains(&from) => {
            return Err(reason!("chessboard-war.has_moved", at = from, has_extra = game.extra_moves.contains(&from)));
        }
        _ => {}
    }
    if !field.board().contains(to) {
        return Err(off_board(field, to));
    }
    let reach = || {
        let mut squares: Vec<_> = field.destinations(soldier, from).collect();
        squares.sort_unstable();
        squares
    };
    let troop = field.troop(soldier);
    let Some((direction, _)) = Direction::between(from, to).filter(|(_, length)| troop.strides.contains(length)) else {
        let (shortest, longest) = troop.strides.clone().into_inner();
        let reason = reason!("chessboard-war.wrong_stride", at = to, from, shortest, longest, reach = reach());
        return Err(about(field, soldier.kind, reason));
    };
    match field.obstacle(soldier, from, direction, to) {
        Some(Obstacle::Friend) => return Err(reason!("chessboard-war.onto_friend", at = to, from, reach = reach())),
        Some(Obstacle::EnemyBetween(over)) => {
            let reason = reason!("chessboard-war.over_enemy", at = to, over, from, reach = reach());
            return Err(about(field, soldier.kind, reason));
        }
        Some(Obstacle::WoodBetween(over)) => {
            return Err(reason!("chessboard-war.through_wood", at = to, over, from, reach = reach()));
        }
        Some(Obstacle::Impassable(square)) => {
            return Err(reason!("chessboard-war.impassable", at = to, square, from, reach = reach()));
        }
        None => {}
    }
    let is_attack = field.occupier(to).is_some();
    if is_written_as_attack && !is_attack {
        return Err(reason!("chessboard-war.nobody_to_attack", at = to, from));
    }
    Ok(LegalMove { soldier, from, to, direction, is_attack, defender: field.soldier(to) })
}

fn check_volley(field: &Battlefield, side: Colour, shots: &[Shot]) -> Result<Legal, Reason> {
    if shots.is_empty() {
        let figures = field.figures();
        let range = figures.troops.iter().filter_map(|troop| Some(troop.bow?.range)).max();
        let is_plain = figures.kinds().all(|kind| figures[kind].bow.is_some() == (kind == Kind::ARCHER))
            && !figures.has_terrain(Terrain::Wood);
        return Err(reason!("chessboard-war.nobody_in_range", range, is_plain));
    }
    let mut legal: Vec<LegalShot> = Vec::with_capacity(shots.len());
    for &Shot { from, to } in shots {
        let archer = own_soldier(field, side, from)?;
        let troop = field.troop(archer);
        let Some(bow) = troop.bow else {
            let shooters = field.figures().troops.iter().filter(|troop| troop.bow.is_some());
            let shooters: Vec<_> = shooters.map(|troop| &troop.plural).collect();
            return Err(about(field, archer.kind, reason!("chessboard-war.no_bow", at = from, shooters)));
        };
        if legal.iter().any(|earlier| earlier.from == from) {
            return Err(about(field, archer.kind, reason!("chessboard-war.one_arrow", at = from)));
        }
        if to == base(field.board(), !side) {
            return Err(reason!("chessboard-war.king_is_proof", at = to));
        }
        let Some(target) = field.soldier(to).filter(|target| target.side != side) else {
            return Err(reason!("chessboard-war.nobody_to_shoot", at = to));
        };
        let distance = from.distance(to);
        if distance > bow.range {
            return Err(reason!("chessboard-war.out_of_bowshot", at = to, from, distance, range = bow.range));
        }
        if field.is_hidden(to, from) {
            return Err(reason!("chessboard-war.hidden_in_wood", at = to, from));
        }
        legal.push(LegalShot { from, to, archer, bow, target });
    }
    Ok(Legal::Volley { side, shots: legal })
}

fn own_soldier(field: &Battlefield, side: Colour, at: Square) -> Result<Soldier, Reason> {
    if let Some(soldier) = field.soldier(at).filter(|soldier| soldier.side == side) {
        return Ok(soldier);
    }
    Err(match field.occupier(at) {
        Some(occupier) if occupier == side => reader::king_stays(field.board()).with("at", at),
        Some(_) => reason!("chessboard-war.not_yours", at, side),
        None if field.board().contains(at) => reason!("chessboard-war.nobody_there", at),
        None => off_board(field, at),
    })
}

/// What `fire all` stands for.
fn every_shot(field: &Battlefield, side: Colour) -> Vec<Shot> {
    let best_shot = |(from, archer): (Square, Soldier)| {
        let preference = |&(to, target): &(Square, Soldier)| (from.distance(to), field.troop(target).arm(), to);
        let (to, _) = field.targets(archer, from).min_by_key(preference)?;
        Some(Shot { from, to })
    };
    field.archers(side).filter_map(best_shot).collect()
}
