//! An act as the record writes it, and back. It is fixed for ever, however the reading of mail may change.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::character::complete::{char, i32 as signed};
use nom::combinator::all_consuming;
use nom::multi::many1;
use nom::sequence::{preceded, separated_pair};

use self::Token::{Text, Word};
use super::act::{Act, Hazard, Roll};
use super::expression::{self, LARGEST_MODIFIER};
use super::roster::Particulars;
use super::stakes::{Span, Stakes};
use crate::notation::lex::{self, Miss};
use crate::notation::text::quote;

enum Token<'a> {
    Word(&'a str),
    Text(String),
}

impl Act {
    pub fn parse(text: &str) -> Option<Self> {
        let token = alt((lex::quoted.map(Text), preceded(lex::gap, take_till1(|c| c == ' ')).map(Word)));
        let (_, tokens) = all_consuming(many1(token)).parse(text).ok()?;
        let (is_secret, tokens) = match &tokens[..] {
            [Word("secret"), rest @ ..] => (true, rest),
            all => (false, all),
        };
        let list = |ids: &str| ids.split(',').map(str::to_owned).collect();
        Some(match tokens {
            [Word("table"), Word(name), Word(dice), rows @ ..] => {
                Self::Table { is_secret, name: (*name).to_owned(), stakes: stakes(dice, rows, true)? }
            }
            [Word("roll"), rolls @ ..] => {
                let rolls = rolls.split(|token| matches!(token, Word("and"))).map(roll);
                Self::Rolls { is_secret, rolls: rolls.collect::<Option<_>>()? }
            }
            [Word("override"), Word(roll), Text(text)] => {
                Self::Override { is_secret, roll: roll.parse().ok()?, text: text.clone() }
            }
            _ if is_secret => return None,
            [Word("orders"), Text(text)] => Self::Orders(text.clone()),
            [Word("question"), Text(text)] => Self::Question(text.clone()),
            [Word("note"), Text(text)] => Self::Note(text.clone()),
            [Word("truth"), Text(text)] => Self::Truth(text.clone()),
            [Word("file"), Text(name), Word(hash), Word("to"), Word(to)] => {
                Self::File { name: name.clone(), hash: hash.parse().ok()?, to: list(to) }
            }
            [Word(verb @ ("tell" | "brief")), Word(to), rest @ ..] => match delayed(rest)? {
                (delay, [Text(text)]) => {
                    Self::Tell { to: list(to), delay, is_briefing: *verb == "brief", text: text.clone() }
                }
                _ => return None,
            },
            [Word("unit"), Text(name), rest @ ..] => Self::Unit { name: name.clone(), particulars: particulars(rest)? },
            [Word("show"), Word("own")] => Self::ShowOwn,
            [Word("show"), Word(to), rest @ ..] => {
                let (delay, rest) = delayed(rest)?;
                let (units, rest) = texts(rest);
                let guise = match rest {
                    [] => None,
                    [Word("as"), guise @ ..] => Some(particulars(guise)?),
                    _ => return None,
                };
                Self::Show { units, to: list(to), delay, guise }
            }
            [Word("hide"), Word("from"), Word(from), rest @ ..] => match texts(rest) {
                (units, []) => Self::Hide { units, from: list(from) },
                _ => return None,
            },
            [Word("close"), Word("orders")] => Self::CloseOrders,
            [Word("next"), Word("turn")] => Self::NextTurn,
            [Word("excuse"), Word(who)] => Self::Excuse((*who).to_owned()),
            [Word("recall"), Word(who)] => Self::Recall((*who).to_owned()),
            [Word("over"), Word("to"), Word(who)] => Self::Over(Some((*who).to_owned())),
            [Word("late")] => Self::Late,
            [Word("resign")] => Self::Resign,
            [Word("end"), Text(text)] => Self::End { winner: None, text: text.clone() },
            [Word("end"), Word(side), Text(text)] => Self::End { winner: Some((*side).to_owned()), text: text.clone() },
            _ => return None,
        })
    }
}

fn delayed<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(u32, &'t [Token<'a>])> {
    match tokens {
        [Word("after"), Word(turns), rest @ ..] => Some((turns.parse().ok()?, rest)),
        _ => Some((0, tokens)),
    }
}

fn texts<'t, 'a>(tokens: &'t [Token<'a>]) -> (Vec<String>, &'t [Token<'a>]) {
    let text = |token: &Token| if let Text(text) = token { Some(text.clone()) } else { None };
    let texts: Vec<_> = tokens.iter().map_while(text).collect();
    let rest = &tokens[texts.len()..];
    (texts, rest)
}

fn roll(tokens: &[Token]) -> Option<Roll> {
    let on = |name: &str, modifier| Hazard::Table { name: name.to_owned(), modifier };
    let (hazard, question) = match tokens {
        [Word("on"), Word(name), Text(question)] => (on(name, 0), question),
        [Word("on"), Word(name), Word(modifier), Text(question)] => {
            (on(name, modifier.parse().ok().filter(|it: &i32| it.unsigned_abs() <= LARGEST_MODIFIER)?), question)
        }
        [Word(dice), Text(question), rows @ ..] => (Hazard::Stakes(stakes(dice, rows, false)?), question),
        _ => return None,
    };
    Some(Roll { hazard, question: question.clone() })
}

