//! Reads stored orders as players write them.
//!
//! They hold the rule set's own orders, which may have commas and "then" of their own. So a line is cut
//! where the dialect finds that a new order begins.

use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, value};
use nom::sequence::{preceded, terminated};
use nom::{Offset, Parser};

use super::stored_orders::{Cancel, Condition, Conditional, Leg, OrderResult, StoredCommand, Task};
use crate::notation::diagnostic::InputError;
use crate::notation::dialect_trait::{Break, Dialect};
use crate::notation::lex::{self, Parsed, any_word, end, word};
use crate::notation::order_line::Clause;
use crate::notation::order_or_prose::Reading;
use crate::notation::square::Square;
use crate::notation::text::{looks_wrapped, one_line};
use crate::reason::{Reason, reason};

/// In bytes, of one command.
const LONGEST: usize = 2_000;

pub fn read(text: &str, dialect: &dyn Dialect) -> Reading<StoredCommand> {
    if let Ok((_, command)) = terminated(management, end).parse(text) {
        return Reading::Order(command);
    }
    let reader = Reader { text, dialect };
    if (word("cancel"), end).parse(text).is_ok() {
        return Reading::Malformed(reader.error(text, reason!("stored.cancel_what")));
    }
    let Ok((rest, opening)) = opening(text) else { return Reading::Prose };
    if !reader.is_meant(opening, without_regardless(rest).0) {
        return Reading::Prose;
    }
    if text.len() > LONGEST {
        return Reading::Malformed(reader.error(text, reason!("stored.too_long", most = LONGEST)));
    }
    let command = match opening {
        Opening::If => reader.line().map(StoredCommand::If),
        Opening::Plan => reader.legs(rest, is_list(text)).map(StoredCommand::Plan),
        Opening::March => reader.legs(text, false).map(StoredCommand::Plan),
        Opening::Always => reader.standing_order(rest).map(StoredCommand::Always),
        Opening::Preview => reader.order(rest).map(StoredCommand::Preview),
    };
    command.map_or_else(Reading::Malformed, Reading::Order)
}

/// Whether the line `next` belongs to `text`; `None` if neither is one of these commands.
pub fn continues(text: &str, next: &str, between: Break, dialect: &dyn Dialect) -> Option<bool> {
    let starts_another = || !read(next, dialect).is_prose();
    let Ok((rest, _)) = opening(text) else {
        return (starts_another() || !read(text, dialect).is_prose()).then_some(false);
    };
    if between != Break::Mail || text.len() > LONGEST {
        return Some(false);
    }
    let last = text.rsplit('\n').next().unwrap_or(text);
    let is_sound_together = || matches!(read(&format!("{text}\n{next}"), dialect), Reading::Order(_));
    let reading = read(text, dialect);
    if reading.is_prose() {
        if starts_another() {
            return Some(false);
        }
        return (looks_wrapped(last, next) && is_sound_together()).then_some(true);
    }
    if is_list(text) {
        return Some(word("if")(next).is_err() && word("plan")(next).is_err() && is_sound_together());
    }
    let is_dangling = last.ends_with(',') || last.rsplit(' ').next().is_some_and(|it| is_among(it, &["then", "if"]));
    if word("if")(next).is_ok() {
        return Some(is_dangling && word("if")(text).is_ok());
    }
    if any_word(&["then", "followed by"])(next).is_ok() {
        return Some(true);
    }
    if matches!(reading, Reading::Malformed(_)) {
        return Some(looks_wrapped(last, next) || is_sound_together());
    }
    if is_dangling || looks_wrapped(last, next) {
        return Some(is_sound_together() || (!starts_another() && next.contains(|c: char| c.is_ascii_digit())));
    }
    let final_order = cut(rest, "then").last().map_or(rest, |piece| trim(piece));
    Some(!starts_another() && dialect.continues(final_order, next, between))
}

#[derive(Clone, Copy)]
enum Opening {
    If,
    Plan,
    March,
    Always,
    Preview,
}

fn opening(input: &str) -> Parsed<'_, Opening> {
    let opening = alt((
        value(Opening::If, word("if")),
        value(Opening::Plan, word("plan")),
        value(Opening::March, word("march")),
        value(Opening::Always, word("always")),
        value(Opening::Preview, word("preview")),
    ));
    terminated(opening, opt(char(':'))).parse(input)
}

