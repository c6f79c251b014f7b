//! What the judge remembers of a mailbox, apart from its games.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Pass;
use super::passes::Passes;
use crate::dice::Digest;
use crate::notation::{Address, GameId};
use crate::reason::{Reason, reason};

pub(super) const HOUR: u64 = 60 * 60;
pub(super) const DAY: u64 = 24 * HOUR;
pub(super) const MONTH: u64 = 30 * DAY;
const CLAIM_LIFE: u64 = 14 * DAY;
/// The same mail is answered so many times running. A robot that hides what it is gets no further.
const MOST_REPEATS: u32 = 5;
/// And so many that differ, but do nothing, for a robot that words each afresh.
const MOST_CHATTER: u32 = 12;
/// Or so many that others answer, for those may be robots too.
const MOST_TALK: u32 = 30;

/// Stored as it stands, so a field that is added needs a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Correspondent {
    /// Until he accepts a game he is a stranger, who may want none of this.
    pub(super) has_played: bool,
    pub(super) has_stopped: bool,
    /// He has said `publish`, and not `private` since.
    pub(super) publishes: bool,
    pub(super) passes: Passes,
    /// Mails that he did not ask for, since he last showed that he wanted any.
    pub(super) approaches: Meter,
    /// Games whose invitations wait until he does.
    pub(super) uninvited: Vec<GameId>,
    pub(super) challenges: Vec<Challenged>,
    /// Other addresses have asked for this one, and it has yet to agree. Newest first.
    pub(super) claims: Vec<Claim>,
    /// The address that this one last asked for. Asking for another withdraws the claim.
    pub(super) asked_for: Option<Address>,
    pub(super) speaks_for: Vec<Address>,
    /// Games that he has asked to watch. Some may since have ended.
    pub(super) watching: Vec<GameId>,
    /// Counted apart, so that a forger cannot use up what is his.
    pub(super) with_token: Traffic,
    pub(super) without_token: Traffic,
    /// Since he stopped.
    pub(super) reminders: Meter,
    /// The rule sets in which he has played the judge, and so needs no hints.
    pub(super) tutored: BTreeSet<String>,
    /// Times that he has said `stop` when a limit kept him from being heard.
    pub(super) pleas: Meter,
    /// When each leave of the last year began, and its days.
    pub(super) leaves: Vec<(u64, u32)>,
    pub(super) zone: Option<super::Zone>,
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

    pub(super) fn zone(&self) -> super::Zone {
        self.zone.clone().unwrap_or_default()
    }

    /// A zone that he has named outweighs the date on his mail.
    pub(super) fn note_offset(&mut self, minutes: i32) {
        if !matches!(self.zone, Some(super::Zone::Named(_))) {
            self.zone = Some(super::Zone::Offset(minutes));
        }
    }

    /// Whether any of these was sent to him, and is still good.
    pub(super) fn has_pass_among(&self, shown: &[Pass], now: u64) -> bool {
        self.passes.has_any(shown, now) || self.claims.iter().any(|it| it.is_live(now) && shown.contains(&it.pass))
    }

    pub(super) fn spend(&mut self, shown: &[Pass]) {
        self.passes.spend(shown);
        self.claims.retain(|claim| !shown.contains(&claim.pass));
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Challenged {
    pub game: GameId,
    pub at: u64,
    pub had_token: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Claim {
    pub old: Address,
    pub new: Address,
    pub is_move: bool,
    pub at: u64,
    /// Its own, so that agreeing to one claim can never be taken for agreeing to another.
    pub pass: Pass,
    /// By the old address. One that was made under 0.1.0 was not, and is void.
    #[serde(default)]
    pub is_confirmed: bool,
}

impl Claim {
    pub fn is_live(&self, now: u64) -> bool {
        self.is_confirmed && now < self.at + CLAIM_LIFE
    }
}

/// A count that starts again when its period is over.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Meter {
    since: u64,
    count: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Traffic {
    mails: Meter,
    gist: Digest,
    repeats: Meter,
    #[serde(default)]
    chatter: Meter,
    #[serde(default)]
    talk: Meter,
}

/// A mail that any robot could have written.
#[derive(Clone, Copy)]
pub(super) enum Chatter {
    NoCommand,
    /// In a free game, with no word from anybody else since his last.
    Prose,
    /// The same, in answer to somebody.
    Conversation,
}

pub(super) enum Admission {
    Answer,
    /// Answer, and say that it is the last time.
    Warn(Reason),
    Refuse(Reason),
    Ignore,
}

impl Meter {
    /// Gives the count before this.
    pub fn add(&mut self, amount: u32, now: u64, period: u64) -> u32 {
        // A clock that has been put back must not leave it full for good.
        if self.count == 0 || now.abs_diff(self.since) >= period {
            *self = Self { since: now, count: 0 };
        }
        let before = self.count;
        self.count = before.saturating_add(amount);
        before
    }
}

impl Traffic {
    /// `gist` is alike for mails that come to the same thing; `None` for one that does something new.
    /// `cost` is how much of the `most` in a `period` it uses.
    pub fn admit(
        &mut self,
        gist: Option<Digest>,
        chatter: Option<Chatter>,
        cost: u32,
        now: u64,
        most: u32,
        period: u64,
    ) -> Admission {
        if gist != Some(self.gist) {
            (self.gist, self.repeats) = (gist.unwrap_or_default(), Meter::default());
        }
        let repeats = self.repeats.add(1, now, DAY) + 1;
        let (run, hours) = match chatter {
            Some(Chatter::NoCommand) => (self.chatter.add(1, now, DAY) + 1, 24),
            // People write many notes in a day, but not so many with no pause.
            Some(Chatter::Prose) => (self.chatter.add(1, now, 2 * HOUR) + 1, 2),
            Some(Chatter::Conversation) | None => {
                self.chatter = Meter::default();
                (0, 0)
            }
        };
        if !matches!(chatter, Some(Chatter::Prose | Chatter::Conversation)) {
            self.talk = Meter::default();
        }
        let talk = self.talk.add(1, now, 2 * HOUR) + 1;
        if repeats > MOST_REPEATS || run > MOST_CHATTER || talk > MOST_TALK {
            return Admission::Ignore;
        }
        // The time runs from the last answer, or a slow robot would never reach the limit.
        (self.repeats.since, self.chatter.since, self.talk.since) = (now, now, now);
        match self.mails.add(cost, now, period) {
            before if before > most => Admission::Ignore,
            before if before.saturating_add(cost) > most => {
                Admission::Refuse(reason!("judge.too_many_mails", most, is_daily = period == DAY))
            }
            _ if repeats == MOST_REPEATS => Admission::Warn(reason!("judge.repeated", times = MOST_REPEATS)),
            _ if run == MOST_CHATTER => Admission::Warn(reason!("judge.chatter", times = MOST_CHATTER, hours)),
            _ if talk == MOST_TALK => Admission::Warn(reason!("judge.talk", times = MOST_TALK)),
            _ => Admission::Answer,
        }
    }

    /// He has moved a game on, which no robot does.
    pub fn forgive(&mut self) {
        (self.repeats, self.chatter, self.talk) = Default::default();
    }
}
