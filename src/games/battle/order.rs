//! The notation: `grammar/battle.ebnf`.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{peek, value};
use nom::multi::{many0_count, many1_count};

use super::field::Move;
use super::piece::Kind;
use crate::notation::lex::{self, Parsed, comma, cross, dash, end, word};
use crate::notation::{Reading, Square};
use crate::reason::reason;
use crate::rules::grid::{Direction, unlikeness};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    pub from: Square,
    pub to: Square,
    /// Any more squares named. A gun's step and its three victims make four in all.
    pub further: [Option<Square>; 3],
    /// Whether the player wrote `x`.
    pub attack: bool,
}

impl Order {
    pub fn read(text: &str) -> Reading<Self> {
        match Square::canonical_pair(text) {
            Some((from, to, attack)) => Reading::Order(Self { from, to, further: [None; 3], attack }),
            None => lex::read(text, alt((movement, chess_habit))),
        }
    }

    /// Every square but the one that the piece starts from.
    pub fn named(&self) -> impl Iterator<Item = Square> {
        [self.to].into_iter().chain(self.further.into_iter().flatten())
    }

    pub fn unlikeness(&self, other: &Self) -> (u32, bool) {
        (unlikeness((self.from, self.to), (other.from, other.to)), self.further != other.further)
    }
}

/// In canonical spelling.
impl From<Move> for Order {
    fn from(Move { from, direction, to, hits, .. }: Move) -> Self {
        let mut victims = hits.along(from, direction);
        let to = victims.next().unwrap_or(to);
        Self { from, to, further: std::array::from_fn(|_| victims.next()), attack: !hits.is_empty() }
    }
}

fn movement(input: &str) -> Parsed<'_, Order> {
    let (mut input, (from, to, attack)) = Square::pair(input, |from| reason!("battle.where_to", from))?;
    let mut order = Order { from, to, further: [None; 3], attack };
    let line = |square| Direction::between(from, square).filter(|(_, miles)| *miles <= Kind::LONGEST_RANGE);
    for place in 0..order.further.len() {
        if input.is_empty() {
            break;
        }
        let (at, is_cross) = link(input)?;
        let Ok((rest, square)) = Square::parse(at) else { break };
        // This is also what catches two orders with only a space between.
        if !matches!((line(to), line(square)), (Some((first, _)), Some((this, _))) if first == this) {
            return lex::refuse(at, reason!("battle.not_in_line"));
        }
        if order.named().any(|named| named == square) {
            return lex::refuse(at, reason!("battle.named_twice", square));
        }
        order.further[place] = Some(square);
        order.attack |= is_cross;
        input = rest;
    }
    Ok((input, order))
}

/// What joins one victim to the next, and whether it is the sign of an attack. It may be nothing.
fn link(input: &str) -> Parsed<'_, bool> {
    alt((value(true, cross), value(false, dash), value(false, comma))).parse(input)
}

/// `Kd1-d2` and `pass` are no orders here, but they are plainly meant as such.
fn chess_habit(input: &str) -> Parsed<'_, Order> {
    if (word("pass"), end).parse(input).is_ok() {
        return lex::refuse(input, reason!("battle.no_passing"));
    }
    let squares = (Square::parse, many1_count((alt((cross, dash)), Square::parse)));
    peek((one_of("KAGSCIkagsci"), squares, end)).parse(input)?;
    lex::refuse(input, reason!("battle.no_letter"))
}

/// A line of several orders may have been wrapped in the middle of one. Were the end of
/// "c3 takes c5 and c6" dropped as prose, a shell would spare a piece that it was meant to hit.
pub fn continues(order: &str, next: &str) -> bool {
    let sign = || alt((cross, dash, word("and"), value((), char(','))));
    let Ok((dangling, _)) = (Square::parse, many0_count((link, Square::parse))).parse(order) else { return false };
    if dangling.is_empty() {
        (alt((cross, word("and"))), Square::list, end).parse(next).is_ok()
    } else {
        (sign(), end).parse(dangling).is_ok() && (Square::parse, end).parse(next).is_ok()
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.from.fmt(f)?;
        self.named().try_for_each(|square| write!(f, "{}{square}", if self.attack { 'x' } else { '-' }))
    }
}
