//! Whether an order is legal, and if not, why.

use super::battlefield::{Battlefield, Move, Obstacle};
use super::order::{Legal, Order};
use super::piece::{Kind, Piece};
use super::square_set::{BOARD, SquareSet};
use super::turn_order::Commander;
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::Direction;

pub fn check(field: &Battlefield, commander: Commander, order: &Order) -> Result<Legal, Reason> {
    if let Some(at) = std::iter::once(&order.from).chain(order.named()).find(|square| !BOARD.contains(**square)) {
        return Err(reason!("battle.off_board", at));
    }
    let piece = commanded_piece(field, commander, order.from)?;
    let figures = field.figures[piece.kind];
    let is_attack = order.attack || !order.further().is_empty() || field.army(!piece.side).contains(order.to());
    if let Some((direction, miles)) = Direction::between(order.from, order.to()) {
        let can_fire = figures.lines_of_fire.contains(direction);
        let can_march = figures.lines_of_march.contains(direction);
        // Where a piece both marches and fires along a line, the way that the order is written decides.
        if can_march && !is_attack {
            return Ok(Legal { commander, made: check_march(field, piece, order, direction, miles)? });
        }
        if can_fire {
            return Ok(Legal { commander, made: check_attack(field, piece, order, direction, is_attack)? });
        }
    }
    Err(if is_attack { wrong_attack(field, piece, order) } else { wrong_march(field, piece, order) })
}

fn commanded_piece(field: &Battlefield, commander: Commander, at: Square) -> Result<Piece, Reason> {
    let piece = field.piece(at).ok_or_else(|| reason!("battle.nobody_there", at))?;
    if commander.pieces(field).contains(at) {
        return Ok(piece);
    }
    let Piece { side, kind } = piece;
    let is_idle = field.idle(side).contains(at);
    Err(if side != commander.side {
        reason!("battle.not_yours", at, side = commander.side)
    } else if is_idle && !field.has(side, Kind::Ammunition) {
        reason!("battle.paralysed", at, kind)
    } else if is_idle {
        reason!("battle.retired", at)
    } else if kind == Kind::Infantry {
        reason!("battle.rears_turn", at, side)
    } else if commander.is_hemmed_in(field) {
        reason!("battle.hemmed_in", at, side)
    } else {
        reason!("battle.infantrys_turn", at, side, kind)
    })
}

fn check_march(
    field: &Battlefield,
    piece: Piece,
    order: &Order,
    direction: Direction,
    miles: u8,
) -> Result<Move, Reason> {
    let from = order.from;
    let to = order.to();
    if miles > field.figures[piece.kind].march {
        return Err(wrong_march(field, piece, order));
    }
    let in_the_way = SquareSet::line(from, direction, miles) & field.occupied();
    if !in_the_way.is_empty() {
        let by = in_the_way.along(from, direction).next();
        return Err(reason!("battle.blocked", at = to, by, from, reach = destinations(field, from)));
    }
    if let Some(rival) = field.rival_touching(piece, to) {
        return Err(reason!("battle.clear_mile", at = to, rival));
    }
    Ok(Move { piece, from, direction, to, hits: SquareSet::EMPTY })
}

/// `is_attack` is false where the order looks like a march, so that it is refused as one.
fn check_attack(
    field: &Battlefield,
    piece: Piece,
    order: &Order,
    direction: Direction,
    is_attack: bool,
) -> Result<Move, Reason> {
    let from = order.from;
    let to = order.to();
    let kind = piece.kind;
    let range = field.figures[kind].range();
    if let Some(&at) = order.named().iter().find(|square| from.distance(**square) > range) {
        if !is_attack {
            return Err(wrong_march(field, piece, order));
        }
        return Err(reason!("battle.out_of_range", at, from, kind, range, miles = from.distance(at)));
    }
    let full = field.attack(piece, from, direction).map_err(|obstacle| match obstacle {
        Obstacle::NoEnemy if is_attack => reason!("battle.nobody_to_attack", at = to),
        Obstacle::NoEnemy => wrong_march(field, piece, order),
        Obstacle::NoRoom(step) => reason!("battle.no_room", at = to, step, kind),
        Obstacle::Masked(by) => reason!("battle.masked", at = to, by = by.along(from, direction).next(), kind),
    })?;
    for &at in order.named().iter().filter(|square| !full.hits.contains(**square)) {
        if at != full.to {
            return Err(if is_attack {
                reason!("battle.nobody_to_attack", at)
            } else {
                wrong_march(field, piece, order)
            });
        }
        // The step says all that a gun or infantry will do, but not whom a shell is to hit.
        if kind == Kind::Shell {
            return Err(reason!("battle.shell_whom", at));
        }
    }
    if kind == Kind::Shell {
        return Ok(Move { hits: order.named().iter().copied().collect(), ..full });
    }
    Ok(full)
}

/// Why an attack that is on none of the piece's lines of fire is refused.
fn wrong_attack(field: &Battlefield, Piece { side, kind }: Piece, order: &Order) -> Reason {
    let at = order.to();
    if kind.is_passive() {
        reason!("battle.never_attacks", at, kind, march = field.figures[kind].march)
    } else if !order.attack && !order.further().is_empty() {
        reason!("battle.one_march", at)
    } else if field.army(!side).contains(at) {
        reason!("battle.wrong_line", at, kind, piece = field.figures.facts_of(kind))
    } else {
        reason!("battle.nobody_to_attack", at)
    }
}

fn wrong_march(field: &Battlefield, piece: Piece, order: &Order) -> Reason {
    let from = order.from;
    let kind = piece.kind;
    let reach = destinations(field, from);
    reason!("battle.wrong_march", at = order.to(), from, kind, piece = field.figures.facts_of(kind), reach)
}

/// Where a piece can march to, in square order.
fn destinations(field: &Battlefield, from: Square) -> Vec<Square> {
    let mut squares: Vec<_> = field.marches(SquareSet::of(from)).map(|march| march.to).collect();
    squares.sort_unstable();
    squares
}
