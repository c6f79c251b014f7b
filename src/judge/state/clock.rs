//! One player's game clock.
//!
//! It is charged only for the time when he had the position and the judge had no mail of his. A warning
//! always comes between the fall of his flag and a forfeit, however long the judge has been down.

use serde::{Deserialize, Serialize};

use super::clock_jump::ClockJump;
use crate::notation::Timing;
use crate::record::MOST_UNDONE;
use crate::time::{DAY, HOUR, MONTH, Seconds, Timestamp};

const GRACE: Seconds = Seconds::days(2);
/// A bank holds at most so many times what it began with, or a run of quick moves would end all hurry.
const MOST_BANK_MULTIPLE: u64 = 3;
const EARLIEST_REMINDER: Seconds = Seconds::days(3);
const MOST_STRETCHES: usize = 32;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    /// As of `since`.
    left: Seconds,
    /// While it runs. During leave this is still to come.
    since: Option<Timestamp>,
    stage: Stage,
    /// How many of his orders have earned their increment.
    turns: u32,
    pub leave_until: Timestamp,
    /// The judge has mail for him that it cannot send, and will check again then.
    not_before: Timestamp,
    /// The stretches of this turn that he has been charged for, in case one proves to have been the judge's.
    charged: Vec<(Timestamp, Timestamp)>,
    /// When this turn began, or began again; and in his grace, when his time ran out.
    begun: Timestamp,
    fell: Timestamp,
    /// What each of his latest orders added, as far back as a takeback can go.
    gains: Vec<Seconds>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    /// Between turns.
    #[default]
    Idle,
    /// With so much left, he is reminded.
    Thinking(Seconds),
    Reminded,
    Grace,
    /// The judge was down as his grace ran out, so his mail may be held up on the way.
    Reprieved,
}

/// What a check of a clock has found.
#[derive(PartialEq)]
pub enum ClockEvent {
    Reminder,
    FlagFall,
    Forfeit,
}

impl Clock {
    pub(in crate::judge) fn new(timing: Timing) -> Self {
        match timing {
            Timing::Bank { days: allowed, .. } | Timing::Turn { days: allowed } => {
                Self { left: Seconds::days(allowed), ..Self::default() }
            }
            Timing::None => Self::default(),
        }
    }

    /// For somebody who takes a seat that has given so many orders.
    pub(in crate::judge) fn for_substitute(timing: Timing, turns: u32) -> Self {
        Self { turns, ..Self::new(timing) }
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        self.since.map(|since| since + self.left)
    }

    pub fn is_in_grace(&self) -> bool {
        matches!(self.stage, Stage::Grace | Stage::Reprieved)
    }

    /// Whether he has been awaited for so long without a word.
    pub fn has_waited(&self, period: Seconds, now: Timestamp) -> bool {
        self.since.is_some_and(|since| since + period <= now)
    }

    /// Brings it into line with the game: how many orders he has given, whether it is his turn, and whether time runs.
    pub(in crate::judge) fn update(
        &mut self,
        timing: Timing,
        turns: u32,
        is_his_turn: bool,
        is_running: bool,
        now: Timestamp,
    ) {
        let new_orders = turns.saturating_sub(self.turns);
        self.turns = turns;
        if new_orders > 0 || !is_his_turn || !is_running {
            self.charge(now);
            self.since = None;
        }
        if new_orders > 0 || (!is_his_turn && self.stage != Stage::Idle) {
            self.end_turn(timing, new_orders);
        }
        if is_his_turn && is_running {
            self.since.get_or_insert(now.max(self.leave_until));
            if self.stage == Stage::Idle {
                self.stage = Stage::Thinking(EARLIEST_REMINDER.min(self.left / 3));
                self.begun = now;
            }
        }
    }

    fn end_turn(&mut self, timing: Timing, orders: u32) {
        let before = self.left;
        self.left = match timing {
            Timing::Bank { increment, .. } if self.is_in_grace() => Seconds::days(increment),
            Timing::Bank { days: initial, increment } => {
                let most = MOST_BANK_MULTIPLE * Seconds::days(initial.max(increment));
                most.min(self.left + u64::from(orders) * Seconds::days(increment))
            }
            _ => Self::new(timing).left,
        };
        self.stage = Stage::Idle;
        self.charged.clear();
        for _ in 0..orders {
            self.gains.push((self.left - before) / u64::from(orders));
        }
        self.gains.drain(..self.gains.len().saturating_sub(MOST_UNDONE));
    }

    /// One of his orders is taken back, and with it the time that it earned.
    pub(in crate::judge) fn take_back(&mut self, now: Timestamp) {
        self.charge(now);
        self.left = self.left - self.gains.pop().unwrap_or_default();
    }

