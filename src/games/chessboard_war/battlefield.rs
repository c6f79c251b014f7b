//! The soldiers on the board, and where they can move and shoot.

use std::sync::Arc;

use super::melee::Attack;
use super::piece_stats::{Figures, Kind, Troop};
use super::regions::{base, touches_enemy_king};
use crate::notation::Square;
use crate::rules::grid::{Board, Direction, SquareMap, Terrain};
use crate::rules::seat::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soldier {
    pub side: Colour,
    pub kind: Kind,
    pub is_general: bool,
    /// Where he began the battle, by which a report can follow him.
    pub origin: Square,
}

/// Why a soldier cannot make a move that is otherwise of his kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Friend,
    EnemyBetween(Square),
    WoodBetween(Square),
    Impassable(Square),
}

/// The Kings never move, and are not among the soldiers.
#[derive(Clone, Debug, PartialEq)]
pub struct Battlefield {
    figures: Arc<Figures>,
    soldiers: SquareMap<Soldier>,
}

impl Battlefield {
    pub fn empty(figures: &Arc<Figures>) -> Self {
        Self { figures: Arc::clone(figures), soldiers: SquareMap::new(figures.board) }
    }

    pub fn figures(&self) -> &Arc<Figures> {
        &self.figures
    }

    pub fn board(&self) -> Board {
        self.figures.board
    }

    pub fn troop(&self, soldier: Soldier) -> &Troop {
        &self.figures[soldier.kind]
    }

    /// On a defender who stands `at` a square. Nobody is charged in a wood.
    pub fn attack(&self, attacker: Soldier, defender: Soldier, at: Square) -> Attack {
        let troop = self.troop(attacker);
        if self.figures.is_wood(at) { troop.attack } else { troop.attack_on(self.troop(defender)) }
    }

    pub fn soldier(&self, square: Square) -> Option<Soldier> {
        self.soldiers.get(square)
    }

    /// In square order.
    pub fn all_soldiers(&self) -> impl Iterator<Item = (Square, Soldier)> {
        self.soldiers.iter()
    }

    pub fn soldiers(&self, side: Colour) -> impl Iterator<Item = (Square, Soldier)> {
        self.all_soldiers().filter(move |(_, soldier)| soldier.side == side)
    }

    /// Whose soldier or King stands there.
    pub fn occupier(&self, square: Square) -> Option<Colour> {
        match self.soldier(square) {
            Some(soldier) => Some(soldier.side),
            None => Colour::BOTH.into_iter().find(|side| base(self.board(), *side) == square),
        }
    }

    pub fn put(&mut self, square: Square, soldier: Soldier) {
        self.soldiers.insert(square, soldier);
    }

    pub fn remove(&mut self, square: Square) {
        self.soldiers.remove(square);
    }

    /// `to` is one move from `from`, in that direction.
    pub fn obstacle(&self, soldier: Soldier, from: Square, direction: Direction, to: Square) -> Option<Obstacle> {
        for steps in 1..from.distance(to) {
            let Some(over) = self.board().step(from, direction, steps) else { break };
            if self.occupier(over) == Some(!soldier.side) {
                return Some(Obstacle::EnemyBetween(over));
            }
            match self.figures.terrain_at(over) {
                Some(Terrain::Wood) => return Some(Obstacle::WoodBetween(over)),
                Some(Terrain::Impassable) => return Some(Obstacle::Impassable(over)),
                None => {}
            }
        }
        if self.figures.is_impassable(to) {
            return Some(Obstacle::Impassable(to));
        }
        (self.occupier(to) == Some(soldier.side)).then_some(Obstacle::Friend)
    }

    /// Where a move in this direction can end, whether on an empty square or an enemy; the nearest first.
    pub fn destinations_along(
        &self,
        soldier: Soldier,
        from: Square,
        direction: Direction,
    ) -> impl DoubleEndedIterator<Item = Square> {
        let strides = &self.troop(soldier).strides;
        let ends =
            (*strides.start()..strides.end() + 1).filter_map(move |steps| self.board().step(from, direction, steps));
        ends.filter(move |to| self.obstacle(soldier, from, direction, *to).is_none())
    }

    pub fn destinations(&self, soldier: Soldier, from: Square) -> impl Iterator<Item = Square> {
        Direction::ALL.iter().flat_map(move |direction| self.destinations_along(soldier, from, *direction))
    }

    pub fn has_move(&self, soldier: Soldier, from: Square) -> bool {
        Direction::ALL.into_iter().any(|direction| self.destinations_along(soldier, from, direction).next().is_some())
    }

    pub fn can_move(&self, side: Colour) -> bool {
        let is_able = |(square, soldier): (Square, Soldier)| soldier.side == side && self.has_move(soldier, square);
        // From the front, since the rear ranks are mostly hemmed in.
        match side {
            Colour::White => self.soldiers.iter().rev().any(is_able),
            Colour::Black => self.soldiers.iter().any(is_able),
        }
    }

    /// The side's soldiers who have bows.
    pub fn archers(&self, side: Colour) -> impl Iterator<Item = (Square, Soldier)> {
        self.soldiers(side).filter(|(_, soldier)| self.troop(*soldier).bow.is_some())
    }

    /// The squares that an archer can shoot at, in square order.
    pub fn bowshot(&self, archer: Soldier, from: Square) -> impl Iterator<Item = Square> {
        let range = self.troop(archer).bow.map_or(0, |bow| bow.range);
        self.board().around(from, range).filter(move |square| !self.is_hidden(*square, from))
    }

    /// A man in a wood can be shot only from the next square.
    pub fn is_hidden(&self, square: Square, from: Square) -> bool {
        self.figures.is_wood(square) && square.distance(from) > 1
    }

    /// The enemy soldiers within an archer's bowshot, in square order.
    pub fn targets(&self, archer: Soldier, from: Square) -> impl Iterator<Item = (Square, Soldier)> {
        let soldiers = self.bowshot(archer, from).filter_map(|square| Some((square, self.soldier(square)?)));
        soldiers.filter(move |(_, soldier)| soldier.side != archer.side)
    }

    pub fn can_shoot(&self, side: Colour) -> bool {
        self.archers(side).any(|(square, archer)| self.targets(archer, square).next().is_some())
    }

    /// Where a beaten defender retires to, the attack having come in this direction. `None` is capture.
    pub fn refuge(&self, defender: Soldier, from: Square, attack: Direction) -> Option<Square> {
        let board = self.board();
        let is_open = |to: &Square| self.occupier(*to).is_none() && !touches_enemy_king(board, defender.side, *to);
        let open = |direction| self.destinations_along(defender, from, direction).rfind(is_open);
        let homeward_then_lower_file = |to: &Square| (board.as_seen_by(defender.side, *to).rank, to.file);
        open(attack).or_else(|| attack.beside().into_iter().filter_map(open).min_by_key(homeward_then_lower_file))
    }
}
