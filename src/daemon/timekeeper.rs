//! The judge's time, which is the system's unless that cannot be right.
//!
//! The system's clock is held against the judge's last reading, against a clock that cannot be set, and when
//! there is cause against the mail server's. `docs/clocks.md` says what comes of each disagreement.

use std::sync::Arc;
use std::time::Instant;

use super::clock_and_random::now;
use crate::judge::ClockJump;
use crate::mail::MailError;
use crate::store::{
    ClockDoubt, ClockState, Direction, DoubtReason, PendingShift, Store, StoreError, backups, clock_state,
    handled_mail, server_status,
};
use crate::time::{DAY, HOUR, Seconds, Timestamp};

/// A smaller change is the clock's own drift being mended.
const DRIFT: Seconds = Seconds::minutes(5);
/// Servers keep time less well than that.
pub const SERVERS_DRIFT: Seconds = Seconds::minutes(15);
/// Between two runs, a longer gap is checked with the server; one that is longer than the grace is doubted.
const SHORT_GAP: Seconds = HOUR;
const LONG_GAP: Seconds = Seconds::days(2);
/// No player's clock is charged for a gap so long, unless the server confirms it.
const UNCHARGED_GAP: Seconds = Seconds::days(30);
const BETWEEN_CHECKS: Seconds = Seconds::minutes(10);

pub trait Clocks: Send + Sync {
    /// As the system has it.
    fn system(&self) -> Timestamp;

    /// From any start, by a clock that cannot be set.
    fn steady(&self) -> Seconds;
}

pub struct SystemClocks(Instant);

impl Default for SystemClocks {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Clocks for SystemClocks {
    fn system(&self) -> Timestamp {
        now()
    }

    fn steady(&self) -> Seconds {
        Seconds(self.0.elapsed().as_secs())
    }
}

/// For a command that does not keep time itself.
pub fn corrected_time(store: &Store) -> Result<Timestamp, StoreError> {
    Ok(now().shifted(clock_state::load(store)?.unwrap_or_default().correction))
}

pub struct Timekeeper {
    clocks: Arc<dyn Clocks>,
    pub clock: ClockState,
    /// The steady clock at `clock.last`, once this run has looked.
    looked: Option<Seconds>,
    asked: Option<Seconds>,
}

impl Timekeeper {
    /// `first_run` is the store's.
    pub fn new(clocks: Arc<dyn Clocks>, store: &Store, first_run: Timestamp) -> Result<Self, StoreError> {
        let system = clocks.system();
        let last_read = server_status::load(store, Direction::In)?.at;
        let is_new = last_read.is_none() && handled_mail::bookmark(store)?.is_none();
        let last = last_read.unwrap_or(system);
        let fresh = ClockState { began: first_run, last, is_unchecked: true, is_new, ..ClockState::default() };
        let mut clock = clock_state::load(store)?.unwrap_or(fresh);
        if backups::is_restored(store)? {
            // The gap is only the age of the backup, and its games will be put on hold.
            clock.last = clock.last.max(system.shifted(clock.correction));
            clock.is_unchecked = true;
        }
        Ok(Self { clocks, clock, looked: None, asked: None })
    }

    /// For a second, which has no deadlines to keep.
    pub fn trusting(clocks: Arc<dyn Clocks>) -> Self {
        Self { clocks, clock: ClockState::default(), looked: None, asked: None }
    }

    /// A jump since the last look is not followed until the next.
    pub fn now(&self) -> Timestamp {
        let reading = self.reading();
        self.expected().filter(|expected| expected.abs_diff(reading) > DRIFT).unwrap_or(reading)
    }

    fn expected(&self) -> Option<Timestamp> {
        self.looked.map(|looked| self.clock.last + (self.clocks.steady() - looked))
    }

    /// Looks at the clock, and sets a shift if the games must follow a jump. `ask` gets the server's time.
    /// If that fails, the look is made without it, and the error is given back.
    pub fn look(&mut self, ask: impl FnOnce() -> Result<Option<Timestamp>, MailError>) -> Result<(), MailError> {
        let steady = self.clocks.steady();
        let is_stale = self.asked.is_none_or(|asked| steady >= asked + BETWEEN_CHECKS);
        let is_off = self.clock.correction != 0 || self.clock.doubt.is_some();
        let mut answer = Ok(None);
        if self.clock.is_unchecked || !self.fits(self.reading()) || (is_off && is_stale) {
            answer = ask();
            self.asked = Some(steady);
            self.clock.is_unchecked = answer.is_err();
        }
        let jump = match answer {
            Ok(Some(server)) => self.follow_the_server(server),
            _ => self.check_without_server(answer.is_err()),
        };
        self.clock.last = self.reading();
        self.looked = Some(self.clocks.steady());
        let jump = jump.or_else(|| self.settle());
        let clock = &mut self.clock;
        clock.began = clock.began.min(clock.last);
        clock.is_new &= clock.is_unchecked;
        clock.shift = jump.map(|jump| PendingShift { jump, last_done: None }).or(clock.shift.take());
        answer.map(drop)
    }

