//! What the judge remembers of a mailbox, apart from its games.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::issued_passes::IssuedPasses;
use super::rate_counters::{Counter, Traffic};
use super::reply_codes::Pass;
use super::time_zone::Zone;
use crate::notation::{Address, GameId};
use crate::time::{DAY, Seconds, Timestamp};

const CLAIM_LIFE: Seconds = Seconds::days(14);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Correspondent {
    /// Until he accepts a game he is a stranger, who may want none of this.
    pub(in crate::judge) has_played: bool,
    pub(in crate::judge) has_stopped: bool,
    /// He has said `publish`, and not `private` since.
    pub(in crate::judge) publishes: bool,
    pub(in crate::judge) passes: IssuedPasses,
    /// Mails that he did not ask for, since he last showed that he wanted any.
    #[serde(rename = "approaches")]
    pub(in crate::judge) unsolicited: Counter,
    /// Games whose invitations wait until he does.
    pub(in crate::judge) uninvited: Vec<GameId>,
    pub(in crate::judge) challenges: Vec<IssuedChallenge>,
    /// Other addresses have asked for this one, and it has yet to agree. Newest first.
    pub(in crate::judge) claims: Vec<AddressClaim>,
    /// The address that this one last asked for. Asking for another withdraws the claim.
    pub(in crate::judge) asked_for: Option<Address>,
    pub(in crate::judge) speaks_for: Vec<Address>,
    /// Games that he has asked to watch. Some may since have ended.
    pub(in crate::judge) watching: Vec<GameId>,
    /// Counted apart, so that a forger cannot use up what is his.
    pub(in crate::judge) with_token: Traffic,
    pub(in crate::judge) without_token: Traffic,
    /// Since he stopped.
    pub(in crate::judge) reminders: Counter,
    /// The rule sets in which he has played the bot, and so needs no hints.
    #[serde(rename = "tutored")]
    pub(in crate::judge) played_against_bot: BTreeSet<String>,
    /// Times that he has said `stop` when a limit kept him from being answered.
    #[serde(rename = "pleas")]
    pub(in crate::judge) stops_past_limit: Counter,
    /// Those of the last year, oldest first.
    pub(in crate::judge) leaves: Vec<Leave>,
    pub(in crate::judge) zone: Option<Zone>,
}

impl Correspondent {
    /// For two that prove to be one person. The more guarded wish prevails.
    pub fn absorb(&mut self, mut other: Self) {
        if other.has_played && !self.has_played {
            std::mem::swap(self, &mut other);
        }
        self.has_stopped |= other.has_stopped;
        self.publishes &= other.publishes || !other.has_played;
        self.zone = self.zone.take().or(other.zone);
        self.uninvited.extend(other.uninvited);
        self.speaks_for.extend(other.speaks_for);
        self.watching.extend(other.watching);
        self.leaves.extend(other.leaves);
        self.leaves.sort_unstable();
    }

    /// `is_authenticated` says that the mail had a good reply code.
    pub fn traffic(&mut self, is_authenticated: bool) -> &mut Traffic {
        if is_authenticated { &mut self.with_token } else { &mut self.without_token }
    }

    pub fn zone(&self) -> Zone {
        self.zone.clone().unwrap_or_default()
    }

    /// A zone that he has named outweighs the date on his mail.
    pub fn note_offset(&mut self, minutes: i32) {
        if !matches!(self.zone, Some(Zone::Named(_))) {
            self.zone = Some(Zone::Offset(minutes));
        }
    }

    /// Whether any of these was sent to him, and is still good.
    pub fn has_pass_among(&self, shown: &[Pass], now: Timestamp) -> bool {
        self.passes.has_any(shown, now)
            || self.claims.iter().any(|claim| claim.is_live(now) && shown.contains(&claim.pass))
    }

    pub fn spend_passes(&mut self, shown: &[Pass]) {
        self.passes.spend(shown);
        self.claims.retain(|claim| !shown.contains(&claim.pass));
    }
}

/// A leave of absence, stored as a pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(Timestamp, u32)", into = "(Timestamp, u32)")]
pub struct Leave {
    pub from: Timestamp,
    pub days: u32,
}

impl Leave {
    pub fn until(self) -> Timestamp {
        self.from + Seconds::days(self.days)
    }

    pub fn whole_days_left(self, now: Timestamp) -> u32 {
        (self.until().since(now) / DAY) as u32
    }
}

impl From<(Timestamp, u32)> for Leave {
    fn from((from, days): (Timestamp, u32)) -> Self {
        Self { from, days }
    }
}

impl From<Leave> for (Timestamp, u32) {
    fn from(leave: Leave) -> Self {
        (leave.from, leave.days)
    }
}

/// A game that counts against his limit of open challenges.
#[derive(Serialize, Deserialize)]
pub struct IssuedChallenge {
    pub game: GameId,
    pub at: Timestamp,
    pub had_token: bool,
}

/// The `old` address asks to move to the `new`, or to let it speak for him.
#[derive(Serialize, Deserialize)]
pub struct AddressClaim {
    pub old: Address,
    pub new: Address,
    pub is_move: bool,
    pub at: Timestamp,
    /// Its own, so that agreeing to one claim can never be taken for agreeing to another.
    pub pass: Pass,
    /// By the old address. One that was made under 0.1.0 was not, and is void.
    #[serde(default)]
    pub is_confirmed: bool,
}

impl AddressClaim {
    pub fn is_live(&self, now: Timestamp) -> bool {
        self.is_confirmed && now < self.at + CLAIM_LIFE
    }
}
