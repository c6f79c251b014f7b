//! Empties the outbox. A server's trouble holds the whole queue, a recipient's holds only his own mail, and
//! one mail's holds nothing else. No mail that a player needs is given up for trouble of the judge's own.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::attempt::{Attempt, Outcome};
use super::rate_limit::{MINUTE_WINDOW, RateLimiter};
use crate::daemon::backoff::Backoff;
use crate::daemon::error::Error;
use crate::daemon::roles::role_trait::{RoleGuard, SharedRole};
use crate::judge::NEGLIGIBLE_DELAY;
use crate::mail::{Carrier, Cause, MailError, Refusal, Stage, Waker};
use crate::notation::Address;
use crate::store::{
    Direction, QueuedMail, SendFailure, ServerTrouble, Store, StoreError, dead_letters, outbox, server_status,
};
use crate::time::{Seconds, Timestamp};

/// How long other mail is tried, as mail servers themselves do.
const GIVE_UP_AFTER: Seconds = Seconds::days(5);
/// When a pass has sent so many bytes of files, further mail with files waits for the next, and lets other mail by.
const BULK_IN_A_PASS: usize = 4 << 20;

pub struct Sender {
    store: Store,
    carrier: Box<dyn Carrier>,
    limiter: RateLimiter,
    holds: HashMap<HoldTarget, Hold>,
    /// Those that ran out as this pass began. If the trouble is still there, the next pause is longer.
    lapsed: HashMap<HoldTarget, Hold>,
    /// The readers whose mail the last pass left for its bulk.
    left_for_later: HashSet<Address>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum HoldTarget {
    Everything,
    /// The mail that can wait, when that has had its share of the day's quota.
    LowPriority,
    /// His later mail waits too, so that reports reach him in order.
    Reader(Address),
    Mail(u64),
}

struct Hold {
    since: Timestamp,
    seconds: Seconds,
    /// `None` for a quota.
    backoff: Option<Backoff>,
    trouble: ServerTrouble,
}

impl Hold {
    /// Nothing, if the clock has been put back.
    fn seconds_left(&self, now: Timestamp) -> Seconds {
        if now < self.since { Seconds::ZERO } else { self.seconds - now.since(self.since) }
    }
}

/// One pass through the outbox.
struct Pass<'a> {
    role: &'a SharedRole,
    now: Timestamp,
    /// The mails that have been given up.
    returned: Vec<QueuedMail>,
    /// Those that the server will not take in any form. A later letter may take the place of one.
    stuck: Vec<QueuedMail>,
    /// Readers whose own servers had been putting off their mail, and have now taken some.
    no_longer_deferring: Vec<Address>,
    trouble: Option<ServerTrouble>,
    bulk: usize,
}

impl Sender {
    pub fn new(store: Store, carrier: Box<dyn Carrier>, limiter: RateLimiter) -> Self {
        Self { store, carrier, limiter, holds: HashMap::new(), lapsed: HashMap::new(), left_for_later: HashSet::new() }
    }

    /// A server that is merely down is no reason not to judge: the replies will keep.
    pub fn check_login(&mut self, now: Timestamp) -> Result<(), Error> {
        let outcome = self.carrier.connect();
        // A login proves nothing about the mail that is stuck.
        if outcome.is_err() || outbox::list(&self.store).next().is_none() {
            server_status::note(&self.store, Direction::Out, outcome.as_ref().err().map(ServerTrouble::from), now)?;
        }
        match outcome {
            Err(error) if !error.is_fatal_at_start() => self.hold_everything(&error, now)?,
            outcome => outcome?,
        }
        Ok(())
    }

    /// The operator has acted, and may have mended whatever was wrong.
    pub fn retry_now(&mut self) {
        for hold in self.holds.values_mut() {
            hold.seconds = Seconds::ZERO;
        }
    }