fn management(input: &str) -> Parsed<'_, StoredCommand> {
    let named = || {
        alt((
            value(Cancel::Conditionals, any_word(&["conditionals", "conditional orders"])),
            value(Cancel::Plan, any_word(&["plan", "the plan", "march"])),
            value(Cancel::Standing, any_word(&["standing orders", "standing", "always"])),
        ))
    };
    let go_on = || (any_word(&["continue", "resume"]), any_word(&["plan", "the plan", "march"]));
    let which = alt((named(), value(Cancel::All, any_word(&["all", "plans"])), lex::number.map(Cancel::Number)));
    alt((
        // "Withdraw all" may be an order of the game's.
        alt((preceded(word("cancel"), which), preceded(word("withdraw"), named()))).map(StoredCommand::Cancel),
        preceded(go_on(), opt(regardless)).map(|word| StoredCommand::Continue { is_regardless: word.is_some() }),
        value(StoredCommand::Continue { is_regardless: true }, (opt(word("continue")), regardless)),
        value(StoredCommand::List, (any_word(&["plans", "plan", "conditionals"]), opt(char(':')))),
    ))
    .parse(input)
}

fn regardless(input: &str) -> Parsed<'_, ()> {
    let of_what = any_word(&["of losses", "of loss", "of the enemy", "of danger", "of threats", "of fighting"]);
    value((), (opt(char(',')), word("regardless"), opt(of_what))).parse(input)
}

/// A plan without the `regardless` that ends it, and whether there was one.
fn without_regardless(text: &str) -> (&str, bool) {
    let word = text.rsplit([' ', '\n', ',']).find(|word| (regardless, end).parse(&text[text.offset(word)..]).is_ok());
    word.map_or((text, false), |word| (text[..text.offset(word)].trim_end_matches([' ', '\n', ',']), true))
}

fn march(input: &str) -> Parsed<'_, Square> {
    preceded((word("march"), opt(word("from"))), Square::parse).parse(input)
}

fn plain_condition(text: &str) -> Option<Condition> {
    let result = alt((
        value(OrderResult::Slain, any_word(&["slain", "killed", "sunk"])),
        value(OrderResult::NotSlain, (word("not"), any_word(&["slain", "killed", "sunk"]))),
        value(OrderResult::Hit, word("hit")),
        value(OrderResult::Missed, any_word(&["missed", "not hit"])),
        value(OrderResult::Lost, word("lost")),
    ));
    let any = value(Condition::Any, any_word(&["any move", "any", "anything"]));
    terminated(alt((any, result.map(Condition::Result))), end).parse(text).ok().map(|(_, condition)| condition)
}

/// `plan` alone on its line, with an order on each line below.
fn is_list(text: &str) -> bool {
    (word("plan"), opt(char(':')), end).parse(text.lines().next().unwrap_or(text)).is_ok()
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The slices between the places where a word stands.
fn cut<'a>(text: &'a str, at: &str) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for word in text.split([' ', '\n', ',']).filter(|word| word.eq_ignore_ascii_case(at)) {
        pieces.push(&text[start..text.offset(word)]);
        start = text.offset(word) + word.len();
    }
    pieces.push(&text[start..]);
    pieces
}

/// Less what joins it to its neighbours.
fn trim(piece: &str) -> &str {
    let piece = piece.trim_matches([' ', '\n', ',']);
    match piece.rsplit_once([' ', '\n']) {
        Some((before, last)) if is_among(last, &["and", "then"]) => before.trim_end_matches([' ', '\n', ',']),
        _ => piece,
    }
}

/// Every piece that it is given is a slice of `text`.
struct Reader<'a> {
    text: &'a str,
    dialect: &'a dyn Dialect,
}

impl<'a> Reader<'a> {
    /// "If you win then I shall sulk", "March 3rd" and "Always a pleasure" are prose.
    fn is_meant(&self, opening: Opening, rest: &'a str) -> bool {
        let pieces = cut(rest, "then");
        let first = trim(pieces[0]);
        let last = trim(pieces[pieces.len() - 1]);
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let leads = || {
            let first = first.trim_start_matches('\n');
            let first = first.split([',', '\n']).next().unwrap_or(first);
            let first = if is_list(self.text) { Clause::read(first.trim_ascii(), |_| false).body } else { first };
            march(first).is_ok() || !self.reading(first).is_prose()
        };
        match opening {
            Opening::If if pieces.len() == 1 => {
                let words: Vec<_> = first.split([' ', ',']).filter(|word| !word.is_empty()).collect();
                let is_begun = words.first().is_some_and(|it| plain_condition(it).is_some() || self.is_order(it));
                is_begun && words.len() <= 3 && (words.len() == 1 || has_digit(first))
            }
            Opening::If => {
                plain_condition(first).is_some()
                    || first.split(' ').next().is_some_and(|word| Square::parse(word).is_ok())
                    || self.is_order(cut(first, "followed")[0])
                    || (has_digit(last) && self.is_order(last))
            }
            Opening::March => march(self.text).is_ok(),
            Opening::Preview => end(rest).is_ok() || leads() || self.is_order(rest),
            Opening::Plan | Opening::Always => leads() || self.is_order(first),
        }
    }

