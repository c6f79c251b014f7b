//! The usual dice notation: `3d6+2`, `2d20kh1`, `12d6>=5`, `d100`.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy, space0, u32 as digits};
use nom::combinator::{not, opt, value};
use nom::sequence::{preceded, terminated};
use serde::{Deserialize, Serialize};

use crate::dice::Dice;
use crate::notation::lex::{self, Parsed, expect, letters};
use crate::reason::{Reason, reason};

const MOST_DICE: u32 = 500;
const MOST_TERMS: usize = 10;
/// A face comes from one byte.
const MOST_SIDES: u32 = 256;
pub const LARGEST_MODIFIER: u32 = 10_000;
/// Wargamers mean by it two six-sided dice, read as tens and units.
const D66: u16 = 66;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiceExpression {
    terms: Vec<Term>,
    modifier: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Term {
    is_subtracted: bool,
    count: u16,
    sides: u16,
    scoring: Scoring,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Scoring {
    Sum,
    Highest(u16),
    Lowest(u16),
    /// These count the dice that show such a face.
    AtLeast(u16),
    AtMost(u16),
    Exactly(u16),
}

/// How an expression fell.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RollResult {
    pub handfuls: Vec<DiceGroup>,
    pub modifier: i32,
    pub total: i32,
    /// Whether the total is a number of successes, and nothing else.
    pub is_count: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DiceGroup {
    pub is_subtracted: bool,
    pub sides: u16,
    pub faces: Vec<u16>,
    /// Highest first, where some are dropped.
    pub kept: Option<Vec<u16>>,
}

impl DiceExpression {
    pub fn die(sides: u16) -> Self {
        Self { terms: vec![Term { is_subtracted: false, count: 1, sides, scoring: Scoring::Sum }], modifier: 0 }
    }

    /// Passes by only if the text does not begin as dice do.
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let (mut rest, first) = term(input, false)?;
        let mut expression = Self { terms: vec![first], modifier: 0 };
        while let Ok((after, is_subtracted)) = sign(rest) {
            if let (after, Some(term)) = opt(|at| term(at, is_subtracted)).parse(after)? {
                expression.terms.push(term);
                rest = after;
            } else if let (after, Some(modifier)) = opt(modifier).parse(rest)? {
                expression.modifier += modifier;
                rest = after;
            } else if is_subtracted {
                // A dash may lead to the purpose.
                break;
            } else {
                return lex::refuse(rest, reason!("roll.malformed"));
            }
            if expression.terms.len() > MOST_TERMS || expression.modifier.unsigned_abs() > LARGEST_MODIFIER {
                return lex::refuse(input, reason!("roll.too_long", terms = MOST_TERMS, most = LARGEST_MODIFIER));
            }
        }
        if is_more_of_it(rest) {
            return lex::refuse(rest, reason!("roll.malformed"));
        }
        match expression.terms.iter().map(|term| u32::from(term.count)).sum() {
            ..=MOST_DICE if expression.has_d66() && expression.terms != Self::die(D66).terms => {
                lex::refuse(input, reason!("roll.d66_alone"))
            }
            ..=MOST_DICE => Ok((rest, expression)),
            _ => lex::refuse(input, reason!("roll.how_many", most = MOST_DICE)),
        }
    }

    pub fn throw(&self, dice: &mut dyn Dice) -> RollResult {
        let mut fall =
            RollResult { handfuls: Vec::new(), modifier: self.modifier, total: self.modifier, is_count: true };
        for term in &self.terms {
            let (score, handful) = term.throw(dice);
            fall.total += if term.is_subtracted { -score } else { score };
            fall.is_count &= term.scoring.counts(0).is_some();
            fall.handfuls.push(handful);
        }
        fall
    }

    /// Every total that it can give, lowest first.
    pub fn totals(&self) -> Vec<i32> {
        let bounds = self.terms.iter().map(Term::bounds);
        let (least, most) = bounds.fold((0, 0), |(least, most), (low, high)| (least + low, most + high));
        let can_fall = |total: &i32| !self.has_d66() || (1..=6).contains(&(total % 10));
        (least..=most).filter(can_fall).map(|total| total + self.modifier).collect()
    }

    pub fn is_modified(&self) -> bool {
        self.modifier != 0
    }

    pub fn has_d66(&self) -> bool {
        self.terms.iter().any(|term| term.sides == D66)
    }
}

impl Scoring {
    /// Whether this face is a success, where successes are counted.
    fn counts(self, face: u16) -> Option<bool> {
        match self {
            Self::AtLeast(needed) => Some(face >= needed),
            Self::AtMost(needed) => Some(face <= needed),
            Self::Exactly(needed) => Some(face == needed),
            Self::Sum | Self::Highest(_) | Self::Lowest(_) => None,
        }
    }
}

impl Term {
    fn throw(&self, dice: &mut dyn Dice) -> (i32, DiceGroup) {
        let (count, sides) = if self.sides == D66 { (2, 6) } else { (self.count, self.sides) };
        let faces: Vec<_> = (0..count).map(|_| dice.roll(sides)).collect();
        let mut sorted = faces.clone();
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        let kept = match self.scoring {
            Scoring::Highest(kept) => Some(sorted[..kept.into()].to_vec()),
            Scoring::Lowest(kept) => Some(sorted[usize::from(count - kept)..].to_vec()),
            _ => None,
        };
        let worth = |face: &u16| self.scoring.counts(*face).map_or((*face).into(), i32::from);
        let score = match faces[..] {
            [tens, units] if self.sides == D66 => i32::from(10 * tens + units),
            _ => kept.as_ref().unwrap_or(&faces).iter().map(worth).sum(),
        };
        (score, DiceGroup { is_subtracted: self.is_subtracted, sides, faces, kept })
    }

    fn bounds(&self) -> (i32, i32) {
        let count = i32::from(self.count);
        let sides = i32::from(self.sides);
        let (low, high) = match self.scoring {
            _ if self.sides == D66 => (11, 66),
            Scoring::Sum => (count, count * sides),
            Scoring::Highest(kept) | Scoring::Lowest(kept) => (kept.into(), i32::from(kept) * sides),
            _ => (0, count),
        };
        if self.is_subtracted { (-high, -low) } else { (low, high) }
    }
}

fn sign(input: &str) -> Parsed<'_, bool> {
    preceded(space0, alt((value(false, char('+')), value(true, satisfy(lex::is_dash))))).parse(input)
}

