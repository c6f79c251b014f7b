//! The board, the men on it, and where they can go.

use std::fmt;

use nom::Parser;
use nom::character::complete::{anychar, char};
use nom::combinator::{map_opt, opt};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::notation::Square;
use crate::rules::grid::{Direction, Grid};
use crate::rules::seat::{ByColour, Colour};

pub const SIZE: u8 = 18;
pub const BOWSHOT: u8 = 2;
/// How many ranks from its baseline an army may deploy in.
pub const DEPLOYMENT_DEPTH: u8 = 7;

pub type Board = Grid<Soldier, SIZE>;

/// In the order in which `fire all` prefers them as targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Horse,
    Archer,
    Foot,
}

impl Kind {
    /// In the order in which a muster lists them.
    pub const ALL: [Self; 3] = [Self::Horse, Self::Foot, Self::Archer];

    pub fn stride(self) -> u8 {
        if self == Self::Horse { 2 } else { 1 }
    }

    pub fn letter(self) -> char {
        match self {
            Self::Horse => 'H',
            Self::Archer => 'A',
            Self::Foot => 'F',
        }
    }

    pub fn of_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter().eq_ignore_ascii_case(&letter))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Horse => "horse",
            Self::Archer => "archer",
            Self::Foot => "foot",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Soldier {
    pub side: Colour,
    pub kind: Kind,
    pub general: bool,
    /// Where he began the battle, by which a report can follow him.
    pub post: Square,
}

/// Why a soldier cannot end a move that is otherwise of his kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Friend,
    EnemyBetween(Square),
}

pub const fn base(side: Colour) -> Square {
    match side {
        Colour::White => Square::new(10, 1),
        Colour::Black => Square::new(9, SIZE),
    }
}

/// Between a side's own view of a square and White's.
pub fn as_seen_by(side: Colour, square: Square) -> Square {
    Board::as_seen_by(side, square)
}

/// The squares within a distance, in square order. Some may be off the board.
pub fn around(centre: Square, distance: u8) -> impl Iterator<Item = Square> {
    let span = move |line: u8| line.saturating_sub(distance)..=line + distance;
    span(centre.file).flat_map(move |file| span(centre.rank).map(move |rank| Square::new(file, rank)))
}

/// Whether a soldier of `side` on this square touches the enemy King, or has his base.
pub fn in_contact(side: Colour, square: Square) -> bool {
    square.distance(base(!side)) <= 1
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    board: Board,
    /// Kept so that an army with no men left needs no search.
    heads: ByColour<u16>,
}

/// Short, since every mail reads and writes it: each man's letter, square and post, as in `Hc5c3 f+d4d4`.
impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let man = |(square, Soldier { side, kind, general, post })| {
            format!("{}{}{square}{post} ", side.letter(Kind::letter(kind)), if general { "+" } else { "" })
        };
        serializer.serialize_str(&self.board.pieces().map(man).collect::<String>())
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut field = Self::empty();
        for man in String::deserialize(deserializer)?.split_ascii_whitespace() {
            let letter = map_opt(anychar, |letter| Some((letter.is_uppercase(), Kind::of_letter(letter)?)));
            let read = (letter, opt(char('+')), Square::parse, Square::parse).parse(man);
            let (_, ((is_white, kind), general, square, post)) =
                read.map_err(|_| de::Error::custom("expected a soldier"))?;
            let side = if is_white { Colour::White } else { Colour::Black };
            field.put(square, Soldier { side, kind, general: general.is_some(), post });
        }
        Ok(field)
    }
}

impl Field {
    pub fn empty() -> Self {
        Self { board: Board::empty(), heads: ByColour::default() }
    }

    pub fn soldier(&self, square: Square) -> Option<Soldier> {
        self.board.get(square)
    }

    pub fn soldiers(&self, side: Colour) -> impl Iterator<Item = (Square, Soldier)> {
        self.board.pieces().filter(move |(_, soldier)| soldier.side == side).take(self.heads[side].into())
    }

    /// Whose soldier or King stands there.
    pub fn holder(&self, square: Square) -> Option<Colour> {
        let king = || Colour::BOTH.into_iter().find(|side| base(*side) == square);
        self.soldier(square).map(|soldier| soldier.side).or_else(king)
    }

    pub fn put(&mut self, square: Square, soldier: Soldier) {
        self.lift(square);
        self.board.set(square, Some(soldier));
        self.heads[soldier.side] += 1;
    }

    pub fn lift(&mut self, square: Square) {
        if let Some(soldier) = self.board.set(square, None) {
            self.heads[soldier.side] -= 1;
        }
    }

    pub fn obstacle(&self, soldier: Soldier, from: Square, direction: Direction, to: Square) -> Option<Obstacle> {
        let between = Board::step(from, direction, 1).filter(|over| *over != to);
        match between {
            Some(over) if self.holder(over) == Some(!soldier.side) => Some(Obstacle::EnemyBetween(over)),
            _ => (self.holder(to) == Some(soldier.side)).then_some(Obstacle::Friend),
        }
    }

    /// Where one move in this direction ends, whether on an empty square or an enemy.
    pub fn stride(&self, soldier: Soldier, from: Square, direction: Direction) -> Option<Square> {
        let to = Board::step(from, direction, soldier.kind.stride())?;
        self.obstacle(soldier, from, direction, to).is_none().then_some(to)
    }

    pub fn reach(&self, soldier: Soldier, from: Square) -> impl Iterator<Item = Square> {
        Direction::ALL.into_iter().filter_map(move |direction| self.stride(soldier, from, direction))
    }

    pub fn can_move(&self, side: Colour) -> bool {
        // It is asked at every turn, and a glance along one file, which has no King, nearly always tells.
        let has_room = |line: &[_]| matches!(line, [Some(Soldier { side: his, .. }), None, None] | [None, None, Some(Soldier { side: his, .. })] if *his == side);
        self.board.first_file().windows(3).any(has_room)
            || self.soldiers(side).any(|(square, soldier)| self.reach(soldier, square).next().is_some())
    }

    /// The enemy soldiers that an archer of `side` could name from a square, in square order.
    pub fn targets(&self, side: Colour, from: Square) -> impl Iterator<Item = (Square, Soldier)> {
        around(from, BOWSHOT)
            .filter_map(move |square| Some((square, self.soldier(square).filter(|soldier| soldier.side != side)?)))
    }

    pub fn archers(&self, side: Colour) -> impl Iterator<Item = Square> {
        self.soldiers(side).filter(|(_, soldier)| soldier.kind == Kind::Archer).map(|(square, _)| square)
    }

    pub fn can_shoot(&self, side: Colour) -> bool {
        self.archers(side).any(|archer| self.targets(side, archer).next().is_some())
    }

    /// Where a beaten defender goes, the attack having come along `onset`. `None` is capture.
    pub fn retirement(&self, defender: Soldier, from: Square, onset: Direction) -> Option<Square> {
        let open = |direction| {
            let to = self.stride(defender, from, direction)?;
            (self.holder(to).is_none() && !in_contact(defender.side, to)).then_some(to)
        };
        let homeward_then_lower_file = |to: &Square| (as_seen_by(defender.side, *to).rank, to.file);
        open(onset).or_else(|| onset.beside().into_iter().filter_map(open).min_by_key(homeward_then_lower_file))
    }
}