    /// Only mail with a serial `below` this. Gives the mails that it has given up.
    pub fn send_what_is_due(
        &mut self,
        below: u64,
        waker: &Waker,
        role: &SharedRole,
        now: &dyn Fn() -> Timestamp,
    ) -> Result<Vec<QueuedMail>, Error> {
        let start = now();
        self.left_for_later.clear();
        if self.holds.get(&HoldTarget::Everything).is_some_and(|hold| hold.seconds_left(start) > Seconds::ZERO) {
            return Ok(Vec::new());
        }
        self.lapsed = self.holds.extract_if(|_, hold| hold.seconds_left(start) == Seconds::ZERO).collect();
        let mut pass = Pass {
            role,
            now: start,
            returned: Vec::new(),
            stuck: Vec::new(),
            no_longer_deferring: Vec::new(),
            trouble: None,
            bulk: 0,
        };
        let mut has_met_mail = false;
        for queued in outbox::list(&self.store).take_while(|_| !waker.is_stopping()) {
            let mut queued = queued?;
            if queued.serial >= below || self.holds.contains_key(&HoldTarget::Everything) {
                break;
            }
            pass.now = now();
            has_met_mail = true;
            let is_held = self.holds.contains_key(&HoldTarget::Reader(queued.to.clone()))
                || self.holds.contains_key(&HoldTarget::Mail(queued.serial));
            if !is_held && pass.bulk >= BULK_IN_A_PASS && queued.has_files() {
                self.left_for_later.insert(queued.to.clone());
            }
            if !is_held && !self.left_for_later.contains(&queued.to) && self.is_within_quota(&queued, &mut pass)? {
                self.send(&mut queued, &mut pass)?;
            }
            if let Some(refused) = queued.refused.clone()
                && outbox::is_owed(&self.store, queued.serial)?
            {
                let trouble = trouble_with(&queued, &refused.answer, refused.is_permanent);
                pass.trouble = pass.trouble.filter(|earlier| earlier.is_lasting).or(Some(trouble));
                if refused.is_reader_told {
                    pass.stuck.push(queued);
                }
            }
        }
        // With no mail to try it on, only a login can show that the server is back.
        if !has_met_mail
            && self.lapsed.get(&HoldTarget::Everything).is_some_and(|hold| hold.backoff.is_some())
            && let Err(error) = self.carrier.connect()
        {
            self.hold_everything(&error, start)?;
        }
        for address in
            pass.no_longer_deferring.iter().filter(|it| !self.holds.contains_key(&HoldTarget::Reader((*it).clone())))
        {
            server_status::note_deferring(&self.store, address, false)?;
        }
        let target = [HoldTarget::Everything, HoldTarget::LowPriority].iter().find_map(|target| self.holds.get(target));
        let trouble = target.map(|hold| hold.trouble.clone()).or(pass.trouble);
        if has_met_mail || server_status::load(&self.store, Direction::Out)?.trouble.is_some() {
            server_status::note(&self.store, Direction::Out, trouble, pass.now)?;
        }
        Ok(pass.returned)
    }

    fn is_within_quota(&mut self, queued: &QueuedMail, pass: &mut Pass) -> Result<bool, StoreError> {
        let (target, seconds, why) = match (self.limiter.low_priority_pause(pass.now), self.limiter.pause(pass.now)) {
            (Some(seconds), _) if queued.can_wait => {
                let why = "invitations and answers to mail with no reply code have had their half of `mails_a_day`";
                // Or a flood would keep newcomers waiting for ever.
                if pass.now >= queued.written + GIVE_UP_AFTER
                    && let Some(_role) = self.lock_if_owed(queued, pass.role)?
                {
                    dead_letters::add_undeliverable(&self.store, queued, why, pass.now)?;
                }
                (HoldTarget::LowPriority, seconds, why.to_owned())
            }
            (_, Some((seconds, key))) => {
                server_status::clear_deferring(&self.store)?;
                (HoldTarget::Everything, seconds, format!("as much mail has been sent as `{key}` allows"))
            }
            _ => return Ok(true),
        };
        self.holds.entry(target).or_insert_with(|| {
            tracing::info!("{why}; going on in {seconds} s");
            Hold { since: pass.now, seconds, backoff: None, trouble: ServerTrouble { why, is_lasting: false } }
        });
        Ok(false)
    }

