//! A reader's time zone. Deadlines are kept in UTC, and only shown in this.

use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

use super::zone_names;
use crate::reason::Reason;
use crate::time::Timestamp;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    /// By his own word: from the IANA database, and so it follows summer time; or such as `UTC+05:30`.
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
    /// `Europe/London`, `New York`, `EST` or `UTC+5:30`.
    pub fn named(written: &str) -> Result<Self, Reason> {
        zone_names::find(written).map(Self::Named)
    }

    /// `time` is seconds since 1970.
    pub fn show(&self, time: Timestamp) -> String {
        let zone_and_label = match self {
            Self::Named(name) if let Some(minutes) = zone_names::offset(name) => {
                return Self::Offset(minutes).show(time);
            }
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
