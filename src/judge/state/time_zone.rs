//! A reader's time zone. Deadlines are kept in UTC, and only shown in this.

use jiff::tz::{self, Offset, TimeZone};
use serde::{Deserialize, Serialize};

use crate::reason::{Reason, reason};
use crate::time::Timestamp;

/// A zone's name is suggested if it is more alike than this, from 0 to 1.
const SUGGESTION_THRESHOLD: f64 = 0.7;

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
    pub fn named(at: &str) -> Result<Self, Reason> {
        let typed = at.to_lowercase();
        let names = tz::db().available().map(|name| name.to_string());
        let scored = names.map(|name| (likeness(&typed, &name), name));
        // Of two names for one city, the first in the alphabet.
        match scored.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.cmp(&a.1))) {
            Some((likeness, name)) if likeness >= 1.0 => Ok(Self::Named(name)),
            best => {
                let like = best.filter(|(likeness, _)| *likeness > SUGGESTION_THRESHOLD).map(|(_, name)| name);
                Err(reason!("clock.unknown_zone", at, like))
            }
        }
    }

    /// `time` is seconds since 1970.
    pub fn show(&self, time: Timestamp) -> String {
        let zone_and_label = match self {
            Self::Named(name) => TimeZone::get(name).ok().map(|zone| (zone, "%Z")),
            Self::Offset(0) => None,
            Self::Offset(minutes) => {
                Offset::from_seconds(minutes * 60).ok().map(|offset| (TimeZone::fixed(offset), "UTC%:z"))
            }
        };
        let (zone, label) = zone_and_label.unwrap_or((TimeZone::UTC, "UTC"));
        let time =
            jiff::Timestamp::from_second(time.signed()).unwrap_or(jiff::Timestamp::UNIX_EPOCH).to_zoned_datetime(zone);
        time.strftime(&format!("%A %-d %B %Y at %H:%M {label}")).to_string()
    }
}

/// How like a zone's whole name, or its city, the `typed` text is, from 0 to 1.
fn likeness(typed: &str, name: &str) -> f64 {
    let name = name.to_lowercase();
    let by_name = strsim::normalized_damerau_levenshtein(typed, &name);
    // In the database's `Etc/GMT+2`, the sign is the reverse of what people mean.
    if name.starts_with("etc/") {
        return by_name;
    }
    let city = name.rsplit('/').next().unwrap_or_default();
    by_name.max(strsim::normalized_damerau_levenshtein(typed, city))
}
