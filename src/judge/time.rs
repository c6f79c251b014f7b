//! Lengths of time, in seconds. A moment is given in seconds since 1970.

pub const MINUTE: u64 = 60;
pub const HOUR: u64 = 60 * MINUTE;
pub const DAY: u64 = 24 * HOUR;
pub const MONTH: u64 = 30 * DAY;

pub fn days(count: u32) -> u64 {
    u64::from(count) * DAY
}
