//! Reading the pieces and places of a correction, for the games to share.

use nom::combinator::opt;
use nom::sequence::preceded;

use super::geometry::{Heading, Point, Pose};
use super::grid::Board;
use super::reserved_names;
use super::seat::Colour;
use crate::notation::lex::{self, any_word};
use crate::notation::{Correction, Reading, Square};
use crate::reason::{Reason, closest_match, reason};

/// A correction in a game on squares.
pub enum OnSquares<'a> {
    Move {
        from: Square,
        to: Square,
    },
    Remove(Square),
    /// `kind` is whatever follows the side's name.
    Restore {
        side: Colour,
        kind: &'a str,
        at: Square,
    },
    EndTurn,
}

impl<'a> OnSquares<'a> {
    pub fn read(correction: &'a Correction, board: Board) -> Result<Self, Reason> {
        let square = |at: &str| match lex::read(at, Square::parse) {
            Reading::Order(square) if board.contains(square) => Ok(square),
            _ => Err(reason!("correction.no_square", at)),
        };
        match correction {
            Correction::Move { piece, to } => Ok(Self::Move { from: square(piece)?, to: square(to)? }),
            Correction::Remove { piece } => Ok(Self::Remove(square(piece)?)),
            Correction::Restore { piece, at: Some(at), strength: None } => {
                let (side, kind) = piece.split_once(' ').unwrap_or_default();
                let side = Colour::BOTH.into_iter().find(|colour| colour.name() == side);
                Ok(Self::Restore {
                    side: side.ok_or_else(|| reason!("correction.restore_what"))?,
                    kind,
                    at: square(at)?,
                })
            }
            Correction::Restore { .. } => Err(reason!("correction.restore_what")),
            Correction::Strength { .. } => Err(reason!("correction.no_strength")),
            Correction::EndTurn => Ok(Self::EndTurn),
        }
    }
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    reserved_names::spelling(one) == reserved_names::spelling(other)
}

/// The place of a unit or a ship among `names`.
pub fn named<'a>(at: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize, Reason> {
    let found = names.clone().position(|name| is_same_name(name, at));
    found.ok_or_else(|| {
        reason!(
            "correction.nobody_called",
            at,
            likely = closest_match(at, names.clone()),
            known = names.collect::<Vec<_>>()
        )
    })
}

/// `20 14` or `20 14 facing NE`. With no heading it keeps that of `now`.
pub fn pose(at: &str, now: Pose) -> Result<Pose, Reason> {
    let heading = preceded(opt(any_word(&["facing", "heading"])), Heading::parse);
    match lex::read(at, (Point::parse, opt(heading))) {
        Reading::Order((place, heading)) => Ok(Pose { place, heading: heading.unwrap_or(now.heading) }),
        _ => Err(reason!("correction.no_point", at)),
    }
}

pub fn require_strength(strength: u16, most: impl Into<u16>) -> Result<(), Reason> {
    let most = most.into();
    if strength <= most { Ok(()) } else { Err(reason!("correction.too_strong", at = strength.to_string(), most)) }
}
