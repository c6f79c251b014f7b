//! Dice as the record writes them, and back. It is fixed for ever, however the reading of mail may change.
//!
//! Version 2 adds `dF`, `dAv`, `ro`, `rr`, `!`, `e` and `x`, at each of which version 1's reader stops.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, i32 as signed, u16 as digits};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::many0;
use nom::sequence::preceded;

use super::dice_expression::DiceExpression;
use super::dice_term::{DieKind, Faces, Reroll, Scoring, Term};
use crate::notation::lex::Parsed;

pub fn parse(word: &str) -> Option<DiceExpression> {
    let subtracted = term.map(|term| Term { is_subtracted: true, ..term });
    let more = alt((preceded(char('+'), term), preceded(char('-'), subtracted)));
    let (_, (first, more, modifier)) = all_consuming((term, many0(more), opt(signed))).parse(word).ok()?;
    DiceExpression::new([vec![first], more].concat(), modifier.unwrap_or(0)).ok()
}

fn term(input: &str) -> Parsed<'_, Term> {
    let die = alt((digits.map(DieKind::Sided), value(DieKind::Fudge, tag("F")), value(DieKind::Average, tag("Av"))));
    let (rest, (count, _, die)) = (opt(digits), char('d'), die).parse(input)?;
    let scoring = alt((
        preceded(tag("kh"), digits).map(Scoring::Highest),
        preceded(tag("kl"), digits).map(Scoring::Lowest),
        faces.map(Scoring::Count),
    ));
    let is_once = alt((value(true, tag("ro")), value(false, tag("rr"))));
    let reroll = (is_once, alt((faces, digits.map(Faces::Exactly)))).map(|(is_once, faces)| Reroll { faces, is_once });
    let explosion = alt((value(die.sides(), char('!')), preceded(tag("e>="), digits)));
    let (rest, (scoring, reroll, explodes_from, factor)) =
        (opt(scoring), opt(reroll), opt(explosion), opt(preceded(char('x'), digits))).parse(rest)?;
    let scoring = scoring.unwrap_or(Scoring::Sum);
    let factor = factor.unwrap_or(1);
    Ok((rest, Term { scoring, reroll, explodes_from, factor, ..Term::new(count.unwrap_or(1), die) }))
}

fn faces(input: &str) -> Parsed<'_, Faces> {
    alt((
        preceded(tag(">="), digits).map(Faces::AtLeast),
        preceded(tag("<="), digits).map(Faces::AtMost),
        preceded(tag("="), digits).map(Faces::Exactly),
    ))
    .parse(input)
}

impl fmt::Display for DiceExpression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, term) in self.terms().iter().enumerate() {
            write!(f, "{}{term}", if term.is_subtracted { "-" } else { ["", "+"][index.min(1)] })?;
        }
        if self.modifier() == 0 { Ok(()) } else { write!(f, "{:+}", self.modifier()) }
    }
}

/// With no sign.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.count > 1 {
            write!(f, "{}", self.count)?;
        }
        match self.die {
            DieKind::Sided(sides) => write!(f, "d{sides}")?,
            DieKind::Fudge => f.write_str("dF")?,
            DieKind::Average => f.write_str("dAv")?,
        }
        match self.scoring {
            Scoring::Sum => {}
            Scoring::Highest(kept) => write!(f, "kh{kept}")?,
            Scoring::Lowest(kept) => write!(f, "kl{kept}")?,
            Scoring::Count(faces) => write!(f, "{faces}")?,
        }
        if let Some(Reroll { faces, is_once }) = self.reroll {
            write!(f, "{}{}", if is_once { "ro" } else { "rr" }, faces.to_string().trim_start_matches('='))?;
        }
        match self.explodes_from {
            Some(face) if face == self.die.sides() => f.write_str("!")?,
            Some(face) => write!(f, "e>={face}")?,
            None => {}
        }
        if self.factor == 1 { Ok(()) } else { write!(f, "x{}", self.factor) }
    }
}

impl fmt::Display for Faces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AtLeast(face) => write!(f, ">={face}"),
            Self::AtMost(face) => write!(f, "<={face}"),
            Self::Exactly(face) => write!(f, "={face}"),
        }
    }
}
