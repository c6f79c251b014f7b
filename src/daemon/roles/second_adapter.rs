//! A second that watches its player's mailbox, and answers the judge for him.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use mail_parser::MessageParser;
use serde_json::json;

use super::role_trait::Role;
use crate::daemon::backoff::Backoff;
use crate::daemon::clock_and_random::{entropy, random_hex};
use crate::daemon::error::Error;
use crate::dice::Digest;
use crate::evidence::{JudgeMail, MailFolder, MailOrigin, MailSummary, PlayerEvidence};
use crate::mail::{self, Account, Arrival, Mark, Outgoing};
use crate::notation::{Address, Command, GameId};
use crate::reason::{Reason, reason};
use crate::record::PublicKey;
use crate::report;
use crate::second::{NoAnswer, Second, SentOrders};
use crate::store::{QueuedMail, Store, StoreError, Transaction, awaiting_second, handled_mail, outbox};
use crate::time::{Seconds, Timestamp};

/// Once the pause between looks at the sent mail has grown to so many seconds, the player is told.
const PAUSE_BEFORE_WARNING: Seconds = Seconds(64);
/// An answer is not repeated unbidden for so many seconds, or up to twice as many.
const REPEAT_WINDOW: Seconds = Seconds::minutes(5);
const ORDERS_IN_A_LONG_GAME: usize = 1_000;

pub struct SecondRole {
    pub address: Address,
    pub judge: Address,
    pub key: Option<PublicKey>,
    pub sent: SentMail,
    pub second: Second,
    pub store: Store,
    /// For each mail that still waits for an answer, when to look at it again.
    pub retries: BTreeMap<String, (Timestamp, Backoff)>,
}

/// Where the player's mail program keeps what he has sent.
pub enum SentMail {
    Folder(Account, String),
    Path(PathBuf),
}

impl Role for SecondRole {
    /// Only files the judge's mail, so that nothing is lost if it cannot be answered yet.
    fn handle(&mut self, arrival: &Arrival, now: Timestamp) -> Result<Mark, StoreError> {
        let identity = Digest::of(&arrival.raw);
        let mut transaction = Transaction::default();
        if let Some(why) = &arrival.unfetched {
            mail::log_passed_over(&arrival.raw, why);
        } else if let Some(game) = self.stripped(&arrival.raw) {
            self.warn(&game, &reason!("second.bare"), &mut transaction, now)?;
        } else if self.read(&arrival.raw).is_some() && !handled_mail::contains(&self.store, identity)? {
            handled_mail::add(&mut transaction, identity);
            awaiting_second::add(&mut transaction, identity, &arrival.raw);
        } else if arrival.bookmark.is_none() {
            return Ok(Mark::Judged);
        }
        if let Some(bookmark) = &arrival.bookmark {
            handled_mail::set_bookmark(&mut transaction, bookmark);
        }
        self.store.commit(transaction)?;
        Ok(Mark::Judged)
    }

    fn run_due(&mut self, now: Timestamp) -> Result<Duration, Error> {
        let mut waiting = Vec::new();
        for filed in awaiting_second::list(&self.store) {
            let (name, raw) = filed?;
            waiting.extend(self.read(&raw).map(|dispatch| (name, dispatch)));
        }
        waiting.sort_by_key(|(_, dispatch)| (dispatch.game_receipt.receipt.entries, !is_a_request(dispatch)));
        for (name, dispatch) in &waiting {
            // A request that is still open comes again with every later mail.
            let is_overtaken = waiting.iter().any(|(_, later)| later.game_receipt.overtakes(&dispatch.game_receipt));
            if is_overtaken || self.retries.get(name).is_none_or(|(at, _)| *at <= now) {
                self.try_to_answer(name.clone(), dispatch, is_overtaken, now)?;
            }
        }
        let next = self.retries.values().map(|(at, _)| at.since(now)).min();
        Ok(next.map_or(Duration::MAX, Duration::from))
    }
}

/// Whether it was sent in order to ask, and does not only mention what is still wanted.
fn is_a_request(dispatch: &JudgeMail) -> bool {
    matches!(dispatch.kind.as_str(), "request" | "invitation")
}

impl SecondRole {
    fn read(&self, raw: &[u8]) -> Option<JudgeMail> {
        let dispatch = JudgeMail::read(&MessageParser::default().parse(raw)?)?;
        let is_the_judges =
            dispatch.from.as_ref() == Some(&self.judge) && self.key.is_none_or(|key| key == dispatch.game_receipt.key);
        (is_the_judges && dispatch.to == self.address).then_some(dispatch)
    }

    /// The game of a mail from the judge that has lost its headers.
    fn stripped(&self, raw: &[u8]) -> Option<GameId> {
        let message = MessageParser::default().parse(raw).filter(|message| JudgeMail::read(message).is_none())?;
        let MailSummary { game, origin, from, to, .. } = MailSummary::read(&message, None)?;
        (origin == MailOrigin::JudgeWithoutProof && from? == self.judge && to? == self.address).then_some(game)
    }

