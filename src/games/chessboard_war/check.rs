//! Which orders are legal, and why the others are not.

use std::fmt;

use super::army::{Array, Muster, Strength};
use super::field::{BOWSHOT, Board, DEPLOYMENT_DEPTH, Field, Kind, Obstacle, Soldier, as_seen_by, base};
use super::order::{Order, Shot};
use super::{ChessboardWar, Stage, Step, setup};
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::{Direction, unlikeness};
use crate::rules::seat::Colour;

/// An order that can be carried out whatever the dice do.
#[derive(Clone, Debug, PartialEq)]
pub enum Legal {
    Deploy { side: Colour, muster: Muster, men: Field },
    Move(Stride),
    Volley { side: Colour, shots: Vec<(Shot, Soldier, Soldier)> },
    Hold(Square, Soldier),
    Pass(Colour),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    pub soldier: Soldier,
    pub from: Square,
    pub to: Square,
    pub direction: Direction,
    pub defender: Option<Soldier>,
}

impl ChessboardWar {
    pub(super) fn check_order(&self, side: Colour, order: &Order) -> Result<Legal, Reason> {
        let step = match (self.stage, order) {
            (Stage::Turn { step, .. }, _) => step,
            (_, Order::Deploy(muster)) => return self.check_deployment(side, muster),
            _ => return Err(reason!("chessboard-war.deploy_first")),
        };
        match (order, step) {
            (Order::Deploy(_), _) => Err(reason!("chessboard-war.already_deployed")),
            (Order::Move { from, to, attack }, _) => self.check_move(side, step, *from, *to, *attack).map(Legal::Move),
            (Order::Fire(shots), Step::VolleyOrMove) => self.check_volley(side, shots),
            (Order::FireAll, Step::VolleyOrMove) => self.check_volley(side, &self.every_shot(side)),
            (Order::Fire(_) | Order::FireAll, Step::Move) => Err(reason!("chessboard-war.one_volley")),
            (Order::Fire(_) | Order::FireAll, Step::ExtraMove(square)) => {
                Err(reason!("chessboard-war.no_volley_now", square))
            }
            (Order::Hold, Step::ExtraMove(square)) => Ok(Legal::Hold(square, self.own_soldier(side, square)?)),
            (Order::Hold, _) => Err(reason!("chessboard-war.nothing_to_hold")),
            (Order::Pass, Step::ExtraMove(square)) => Err(reason!("chessboard-war.hold_not_pass", square)),
            (Order::Pass, _) if self.field.can_move(side) => Err(reason!("chessboard-war.must_move")),
            (Order::Pass, _) => Ok(Legal::Pass(side)),
        }
    }

    fn check_deployment(&self, side: Colour, muster: &Muster) -> Result<Legal, Reason> {
        let mut men = Field::empty();
        setup::place(&mut men, side, muster)?;
        if let Some((_, at)) = muster.men(side).find(|(_, square)| as_seen_by(side, *square).rank > DEPLOYMENT_DEPTH) {
            return Err(reason!("chessboard-war.outside_zone", at, side));
        }
        let strength: Strength = muster.men(side).map(|(kind, _)| kind).collect();
        match strength.excess_over(self.army) {
            Some(kind) => Err(reason!("chessboard-war.too_many", kind, count = strength[kind], army = self.army)),
            None => Ok(Legal::Deploy { side, muster: muster.clone(), men }),
        }
    }

    fn check_move(&self, side: Colour, step: Step, from: Square, to: Square, attack: bool) -> Result<Stride, Reason> {
        let soldier = self.own_soldier(side, from)?;
        if let Step::ExtraMove(square) = step
            && square != from
        {
            return Err(reason!("chessboard-war.not_his_extra_move", at = from, square));
        }
        let reach = || {
            let mut squares: Vec<_> = self.field.reach(soldier, from).collect();
            squares.sort_unstable();
            squares
        };
        if !Board::holds(to) {
            return Err(reason!("chessboard-war.off_board", at = to));
        }
        let direction = match Direction::between(from, to) {
            Some((direction, squares)) if squares == soldier.kind.stride() => direction,
            _ => {
                return Err(reason!(
                    "chessboard-war.wrong_stride",
                    at = to,
                    from,
                    kind = soldier.kind,
                    reach = reach()
                ));
            }
        };
        match self.field.obstacle(soldier, from, direction, to) {
            Some(Obstacle::Friend) => Err(reason!("chessboard-war.onto_friend", at = to, from, reach = reach())),
            Some(Obstacle::EnemyBetween(over)) => {
                Err(reason!("chessboard-war.over_enemy", at = to, over, from, reach = reach()))
            }
            None if attack && self.field.holder(to).is_none() => {
                Err(reason!("chessboard-war.nobody_to_attack", at = to, from))
            }
            None => Ok(Stride { soldier, from, to, direction, defender: self.field.soldier(to) }),
        }
    }

