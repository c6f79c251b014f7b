//! Which orders are legal, and why the others are not.

use std::fmt;

use super::field::{Field, Hindrance, Move};
use super::order::Order;
use super::piece::{Kind, Piece};
use super::rota::Command;
use super::squares::{Board, Squares};
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::Direction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Legal {
    pub command: Command,
    pub made: Move,
}

pub fn check(field: &Field, command: Command, order: &Order) -> Result<Legal, Reason> {
    if let Some(at) = [order.from].into_iter().chain(order.named()).find(|square| !Board::holds(*square)) {
        return Err(reason!("battle.off_board", at));
    }
    let piece = commanded_piece(field, command, order.from)?;
    let kind = piece.kind;
    let is_attack = order.attack || order.further[0].is_some() || field.army(!piece.side).contains(order.to);
    let made = match Direction::between(order.from, order.to) {
        Some((direction, _)) if kind.lines_of_fire().contains(&direction) => {
            check_attack(field, piece, order, direction, is_attack)
        }
        Some((direction, miles)) if kind.lines_of_march().contains(&direction) && !is_attack => {
            check_march(field, piece, order, direction, miles)
        }
        _ if !is_attack => Err(wrong_march(field, piece, order)),
        _ if kind.is_passive() => Err(reason!("battle.never_attacks", at = order.to, kind)),
        _ if !order.attack && order.further[0].is_some() => Err(reason!("battle.one_march", at = order.to)),
        _ if field.army(!piece.side).contains(order.to) => Err(reason!("battle.wrong_line", at = order.to, kind)),
        _ => Err(reason!("battle.nobody_to_attack", at = order.to)),
    }?;
    Ok(Legal { command, made })
}

fn commanded_piece(field: &Field, command: Command, at: Square) -> Result<Piece, Reason> {
    let piece @ Piece { side, kind } = field.piece(at).ok_or_else(|| reason!("battle.nobody_there", at))?;
    if command.pieces(field).contains(at) {
        return Ok(piece);
    }
    Err(match field.idle(side).contains(at) {
        _ if side != command.side => reason!("battle.not_yours", at, side = command.side),
        true if !field.has(side, Kind::Ammunition) => reason!("battle.paralysed", at, kind),
        true => reason!("battle.retired", at),
        false if kind == Kind::Infantry => reason!("battle.rears_turn", at, side),
        false if command.is_hemmed_in(field) => reason!("battle.hemmed_in", at, side),
        false => reason!("battle.infantrys_turn", at, side, kind),
    })
}

fn check_march(field: &Field, piece: Piece, order: &Order, direction: Direction, miles: u8) -> Result<Move, Reason> {
    let &Order { from, to, .. } = order;
    if miles > piece.kind.march() {
        return Err(wrong_march(field, piece, order));
    }
    let in_the_way = Squares::line(from, direction, miles) & field.occupied();
    if !in_the_way.is_empty() {
        let by = in_the_way.along(from, direction).next();
        return Err(reason!("battle.blocked", at = to, by, from, reach = reach(field, from)));
    }
    match field.rival_touching(piece, to) {
        Some(rival) => Err(reason!("battle.clear_mile", at = to, rival)),
        None => Ok(Move { piece, from, direction, to, hits: Squares::NONE }),
    }
}

/// `is_attack` is false where the order looks like a march, so that it is refused as one.
fn check_attack(
    field: &Field,
    piece: Piece,
    order: &Order,
    direction: Direction,
    is_attack: bool,
) -> Result<Move, Reason> {
    let (&Order { from, to, .. }, kind) = (order, piece.kind);
    if let Some(at) = order.named().find(|square| from.distance(*square) > kind.range()) {
        return Err(if is_attack {
            reason!("battle.out_of_range", at, from, kind, range = kind.range(), miles = from.distance(at))
        } else {
            wrong_march(field, piece, order)
        });
    }
    let full = field.attack(piece, from, direction).map_err(|hindrance| match hindrance {
        Hindrance::NoEnemy if is_attack => reason!("battle.nobody_to_attack", at = to),
        Hindrance::NoEnemy => wrong_march(field, piece, order),
        Hindrance::NoRoom(step) => reason!("battle.no_room", at = to, step, kind),
        Hindrance::Masked(by) => reason!("battle.masked", at = to, by = by.along(from, direction).next(), kind),
    })?;
    // The step says all that a gun or infantry will do, but not whom a shell is to hit.
    match order.named().find(|at| !full.hits.contains(*at) && (*at != full.to || kind == Kind::Shell)) {
        Some(at) if at == full.to => Err(reason!("battle.shell_whom", at)),
        Some(at) if is_attack => Err(reason!("battle.nobody_to_attack", at)),
        Some(_) => Err(wrong_march(field, piece, order)),
        None if kind == Kind::Shell => Ok(Move { hits: order.named().collect(), ..full }),
        None => Ok(full),
    }
}

fn wrong_march(field: &Field, piece: Piece, &Order { from, to, .. }: &Order) -> Reason {
    reason!("battle.wrong_march", at = to, from, kind = piece.kind, reach = reach(field, from))
}

/// Where a piece can march to, in square order.
fn reach(field: &Field, from: Square) -> Vec<Square> {
    field.marches(Squares::of(from)).map(|march| march.to).collect::<Squares>().iter().collect()
}

impl fmt::Display for Legal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Order::from(self.made).fmt(f)
    }
}
