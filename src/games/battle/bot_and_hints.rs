//! Help for players: examples, the nearest legal orders, the way to a square, and who is in danger.

use super::battlefield::Battlefield;
use super::evaluation::exchange;
use super::order::Order;
use super::position::Battle;
use super::square_set::SquareSet;
use super::{bot, search};
use crate::dice::Dice;
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::{Heading, first_step, move_difference};
use crate::rules::search::Effort;
use crate::rules::{Advisor, Rules, Seat};

impl Advisor for Battle {
    const HAS_MARCHES: bool = true;

    fn advise(&self, seat: Seat, random: &mut dyn Dice) -> Option<Order> {
        bot::choose(self, self.variant.commander(seat), random).map(Order::from)
    }

    fn search(&self, seat: Seat, effort: Effort, random: &mut dyn Dice) -> Option<Order> {
        search::choose(self, self.variant.commander(seat), effort, random).map(Order::from)
    }

    /// A short march forward near the centre, that puts nothing in more danger than it was.
    fn example(&self, seat: Seat) -> Option<Order> {
        let commander = self.variant.commander(seat);
        let danger = |field: &Battlefield| exchange(field, !commander.side, 1);
        let danger_now = danger(&self.field);
        let mildest = commander.moves(&self.field).min_by_key(|made| {
            let is_forward = Heading::of(commander.side, made.from, made.to) == Heading::Forward;
            let added_danger = (danger(&self.field.after(made)) - danger_now).max(0);
            (added_danger, !made.hits.is_empty(), !is_forward, made.piece.kind.is_passive(), made.to.file.abs_diff(4))
        });
        mildest.map(Order::from)
    }

    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        let mut orders = self.legal(seat);
        orders.sort_by_key(|order| {
            let difference = move_difference((order.from, order.to()), (refused.from, refused.to()));
            (difference, order.further() != refused.further())
        });
        orders
    }

    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        let side = self.variant.commander(seat).side;
        let Some(piece) = self.field.piece(from).filter(|piece| piece.side == side) else {
            return Err(reason!("stored.nobody_to_march", at = from));
        };
        let steps = |at| {
            let mut field = self.field;
            field.clear(SquareSet::of(from));
            field.put(at, piece);
            field.marches(SquareSet::of(at)).map(|march| march.to).collect()
        };
        first_step(from, to, steps).ok_or_else(|| reason!("stored.no_way", from, at = to))
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        let enemy = !self.variant.commander(seat).side;
        let attacks = self.field.full_attacks(self.field.fighters(enemy));
        attacks.flat_map(|attack| attack.hits.iter()).map(|square| square.to_string()).collect()
    }
}
