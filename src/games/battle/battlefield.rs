//! The pieces on the board, and where they can march and attack.

use serde::{Deserialize, Serialize};

use super::house_rules::{are_usual, usual_figures};
use super::piece::{Kind, Piece};
use super::piece_stats::Figures;
use super::square_set::{BOARD, SquareSet};
use crate::notation::Square;
use crate::rules::grid::Direction;
use crate::rules::seat::{ByColour, Colour};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battlefield {
    #[serde(default = "usual_figures", skip_serializing_if = "are_usual")]
    pub figures: Figures,
    sides: ByColour<SquareSet>,
    /// In the order of [`Kind::ALL`].
    kinds: [SquareSet; Kind::ALL.len()],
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
    pub hits: SquareSet,
}

/// Why a piece cannot attack along one of its lines of fire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    NoEnemy,
    /// Somebody stands on the square that it would step onto.
    NoRoom(Square),
    /// By these friends.
    Masked(SquareSet),
}

impl Battlefield {
    pub fn empty(figures: Figures) -> Self {
        Self { figures, sides: ByColour::default(), kinds: Default::default(), retired: ByColour::default() }
    }

    /// With both armies in their array.
    pub fn opening(figures: Figures) -> Self {
        let mut field = Self::empty(figures);
        for (row, rank) in figures.array.into_iter().zip(1..) {
            for (kind, file) in row.into_iter().zip(1..) {
                let Some(kind) = kind else { continue };
                for side in Colour::BOTH {
                    field.put(BOARD.as_seen_by(side, Square::new(file, rank)), Piece { side, kind });
                }
            }
        }
        field
    }

    pub fn piece(&self, square: Square) -> Option<Piece> {
        let square = SquareSet::of(square);
        let side = Colour::BOTH.into_iter().find(|side| self.sides[*side].overlaps(square))?;
        let index = self.kinds.iter().position(|squares| squares.overlaps(square))?;
        Some(Piece { side, kind: Kind::ALL[index] })
    }

    pub fn pieces(&self, among: SquareSet) -> impl Iterator<Item = (Square, Piece)> {
        among.iter().filter_map(|square| Some((square, self.piece(square)?)))
    }

    pub fn occupied(&self) -> SquareSet {
        self.sides.white | self.sides.black
    }

    pub fn army(&self, side: Colour) -> SquareSet {
        self.sides[side]
    }

    pub fn of_kind(&self, side: Colour, kind: Kind) -> SquareSet {
        self.sides[side] & self.kinds[kind.index()]
    }

    pub fn has(&self, side: Colour, kind: Kind) -> bool {
        !self.of_kind(side, kind).is_empty()
    }

    /// The General and the Ammunition.
    pub fn passives(&self, side: Colour) -> SquareSet {
        self.of_kind(side, Kind::General) | self.of_kind(side, Kind::Ammunition)
    }

    /// The fighting pieces that are neither paralysed nor retired.
    pub fn fighters(&self, side: Colour) -> SquareSet {
        if !self.has(side, Kind::Ammunition) {
            return self.of_kind(side, Kind::Cavalry);
        }
        let retired = if self.retired[side] { self.of_kind(side, Kind::Infantry) } else { SquareSet::EMPTY };
        self.sides[side] - self.passives(side) - retired
    }

    /// The pieces that are paralysed or retired.
    pub fn idle(&self, side: Colour) -> SquareSet {
        self.sides[side] - self.passives(side) - self.fighters(side)
    }

    /// Whether the side has pieces that are idle for want of Ammunition.
    pub fn is_paralysed(&self, side: Colour) -> bool {
        !self.has(side, Kind::Ammunition) && !self.idle(side).is_empty()
    }

    /// Rule 4: with no Ammunition and one cavalry, a side may play for a draw.
    pub fn is_in_retreat(&self, side: Colour) -> bool {
        !self.has(side, Kind::Ammunition) && self.of_kind(side, Kind::Cavalry).len() == 1
    }

    /// Whether the move counts towards that draw.
    pub fn covers_retreat(&self, made: &Move) -> bool {
        made.piece.kind == Kind::Cavalry && self.is_in_retreat(made.piece.side)
    }

    /// The square must be empty.
    pub fn put(&mut self, square: Square, Piece { side, kind }: Piece) {
        let square = SquareSet::of(square);
        self.sides[side] = self.sides[side] | square;
        self.kinds[kind.index()] = self.kinds[kind.index()] | square;
    }

