//! Geometry for the games on squares.

mod picture;

use std::cmp::Ordering;
use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

pub use self::picture::GridPicture;
use super::seat::Colour;
use super::{Cell, Diagram};
use crate::notation::Square;

/// One of the eight directions, as seen by White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    /// Clockwise from straight ahead.
    const STEPS: [(i8, i8); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];
    pub const STRAIGHT: [Self; 4] = [Self(0), Self(2), Self(4), Self(6)];
    pub const DIAGONAL: [Self; 4] = [Self(1), Self(3), Self(5), Self(7)];

    /// Its place in [`Direction::ALL`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The direction and distance from one square to another on the same file, rank or diagonal.
    pub fn between(from: Square, to: Square) -> Option<(Self, u8)> {
        let (files, ranks) = (from.file.abs_diff(to.file), from.rank.abs_diff(to.rank));
        let step = (to.file.cmp(&from.file) as i8, to.rank.cmp(&from.rank) as i8);
        // Each step's place in `STEPS`.
        let index = [[5, 6, 7], [4, 0, 0], [3, 2, 1]][(step.0 + 1) as usize][(step.1 + 1) as usize];
        ((from != to) & ((files == 0) | (ranks == 0) | (files == ranks))).then_some((Self(index), files.max(ranks)))
    }

    /// The two directions 45° either side.
    pub fn beside(self) -> [Self; 2] {
        [Self((self.0 + 7) % 8), Self((self.0 + 1) % 8)]
    }
}

/// Which way a move went, for the side that made it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    Forward,
    Across,
    Back,
}

impl Heading {
    pub fn of(side: Colour, from: Square, to: Square) -> Self {
        match (to.rank.cmp(&from.rank), side) {
            (Ordering::Equal, _) => Self::Across,
            (Ordering::Greater, Colour::White) | (Ordering::Less, Colour::Black) => Self::Forward,
            _ => Self::Back,
        }
    }
}

/// For ranking moves, each a start and an end, by how near they come to one that was refused. A player
/// is likelier to have the right piece than the right destination.
pub fn unlikeness(one: (Square, Square), other: (Square, Square)) -> u32 {
    let apart = |a: Square, b: Square| u32::from(a.file.abs_diff(b.file)) + u32::from(a.rank.abs_diff(b.rank));
    3 * apart(one.0, other.0) + apart(one.1, other.1)
}

/// The first step of a shortest way between two squares, and of those the straightest.
pub fn first_step(from: Square, to: Square, steps: impl Fn(Square) -> Vec<Square>) -> Option<Square> {
    let (mut seen, mut frontier) = (BTreeSet::from([from]), VecDeque::from([(from, None)]));
    while let Some((at, first)) = frontier.pop_front() {
        if at == to {
            return first;
        }
        let mut onward = steps(at);
        onward.sort_by_key(|next| {
            [next.file.abs_diff(to.file), next.rank.abs_diff(to.rank)]
                .map(|gap| u32::from(gap).pow(2))
                .iter()
                .sum::<u32>()
        });
        frontier.extend(onward.into_iter().filter(|next| seen.insert(*next)).map(|next| (next, first.or(Some(next)))));
    }
    None
}

/// Each piece's square and letter: the `pieces` of `adjudicate --json`.
pub struct Pieces(pub Vec<(Square, char)>);

impl Serialize for Pieces {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

/// A square board of `N` files and ranks, with at most one piece on each square.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T, const N: u8>(Vec<Option<T>>);

impl<T: Copy, const N: u8> Grid<T, N> {
    pub fn empty() -> Self {
        Self(vec![None; usize::from(N) * usize::from(N)])
    }

    pub fn holds(square: Square) -> bool {
        (1..=N).contains(&square.file) && (1..=N).contains(&square.rank)
    }

    /// Between a side's own view of a square on the board and White's.
    pub fn as_seen_by(side: Colour, square: Square) -> Square {
        match side {
            Colour::White => square,
            Colour::Black => Square::new(N + 1 - square.file, N + 1 - square.rank),
        }
    }

    /// The square so many steps away, if it is on the board.
    pub fn step(from: Square, direction: Direction, steps: u8) -> Option<Square> {
        let (files, ranks) = Direction::STEPS[usize::from(direction.0)];
        let steps = i8::try_from(steps).ok()?;
        let to =
            Square::new(from.file.checked_add_signed(files * steps)?, from.rank.checked_add_signed(ranks * steps)?);
        Self::holds(to).then_some(to)
    }

    pub fn get(&self, square: Square) -> Option<T> {
        self.0[Self::index(square)?]
    }

    /// Gives back whatever stood there.
    pub fn set(&mut self, square: Square, piece: Option<T>) -> Option<T> {
        std::mem::replace(&mut self.0[Self::index(square)?], piece)
    }

    /// The `a` file, from White's end.
    pub fn first_file(&self) -> &[Option<T>] {
        &self.0[..N.into()]
    }

    /// In square order: by file, then rank.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, T)> {
        let square = |index: usize| Square::new((index / usize::from(N)) as u8 + 1, (index % usize::from(N)) as u8 + 1);
        self.0.iter().enumerate().filter_map(move |(index, piece)| piece.map(|piece| (square(index), piece)))
    }

    /// The board with the viewer's own baseline at the bottom.
    pub fn diagram(viewer: Colour, cell: impl Fn(Square) -> Cell) -> Diagram {
        let mut lines: Vec<u8> = (1..=N).collect();
        if viewer == Colour::Black {
            lines.reverse();
        }
        let row = |rank: u8| (rank.to_string(), lines.iter().map(|file| cell(Square::new(*file, rank))).collect());
        Diagram {
            columns: lines.iter().map(|file| Square::new(*file, 1).file_letter().to_string()).collect(),
            rows: lines.iter().rev().copied().map(row).collect(),
        }
    }

    fn index(square: Square) -> Option<usize> {
        Self::holds(square).then(|| usize::from(square.file - 1) * usize::from(N) + usize::from(square.rank - 1))
    }
}

impl<T: Copy + Serialize, const N: u8> Serialize for Grid<T, N> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.pieces())
    }
}

impl<'de, T: Copy + Deserialize<'de>, const N: u8> Deserialize<'de> for Grid<T, N> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut grid = Self::empty();
        for (square, piece) in Vec::<(Square, T)>::deserialize(deserializer)? {
            grid.set(square, Some(piece));
        }
        Ok(grid)
    }
}

/// The traces of the last turn, for the diagram.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracks(Vec<(Square, Track)>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Track {
    Left,
    Arrived,
    Fell,
    /// Shot or struck at another square, and did not move there.
    Aimed(Square),
}

impl Tracks {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn mark(&mut self, square: Square, track: Track) {
        self.0.push((square, track));
    }

    /// In the order in which they were made.
    pub fn all(&self) -> &[(Square, Track)] {
        &self.0
    }

    /// The cell for a square, given the letter of whoever stands there.
    pub fn cell(&self, square: Square, letter: Option<char>) -> Cell {
        let marked = |track| self.0.contains(&(square, track));
        match letter {
            Some(glyph) => Cell { glyph, badge: None, moved: marked(Track::Arrived) },
            None if marked(Track::Fell) => Cell::plain('x'),
            None if marked(Track::Left) => Cell::plain('*'),
            None => Cell::plain('.'),
        }
    }
}
