//! A reader's time zone. Deadlines are kept in UTC, and only shown in this.

use jiff::Timestamp;
use jiff::tz::{self, Offset, TimeZone};
use serde::{Deserialize, Serialize};

use crate::reason::{Reason, reason};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    /// From the IANA database, and so it follows summer time.
    Named(String),
    /// Minutes east of Greenwich, as the date on his own mail gave them.
    Offset(i32),
}

impl Default for Zone {
    fn default() -> Self {
        Self::Offset(0)
    }
}

impl Zone {
    /// `Europe/London`, or just `London`.
    pub(super) fn named(at: &str) -> Result<Self, Reason> {
        let typed = at.to_lowercase();
        let likeness = |name: &str| {
            let name = name.to_lowercase();
            let city = name.rsplit('/').next().unwrap_or_default();
            // In the database's `Etc/GMT+2`, the sign is the reverse of what people mean.
            let by_city =
                if name.starts_with("etc/") { 0.0 } else { strsim::normalized_damerau_levenshtein(&typed, city) };
            by_city.max(strsim::normalized_damerau_levenshtein(&typed, &name))
        };
        let names = tz::db().available().map(|name| name.to_string()).map(|name| (likeness(&name), name));
        // Of two names for one city, the first in the alphabet.
        match names.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.cmp(&a.1))) {
            Some((likeness, name)) if likeness >= 1.0 => Ok(Self::Named(name)),
            best => Err(reason!("clock.unknown_zone", at, like = best.filter(|it| it.0 > 0.7).map(|it| it.1))),
        }
    }

    /// `time` is seconds since 1970.
    pub fn show(&self, time: u64) -> String {
        let (zone, label) = match self {
            Self::Named(name) => (TimeZone::get(name).ok(), "%Z"),
            Self::Offset(minutes) => {
                (Offset::from_seconds(minutes * 60).ok().filter(|_| *minutes != 0).map(TimeZone::fixed), "UTC%:z")
            }
        };
        let (zone, label) = zone.map_or((TimeZone::UTC, "UTC"), |zone| (zone, label));
        let time = Timestamp::from_second(time.cast_signed()).unwrap_or(Timestamp::UNIX_EPOCH).to_zoned_datetime(zone);
        time.strftime(&format!("%A %-d %B %Y at %H:%M {label}")).to_string()
    }
}