    fn try_to_answer(
        &mut self,
        name: String,
        dispatch: &JudgeMail,
        is_overtaken: bool,
        now: Timestamp,
    ) -> Result<(), Error> {
        let game = &dispatch.game_receipt.game;
        let fresh = entropy().map_err(StoreError::from)?;
        let answer =
            |evidence: &PlayerEvidence| self.second.answer(dispatch, &SentOrders { evidence, confirmed: &[] }, fresh);
        let outcome = match answer(&PlayerEvidence::default()) {
            Err(NoAnswer::Unconfirmed(orders)) => answer(&self.sent_about(game, orders.len())?),
            outcome => outcome,
        };
        let outcome = match outcome {
            // A standing order may have been sent long ago.
            Err(NoAnswer::Unconfirmed(_)) if dispatch.record.as_ref().is_some_and(|it| it.contains("\nStored: ")) => {
                answer(&self.sent_about(game, ORDERS_IN_A_LONG_GAME)?)
            }
            outcome => outcome,
        };
        let earlier = self.retries.remove(&name);
        let mut transaction = Transaction::default();
        match outcome {
            Ok(command) => self.reply(dispatch, &command, &mut transaction, now)?,
            Err(NoAnswer::Unconfirmed(_)) if is_overtaken => {}
            // His mail program may not have filed its copy yet.
            Err(refusal @ NoAnswer::Unconfirmed(_)) => {
                let mut backoff = earlier.map(|(_, backoff)| backoff).unwrap_or_default();
                let pause = backoff.next();
                tracing::warn!(%game, "{}; looking again in {pause} s", report::reason(&refusal.reason()));
                let looked = Digest::of_text(format_args!("looked for {name}"));
                let is_from_another_run = earlier.is_none() && handled_mail::contains(&self.store, looked)?;
                if pause >= PAUSE_BEFORE_WARNING || is_from_another_run {
                    self.warn(game, &refusal.reason(), &mut transaction, now)?;
                }
                handled_mail::add(&mut transaction, looked);
                self.retries.insert(name, (now + pause, backoff));
                return Ok(self.store.commit(transaction)?);
            }
            Err(NoAnswer::NothingAsked | NoAnswer::OutOfDate) => {}
            Err(NoAnswer::Disk(error)) => return Err(StoreError::from(error).into()),
            Err(NoAnswer::Refused(reason)) => self.warn(game, &reason, &mut transaction, now)?,
        }
        transaction.discard(&name);
        Ok(self.store.commit(transaction)?)
    }

    /// Other news that crosses its answer asks the same again, and the judge would refuse a second one. The
    /// refusal asks too, so during a hold the two would never stop.
    fn reply(
        &self,
        dispatch: &JudgeMail,
        command: &Command,
        transaction: &mut Transaction,
        now: Timestamp,
    ) -> Result<(), StoreError> {
        let game = &dispatch.game_receipt.game;
        let sent_at = |time: Timestamp| {
            Digest::of_text(format_args!("sent {game} {command} {}", time.since(Timestamp::EPOCH) / REPEAT_WINDOW))
        };
        let has_just_answered = handled_mail::contains(&self.store, sent_at(now))?
            || handled_mail::contains(&self.store, sent_at(now - REPEAT_WINDOW))?;
        if has_just_answered && !is_a_request(dispatch) {
            tracing::info!(%game, "has just answered what this mail asks");
            return Ok(());
        }
        tracing::info!(%game, "answered the judge");
        let subject = format!("Re: {}", dispatch.subject);
        let text = format!("{command}\n");
        let answers = dispatch.message_id.as_deref().filter(|id| mail::is_header_safe(id));
        outbox::add(transaction, self.write(&self.judge, subject, answers, &text, now)?, Vec::new());
        handled_mail::add(transaction, sent_at(now));
        Ok(())
    }

    /// Mails the player, who reads no log. He is told each thing once in a game.
    fn warn(
        &self,
        game: &GameId,
        reason: &Reason,
        transaction: &mut Transaction,
        now: Timestamp,
    ) -> Result<(), StoreError> {
        let words = report::reason(reason);
        let identity = Digest::of_text(format_args!("warned {game} {words}"));
        if !handled_mail::contains(&self.store, identity)? {
            tracing::error!(%game, "warned the player: {words}");
            let facts = json!({"game": game, "reason": words, "key": reason.key});
            let subject = report::render("second.subject", &facts);
            let text = report::render_text("letters/second.txt", &facts);
            outbox::add(transaction, self.write(&self.address, subject, None, &text, now)?, Vec::new());
            handled_mail::add(transaction, identity);
        }
        Ok(())
    }

    /// Enough of it to hold so many orders.
    fn sent_about(&self, game: &GameId, orders: usize) -> Result<PlayerEvidence, Error> {
        let mut evidence = PlayerEvidence::default();
        match &self.sent {
            SentMail::Folder(account, folder) => {
                for raw in mail::search(account, folder, game.as_str(), 50 + 4 * orders)? {
                    evidence.add_mail(MailFolder::Sent, &raw);
                }
            }
            SentMail::Path(path) => evidence.add_path(MailFolder::Sent, path).map_err(|error| {
                Error::Operator(format!("the sent mail in {} cannot be read ({error}); check `sent`", path.display()))
            })?,
        }
        Ok(evidence)
    }

    fn write(
        &self,
        to: &Address,
        subject: String,
        answers: Option<&str>,
        text: &str,
        now: Timestamp,
    ) -> Result<QueuedMail, StoreError> {
        let mail = Outgoing {
            from: &self.address,
            to,
            subject,
            date: now,
            message_id: format!("{}@{}", random_hex(24)?, self.address.domain()),
            thread: None,
            answers,
            headers: Vec::new(),
            text,
            html: None,
        };
        let serial = outbox::next_serial(&self.store)?;
        Ok(QueuedMail::new(serial, to.clone(), now, mail.as_a_players()))
    }
}
