//! An act as the record writes it, and back. It is fixed for ever, however the reading of mail may change.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::character::complete::{char, i32 as signed};
use nom::combinator::all_consuming;
use nom::multi::many1;
use nom::sequence::{preceded, separated_pair};

use self::Token::{Message, Text};
use super::act::{Act, Roll, RollKind};
use super::dice_expression::LARGEST_MODIFIER;
use super::dice_spelling;
use super::outcome_table::{OutcomeTable, Span};
use super::units::UnitDetails;
use crate::notation::lex::{self, ParseFailure};
use crate::notation::text::quote;

enum Token<'a> {
    Message(&'a str),
    Text(String),
}

impl Act {
    pub fn parse(text: &str) -> Option<Self> {
        let token = alt((lex::quoted.map(Text), preceded(lex::gap, take_till1(|c| c == ' ')).map(Message)));
        let (_, tokens) = all_consuming(many1(token)).parse(text).ok()?;
        let (is_secret, tokens) = match &tokens[..] {
            [Message("secret"), rest @ ..] => (true, rest),
            all => (false, all),
        };
        let list = |ids: &str| ids.split(',').map(str::to_owned).collect();
        Some(match tokens {
            [Message("table"), Message(name), Message(dice), rows @ ..] => {
                Self::Table { is_secret, name: (*name).to_owned(), outcome_table: outcome_table(dice, rows, true)? }
            }
            [Message("roll"), rolls @ ..] => {
                let rolls = rolls.split(|token| matches!(token, Message("and"))).map(roll);
                Self::Rolls { is_secret, rolls: rolls.collect::<Option<_>>()? }
            }
            [Message("override"), Message(roll), Text(text)] => {
                Self::Override { is_secret, roll: roll.parse().ok()?, text: text.clone() }
            }
            _ if is_secret => return None,
            [Message("orders"), Text(text)] => Self::Orders(text.clone()),
            [Message("question"), Text(text)] => Self::Question(text.clone()),
            [Message("note"), Text(text)] => Self::Note(text.clone()),
            [Message("truth"), Text(text)] => Self::Truth(text.clone()),
            [Message("file"), Text(name), Message(hash), Message("to"), Message(to)] => {
                Self::File { name: name.clone(), hash: hash.parse().ok()?, to: list(to) }
            }
            [Message(verb @ ("tell" | "brief")), Message(to), rest @ ..] => match delayed(rest)? {
                (delay, [Text(text)]) => {
                    Self::Tell { to: list(to), delay, is_briefing: *verb == "brief", text: text.clone() }
                }
                _ => return None,
            },
            [Message("unit"), Text(name), rest @ ..] => Self::Unit { name: name.clone(), details: details(rest)? },
            [Message("show"), Message("own")] => Self::ShowOwn,
            [Message("show"), Message(to), rest @ ..] => {
                let (delay, rest) = delayed(rest)?;
                let (units, rest) = texts(rest);
                let disguise = match rest {
                    [] => None,
                    [Message("as"), disguise @ ..] => Some(details(disguise)?),
                    _ => return None,
                };
                Self::Show { units, to: list(to), delay, disguise }
            }
            [Message("hide"), Message("from"), Message(from), rest @ ..] => match texts(rest) {
                (units, []) => Self::Hide { units, from: list(from) },
                _ => return None,
            },
            [Message("close"), Message("orders")] => Self::CloseOrders,
            [Message("next"), Message("turn")] => Self::NextTurn,
            [Message("excuse"), Message(who)] => Self::Excuse((*who).to_owned()),
            [Message("recall"), Message(who)] => Self::Recall((*who).to_owned()),
            [Message("over"), Message("to"), Message(who)] => Self::Over(Some((*who).to_owned())),
            [Message("late")] => Self::Late,
            [Message("resign")] => Self::Resign,
            [Message("end"), Text(text)] => Self::End { winner: None, text: text.clone() },
            [Message("end"), Message(side), Text(text)] => {
                Self::End { winner: Some((*side).to_owned()), text: text.clone() }
            }
            _ => return None,
        })
    }
}

