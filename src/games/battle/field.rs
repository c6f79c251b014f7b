//! The pieces on the board, and what they can do.

use serde::{Deserialize, Serialize};

use super::piece::{Kind, Piece};
use super::squares::{Board, SIZE, Squares};
use crate::notation::Square;
use crate::rules::grid::Direction;
use crate::rules::seat::{ByColour, Colour};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    sides: ByColour<Squares>,
    /// In the order of [`Kind::ALL`].
    kinds: [Squares; Kind::ALL.len()],
    /// Whose infantry officer has retired, in the double game.
    pub retired: ByColour<bool>,
}

/// A march, or if it hits anybody an attack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub piece: Piece,
    pub from: Square,
    pub direction: Direction,
    /// Where the piece ends.
    pub to: Square,
    pub hits: Squares,
}

/// Why a piece cannot attack along one of its lines of fire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hindrance {
    NoEnemy,
    /// Somebody stands on the square that it would step onto.
    NoRoom(Square),
    /// By these friends.
    Masked(Squares),
}

impl Field {
    pub fn opening() -> Self {
        use Kind::{Ammunition, Cavalry, General, Gun, Infantry, Shell};
        const REAR: [Kind; SIZE as usize] = [Gun, Shell, Cavalry, General, Ammunition, Cavalry, Shell, Gun];
        let mut field = Self::default();
        for side in Colour::BOTH {
            for (kind, file) in REAR.into_iter().zip(1..) {
                field.put(Board::as_seen_by(side, Square::new(file, 1)), Piece { side, kind });
                field.put(Board::as_seen_by(side, Square::new(file, 2)), Piece { side, kind: Infantry });
            }
        }
        field
    }

    pub fn piece(&self, square: Square) -> Option<Piece> {
        let side = Colour::BOTH.into_iter().find(|side| self.sides[*side].contains(square))?;
        let kind = Kind::ALL.into_iter().find(|kind| self.kinds[*kind as usize].contains(square))?;
        Some(Piece { side, kind })
    }

    pub fn pieces(&self, among: Squares) -> impl Iterator<Item = (Square, Piece)> {
        among.iter().filter_map(|square| Some((square, self.piece(square)?)))
    }

    pub fn occupied(&self) -> Squares {
        self.sides.white | self.sides.black
    }

    pub fn army(&self, side: Colour) -> Squares {
        self.sides[side]
    }

    pub fn arm(&self, side: Colour, kind: Kind) -> Squares {
        self.sides[side] & self.kinds[kind as usize]
    }

    pub fn has(&self, side: Colour, kind: Kind) -> bool {
        !self.arm(side, kind).is_empty()
    }

    /// The General and the Ammunition.
    pub fn passives(&self, side: Colour) -> Squares {
        self.arm(side, Kind::General) | self.arm(side, Kind::Ammunition)
    }

    /// The fighting pieces that are neither paralysed nor retired.
    pub fn fighters(&self, side: Colour) -> Squares {
        if !self.has(side, Kind::Ammunition) {
            return self.arm(side, Kind::Cavalry);
        }
        let idle = if self.retired[side] { self.arm(side, Kind::Infantry) } else { Squares::NONE };
        self.sides[side] - self.passives(side) - idle
    }

    /// The pieces that are paralysed or retired.
    pub fn idle(&self, side: Colour) -> Squares {
        self.sides[side] - self.passives(side) - self.fighters(side)
    }

    /// Rule 4: with no Ammunition and one cavalry, a side may play for a draw.
    pub fn is_in_retreat(&self, side: Colour) -> bool {
        !self.has(side, Kind::Ammunition) && self.arm(side, Kind::Cavalry).len() == 1
    }

    /// The square must be empty.
    pub fn put(&mut self, square: Square, Piece { side, kind }: Piece) {
        self.sides[side] = self.sides[side] | Squares::of(square);
        self.kinds[kind as usize] = self.kinds[kind as usize] | Squares::of(square);
    }

    pub fn after(&self, made: &Move) -> Self {
        let cleared = made.hits | Squares::of(made.from);
        let mut field = Self {
            sides: ByColour::new(|side| self.sides[side] - cleared),
            kinds: self.kinds.map(|squares| squares - cleared),
            retired: self.retired,
        };
        field.put(made.to, made.piece);
        field
    }

    /// Rule 11: the enemy General or Ammunition that keeps this piece off a square.
    pub fn rival_touching(&self, piece: Piece, square: Square) -> Option<Square> {
        let rivals = if piece.kind.is_passive() { self.passives(!piece.side) } else { Squares::NONE };
        rivals.iter().find(|rival| rival.distance(square) <= 1)
    }

    /// Rule 10: the attack along one line that hits every enemy in range.
    pub fn attack(&self, piece: Piece, from: Square, direction: Direction) -> Result<Move, Hindrance> {
        let line = Squares::line(from, direction, piece.kind.range());
        let (hits, friends) = (line & self.sides[!piece.side], line & self.sides[piece.side]);
        if hits.is_empty() {
            return Err(Hindrance::NoEnemy);
        }
        let to = Board::step(from, direction, 1).ok_or(Hindrance::NoEnemy)?;
        if piece.kind != Kind::Cavalry && self.occupied().contains(to) {
            return Err(Hindrance::NoRoom(to));
        }
        if piece.kind != Kind::Shell && !friends.is_empty() {
            return Err(Hindrance::Masked(friends));
        }
        Ok(Move { piece, from, direction, to, hits })
    }

    /// The attacks of these pieces, each hitting all that it can.
    pub fn full_attacks(&self, by: Squares) -> impl Iterator<Item = Move> {
        self.pieces(by).flat_map(move |(from, piece)| {
            piece.kind.lines_of_fire().iter().filter_map(move |direction| self.attack(piece, from, *direction).ok())
        })
    }

    pub fn marches(&self, by: Squares) -> impl Iterator<Item = Move> {
        self.pieces(by).flat_map(move |(from, piece)| {
            piece.kind.lines_of_march().iter().flat_map(move |direction| self.marches_along(piece, from, *direction))
        })
    }

    fn marches_along(&self, piece: Piece, from: Square, direction: Direction) -> impl Iterator<Item = Move> {
        (1..piece.kind.march() + 1)
            .map_while(move |steps| Board::step(from, direction, steps).filter(|to| !self.occupied().contains(*to)))
            .filter(move |to| self.rival_touching(piece, *to).is_none())
            .map(move |to| Move { piece, from, direction, to, hits: Squares::NONE })
    }

    /// Every march and attack of these pieces, with each choice that a shell has.
    pub fn moves(&self, by: Squares) -> impl Iterator<Item = Move> {
        self.marches(by).chain(self.full_attacks(by).flat_map(|full| {
            let choices = if full.piece.kind == Kind::Shell && full.hits.len() > 1 { full.hits } else { Squares::NONE };
            choices.iter().map(move |one| Move { hits: Squares::of(one), ..full }).chain([full])
        }))
    }

    pub fn can_move(&self, by: Squares) -> bool {
        // It is asked at every turn, and nested iterators that can be resumed cost several times as much.
        let can_march = |(from, piece): (Square, Piece)| {
            piece.kind.lines_of_march().iter().any(|line| self.marches_along(piece, from, *line).next().is_some())
        };
        self.pieces(by).any(can_march) || self.full_attacks(by).next().is_some()
    }
}
