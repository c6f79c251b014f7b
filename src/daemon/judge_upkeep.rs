//! What a judge does around its reading, and a second does not: its claim, its clock, junk, and alerts.

use super::admin::health::{self, alert_the_operator};
use super::admin::socket::AdminSocket;
use super::bot_thread::BotThread;
use super::error::Error;
use super::handler::receive::has_good_code;
use super::handler::state::SharedHandler;
use super::scheduled::clock_jump::apply_clock_jump;
use super::startup::mailbox_claim::MailboxClaim;
use super::timekeeper::Timekeeper;
use crate::mail::{Access, Inbox, MailError};
use crate::store::{ClockState, Store, Transaction, clock_state, dead_letters};
use crate::time::{MINUTE, Seconds, Timestamp};

const BETWEEN_REFETCHES: Seconds = Seconds::minutes(5);
/// Between notes of the time, and between looks for trouble. An idle judge should leave its disk alone.
const UPKEEP_INTERVAL: Seconds = MINUTE;

pub struct JudgeUpkeep {
    handler: SharedHandler,
    store: Store,
    claim: MailboxClaim,
    pub bot: BotThread,
    /// Its socket for the operator's requests.
    _listening: AdminSocket,
    /// When it last asked for the mail that could not be fetched, and last looked for trouble.
    refetched: Option<Timestamp>,
    examined: Option<Timestamp>,
}

impl JudgeUpkeep {
    pub fn new(handler: SharedHandler, claim: MailboxClaim, bot: BotThread, listening: AdminSocket) -> Self {
        let store = handler.lock().store.clone();
        Self { handler, store, claim, bot, _listening: listening, refetched: None, examined: None }
    }

    pub fn before_reading(&mut self, inbox: &mut dyn Inbox, time: &mut Timekeeper) -> Result<(), Error> {
        inbox.set_access(Access::Owner { first_run: time.clock.began });
        // Before anything is written to the mailbox, which may be another judge's.
        let claimed = self.claim.renew(&self.store, inbox);
        self.keep_time(time, || match &claimed {
            Ok(()) => inbox.time(),
            Err(Error::Mail(error)) => Err(error.clone()),
            Err(_) => Ok(None),
        })?;
        claimed?;
        // The server's clock may have shown that time to be wrong.
        inbox.set_access(Access::Owner { first_run: time.clock.began });
        if is_due(&mut self.refetched, BETWEEN_REFETCHES, time.now()) {
            self.refetch(inbox).inspect_err(|_| self.refetched = None)?;
        }
        Ok(())
    }

    /// While the mailbox is being left alone, after this error.
    pub fn keep_time_without_the_mailbox(&self, time: &mut Timekeeper, error: &MailError) -> Result<(), Error> {
        match self.keep_time(time, || Err(error.clone())) {
            Err(Error::Mail(_)) => Ok(()),
            outcome => outcome,
        }
    }

    /// `ask` gets the mail server's time. If it fails, the clock is still looked at.
    fn keep_time(
        &self,
        time: &mut Timekeeper,
        ask: impl FnOnce() -> Result<Option<Timestamp>, MailError>,
    ) -> Result<(), Error> {
        let began = time.clock.began;
        let stored = clock_state::load(&self.store)?;
        if time.clock.shift.is_some() {
            apply_clock_jump(&self.handler.lock(), &mut time.clock)?;
        }
        let asked = time.look(ask);
        let clock = &mut time.clock;
        match (stored.as_ref().and_then(|stored| stored.doubt), clock.doubt) {
            (was, Some(doubt)) if was != Some(doubt) && !clock.awaits_the_server() => {
                tracing::error!("{}", health::describe_clock_doubt(clock, doubt))
            }
            (Some(_), None) => tracing::info!("the clock is settled, and deadlines are acted on again"),
            _ => {}
        }
        let is_stale = |stored: &ClockState| {
            stored.last.abs_diff(clock.last) >= UPKEEP_INTERVAL
                || *clock != ClockState { last: clock.last, ..stored.clone() }
        };
        if stored.as_ref().is_none_or(is_stale) {
            clock_state::save_unsynced(&self.store, clock)?;
        }
        let mut handler = self.handler.lock();
        if clock.began != began {
            handler.backlog_until = clock.began;
        }
        apply_clock_jump(&handler, clock)?;
        Ok(asked?)
    }

    fn refetch(&self, inbox: &mut dyn Inbox) -> Result<(), Error> {
        for dead_letter in dead_letters::list(&self.store)? {
            if let Some(place) = &dead_letter.place
                && !inbox.offer_again(place)?
            {
                tracing::warn!(id = %dead_letter.id, "a mail that could not be fetched has gone from the mailbox");
                let mut transaction = Transaction::default();
                dead_letters::remove(&mut transaction, &dead_letter);
                self.store.commit(transaction)?;
            }
        }
        Ok(())
    }

    /// Once the inbox has been read through. Says whether more mail is now waiting there.
    pub fn rescue_junk(&self, inbox: &mut dyn Inbox, now: Timestamp) -> Result<bool, Error> {
        // A mail whose game is damaged is better set aside than left there.
        let rescued =
            inbox.rescue_junk(&mut |start| has_good_code(&self.handler.lock(), start, now).unwrap_or(true))?;
        self.handler.lock().is_junk_unread = rescued.has_failed;
        Ok(rescued.is_mail_waiting)
    }

    /// Says whether it has written to the operator.
    pub fn look_for_trouble(&mut self, now: Timestamp) -> Result<bool, Error> {
        Ok(is_due(&mut self.examined, UPKEEP_INTERVAL, now) && alert_the_operator(&self.handler.lock(), now)?)
    }

    pub fn refetch_at_once(&mut self) {
        self.refetched = None;
    }

    pub fn look_for_trouble_at_once(&mut self) {
        self.examined = None;
    }
}

/// If so, it is taken to have been done now.
fn is_due(last: &mut Option<Timestamp>, period: Seconds, now: Timestamp) -> bool {
    let is_due = last.is_none_or(|last| last.abs_diff(now) >= period);
    if is_due {
        *last = Some(now);
    }
    is_due
}
