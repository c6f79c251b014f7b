//! The bot's map of what it costs to get from each square to the enemy King.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Index;
use std::rc::Rc;

use super::battlefield::{Battlefield, Obstacle, Soldier};
use super::melee::Contest;
use super::piece_stats::{Bow, Kind, Troop};
use super::regions::{base, touches_enemy_king};
use crate::notation::Square;
use crate::rules::grid::{Direction, SquareMap};
use crate::rules::seat::Colour;

/// What one turn is reckoned to cost.
pub const TURN_COST: u32 = 10;
/// For a square from which there is no way.
pub const NO_ROUTE_COST: u32 = 100 * TURN_COST;

/// One side's [`Routes`] for each kind of troops.
pub struct RoutesByKind<'a>(Vec<Rc<Routes<'a>>>);

impl<'a> RoutesByKind<'a> {
    pub fn new(field: &'a Battlefield, side: Colour) -> Self {
        let mut all: Vec<Rc<Routes>> = Vec::new();
        for kind in field.figures().kinds() {
            // Routes are slow to find, so kinds that would have the same ones share them.
            let same = all.iter().find(|routes| move_alike(field.troop(routes.soldier), &field.figures()[kind]));
            let routes = same.cloned().unwrap_or_else(|| Rc::new(Routes::new(field, side, kind)));
            all.push(routes);
        }
        Self(all)
    }
}

impl<'a> Index<Kind> for RoutesByKind<'a> {
    type Output = Routes<'a>;

    fn index(&self, kind: Kind) -> &Routes<'a> {
        &self.0[kind.index()]
    }
}

fn move_alike(one: &Troop, other: &Troop) -> bool {
    one.strides == other.strides && one.charge == other.charge
}

/// For each square, the cost of the cheapest way from there to a challenge, for one kind of soldier.
pub struct Routes<'a> {
    field: &'a Battlefield,
    /// Stands for any of his side and kind.
    soldier: Soldier,
    /// For each square, how many faces would kill a man there, of all the enemy archers' dice.
    archers: SquareMap<u32>,
    costs: SquareMap<u32>,
}

impl<'a> Routes<'a> {
    /// Dijkstra's search, outwards from the enemy King.
    fn new(field: &'a Battlefield, side: Colour, kind: Kind) -> Self {
        let board = field.board();
        let soldier = Soldier { side, kind, is_general: false, origin: base(board, side) };
        let mut routes = Self { field, soldier, archers: SquareMap::new(board), costs: SquareMap::new(board) };
        for (from, archer) in field.archers(!side) {
            let faces = field.troop(archer).bow.map_or(0, Bow::killing_faces);
            for square in field.bowshot(archer, from) {
                routes.archers.insert(square, routes.archers_covering(square) + u32::from(faces));
            }
        }
        let mut frontier: BinaryHeap<_> = board.around(base(board, !side), 1).map(|goal| Reverse((0, goal))).collect();
        while let Some(Reverse((cost, to))) = frontier.pop() {
            if routes.costs.get(to).is_some() {
                continue;
            }
            routes.costs.insert(to, cost);
            if field.occupier(to) == Some(side) || field.figures().is_impassable(to) {
                continue;
            }
            let cost = cost + routes.cost_to_enter(to);
            // A move can be made backwards as well as forwards, so these are the ways in.
            for direction in Direction::ALL {
                for from in field.troop(soldier).strides.clone().filter_map(|steps| board.step(to, direction, steps)) {
                    if matches!(field.obstacle(soldier, to, direction, from), None | Some(Obstacle::Friend)) {
                        frontier.push(Reverse((cost, from)));
                    }
                }
            }
        }
        routes
    }

    pub fn archers_covering(&self, square: Square) -> u32 {
        self.archers.get(square).unwrap_or(0)
    }

    pub fn cost_from(&self, square: Square) -> u32 {
        self.costs.get(square).unwrap_or_else(|| {
            // With no way open, he may at least close the distance.
            let enemy_king = base(self.field.board(), !self.soldier.side);
            NO_ROUTE_COST + TURN_COST * u32::from(square.distance(enemy_king))
        })
    }

    /// Of moving to the square, and going on from there.
    pub fn cost_through(&self, square: Square) -> u32 {
        self.cost_to_enter(square) + self.cost_from(square)
    }

    /// A turn, and the risk of the fight or the arrows that are met there.
    fn cost_to_enter(&self, square: Square) -> u32 {
        match self.field.soldier(square).map(|defender| self.field.attack(self.soldier, defender, square).contest) {
            // He will very likely ride on with an extra move.
            Some(Contest::Charge) => TURN_COST / 2,
            Some(Contest::Equal) => 5 * TURN_COST,
            None if touches_enemy_king(self.field.board(), self.soldier.side, square) => TURN_COST,
            None => TURN_COST + self.archers_covering(square) * TURN_COST / 2,
        }
    }
}