    fn send(&mut self, queued: &mut QueuedMail, pass: &mut Pass) -> Result<(), StoreError> {
        let now = pass.now;
        let is_deferring = server_status::is_deferring(&self.store, &queued.to)?;
        let is_late = now >= queued.written + NEGLIGIBLE_DELAY && !is_deferring;
        let delay = if is_late { pass.role.lock().delay(queued, now)? } else { None };
        let Some((raw, enclosures)) = outbox::load_whole(&self.store, queued)? else {
            if let Some(_role) = self.lock_if_owed(queued, pass.role)? {
                dead_letters::add_undeliverable(&self.store, queued, "a file of it is lost", now)?;
            }
            return Ok(());
        };
        pass.bulk += enclosures.iter().map(|file| file.bytes.len()).sum::<usize>();
        let took_mail = server_status::load(&self.store, Direction::Out)?.took_mail;
        let is_singled_out = queued.refused.as_ref().zip(took_mail).is_some_and(|(it, took)| took > it.since);
        let attempt = Attempt { queued, raw, enclosures, delay, is_singled_out, now };
        let outcome = match attempt.make(&mut *self.carrier) {
            Ok(outcome) => outcome,
            Err(error) => return self.hold_everything(&error, now),
        };
        if !matches!(outcome, Outcome::Refused(_)) {
            self.limiter.note(queued.serial, queued.can_wait, now)?;
            server_status::note_mail_taken(&self.store, now)?;
        }
        // The usual case need not wait for the mail that is being judged.
        if matches!(outcome, Outcome::Sent) && !is_late && !is_deferring && pass.stuck.is_empty() {
            return outbox::mark_sent(&self.store, queued);
        }
        let Some(mut role) = self.lock_if_owed(queued, pass.role)? else { return Ok(()) };
        let stripped = match outcome {
            Outcome::Sent => None,
            Outcome::SentStripped(refusal, files) => Some((refusal, files)),
            Outcome::Explained(refusal) => return self.put_off(queued, &refusal, true, now),
            Outcome::Refused(refusal) => {
                let is_hopeless = is_singled_out && now >= queued.written + GIVE_UP_AFTER && !role.is_needed(queued)?;
                return self.refused(queued, &refusal, is_hopeless, pass);
            }
        };
        if is_late {
            role.excuse_lateness(queued, now)?;
        }
        if is_deferring {
            pass.no_longer_deferring.push(queued.to.clone());
        }
        for earlier in pass.stuck.extract_if(.., |earlier| takes_the_place_of(queued, earlier)) {
            role.excuse_lateness(&earlier, now)?;
            self.holds.remove(&HoldTarget::Mail(earlier.serial));
            let answer = earlier.refused.as_ref().map_or("", |refused| &refused.answer);
            dead_letters::add_undeliverable(
                &self.store,
                &earlier,
                &format!("{answer}; a later letter has gone in its place"),
                now,
            )?;
        }
        let Some((refusal, files)) = stripped else { return outbox::mark_sent(&self.store, queued) };
        tracing::warn!("mail to {} has gone without its attachments ({})", queued.to, refusal.answer);
        role.files_left_out(queued, files, now)?;
        dead_letters::add_undeliverable(
            &self.store,
            queued,
            &format!("{}; it has gone without its attachments", refusal.answer),
            now,
        )
    }

    /// `is_hopeless` says that nobody needs it, and that the server has long taken other mail but not this.
    fn refused(
        &mut self,
        queued: &mut QueuedMail,
        refusal: &Refusal,
        is_hopeless: bool,
        pass: &mut Pass,
    ) -> Result<(), StoreError> {
        let is_full = refusal.cause == Cause::ReadersMailboxFull;
        let is_given_up = match refusal.cause {
            Cause::NoSuchReader => true,
            Cause::ReadersMailboxFull => pass.now >= queued.written + GIVE_UP_AFTER,
            Cause::ThisMail | Cause::Ours(_) => is_hopeless,
        };
        server_status::note_deferring(&self.store, &queued.to, is_full && !is_given_up)?;
        if !is_given_up {
            return self.put_off(queued, refusal, false, pass.now);
        }
        tracing::error!("mail to {} cannot be delivered ({})", queued.to, refusal.answer);
        pass.returned.push(queued.clone());
        dead_letters::add_undeliverable(&self.store, queued, &refusal.answer, pass.now)
    }

