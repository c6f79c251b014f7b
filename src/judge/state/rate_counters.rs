//! The counts behind the rate limits: how much mail one sender has written, and whether he looks like a robot.

use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::reason::{Reason, reason};
use crate::time::{DAY, HOUR, Seconds, Timestamp};

/// The same mail is answered so many times running. A robot that hides what it is gets no further.
const MOST_REPEATS: u32 = 5;
/// And so many that differ, but do nothing, for a robot that words each afresh.
const MOST_IDLE_MAILS: u32 = 12;
/// Or so many that others answer, for those may be robots too.
const MOST_TALK: u32 = 30;

/// A count that starts again when its period is over.
#[derive(Default, Serialize, Deserialize)]
pub struct Counter {
    since: Timestamp,
    count: u32,
}

impl Counter {
    /// Gives the count before this.
    pub fn add(&mut self, amount: u32, now: Timestamp, period: Seconds) -> u32 {
        // A clock that has been put back must not leave it full for good.
        if self.count == 0 || now.abs_diff(self.since) >= period {
            *self = Self { since: now, count: 0 };
        }
        let before = self.count;
        self.count = before.saturating_add(amount);
        before
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Traffic {
    mails: Counter,
    #[serde(rename = "gist")]
    fingerprint: Digest,
    repeats: Counter,
    #[serde(default, rename = "chatter")]
    idle_mail: Counter,
    #[serde(default)]
    talk: Counter,
}

/// A mail that any robot could have written.
#[derive(Clone, Copy)]
pub enum IdleMail {
    NoCommand,
    /// In a free game, with no word from anybody else since his last.
    Prose,
    /// The same, in answer to somebody.
    Conversation,
}

pub enum Admission {
    Answer,
    /// Answer, and say that it is the last time.
    Warn(Reason),
    Refuse(Reason),
    Ignore,
}

/// How much may be used in a period.
#[derive(Clone, Copy)]
pub struct Quota {
    pub most: u32,
    pub period: Seconds,
}

impl Traffic {
    /// `fingerprint` is alike for mails that come to the same thing; `None` for one that does something new.
    /// `cost` is how much of the quota the mail uses.
    pub fn admit(
        &mut self,
        fingerprint: Option<Digest>,
        idle_mail: Option<IdleMail>,
        cost: u32,
        quota: Quota,
        now: Timestamp,
    ) -> Admission {
        if fingerprint != Some(self.fingerprint) {
            self.fingerprint = fingerprint.unwrap_or_default();
            self.repeats = Counter::default();
        }
        let repeats = self.repeats.add(1, now, DAY) + 1;
        let (run, hours) = match idle_mail {
            Some(IdleMail::NoCommand) => (self.idle_mail.add(1, now, DAY) + 1, 24),
            // People write many notes in a day, but not so many with no pause.
            Some(IdleMail::Prose) => (self.idle_mail.add(1, now, 2 * HOUR) + 1, 2),
            Some(IdleMail::Conversation) | None => {
                self.idle_mail = Counter::default();
                (0, 0)
            }
        };
        if !matches!(idle_mail, Some(IdleMail::Prose | IdleMail::Conversation)) {
            self.talk = Counter::default();
        }
        let talk = self.talk.add(1, now, 2 * HOUR) + 1;
        if repeats > MOST_REPEATS || run > MOST_IDLE_MAILS || talk > MOST_TALK {
            return Admission::Ignore;
        }
        // The time runs from the last answer, or a slow robot would never reach the limit.
        self.repeats.since = now;
        self.idle_mail.since = now;
        self.talk.since = now;

        let Quota { most, period } = quota;
        let used = self.mails.add(cost, now, period);
        if used > most {
            Admission::Ignore
        } else if used.saturating_add(cost) > most {
            Admission::Refuse(reason!("judge.too_many_mails", most, is_daily = period == DAY))
        } else if repeats == MOST_REPEATS {
            Admission::Warn(reason!("judge.repeated", times = MOST_REPEATS))
        } else if run == MOST_IDLE_MAILS {
            Admission::Warn(reason!("judge.chatter", times = MOST_IDLE_MAILS, hours))
        } else if talk == MOST_TALK {
            Admission::Warn(reason!("judge.talk", times = MOST_TALK))
        } else {
            Admission::Answer
        }
    }

    /// For when he has moved a game on, which no robot does.
    pub fn reset_robot_counts(&mut self) {
        self.repeats = Counter::default();
        self.idle_mail = Counter::default();
        self.talk = Counter::default();
    }
}
