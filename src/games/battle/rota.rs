//! Who commands which pieces, and in what order they play (rules 12 to 14).

use std::fmt;

use serde::{Deserialize, Serialize};

use super::field::{Field, Move};
use super::piece::Kind;
use super::squares::Squares;
use crate::rules::seat::Colour;
use crate::rules::{Seat, SeatName};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    Single,
    Double,
}

impl Variant {
    /// In the order of play.
    pub fn seats(self) -> &'static [SeatName] {
        const DOUBLE: &[SeatName] = &[
            SeatName::new("white", "white"),
            SeatName::new("white-rear", "white"),
            SeatName::new("black", "black"),
            SeatName::new("black-rear", "black"),
        ];
        match self {
            Self::Single => Colour::SEATS,
            Self::Double => DOUBLE,
        }
    }

    pub fn command(self, seat: Seat) -> Command {
        match self {
            Self::Single => Command { side: Colour::of(seat), officer: None },
            Self::Double => {
                let officer = if seat.0.is_multiple_of(2) { Officer::Infantry } else { Officer::Rear };
                Command { side: Colour::of(Seat(seat.0 / 2)), officer: Some(officer) }
            }
        }
    }

    /// Who leads off for a side.
    pub fn leader(self, side: Colour) -> Command {
        Command { side, officer: (self == Self::Double).then_some(Officer::Infantry) }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Single => "single",
            Self::Double => "double",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Officer {
    Infantry,
    Rear,
}

/// One place in the rota.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub side: Colour,
    /// `None` in the single game, where one commander moves everything.
    pub officer: Option<Officer>,
}

impl Command {
    pub fn seat(self) -> Seat {
        match self.officer {
            None => self.side.seat(),
            Some(officer) => Seat(2 * self.side.seat().0 + officer as u8),
        }
    }

    pub fn next(self) -> Self {
        match self.officer {
            None => Self { side: !self.side, officer: None },
            Some(Officer::Infantry) => Self { side: self.side, officer: Some(Officer::Rear) },
            Some(Officer::Rear) => Self { side: !self.side, officer: Some(Officer::Infantry) },
        }
    }

    pub fn leads_infantry(self) -> bool {
        self.officer == Some(Officer::Infantry)
    }

    /// The pieces that may be given an order now, whether or not they have a move.
    pub fn pieces(self, field: &Field) -> Squares {
        let (fighters, passives) = (field.fighters(self.side), field.passives(self.side));
        let infantry = fighters & field.arm(self.side, Kind::Infantry);
        match self.officer {
            None => fighters | passives,
            Some(Officer::Rear) => (fighters - infantry) | passives,
            Some(Officer::Infantry) if infantry.is_empty() || field.can_move(infantry) => infantry,
            Some(Officer::Infantry) => infantry | passives,
        }
    }

    pub fn moves(self, field: &Field) -> impl Iterator<Item = Move> {
        field.moves(self.pieces(field))
    }

    /// Whether this is an infantry officer whose own pieces cannot stir.
    pub fn is_hemmed_in(self, field: &Field) -> bool {
        self.leads_infantry() && !field.can_move(field.arm(self.side, Kind::Infantry))
    }
}