fn stakes(dice: &str, rows: &[Token], is_table: bool) -> Option<Stakes> {
    let row = |pair: &[Token]| {
        let [Word(span), Text(outcome)] = pair else { return None };
        let totals = alt((separated_pair(signed::<_, Miss>, char('-'), signed), signed.map(|only| (only, only))));
        let (_, (from, to)) = all_consuming(totals).parse(span).ok()?;
        Some((Span::Between(from, to), outcome.clone()))
    };
    Stakes::new(expression::read(dice).ok()?, rows.chunks(2).map(row).collect::<Option<_>>()?, is_table).ok()
}

fn particulars(tokens: &[Token]) -> Option<Particulars> {
    let mut particulars = Particulars::default();
    for pair in tokens.chunks(2) {
        match pair {
            [Word("side"), Word(side)] => particulars.side = Some((*side).to_owned()),
            [Word("called"), Text(name)] => particulars.called = Some(name.clone()),
            [Word("place"), Text(place)] => particulars.place = Some(place.clone()),
            [Word("strength"), Text(strength)] => particulars.strength = Some(strength.clone()),
            [Word("state"), Text(state)] => particulars.state = Some(state.clone()),
            [Word("for"), Word(moves)] => particulars.moves = Some(moves.parse().ok()?),
            _ => return None,
        }
    }
    Some(particulars)
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let secret = |is_secret: &bool| if *is_secret { "secret " } else { "" };
        let after = |delay: &u32| if *delay == 0 { String::new() } else { format!(" after {delay}") };
        let each = |units: &[String]| units.iter().map(|unit| quote(unit)).collect::<Vec<_>>().join(" ");
        match self {
            Self::Orders(text) => write!(f, "orders {}", quote(text)),
            Self::Question(text) => write!(f, "question {}", quote(text)),
            Self::Note(text) => write!(f, "note {}", quote(text)),
            Self::Truth(text) => write!(f, "truth {}", quote(text)),
            Self::File { name, hash, to } => write!(f, "file {} {hash} to {}", quote(name), to.join(",")),
            Self::Tell { to, delay, is_briefing, text } => {
                let verb = if *is_briefing { "brief" } else { "tell" };
                write!(f, "{verb} {}{} {}", to.join(","), after(delay), quote(text))
            }
            Self::Unit { name, particulars } => write!(f, "unit {}{particulars}", quote(name)),
            Self::Show { units, to, delay, guise } => {
                write!(f, "show {}{} {}", to.join(","), after(delay), each(units))?;
                guise.iter().try_for_each(|guise| write!(f, " as{guise}"))
            }
            Self::ShowOwn => f.write_str("show own"),
            Self::Hide { units, from } => write!(f, "hide from {} {}", from.join(","), each(units)),
            Self::Table { is_secret, name, stakes } => {
                write!(f, "{}table {name} {}", secret(is_secret), stakes.dice())?;
                write_rows(stakes, f)
            }
            Self::Rolls { is_secret, rolls } => {
                let rolls: Vec<_> = rolls.iter().map(ToString::to_string).collect();
                write!(f, "{}roll {}", secret(is_secret), rolls.join(" and "))
            }
            Self::Override { is_secret, roll, text } => {
                write!(f, "{}override {roll} {}", secret(is_secret), quote(text))
            }
            Self::CloseOrders => f.write_str("close orders"),
            Self::NextTurn => f.write_str("next turn"),
            Self::Excuse(who) => write!(f, "excuse {who}"),
            Self::Recall(who) => write!(f, "recall {who}"),
            Self::Over(who) => write!(f, "over to {}", who.as_deref().unwrap_or("next")),
            Self::Late => f.write_str("late"),
            Self::Resign => f.write_str("resign"),
            Self::End { winner: None, text } => write!(f, "end {}", quote(text)),
            Self::End { winner: Some(side), text } => write!(f, "end {side} {}", quote(text)),
        }
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let question = quote(&self.question);
        match &self.hazard {
            Hazard::Table { name, modifier: 0 } => write!(f, "on {name} {question}"),
            Hazard::Table { name, modifier } => write!(f, "on {name} {modifier:+} {question}"),
            Hazard::Stakes(stakes) => {
                write!(f, "{} {question}", stakes.dice())?;
                write_rows(stakes, f)
            }
        }
    }
}

fn write_rows(stakes: &Stakes, f: &mut fmt::Formatter) -> fmt::Result {
    stakes.rows().iter().try_for_each(|row| {
        if row.from == row.to {
            write!(f, " {} {}", row.from, quote(&row.outcome))
        } else {
            write!(f, " {}-{} {}", row.from, row.to, quote(&row.outcome))
        }
    })
}

/// Each with a space before it.
impl fmt::Display for Particulars {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.side.iter().try_for_each(|side| write!(f, " side {side}"))?;
        let texts =
            [("called", &self.called), ("place", &self.place), ("strength", &self.strength), ("state", &self.state)];
        for (word, text) in texts {
            text.iter().try_for_each(|text| write!(f, " {word} {}", quote(text)))?;
        }
        self.moves.iter().try_for_each(|moves| write!(f, " for {moves}"))
    }
}