    fn put_off(
        &mut self,
        queued: &mut QueuedMail,
        refusal: &Refusal,
        has_told: bool,
        now: Timestamp,
    ) -> Result<(), StoreError> {
        let Refusal { cause, is_permanent, answer } = refusal.clone();
        let is_about_the_mail = is_permanent && matches!(cause, Cause::ThisMail | Cause::Ours(Stage::Message));
        let target =
            if is_about_the_mail { HoldTarget::Mail(queued.serial) } else { HoldTarget::Reader(queued.to.clone()) };
        let pause = if is_permanent { Backoff::next_after_refusal } else { Backoff::next };
        self.hold(target, trouble_with(queued, &answer, is_permanent), pause, now);

        let (since, was_told) = queued.refused.as_ref().map_or((now, false), |it| (it.since, it.is_reader_told));
        let refused = SendFailure { since, answer, is_permanent, is_reader_told: has_told || was_told };
        outbox::note_refusal(&self.store, queued, Some(refused).filter(|_| cause != Cause::ReadersMailboxFull))
    }

    fn hold_everything(&mut self, error: &MailError, now: Timestamp) -> Result<(), StoreError> {
        self.hold(HoldTarget::Everything, error.into(), |backoff| backoff.next_after(error), now);
        server_status::clear_deferring(&self.store)
    }

    fn hold(
        &mut self,
        target: HoldTarget,
        trouble: ServerTrouble,
        pause: impl FnOnce(&mut Backoff) -> Seconds,
        now: Timestamp,
    ) {
        let mut backoff = self.lapsed.get(&target).and_then(|hold| hold.backoff).unwrap_or_default();
        let seconds = pause(&mut backoff);
        tracing::warn!("{}; trying again in {seconds} s", trouble.why);
        self.holds.insert(target, Hold { since: now, seconds, backoff: Some(backoff), trouble });
    }

    /// Keeps the role from its mail, unless the mail is no longer owed: its reader has just been forgotten,
    /// and nothing more must be noted of him.
    fn lock_if_owed<'c>(&self, queued: &QueuedMail, role: &'c SharedRole) -> Result<Option<RoleGuard<'c>>, StoreError> {
        let role = role.lock();
        Ok(outbox::is_owed(&self.store, queued.serial)?.then_some(role))
    }

    /// How long until there is something to try again.
    pub fn next_attempt(&self, now: Timestamp) -> Duration {
        if self.has_more() && !self.is_held() {
            return Duration::ZERO;
        }
        let soonest = || self.holds.values().map(|hold| hold.seconds_left(now)).min();
        let seconds = self.holds.get(&HoldTarget::Everything).map(|hold| hold.seconds_left(now)).or_else(soonest);
        seconds.map_or(Duration::MAX, Duration::from)
    }

    /// Whether another pass should follow at once.
    pub fn has_more(&self) -> bool {
        !self.left_for_later.is_empty()
    }

    /// Whether no mail at all can go just now.
    pub fn is_held(&self) -> bool {
        self.holds.contains_key(&HoldTarget::Everything)
    }

    /// Whether the queue waits only for the minute's quota, which even a single run should sit out.
    pub fn waits_for_minute_quota(&self) -> bool {
        self.holds
            .get(&HoldTarget::Everything)
            .is_some_and(|hold| hold.backoff.is_none() && hold.seconds <= MINUTE_WINDOW)
    }

    /// For a single run, which fails if any mail is still owed.
    pub fn finish(&self) -> Result<(), Error> {
        let kept = outbox::list(&self.store).count();
        match self.holds.get(&HoldTarget::Everything).or(self.holds.values().next().filter(|_| kept > 0)) {
            Some(hold) => Err(Error::Operator(format!("{}; mail kept for the next run: {kept}", hold.trouble.why))),
            None => Ok(()),
        }
    }
}

fn trouble_with(queued: &QueuedMail, answer: &str, is_lasting: bool) -> ServerTrouble {
    ServerTrouble { why: format!("mail to {} was not taken ({answer})", queued.to), is_lasting }
}

/// Every letter about a game shows its reader the position.
fn takes_the_place_of(later: &QueuedMail, earlier: &QueuedMail) -> bool {
    let game = |queued: &QueuedMail| queued.token().map(|token| token.game);
    later.to == earlier.to && game(later).is_some() && game(later) == game(earlier)
}