    /// The time between these was the judge's. Says how much that gives him back.
    pub(in crate::judge) fn excuse(&mut self, from: Timestamp, to: Timestamp) -> Seconds {
        self.charge(from);
        if self.is_in_grace() && from < self.fell {
            // His flag should not have fallen.
            self.stage = Stage::Reminded;
            self.left = Seconds::ZERO;
            for (start, end) in &mut self.charged {
                *end = self.fell.clamp(*start, *end);
            }
        }
        let mut refund = Seconds::ZERO;
        for (start, end) in &mut self.charged {
            let kept = from.clamp(*start, *end);
            refund += end.since(kept);
            *end = kept;
        }
        self.left += refund;
        let postponed = self.since.map_or(Seconds::ZERO, |since| to.since(since));
        self.excuse_until(to);
        refund + postponed
    }

    /// He has not had the letter that he was last sent, and will not before then.
    pub(in crate::judge) fn excuse_until(&mut self, until: Timestamp) {
        self.since = self.since.map(|since| since.max(until));
    }

    pub(in crate::judge) fn shift(&mut self, jump: ClockJump) {
        self.leave_until = jump.future(self.leave_until, MONTH);
        self.since = self.since.map(|since| jump.past(since).max(self.leave_until));
        for (start, end) in &mut self.charged {
            *start = jump.past(*start);
            *end = jump.past(*end);
        }
        self.fell = jump.past(self.fell);
        self.begun = jump.past(self.begun);
        self.not_before = Timestamp::EPOCH;
    }

    /// `until` may be now, to end his leave.
    pub(in crate::judge) fn take_leave(&mut self, until: Timestamp, now: Timestamp) {
        self.charge(now);
        self.leave_until = until;
        self.since = self.since.map(|_| until);
    }

    /// With no charge, for the store has gone back and does not know what he has used.
    pub(in crate::judge) fn halt(&mut self) {
        self.since = None;
    }

    /// While a substitute is sought.
    pub(in crate::judge) fn grant(&mut self, at_least: Seconds, now: Timestamp) {
        self.charge(now);
        self.left = self.left.max(at_least);
    }

    pub(in crate::judge) fn next_check(&self) -> Option<Timestamp> {
        let early = if let Stage::Thinking(reminder) = self.stage { reminder } else { Seconds::ZERO };
        Some((self.deadline()? - early).max(self.not_before))
    }

    /// `is_cut_off` says that the judge has mail for him or from him that is stuck, through no fault of his.
    /// `lost_mail` is when a mail came that could not be read at all. It may have been his order, or the bounce of
    /// his report, so his turn begins again before he can forfeit.
    pub(in crate::judge) fn check(
        &mut self,
        is_cut_off: bool,
        lost_mail: Option<Timestamp>,
        now: Timestamp,
    ) -> Option<ClockEvent> {
        let deadline = self.deadline()?;
        if now < self.next_check()? {
            return None;
        }
        if is_cut_off {
            self.not_before = now + HOUR;
            return None;
        }
        if self.is_in_grace() && lost_mail.is_some_and(|came| came >= self.begun) {
            self.charge(now);
            self.excuse(Timestamp::EPOCH, now);
            self.begun = now;
            return Some(ClockEvent::Reminder);
        }
        if now < deadline {
            self.begin_stage(Stage::Reminded, deadline.since(now), now);
            return Some(ClockEvent::Reminder);
        }
        match self.stage {
            Stage::Grace if now > deadline + HOUR => {
                self.begin_stage(Stage::Reprieved, DAY, now);
                None
            }
            Stage::Grace | Stage::Reprieved => Some(ClockEvent::Forfeit),
            Stage::Idle | Stage::Thinking(_) | Stage::Reminded => {
                self.fell = deadline;
                self.begin_stage(Stage::Grace, GRACE, now);
                Some(ClockEvent::FlagFall)
            }
        }
    }

    fn begin_stage(&mut self, stage: Stage, left: Seconds, now: Timestamp) {
        self.charge(now);
        self.stage = stage;
        self.left = left;
        self.since = Some(now);
    }

    fn charge(&mut self, until: Timestamp) {
        let Some(since) = self.since.filter(|since| *since < until) else { return };
        let used = self.left.min(until.since(since));
        self.left = self.left - used;
        self.since = Some(until);
        let is_full = self.charged.len() >= MOST_STRETCHES;
        match self.charged.last_mut() {
            Some((_, end)) if *end == since || is_full => *end = (since + used).max(*end),
            _ => self.charged.push((since, since + used)),
        }
    }
}