/// `+2`, but not the start of `- 3rd Corps`, `- 2:1` or `- 1-4 they run`.
pub fn modifier(input: &str) -> Parsed<'_, i32> {
    let (after_sign, is_subtracted) = sign(input)?;
    let range = (satisfy(lex::is_dash), digits, not(one_of("dD")));
    let odds = (one_of(":/"), digits);
    let glued = alt((value((), satisfy(char::is_alphabetic)), value((), range), value((), odds)));
    let (rest, size) = preceded(space0, terminated(digits, not(glued))).parse(after_sign)?;
    let is_spaced = input.starts_with(' ') && after_sign.starts_with(' ');
    if is_subtracted && is_spaced && rest.strip_prefix(' ').is_some_and(|words| words.starts_with(char::is_alphabetic))
    {
        return lex::refuse(input, reason!("roll.dash_or_minus", size));
    }
    let size = size.min(LARGEST_MODIFIER + 1).cast_signed();
    Ok((rest, if is_subtracted { -size } else { size }))
}

fn term(input: &str, is_subtracted: bool) -> Parsed<'_, Term> {
    let sides = alt((digits, value(100, char('%'))));
    let (rest, (_, count, _, sides)) = (space0, opt(terminated(digits, space0)), one_of("dD"), sides).parse(input)?;
    let count = count.unwrap_or(1);
    if !(1..=MOST_DICE).contains(&count) {
        return lex::refuse(input, reason!("roll.how_many", most = MOST_DICE));
    }
    if !(2..=MOST_SIDES).contains(&sides) {
        return lex::refuse(input, reason!("roll.how_many_sides", most = MOST_SIDES));
    }
    let count = count as u16;
    let sides = sides as u16;
    let (after, scoring) = opt(alt((|at| keeping(at, count), |at| counting(at, sides)))).parse(rest)?;
    Ok((after, Term { is_subtracted, count, sides, scoring: scoring.unwrap_or(Scoring::Sum) }))
}

