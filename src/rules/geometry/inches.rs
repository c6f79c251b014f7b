//! Lengths, to a hundredth of an inch.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while_m_n};
use nom::character::complete::{char, satisfy};
use nom::combinator::{not, opt};
use nom::sequence::{delimited, preceded, terminated};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::notation::lex::{Parsed, gap};

/// In JSON it is a decimal number of inches, made from its digits and never by arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "Number", try_from = "Number")]
pub struct Inches(i64);

impl Inches {
    pub const ZERO: Self = Self(0);
    /// The least length that can be told from none.
    pub const HAIR: Self = Self(1);

    pub const fn whole(inches: i64) -> Self {
        Self(inches * 100)
    }

    pub const fn from_hundredths(hundredths: i64) -> Self {
        Self(hundredths)
    }

    pub const fn hundredths(self) -> i64 {
        self.0
    }

    /// Any odd hundredth is dropped.
    pub const fn half(self) -> Self {
        Self(self.0 / 2)
    }

    /// `4`, `2.5` or `.75`. It stops short of 10,000 inches, so that no product can overflow.
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let digits = |most| take_while_m_n(1, most, |c: char| c.is_ascii_digit());
        let fraction = || preceded(char('.'), terminated(digits(2), take_while(|c| c == '0')));
        let number = alt(((digits(4), opt(fraction())), fraction().map(|fraction| ("", Some(fraction)))));
        let more = (opt(char('.')), satisfy(|c| c.is_ascii_digit()));
        let (rest, (whole, fraction)) = delimited(gap, number, not(more)).parse(input)?;
        let digits = whole.bytes().chain(fraction.unwrap_or_default().bytes().chain([b'0'; 2]).take(2));
        Ok((rest, Self(digits.fold(0, |number, digit| number * 10 + i64::from(digit - b'0')))))
    }

    /// A whole text that is a decimal number. Records are read with it, so it must go on taking what `Display` writes.
    pub fn from_decimal(text: &str) -> Option<Self> {
        match Self::parse(text) {
            Ok(("", length)) => Some(length),
            _ => None,
        }
    }

    /// The least length up to this one at which `reached` holds. Once true, it must stay true.
    pub fn first_where(self, reached: impl Fn(Self) -> bool) -> Option<Self> {
        if !reached(self) {
            return None;
        }
        let mut low = 0;
        let mut high = self.0;
        while low < high {
            let middle = low.midpoint(high);
            if reached(Self(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Some(Self(high))
    }

    /// How far a diagonal of this length goes along each axis, to the nearest hundredth.
    pub(super) fn along_axis(self) -> Self {
        Self(self.0.signum() * (((2 * self.0 * self.0).isqrt() + 1) / 2))
    }
}

impl Add for Inches {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Inches {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i64> for Inches {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        Self(self.0 * times)
    }
}

impl Sum for Inches {
    fn sum<I: Iterator<Item = Self>>(lengths: I) -> Self {
        lengths.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        match (self.0.abs() / 100, self.0.abs() % 100) {
            (whole, 0) => write!(f, "{sign}{whole}"),
            (whole, part) if part % 10 == 0 => write!(f, "{sign}{whole}.{}", part / 10),
            (whole, part) => write!(f, "{sign}{whole}.{part:02}"),
        }
    }
}

impl From<Inches> for Number {
    fn from(length: Inches) -> Self {
        length.to_string().parse().unwrap_or_else(|_| 0.into())
    }
}

impl TryFrom<Number> for Inches {
    type Error = &'static str;

    fn try_from(number: Number) -> Result<Self, Self::Error> {
        let text = number.to_string();
        let (sign, digits) = text.strip_prefix('-').map_or((1, &*text), |digits| (-1, digits));
        let length = Self::from_decimal(digits).ok_or("a length has at most four digits and two decimals")?;
        Ok(length * sign)
    }
}

/// The distance between two points. It is kept as its square, which is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range(i64);

impl Range {
    pub(super) fn from_square(square: i64) -> Self {
        Self(square)
    }

    /// The limit itself is within.
    pub fn is_within(self, limit: Inches) -> bool {
        self.0 <= limit.0 * limit.0
    }

    pub fn rounded_down(self) -> Inches {
        Inches(self.0.isqrt())
    }

    pub fn rounded_up(self) -> Inches {
        let root = self.0.isqrt();
        Inches(root + i64::from(root * root < self.0))
    }
}

/// Rounded up to a tenth, so that a range over 12 never shows as 12.0.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (self.rounded_up().0 + 9) / 10;
        write!(f, "{}.{}", tenths / 10, tenths % 10)
    }
}

impl Serialize for Range {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
