//! The first step for each mail: passes over a repeat, notices a restore, and commits all that the mail does.

use super::after_restore::hold_if_restored;
use super::bot_turns::keep_if_busy;
use super::judge_mail::{guarded, judge_or_set_aside, set_aside_unread};
use super::received::{Received, first_and_last_few};
use super::state::MailHandler;
use crate::judge::{self, Pass, Token};
use crate::mail::{self, Arrival, Bounce, Incoming, Mark};
use crate::reason::reason;
use crate::store::{StoreError, Transaction, backups, dead_letters, handled_mail};
use crate::time::Timestamp;

/// An error is the disk's, and nothing has been done. Any other trouble sets the mail aside.
pub fn handle_mail(handler: &MailHandler, arrival: &Arrival, now: Timestamp) -> Result<Mark, StoreError> {
    let received = Received::new(arrival);
    let failed_fetch = dead_letters::unfetched(&handler.store, &arrival.place)?;
    // An earlier judge's mail is none of a new one's business.
    let is_an_earlier_judges = arrival.mark.is_some() && handler.is_backlog(arrival);
    let commit = |mut transaction: Transaction| {
        if let Some(bookmark) = &arrival.bookmark {
            handled_mail::set_bookmark(&mut transaction, bookmark);
        }
        if arrival.unfetched.is_none() {
            handled_mail::add(&mut transaction, received.key());
            if let Some(dead_letter) = &failed_fetch {
                dead_letters::remove(&mut transaction, dead_letter);
            }
        }
        handler.store.commit(transaction)
    };
    let pass_over_repeat = || {
        if arrival.mark.is_none() {
            mail::log_passed_over(&arrival.raw, "it was handled before");
        }
        if arrival.mark.is_none()
            || arrival.bookmark != handled_mail::bookmark(&handler.store)?
            || failed_fetch.is_some()
        {
            commit(Transaction::default())?;
        }
        Ok(arrival.mark.unwrap_or(Mark::Judged))
    };

    if let Some(why) = &arrival.unfetched {
        let transaction = if failed_fetch.is_some() || is_an_earlier_judges {
            Transaction::default()
        } else {
            let why = format!("it cannot be fetched, and is being tried again ({why})");
            set_aside_unread(handler, arrival, &why, reason!("mail.unfetched"), now)?
        };
        commit(transaction)?;
        return Ok(Mark::Idle);
    }
    if is_an_earlier_judges || handled_mail::contains(&handler.store, received.key())? {
        return pass_over_repeat();
    }
    let handle_new_delivery = || {
        let mail = received.parse();
        if handled_mail::contains(&handler.store, received.identity(mail.as_ref()))? {
            return pass_over_repeat();
        }
        let (transaction, mark) = handle_new_mail(handler, mail, &received, now)?;
        commit(transaction)?;
        Ok(mark)
    };
    guarded(handler, &received, |transaction| commit(transaction).map(|()| Mark::Idle), handle_new_delivery, now)
}

/// For a mail that the store does not know. Gives what to commit, and how to mark the mail.
fn handle_new_mail(
    handler: &MailHandler,
    mail: Option<Incoming>,
    received: &Received,
    now: Timestamp,
) -> Result<(Transaction, Mark), StoreError> {
    let arrival = received.arrival;
    let identity = received.identity(mail.as_ref());
    let is_replay = arrival.mark.is_some() && mail.as_ref().is_some_and(|mail| mail.from.is_some());
    if arrival.mark.is_none() {
        hold_if_restored(handler, now)?;
    } else if is_replay && !backups::is_restored(&handler.store)? {
        tracing::error!("the mailbox has judged mail that the database has forgotten, so that is an old copy");
        let mut warning = Transaction::default();
        backups::mark_restored(&mut warning);
        handler.store.commit(warning)?;
    }
    let kept = keep_if_busy(handler, mail.as_ref(), arrival, now)?;
    let is_kept = kept.is_some();
    let mut transaction = match kept {
        Some(transaction) => transaction,
        None => judge_or_set_aside(handler, mail, received, now)?,
    };
    let mark = if is_kept || transaction.writes_entries() { Mark::Judged } else { Mark::Idle };
    handled_mail::add(&mut transaction, identity);
    Ok((transaction, arrival.mark.unwrap_or(mark)))
}

/// Whether a mail has a reply code of this judge's, by no more than its start. A bounce has one in its body.
pub fn has_good_code(handler: &MailHandler, start: &[u8], now: Timestamp) -> Result<bool, StoreError> {
    let mut texts = Incoming::threading_in(start);
    texts.extend(Bounce::read(start).map(|bounce| bounce.text));
    let from = Incoming::parse(mail::head(start), None).from;
    let tokens = first_and_last_few(texts.iter().flat_map(|text| Token::find_in(text)).collect());
    let passes = first_and_last_few(texts.iter().flat_map(|text| Pass::find_in(text)).collect());
    judge::has_good_code(&handler.context(now), from.as_ref(), &tokens, &passes, &handler.store)
}