/// `kh1`, `kl2`, `dl1`, `dh1`; a bare `k` keeps the highest.
fn keeping(input: &str, count: u16) -> Parsed<'_, Scoring> {
    let kinds = [("kh", true, true), ("kl", true, false), ("dl", false, true), ("dh", false, false), ("k", true, true)];
    let found =
        kinds.into_iter().find_map(|(word, keeps, is_high)| Some((letters(word)(input).ok()?.0, keeps, is_high)));
    let Some((rest, keeps, is_high)) = found else { return lex::no_match(input) };
    let (rest, number) = opt(digits).parse(rest)?;
    let number = u16::try_from(number.unwrap_or(1)).unwrap_or(u16::MAX);
    match if keeps { number } else { count.saturating_sub(number) } {
        kept if !(1..=count).contains(&kept) => lex::refuse(input, reason!("roll.how_many_kept", count)),
        kept => Ok((rest, if is_high { Scoring::Highest(kept) } else { Scoring::Lowest(kept) })),
    }
}

/// `>=5`. It must be possible for a die both to succeed and to fail.
fn counting(input: &str, sides: u16) -> Parsed<'_, Scoring> {
    type Test = fn(u16) -> Scoring;
    let tests: [(&[&str], Test); 5] = [
        (&[">=", "=>", "\u{2265}"], Scoring::AtLeast),
        (&["<=", "=<", "\u{2264}"], Scoring::AtMost),
        (&[">"], |face| Scoring::AtLeast(face.saturating_add(1))),
        (&["<"], |face| Scoring::AtMost(face.saturating_sub(1))),
        (&["="], Scoring::Exactly),
    ];
    let marked = input.trim_start_matches(' ');
    let found =
        tests.iter().find_map(|(marks, test)| Some((marks.iter().find_map(|it| marked.strip_prefix(it))?, test)));
    let Some((rest, test)) = found else { return lex::no_match(input) };
    let (rest, face) = expect(preceded(space0, digits), || reason!("roll.malformed"))(rest)?;
    let scoring = test(u16::try_from(face).unwrap_or(u16::MAX));
    match (1..=sides).filter(|face| scoring.counts(*face) == Some(true)).count() {
        winning if (1..sides.into()).contains(&winning) => Ok((rest, scoring)),
        _ => lex::refuse(input, reason!("roll.no_chance", sides)),
    }
}

/// Notation that is not known must not be passed over as the purpose: its writer would expect other dice.
fn is_more_of_it(rest: &str) -> bool {
    let is_glued = rest.starts_with(|c: char| !c.is_whitespace() && !":;,.?(".contains(c) && !lex::is_dash(c));
    let next = rest.trim_start_matches([' ', ',', ';']);
    let next = next.strip_prefix("and ").unwrap_or(next);
    let numbered = |mark| (letters(mark), space0, digits).parse(next).is_ok();
    let is_operator = next.starts_with(['*', '/', '<', '>', '=', '!', '\u{d7}', '\u{2264}', '\u{2265}']);
    let is_decimal = rest.strip_prefix(['.', ',']).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_dice =
        (opt(digits::<_, lex::ParseFailure>), one_of("dD"), digits).parse(next).is_ok_and(|(_, (count, _, sides))| {
            // "D4" alone may be a hex.
            count.is_some() || (next.starts_with('d') && sides > 1)
        });
    is_glued || is_operator || is_decimal || is_dice || ["x", "kh", "kl", "dh", "dl"].into_iter().any(numbered)
}

impl fmt::Display for DiceExpression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, term) in self.terms.iter().enumerate() {
            f.write_str(if term.is_subtracted { "-" } else { ["", "+"][index.min(1)] })?;
            if term.count > 1 {
                write!(f, "{}", term.count)?;
            }
            write!(f, "d{}", term.sides)?;
            match term.scoring {
                Scoring::Sum => {}
                Scoring::Highest(kept) => write!(f, "kh{kept}")?,
                Scoring::Lowest(kept) => write!(f, "kl{kept}")?,
                Scoring::AtLeast(face) => write!(f, ">={face}")?,
                Scoring::AtMost(face) => write!(f, "<={face}")?,
                Scoring::Exactly(face) => write!(f, "={face}")?,
            }
        }
        if self.modifier == 0 { Ok(()) } else { write!(f, "{:+}", self.modifier) }
    }
}

/// The whole of a word.
pub fn read(word: &str) -> Result<DiceExpression, Reason> {
    lex::read(word, DiceExpression::parse).required(word, || reason!("roll.malformed")).map_err(|error| error.reason)
}