fn delayed<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(u32, &'t [Token<'a>])> {
    match tokens {
        [Message("after"), Message(turns), rest @ ..] => Some((turns.parse().ok()?, rest)),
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
    let on = |name: &str, modifier| RollKind::Named { name: name.to_owned(), modifier };
    let (kind, question) = match tokens {
        [Message("on"), Message(name), Text(question)] => (on(name, 0), question),
        [Message("on"), Message(name), Message(modifier), Text(question)] => {
            (on(name, modifier.parse().ok().filter(|it: &i32| it.unsigned_abs() <= LARGEST_MODIFIER)?), question)
        }
        [Message(dice), Text(question), rows @ ..] => (RollKind::Written(outcome_table(dice, rows, false)?), question),
        _ => return None,
    };
    Some(Roll { kind, question: question.clone() })
}

fn outcome_table(dice: &str, rows: &[Token], is_table: bool) -> Option<OutcomeTable> {
    let row = |pair: &[Token]| {
        let [Message(span), Text(outcome)] = pair else { return None };
        let totals =
            alt((separated_pair(signed::<_, ParseFailure>, char('-'), signed), signed.map(|only| (only, only))));
        let (_, (from, to)) = all_consuming(totals).parse(span).ok()?;
        Some((Span::Between(from, to), outcome.clone()))
    };
    OutcomeTable::new(dice_spelling::parse(dice)?, rows.chunks(2).map(row).collect::<Option<_>>()?, is_table).ok()
}

fn details(tokens: &[Token]) -> Option<UnitDetails> {
    let mut details = UnitDetails::default();
    for pair in tokens.chunks(2) {
        match pair {
            [Message("side"), Message(side)] => details.side = Some((*side).to_owned()),
            [Message("called"), Text(name)] => details.called = Some(name.clone()),
            [Message("place"), Text(place)] => details.place = Some(place.clone()),
            [Message("strength"), Text(strength)] => details.strength = Some(strength.clone()),
            [Message("state"), Text(state)] => details.state = Some(state.clone()),
            [Message("for"), Message(moves)] => details.moves = Some(moves.parse().ok()?),
            _ => return None,
        }
    }
    Some(details)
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
            Self::Unit { name, details } => write!(f, "unit {}{details}", quote(name)),
            Self::Show { units, to, delay, disguise } => {
                write!(f, "show {}{} {}", to.join(","), after(delay), each(units))?;
                if let Some(disguise) = disguise {
                    write!(f, " as{disguise}")?;
                }
                Ok(())
            }
            Self::ShowOwn => f.write_str("show own"),
            Self::Hide { units, from } => write!(f, "hide from {} {}", from.join(","), each(units)),
            Self::Table { is_secret, name, outcome_table } => {
                write!(f, "{}table {name} {}", secret(is_secret), outcome_table.dice())?;
                write_rows(outcome_table, f)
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
        match &self.kind {
            RollKind::Named { name, modifier: 0 } => write!(f, "on {name} {question}"),
            RollKind::Named { name, modifier } => write!(f, "on {name} {modifier:+} {question}"),
            RollKind::Written(outcome_table) => {
                write!(f, "{} {question}", outcome_table.dice())?;
                write_rows(outcome_table, f)
            }
        }
    }
}

fn write_rows(outcome_table: &OutcomeTable, f: &mut fmt::Formatter) -> fmt::Result {
    outcome_table.rows().iter().try_for_each(|row| {
        if row.from == row.to {
            write!(f, " {} {}", row.from, quote(&row.outcome))
        } else {
            write!(f, " {}-{} {}", row.from, row.to, quote(&row.outcome))
        }
    })
}

/// Each with a space before it.
impl fmt::Display for UnitDetails {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(side) = &self.side {
            write!(f, " side {side}")?;
        }
        let texts =
            [("called", &self.called), ("place", &self.place), ("strength", &self.strength), ("state", &self.state)];
        for (word, text) in texts {
            if let Some(text) = text {
                write!(f, " {word} {}", quote(text))?;
            }
        }
        if let Some(moves) = self.moves {
            write!(f, " for {moves}")?;
        }
        Ok(())
    }
}