    fn check_volley(&self, side: Colour, shots: &[Shot]) -> Result<Legal, Reason> {
        if shots.is_empty() {
            return Err(reason!("chessboard-war.nobody_in_range"));
        }
        let mut aimed: Vec<(Shot, Soldier, Soldier)> = Vec::new();
        for shot @ &Shot { from, to } in shots {
            let archer = self.own_soldier(side, from)?;
            if archer.kind != Kind::Archer {
                return Err(reason!("chessboard-war.no_bow", at = from, kind = archer.kind));
            }
            if aimed.iter().any(|(earlier, ..)| earlier.from == from) {
                return Err(reason!("chessboard-war.one_arrow", at = from));
            }
            let target = match self.field.soldier(to) {
                _ if to == base(!side) => return Err(reason!("chessboard-war.king_is_proof", at = to)),
                Some(target) if target.side != side => target,
                _ => return Err(reason!("chessboard-war.nobody_to_shoot", at = to)),
            };
            if from.distance(to) > BOWSHOT {
                return Err(reason!("chessboard-war.out_of_bowshot", at = to, from, distance = from.distance(to)));
            }
            aimed.push((*shot, archer, target));
        }
        Ok(Legal::Volley { side, shots: aimed })
    }

    fn own_soldier(&self, side: Colour, at: Square) -> Result<Soldier, Reason> {
        match (self.field.soldier(at), self.field.holder(at)) {
            (Some(soldier), _) if soldier.side == side => Ok(soldier),
            (None, Some(holder)) if holder == side => Err(reason!("chessboard-war.king_stays", at)),
            (_, Some(_)) => Err(reason!("chessboard-war.not_yours", at, side)),
            _ if Board::holds(at) => Err(reason!("chessboard-war.nobody_there", at)),
            _ => Err(reason!("chessboard-war.off_board", at)),
        }
    }

    /// What `fire all` stands for.
    fn every_shot(&self, side: Colour) -> Vec<Shot> {
        let shot = |from: Square| {
            let best = self.field.targets(side, from).min_by_key(|(to, target)| (from.distance(*to), target.kind, *to));
            best.map(|(to, _)| Shot { from, to })
        };
        self.field.archers(side).filter_map(shot).collect()
    }

    /// Each single shot is listed, not their combinations; of deployments, only the arrays.
    pub(super) fn legal_orders(&self, side: Colour) -> Vec<Order> {
        let Stage::Turn { step, .. } = self.stage else { return self.ready_deployments(side) };
        let may_move = |square: &Square| !matches!(step, Step::ExtraMove(only) if only != *square);
        let mut orders = Vec::new();
        for (from, soldier) in self.field.soldiers(side).filter(|(square, _)| may_move(square)) {
            let order = |to| Order::Move { from, to, attack: self.field.holder(to).is_some() };
            orders.extend(self.field.reach(soldier, from).map(order));
        }
        match step {
            Step::ExtraMove(_) => orders.push(Order::Hold),
            Step::Move => {}
            Step::VolleyOrMove => {
                if orders.is_empty() {
                    orders.push(Order::Pass);
                }
                for from in self.field.archers(side) {
                    orders.extend(self.field.targets(side, from).map(|(to, _)| Order::Fire(vec![Shot { from, to }])));
                }
            }
        }
        orders
    }

    /// The arrays that the army allows; for an army of odd size, Arthur's cut down to fit it.
    fn ready_deployments(&self, side: Colour) -> Vec<Order> {
        let mut musters = Array::ALL.map(Muster::of).to_vec();
        musters.retain(|muster| self.check_deployment(side, muster).is_ok());
        if ![Strength::FULL, Strength::SKIRMISH].contains(&self.army) {
            let mut soldiers: Vec<_> = Muster::of(Array::Arthur).men(side).collect();
            soldiers.sort_by_key(|(_, square)| square.file.abs_diff(base(side).file));
            let mut taken = Strength::default();
            soldiers.retain(|(kind, _)| {
                taken[*kind] += 1;
                taken[*kind] <= self.army[*kind]
            });
            musters.insert(0, Muster { soldiers, ..Muster::default() });
        }
        musters.into_iter().map(Order::Deploy).collect()
    }

    /// Orders of the same sort, those that start and end nearest first.
    pub(super) fn orders_near(&self, side: Colour, refused: &Order) -> Vec<Order> {
        let ends = |order: &Order| match order {
            Order::Move { from, to, .. } => Some((false, *from, *to)),
            Order::Fire(shots) => shots.first().map(|shot| (true, shot.from, shot.to)),
            _ => None,
        };
        let Some((is_shot, from, to)) = ends(refused) else { return Vec::new() };
        let mut orders = self.legal_orders(side);
        orders.sort_by_key(|order| {
            ends(order).map_or((false, 0), |(shot, start, end)| (shot != is_shot, unlikeness((start, end), (from, to))))
        });
        orders
    }
}

impl fmt::Display for Legal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Deploy { muster, .. } => Order::Deploy(muster.clone()),
            Self::Move(Stride { soldier, from, to, defender, .. }) => {
                Order::Move { from: *from, to: *to, attack: defender.is_some() || *to == base(!soldier.side) }
            }
            Self::Volley { shots, .. } => Order::Fire(shots.iter().map(|(shot, ..)| *shot).collect()),
            Self::Hold(..) => Order::Hold,
            Self::Pass(_) => Order::Pass,
        }
        .fmt(f)
    }
}
