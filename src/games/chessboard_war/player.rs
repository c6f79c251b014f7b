//! The built-in player. It plays Modred's way: one raider at a time, by the easiest road to the King.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::army::{Array, Muster};
use super::combat::Contest;
use super::field::{BOWSHOT, Board, Field, Kind, Obstacle, SIZE, Soldier, around, as_seen_by, base, in_contact};
use super::order::Order;
use super::{ChessboardWar, Stage, Step};
use crate::dice::Dice;
use crate::notation::Square;
use crate::rules::grid::{Direction, Grid};
use crate::rules::seat::Colour;

pub fn advise(game: &ChessboardWar, side: Colour, whim: &mut dyn Dice) -> Option<Order> {
    let orders = game.legal_orders(side);
    match game.stage {
        // Arrows cost nothing.
        Stage::Turn { step: Step::VolleyOrMove, .. } if game.field.can_shoot(side) => Some(Order::FireAll),
        Stage::Turn { .. } => {
            let [horse, foot] = [Kind::Horse, Kind::Foot].map(|kind| Routes::new(&game.field, side, kind));
            let cost = |order: &Order| match *order {
                Order::Move { from, to, .. } => {
                    let routes = if from.distance(to) == Kind::Horse.stride() { &horse } else { &foot };
                    routes.by_way_of(to)
                }
                _ => HOPELESS,
            };
            orders.into_iter().min_by_key(|order| cost(order) + u32::from(whim.roll(TURN as u16 / 2)))
        }
        _ => {
            // With the full armies, it refights Bath's first battle.
            let modred = Order::Deploy(Muster::of(Array::Modred));
            if side == Colour::Black && orders.contains(&modred) { Some(modred) } else { orders.into_iter().next() }
        }
    }
}

/// A quiet step forward by the foremost man who has one.
pub fn example(game: &ChessboardWar, side: Colour) -> Option<Order> {
    let merit = |order: &Order| match *order {
        Order::Move { from, to, attack: false } if !in_contact(side, to) => {
            let (from, to) = (as_seen_by(side, from), as_seen_by(side, to));
            Some((to.rank > from.rank && to.file == from.file, from.rank))
        }
        _ => None,
    };
    game.legal_orders(side).into_iter().rev().max_by_key(merit)
}

/// For each square, how dear the cheapest way is from there to a challenge, for one sort of soldier.
pub struct Routes<'a> {
    field: &'a Field,
    soldier: Soldier,
    /// Enemy archers within bowshot of each square.
    bows: Grid<u32, SIZE>,
    onward: Grid<u32, SIZE>,
}

/// What one turn is reckoned to cost.
pub const TURN: u32 = 10;
/// For a square from which there is no way.
const HOPELESS: u32 = 100 * TURN;

impl<'a> Routes<'a> {
    /// Dijkstra's search, outwards from the enemy King.
    pub fn new(field: &'a Field, side: Colour, kind: Kind) -> Self {
        let soldier = Soldier { side, kind, general: false, post: base(side) };
        let mut routes = Self { field, soldier, bows: Grid::empty(), onward: Grid::empty() };
        for square in field.archers(!side).flat_map(|archer| around(archer, BOWSHOT)) {
            routes.bows.set(square, Some(routes.bows.get(square).unwrap_or(0) + 1));
        }
        let mut frontier: BinaryHeap<_> = around(base(!side), 1).map(|square| Reverse((0, square))).collect();
        while let Some(Reverse((cost, to))) = frontier.pop() {
            if !Board::holds(to) || routes.onward.get(to).is_some() {
                continue;
            }
            routes.onward.set(to, Some(cost));
            if field.holder(to) != Some(side) {
                // A move can be made backwards as well as forwards, so these are the ways in.
                let froms = Direction::ALL.into_iter().filter_map(|direction| {
                    let from = Board::step(to, direction, kind.stride())?;
                    let way = field.obstacle(soldier, to, direction, from);
                    (!matches!(way, Some(Obstacle::EnemyBetween(_)))).then_some(from)
                });
                frontier.extend(froms.map(|from| Reverse((cost + routes.entering(to), from))));
            }
        }
        routes
    }

    /// A turn, and the risk of the fight or the arrows that are met there.
    fn entering(&self, square: Square) -> u32 {
        match self.field.soldier(square).map(|defender| Contest::between(self.soldier.kind, defender.kind)) {
            // He will very likely ride on with an extra move.
            Some(Contest::Charge) => TURN / 2,
            Some(Contest::Equal) => 5 * TURN,
            None if in_contact(self.soldier.side, square) => TURN,
            None => TURN + self.bows(square) * TURN / 2,
        }
    }

    pub fn bows(&self, square: Square) -> u32 {
        self.bows.get(square).unwrap_or(0)
    }

    pub fn onward(&self, square: Square) -> u32 {
        // With no way open, he may at least close the distance.
        let blindly = || HOPELESS + TURN * u32::from(square.distance(base(!self.soldier.side)));
        self.onward.get(square).unwrap_or_else(blindly)
    }

    pub fn by_way_of(&self, square: Square) -> u32 {
        self.entering(square) + self.onward(square)
    }
}
