//! What a judge does around its reading, and a second does not.

use super::control::Listening;
use super::footing::Claim;
use super::office::SharedOffice;
use super::study::Study;
use super::timekeeper::Timekeeper;
use super::{Error, health};
use crate::mail::{Inbox, MailError, Tenure};
use crate::store::{Store, Timeline, Transaction};

const BETWEEN_REFETCHES: u64 = 5 * 60;
/// So that an idle judge leaves its disk alone.
const MINUTE: u64 = 60;

pub struct Duties {
    office: SharedOffice,
    store: Store,
    claim: Claim,
    pub study: Study,
    /// Its socket for the operator's errands.
    _listening: Listening,
    /// When it last asked for the mail that could not be fetched, and last looked for trouble.
    refetched: Option<u64>,
    examined: Option<u64>,
}

impl Duties {
    pub fn new(office: SharedOffice, claim: Claim, study: Study, listening: Listening) -> Self {
        let store = office.enter().store.clone();
        Self { office, store, claim, study, _listening: listening, refetched: None, examined: None }
    }

    pub fn before_reading(&mut self, inbox: &mut dyn Inbox, time: &mut Timekeeper) -> Result<(), Error> {
        inbox.set_tenure(Tenure::Owner { first_run: time.line.began });
        // Before anything is written to the mailbox, which may be another judge's.
        let claimed = self.claim.renew(&self.store, inbox);
        self.keep_time(time, || match &claimed {
            Ok(()) => inbox.time(),
            Err(Error::Mail(error)) => Err(error.clone()),
            Err(_) => Ok(None),
        })?;
        claimed?;
        // The server's clock may have shown that time to be wrong.
        inbox.set_tenure(Tenure::Owner { first_run: time.line.began });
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
        ask: impl FnOnce() -> Result<Option<u64>, MailError>,
    ) -> Result<(), Error> {
        let began = time.line.began;
        let stored = self.store.timeline()?;
        if time.line.shift.is_some() {
            self.office.enter().follow_the_leap(&mut time.line)?;
        }
        let asked = time.look(ask);
        let line = &mut time.line;
        match (stored.as_ref().and_then(|stored| stored.doubt), line.doubt) {
            (was, Some(doubt)) if was != Some(doubt) && !line.awaits_the_server() => {
                tracing::error!("{}", health::about_the_clock(line, doubt))
            }
            (Some(_), None) => tracing::info!("the clock is settled, and deadlines are acted on again"),
            _ => {}
        }
        let is_stale = |stored: &Timeline| {
            stored.last.abs_diff(line.last) >= MINUTE || *line != Timeline { last: line.last, ..stored.clone() }
        };
        if stored.as_ref().is_none_or(is_stale) {
            self.store.note_timeline(line)?;
        }
        let mut office = self.office.enter();
        if line.began != began {
            office.backlog_until = line.began;
        }
        office.follow_the_leap(line)?;
        Ok(asked?)
    }

    fn refetch(&self, inbox: &mut dyn Inbox) -> Result<(), Error> {
        for docket in self.store.dockets()? {
            if let Some(place) = &docket.place
                && !inbox.offer_again(place)?
            {
                tracing::warn!(id = %docket.id, "a mail that could not be fetched has gone from the mailbox");
                let mut transaction = Transaction::default();
                transaction.unshelve(&docket);
                self.store.commit(transaction)?;
            }
        }
        Ok(())
    }

    /// Once the inbox has been read through. Says whether more mail is now waiting there.
    pub fn rescue_junk(&self, inbox: &mut dyn Inbox, now: u64) -> Result<bool, Error> {
        // A mail whose game is damaged is better set aside than left there.
        let rescued = inbox.rescue_junk(&mut |start| self.office.enter().has_good_code(start, now).unwrap_or(true))?;
        self.office.enter().is_junk_unread = rescued.has_failed;
        Ok(rescued.is_mail_waiting)
    }

    /// Says whether it has written to the operator.
    pub fn look_for_trouble(&mut self, now: u64) -> Result<bool, Error> {
        Ok(is_due(&mut self.examined, MINUTE, now) && self.office.enter().alert_the_operator(now)?)
    }

    pub fn refetch_at_once(&mut self) {
        self.refetched = None;
    }

    pub fn look_for_trouble_at_once(&mut self) {
        self.examined = None;
    }
}

/// If so, it is taken to have been done now.
fn is_due(last: &mut Option<u64>, period: u64, now: u64) -> bool {
    let is_due = last.is_none_or(|last| last.abs_diff(now) >= period);
    if is_due {
        *last = Some(now);
    }
    is_due
}