    fn line(&self) -> Result<Vec<Conditional>, InputError> {
        if let Some(at) = self.text.split([' ', '\n', ',']).find(|word| is_among(word, &["else", "otherwise"])) {
            return Err(self.error(at, reason!("stored.no_else")));
        }
        let mut line = Vec::new();
        for part in cut(self.text, "if").into_iter().skip(1) {
            let pieces = self.regroup(cut(trim(part), "then"));
            let [condition, orders @ ..] = &pieces[..] else { continue };
            if orders.is_empty() {
                return Err(self.error(trim(part), reason!("stored.then_what")));
            }
            let mut condition = self.condition(condition)?;
            for order in orders.iter().flat_map(|piece| self.at_commas(piece)) {
                let condition = std::mem::replace(&mut condition, Condition::Directly);
                line.push(Conditional { condition, order: self.order(order)? });
            }
        }
        Ok(line)
    }

    fn condition(&self, text: &'a str) -> Result<Condition, InputError> {
        let reply = |piece: &'a str| {
            let piece = opt(any_word(&["by", "he plays", "she plays"])).parse(piece).map_or(piece, |(rest, _)| rest);
            self.order_or(piece, reason!("stored.if_what"))
        };
        match plain_condition(text) {
            Some(condition) => Ok(condition),
            None => cut(text, "followed").into_iter().map(reply).collect::<Result<_, _>>().map(Condition::Replies),
        }
    }

    fn legs(&self, text: &'a str, is_list: bool) -> Result<Vec<Leg>, InputError> {
        let (text, is_regardless) = without_regardless(text);
        let rows = text.split(|c| is_list && c == '\n').map(|row| Clause::read(row.trim_ascii(), |_| false).body);
        let pieces = rows.flat_map(|row| cut(row, "then")).filter(|piece| !trim(piece).is_empty());
        let task = |piece: &'a str| match march(piece) {
            Ok((rest, from)) => match (opt(lex::dash), Square::parse, end).parse(rest) {
                Ok((_, (_, to, ()))) if to != from => Ok(Task::March { from, to }),
                _ => Err(self.error(piece, reason!("stored.march_where", from))),
            },
            Err(_) => self.order(piece).map(Task::Order),
        };
        let leg = |piece| task(piece).map(|task| Leg { task, is_regardless });
        self.regroup(pieces.collect()).into_iter().flat_map(|piece| self.at_commas(piece)).map(leg).collect()
    }

    /// A verb alone is for all whom it can concern.
    fn standing_order(&self, text: &'a str) -> Result<String, InputError> {
        self.order(text).or_else(|error| {
            match self.dialect.read(&format!("{} all", text.trim_matches([' ', '.', '!']))) {
                Reading::Order(order) => Ok(order),
                _ => Err(error),
            }
        })
    }

    /// Puts back each "then" that was inside an order.
    fn regroup(&self, pieces: Vec<&'a str>) -> Vec<&'a str> {
        self.glue(pieces, |whole, piece| {
            !self.is_order(piece) && cut(whole, "by").last().is_some_and(|order| self.is_order(order))
        })
    }

    fn at_commas(&self, piece: &'a str) -> Vec<&'a str> {
        if self.is_order(piece) {
            vec![piece]
        } else {
            self.glue(piece.split(',').collect(), |whole, _| self.is_order(whole))
        }
    }

    fn glue(&self, pieces: Vec<&'a str>, belongs: impl Fn(&'a str, &'a str) -> bool) -> Vec<&'a str> {
        let mut glued: Vec<&'a str> = Vec::new();
        for piece in pieces.into_iter().map(trim) {
            let through = |last: &str| &self.text[self.text.offset(last)..self.text.offset(piece) + piece.len()];
            match glued.last_mut() {
                Some(last) if belongs(through(last), piece) => *last = through(last),
                _ => glued.push(piece),
            }
        }
        glued
    }

    fn order(&self, piece: &'a str) -> Result<String, InputError> {
        self.order_or(piece, reason!("stored.which_order"))
    }

    fn order_or(&self, piece: &'a str, otherwise: Reason) -> Result<String, InputError> {
        match self.reading(piece) {
            Reading::Order(order) => Ok(order),
            Reading::Malformed(error) => Err(error.within(self.text, trim(piece))),
            Reading::Prose => Err(self.error(trim(piece), otherwise)),
        }
    }

    fn is_order(&self, piece: &str) -> bool {
        matches!(self.reading(piece), Reading::Order(_))
    }

    /// A line may have been wrapped anywhere.
    fn reading(&self, piece: &str) -> Reading<String> {
        let piece = trim(piece);
        let reading = self.dialect.read(piece);
        if matches!(reading, Reading::Order(_)) || !piece.contains('\n') {
            return reading;
        }
        match self.dialect.read(&one_line(piece)) {
            Reading::Order(order) => Reading::Order(order),
            _ => reading,
        }
    }

    fn error(&self, piece: &str, reason: Reason) -> InputError {
        InputError::of(piece, reason).within(self.text, piece)
    }
}