    fn reading(&self) -> Timestamp {
        self.clocks.system().shifted(self.clock.correction)
    }

    /// Whether it could be so late now, with nothing amiss.
    fn fits(&self, time: Timestamp) -> bool {
        match self.expected() {
            Some(expected) => expected.abs_diff(time) <= DRIFT,
            None => (self.clock.last - DRIFT..=self.clock.last + SHORT_GAP).contains(&time),
        }
    }

    fn follow_the_server(&mut self, server: Timestamp) -> Option<ClockJump> {
        let system = self.clocks.system();
        let reading = self.reading();
        let expected = self.expected().unwrap_or(self.clock.last);
        // A gap that was only being taken on trust is not to be charged twice.
        let from =
            self.clock.doubt.filter(|doubt| doubt.reason == DoubtReason::Gap).map_or(expected, |doubt| doubt.sure);
        let is_system_right = server.abs_diff(system) <= SERVERS_DRIFT;
        if !is_system_right && self.fits(reading) && server.abs_diff(reading) <= SERVERS_DRIFT {
            return None;
        }
        let to = if is_system_right { system } else { server };
        let is_an_outage = is_system_right && self.clock.correction == 0 && to + DRIFT >= expected;
        let jump = Some(ClockJump { from, to }).filter(|_| !is_an_outage && (from != expected || !self.fits(to)));
        if self.clock.is_new && (jump.is_some() || !is_system_right) {
            self.clock.began = to;
        }
        self.clock.correction = to.signed() - system.signed();
        self.clock.doubt =
            (!is_system_right).then_some(ClockDoubt { reason: DoubtReason::Server, sure: to, until: to + DAY });
        jump
    }

    /// `will_ask_again` says that the server may yet be heard.
    fn check_without_server(&mut self, will_ask_again: bool) -> Option<ClockJump> {
        let system = self.clocks.system();
        let reading = self.reading();
        let expected = self.expected().unwrap_or(self.clock.last);
        let is_running = self.looked.is_some();
        if self.fits(reading) {
            return None;
        }
        let is_system_behind = system + DRIFT < expected;
        let gap = self.clock.doubt.filter(|doubt| doubt.reason == DoubtReason::Gap && self.clock.correction == 0);
        if let Some(gap) = gap.filter(|gap| is_system_behind && system + DRIFT >= gap.sure) {
            // It was a jump, and has come back.
            self.clock.doubt = None;
            return Some(ClockJump { from: gap.sure, to: system });
        }
        if self.clock.correction != 0 && !is_system_behind && system <= expected + LONG_GAP {
            // It has been put right.
            self.clock.correction = 0;
            self.clock.doubt = None;
            return Some(ClockJump { from: expected, to: system }).filter(|_| !self.fits(system));
        }
        let is_forward = reading > expected;
        if is_forward && reading.since(expected) <= LONG_GAP {
            if is_running {
                // As when a machine has slept.
                return Some(ClockJump { from: expected, to: reading });
            }
            if !will_ask_again {
                return None;
            }
        }
        let reason = if is_forward && !is_running {
            DoubtReason::Gap
        } else {
            self.clock.correction = expected.signed() - system.signed();
            DoubtReason::Jump
        };
        let until = self.reading() + DAY;
        self.clock.doubt.get_or_insert(ClockDoubt { reason, sure: expected, until });
        None
    }

    /// A clock that has kept to its new time for a day is believed, unless the server's says otherwise.
    fn settle(&mut self) -> Option<ClockJump> {
        let clock = &mut self.clock;
        let doubt = clock.doubt.take_if(|doubt| doubt.until <= clock.last && !clock.is_unchecked)?;
        let system = self.clocks.system();
        let now = clock.last;
        let is_uncharged = doubt.reason == DoubtReason::Gap && now > doubt.sure + UNCHARGED_GAP;
        if doubt.reason == DoubtReason::Server || (clock.correction == 0 && !is_uncharged) {
            return None;
        }
        clock.correction = 0;
        clock.last = system;
        Some(ClockJump { from: if doubt.reason == DoubtReason::Gap { doubt.sure } else { now }, to: system })
    }
}
