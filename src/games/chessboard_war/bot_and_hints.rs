//! Help for players: examples, the nearest legal orders, the way to a square, and who is in danger.

use super::order::{Legal, Order};
use super::position::ChessboardWar;
use super::regions::{base, touches_enemy_king};
use super::{bot, bot_deployment, legal_orders, search};
use crate::dice::Dice;
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::{first_step, move_difference};
use crate::rules::search::Effort;
use crate::rules::seat::Colour;
use crate::rules::{Advisor, Rules, Seat, if_few};

impl Advisor for ChessboardWar {
    const HAS_MARCHES: bool = true;

    fn advise(&self, seat: Seat, random: &mut dyn Dice) -> Option<Order> {
        bot::choose(self, Colour::of(seat), random)
    }

    fn search(&self, seat: Seat, effort: Effort, random: &mut dyn Dice) -> Option<Order> {
        search::choose(self, Colour::of(seat), effort, random)
    }

    fn own_deployment(&self, seat: Seat, random: &mut dyn Dice) -> Option<Order> {
        self.phase().is_none().then(|| Order::Deploy(bot_deployment::choose(self, Colour::of(seat), random)))
    }

    fn is_between_moves(&self) -> bool {
        self.has_moves_to_spare()
    }

    /// A quiet step forward by the foremost man who has one.
    fn example(&self, seat: Seat) -> Option<Order> {
        let side = Colour::of(seat);
        let board = self.field.board();
        let suitability = |order: &Order| match *order {
            Order::Move { from, to, attack: false } if !touches_enemy_king(board, side, to) => {
                let from = board.as_seen_by(side, from);
                let to = board.as_seen_by(side, to);
                Some((to.rank > from.rank && to.file == from.file, from.rank))
            }
            _ => None,
        };
        legal_orders::list(self, side).into_iter().rev().max_by_key(suitability)
    }

    /// Of the deployments only the strongest, lest a tap field a skirmish line against an army.
    fn ready_orders(&self, seat: Seat) -> Vec<Order> {
        let side = Colour::of(seat);
        let men = |order: &Order| match self.check(seat, order) {
            Ok(Legal::Deploy { soldiers, .. }) => soldiers.len(),
            _ => 0,
        };
        let mut orders = if_few(legal_orders::list(self, side));
        let most = orders.iter().map(men).max();
        orders.retain(|order| Some(men(order)) == most);
        orders.insert(0, Order::FireAll);
        if self.has_moves_to_spare() && !orders.contains(&Order::Pass) {
            orders.push(Order::Pass);
        }
        orders
    }

    /// Orders of the same sort, those that start and end nearest first.
    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        let Some(wanted) = start_and_end(refused) else { return Vec::new() };
        let is_volley = |order: &Order| matches!(order, Order::Fire(_));
        let mut orders = legal_orders::list(self, Colour::of(seat));
        orders.sort_by_key(|order| match start_and_end(order) {
            Some(squares) => (is_volley(order) != is_volley(refused), move_difference(squares, wanted)),
            None => (false, 0),
        });
        orders
    }

    /// He goes round every enemy, and challenges no King on the way.
    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        let side = Colour::of(seat);
        let field = &self.field;
        let Some(soldier) = field.soldier(from).filter(|soldier| soldier.side == side) else {
            return Err(reason!("stored.nobody_to_march", at = from));
        };
        let is_quiet = |square| field.occupier(square).is_none() && !touches_enemy_king(field.board(), side, square);
        let steps = |at| field.destinations(soldier, at).filter(|next| *next == to || is_quiet(*next)).collect();
        first_step(from, to, steps).ok_or_else(|| reason!("stored.no_way", from, at = to))
    }

    /// By a blow, an arrow or a challenge.
    fn threatened(&self, seat: Seat) -> Vec<String> {
        let side = Colour::of(seat);
        let field = &self.field;
        let mut squares = Vec::new();
        for (from, enemy) in field.soldiers(!side) {
            for to in field.destinations(enemy, from) {
                squares.push(to);
                if touches_enemy_king(field.board(), !side, to) {
                    squares.push(base(field.board(), side));
                }
            }
        }
        for (from, archer) in field.archers(!side) {
            squares.extend(field.targets(archer, from).map(|(square, _)| square));
        }
        squares.retain(|square| field.occupier(*square) == Some(side));
        squares.iter().map(Square::to_string).collect()
    }
}

/// Of a move, or of a volley's first shot.
fn start_and_end(order: &Order) -> Option<(Square, Square)> {
    match order {
        Order::Move { from, to, .. } => Some((*from, *to)),
        Order::Fire(shots) => shots.first().map(|shot| (shot.from, shot.to)),
        _ => None,
    }
}
