//! The lenient reader of orders as people write them: `grammar/battle.ebnf`.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{peek, value};
use nom::multi::{many0_count, many1_count};

use super::order::Order;
use super::piece::Kind;
use super::piece_stats::Figures;
use crate::notation::lex::{self, Parsed, any_word, comma, cross, dash, end, word};
use crate::notation::{Break, Dialect, Reading, Square};
use crate::reason::reason;
use crate::rules::grid::Direction;

impl Dialect for Figures {
    fn read(&self, text: &str) -> Reading<String> {
        read(self, text).map(|order| order.to_string())
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        continues(order, next, between)
    }
}

pub fn read(figures: &Figures, text: &str) -> Reading<Order> {
    lex::read(text, alt((|input| movement(input, figures.longest_range()), chess_notation)))
}

/// An order that names several squares must keep them all within the `longest_range`.
fn movement(input: &str, longest_range: u8) -> Parsed<'_, Order> {
    let (mut input, (from, to, attack)) = Square::pair(input, |from| reason!("battle.where_to", from))?;
    let mut order = Order::new(from, to, attack);
    let line_to = |square| {
        let (direction, distance) = Direction::between(from, square)?;
        (distance <= longest_range).then_some(direction)
    };
    while order.named().len() < usize::from(longest_range) {
        let (at, is_cross) = separator(input)?;
        let Ok((rest, square)) = Square::parse(at) else { break };
        // This is also what catches two orders with only a space between.
        if line_to(to).is_none() || line_to(square) != line_to(to) {
            return lex::refuse(at, reason!("battle.not_in_line"));
        }
        if order.named().contains(&square) {
            return lex::refuse(at, reason!("battle.named_twice", square));
        }
        order.push(square);
        order.attack |= is_cross;
        input = rest;
    }
    Ok((lex::annotation(input)?.0, order))
}

/// What joins one victim to the next, and whether it is the sign of an attack. It may be nothing.
fn separator(input: &str) -> Parsed<'_, bool> {
    alt((value(true, cross), value(false, dash), value(false, comma))).parse(input)
}

/// `Kd1-d2` and `pass` are no orders here, but they are plainly meant as such.
fn chess_notation(input: &str) -> Parsed<'_, Order> {
    if (word("pass"), end).parse(input).is_ok() {
        return lex::refuse(input, reason!("battle.no_passing"));
    }
    let squares = (Square::parse, many1_count((alt((cross, dash)), Square::parse)));
    peek((one_of("KAGSCIkagsci"), squares, end)).parse(input)?;
    lex::refuse(input, reason!("battle.no_letter"))
}

/// A line of several orders may have been wrapped in the middle of one. Were the end of
/// "c3 takes c5 and c6" dropped as prose, a shell would spare a piece that it was meant to hit.
pub fn continues(order: &str, next: &str, between: Break) -> bool {
    if between != Break::Mail {
        return false;
    }
    let Ok((dangling, _)) = (Square::parse, many0_count((separator, Square::parse))).parse(order) else { return false };
    if dangling.is_empty() {
        return (alt((cross, word("and"))), Square::list, end).parse(next).is_ok();
    }
    let sign = alt((cross, dash, word("and"), value((), char(','))));
    (sign, end).parse(dangling).is_ok() && (Square::parse, end).parse(next).is_ok()
}

pub fn kind(input: &str) -> Parsed<'_, Kind> {
    alt((
        value(Kind::General, word("general")),
        value(Kind::Ammunition, word("ammunition")),
        value(Kind::Gun, any_word(&["gun", "guns"])),
        value(Kind::Shell, any_word(&["shell", "shells"])),
        value(Kind::Cavalry, word("cavalry")),
        value(Kind::Infantry, word("infantry")),
    ))
    .parse(input)
}
