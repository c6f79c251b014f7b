//! The soldiers on the board, and where they can move and shoot.

use std::sync::Arc;

use super::melee::Attack;
use super::piece_stats::{Figures, Kind, Troop};
use super::regions::{base, touches_enemy_king};
use crate::notation::Square;
use crate::rules::grid::{Board, Direction, SquareMap};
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

    pub fn attack(&self, attacker: Soldier, defender: Soldier) -> Attack {
        self.troop(attacker).attack_on(self.troop(defender))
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
            if let Some(over) = self.board().step(from, direction, steps)
                && self.occupier(over) == Some(!soldier.side)
            {
                return Some(Obstacle::EnemyBetween(over));
            }
        }
        (self.occupier(to) == Some(soldier.side)).then_some(Obstacle::Friend)
    }

    /// Where one move in this direction ends, whether on an empty square or an enemy.
    pub fn destination(&self, soldier: Soldier, from: Square, direction: Direction) -> Option<Square> {
        let to = self.board().step(from, direction, self.troop(soldier).move_length)?;
        self.obstacle(soldier, from, direction, to).is_none().then_some(to)
    }

    pub fn destinations(&self, soldier: Soldier, from: Square) -> impl Iterator<Item = Square> {
        Direction::ALL.iter().filter_map(move |direction| self.destination(soldier, from, *direction))
    }

    pub fn has_move(&self, soldier: Soldier, from: Square) -> bool {
        self.destinations(soldier, from).next().is_some()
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
        self.board().around(from, range)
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
        let open = |direction| {
            let to = self.destination(defender, from, direction)?;
            (self.occupier(to).is_none() && !touches_enemy_king(board, defender.side, to)).then_some(to)
        };
        let homeward_then_lower_file = |to: &Square| (board.as_seen_by(defender.side, *to).rank, to.file);
        open(attack).or_else(|| attack.beside().into_iter().filter_map(open).min_by_key(homeward_then_lower_file))
    }
}
