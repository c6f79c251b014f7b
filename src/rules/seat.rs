//! Who plays, whose turn it is, and how a game ends.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Index, IndexMut, Not};

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;
use serde::{Deserialize, Serialize};

use crate::notation::lex::{Parsed, word};

/// A place at the table, by its index in the rule set's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub u8);

/// A side may have several seats, and they win or lose together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatName {
    pub name: Cow<'static, str>,
    pub side: Cow<'static, str>,
}

impl SeatName {
    pub const fn new(name: &'static str, side: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), side: Cow::Borrowed(side) }
    }
}

/// The sides of some seats, each once. `names` are all the seats of the game.
pub fn sides_of(names: &[SeatName], seats: impl Iterator<Item = Seat>) -> Vec<&str> {
    let mut sides = Vec::new();
    for seat in seats {
        let side = &*names[usize::from(seat.0)].side;
        if !sides.contains(&side) {
            sides.push(side);
        }
    }
    sides
}

/// A set of up to 64 seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seats(u64);

impl Seats {
    pub fn only(seat: Seat) -> Self {
        Self::default().with(seat)
    }

    pub fn with(self, seat: Seat) -> Self {
        Self(self.0 | 1 << seat.0)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    pub fn first(self) -> Option<Seat> {
        (self.0 != 0).then(|| Seat(self.0.trailing_zeros() as u8))
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> {
        (0..64 - self.0.leading_zeros() as u8).map(Seat).filter(move |seat| self.contains(*seat))
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::default(), Self::with)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Turn {
    /// This seat gives an order, which is carried out at once.
    Open(Seat),
    /// Each of these gives an order in secret; all are opened when the last is in.
    Sealed(Seats),
    Over(Outcome),
}

impl Turn {
    /// The seats whose orders are wanted.
    pub fn waiting(&self) -> Seats {
        match self {
            Self::Open(seat) => Seats::only(*seat),
            Self::Sealed(seats) => *seats,
            Self::Over(_) => Seats::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The winning side, or `None` for a draw.
    pub winner: Option<Cow<'static, str>>,
    /// Names the phrase `ending.HOW`, and stands in the record.
    pub how: Cow<'static, str>,
}

impl Outcome {
    pub fn won(colour: Colour, how: &'static str) -> Self {
        Self { winner: Some(colour.name().into()), how: how.into() }
    }

    pub fn drawn(how: &'static str) -> Self {
        Self { winner: None, how: how.into() }
    }

    /// The winning side, or `draw`.
    pub fn result(&self) -> &str {
        self.winner.as_deref().unwrap_or("draw")
    }
}

/// The sides of a two-sided game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    White,
    Black,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];
    /// One seat for each colour.
    pub const SEATS: &[SeatName] = &[SeatName::new("white", "white"), SeatName::new("black", "black")];

    pub fn parse(input: &str) -> Parsed<'_, Self> {
        alt((value(Self::White, word("white")), value(Self::Black, word("black")))).parse(input)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::White => "white",
            Self::Black => "black",
        }
    }

    /// Its place in [`Colour::SEATS`].
    pub fn seat(self) -> Seat {
        Seat(self as u8)
    }

    pub fn of(seat: Seat) -> Self {
        if seat == Self::White.seat() { Self::White } else { Self::Black }
    }

    /// On a diagram, capitals are White.
    pub fn letter(self, capital: char) -> char {
        match self {
            Self::White => capital,
            Self::Black => capital.to_ascii_lowercase(),
        }
    }
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One of something for each colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ByColour<T> {
    pub white: T,
    pub black: T,
}

impl<T> ByColour<T> {
    pub fn new(mut make: impl FnMut(Colour) -> T) -> Self {
        Self { white: make(Colour::White), black: make(Colour::Black) }
    }
}

impl<T> Index<Colour> for ByColour<T> {
    type Output = T;

    fn index(&self, colour: Colour) -> &T {
        match colour {
            Colour::White => &self.white,
            Colour::Black => &self.black,
        }
    }
}

impl<T> IndexMut<Colour> for ByColour<T> {
    fn index_mut(&mut self, colour: Colour) -> &mut T {
        match colour {
            Colour::White => &mut self.white,
            Colour::Black => &mut self.black,
        }
    }
}
