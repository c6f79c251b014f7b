//! Moments and lengths of time, in whole seconds. Nothing here reads a clock.
//!
//! Both are stored as plain numbers. Sums stop at the ends of the range, since a mail's date may be anything.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Sub};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MINUTE: Seconds = Seconds::minutes(1);
pub const HOUR: Seconds = Seconds::hours(1);
pub const DAY: Seconds = Seconds::days(1);
pub const MONTH: Seconds = Seconds::days(30);

/// A moment, in seconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timestamp(pub u64);

/// A length of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seconds(pub u64);

impl Timestamp {
    pub const EPOCH: Self = Self(0);
    pub const MAX: Self = Self(u64::MAX);

    /// Zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Seconds {
        Seconds(self.0.saturating_sub(earlier.0))
    }

    pub fn abs_diff(self, other: Self) -> Seconds {
        Seconds(self.0.abs_diff(other.0))
    }

    /// So many seconds later, or if they are negative, earlier.
    pub fn shifted(self, seconds: i64) -> Self {
        Self(self.0.saturating_add_signed(seconds))
    }

    /// As the libraries for dates take it.
    pub fn signed(self) -> i64 {
        self.0.cast_signed()
    }
}

impl Seconds {
    pub const ZERO: Self = Self(0);

    pub const fn minutes(count: u32) -> Self {
        Self(count as u64 * 60)
    }

    pub const fn hours(count: u32) -> Self {
        Self(count as u64 * 60 * 60)
    }

    pub const fn days(count: u32) -> Self {
        Self(count as u64 * 24 * 60 * 60)
    }

    /// Any part of a day counts as one.
    pub fn days_rounded_up(self) -> u64 {
        self.0.div_ceil(DAY.0)
    }
}

impl Add<Seconds> for Timestamp {
    type Output = Self;

    fn add(self, length: Seconds) -> Self {
        Self(self.0.saturating_add(length.0))
    }
}

impl AddAssign<Seconds> for Timestamp {
    fn add_assign(&mut self, length: Seconds) {
        *self = *self + length;
    }
}

impl Sub<Seconds> for Timestamp {
    type Output = Self;

    fn sub(self, length: Seconds) -> Self {
        Self(self.0.saturating_sub(length.0))
    }
}

impl Add for Seconds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Seconds {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Seconds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<Seconds> for u64 {
    type Output = Seconds;

    fn mul(self, length: Seconds) -> Seconds {
        Seconds(self.saturating_mul(length.0))
    }
}

impl Div<u64> for Seconds {
    type Output = Self;

    fn div(self, parts: u64) -> Self {
        Self(self.0 / parts)
    }
}

/// How many whole times the other goes into it.
impl Div for Seconds {
    type Output = u64;

    fn div(self, other: Self) -> u64 {
        self.0 / other.0
    }
}

impl From<Seconds> for Duration {
    fn from(length: Seconds) -> Self {
        Self::from_secs(length.0)
    }
}

/// The bare number.
impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The bare number, as the database's keys have it.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