    pub fn clear(&mut self, squares: SquareSet) {
        for set in [&mut self.sides.white, &mut self.sides.black].into_iter().chain(&mut self.kinds) {
            *set = *set - squares;
        }
    }

    pub fn make(&mut self, made: &Move) {
        self.clear(made.hits | SquareSet::of(made.from));
        self.put(made.to, made.piece);
    }

    pub fn after(&self, made: &Move) -> Self {
        let mut field = *self;
        field.make(made);
        field
    }

    /// Rule 11: the enemy General or Ammunition that keeps this piece off a square.
    pub fn rival_touching(&self, piece: Piece, square: Square) -> Option<Square> {
        if !piece.kind.is_passive() {
            return None;
        }
        self.passives(!piece.side).iter().find(|rival| rival.distance(square) <= 1)
    }

    /// Rule 10: the attack along one line that hits every enemy in range.
    pub fn attack(&self, piece: Piece, from: Square, direction: Direction) -> Result<Move, Obstacle> {
        let line = SquareSet::line(from, direction, self.figures[piece.kind].range());
        let hits = line & self.sides[!piece.side];
        if hits.is_empty() {
            return Err(Obstacle::NoEnemy);
        }
        let to = BOARD.step(from, direction, 1).ok_or(Obstacle::NoEnemy)?;
        // Only cavalry can take the square that it steps onto.
        let blockers = if piece.kind == Kind::Cavalry { self.sides[piece.side] } else { self.occupied() };
        if blockers.contains(to) {
            return Err(Obstacle::NoRoom(to));
        }
        let friends = line & self.sides[piece.side];
        if piece.kind != Kind::Shell && !friends.is_empty() {
            return Err(Obstacle::Masked(friends));
        }
        Ok(Move { piece, from, direction, to, hits })
    }

    /// The attacks of these pieces, each hitting all that it can.
    pub fn full_attacks(&self, by: SquareSet) -> impl Iterator<Item = Move> {
        self.pieces(by).flat_map(move |(from, piece)| {
            let lines = self.figures[piece.kind].lines_of_fire.iter();
            lines.filter_map(move |direction| self.attack(piece, from, direction).ok())
        })
    }

    pub fn marches(&self, by: SquareSet) -> impl Iterator<Item = Move> {
        self.pieces(by).flat_map(move |(from, piece)| {
            let lines = self.figures[piece.kind].lines_of_march.iter();
            lines.flat_map(move |direction| self.marches_along(piece, from, direction))
        })
    }

    fn marches_along(&self, piece: Piece, from: Square, direction: Direction) -> impl Iterator<Item = Move> {
        (0..self.figures[piece.kind].march)
            .map_while(move |taken| BOARD.step(from, direction, taken + 1).filter(|to| !self.occupied().contains(*to)))
            .filter(move |to| self.rival_touching(piece, *to).is_none())
            .map(move |to| Move { piece, from, direction, to, hits: SquareSet::EMPTY })
    }

    /// Every march and attack of these pieces, with each choice that a shell has.
    pub fn moves(&self, by: SquareSet) -> impl Iterator<Item = Move> {
        self.marches(by).chain(self.full_attacks(by).flat_map(with_shells_choices))
    }

    pub fn can_move(&self, by: SquareSet) -> bool {
        self.pieces(by).any(|(from, piece)| self.can_march(piece, from)) || self.full_attacks(by).next().is_some()
    }

    fn can_march(&self, piece: Piece, from: Square) -> bool {
        let mut lines = self.figures[piece.kind].lines_of_march.iter();
        lines.any(|direction| self.marches_along(piece, from, direction).next().is_some())
    }
}

/// A shell may spare any of its targets, so long as it hits one. The full attack comes last.
fn with_shells_choices(full: Move) -> Vec<Move> {
    if full.piece.kind != Kind::Shell {
        return vec![full];
    }
    let mut choices = Vec::new();
    for target in full.hits.iter().map(SquareSet::of) {
        let with_target: Vec<_> =
            choices.iter().map(|choice: &Move| Move { hits: choice.hits | target, ..full }).collect();
        choices.push(Move { hits: target, ..full });
        choices.extend(with_target);
    }
    choices
}
