//! Who commands which pieces, and in what order they play (rules 12 to 14).

use std::fmt;

use serde::{Deserialize, Serialize};

use super::battlefield::{Battlefield, Move};
use super::piece::Kind;
use super::square_set::SquareSet;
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

    pub fn commander(self, seat: Seat) -> Commander {
        match self {
            Self::Single => Commander { side: Colour::of(seat), officer: None },
            Self::Double => {
                let officer = if seat.0.is_multiple_of(2) { Officer::Infantry } else { Officer::Rear };
                Commander { side: Colour::of(Seat(seat.0 / 2)), officer: Some(officer) }
            }
        }
    }

    /// Who moves first for a side.
    pub fn first_commander(self, side: Colour) -> Commander {
        Commander { side, officer: (self == Self::Double).then_some(Officer::Infantry) }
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

/// One place in the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commander {
    pub side: Colour,
    /// `None` in the single game, where one commander moves everything.
    pub officer: Option<Officer>,
}

impl Commander {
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
    pub fn pieces(self, field: &Battlefield) -> SquareSet {
        let fighters = field.fighters(self.side);
        let passives = field.passives(self.side);
        let infantry = fighters & field.of_kind(self.side, Kind::Infantry);
        match self.officer {
            None => fighters | passives,
            Some(Officer::Rear) => (fighters - infantry) | passives,
            Some(Officer::Infantry) if infantry.is_empty() || field.can_move(infantry) => infantry,
            Some(Officer::Infantry) => infantry | passives,
        }
    }

    pub fn moves(self, field: &Battlefield) -> impl Iterator<Item = Move> {
        field.moves(self.pieces(field))
    }

    /// Whether this is an infantry officer whose own pieces cannot move.
    pub fn is_hemmed_in(self, field: &Battlefield) -> bool {
        self.leads_infantry() && !field.can_move(field.of_kind(self.side, Kind::Infantry))
    }
}
