//! Gives one mail to the judge, and makes a transaction of the outcome. A mail that cannot be judged is set aside.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::commit::stage_effects;
use super::received::{Received, first_and_last_few};
use super::state::MailHandler;
use crate::judge::{self, Effects, GuessCode, Mail, Pass, Token, redact};
use crate::mail::{self, Arrival, Bounce, Incoming, Mark};
use crate::notation::Address;
use crate::reason::{Reason, reason};
use crate::store::{DoubtReason, StoreError, Transaction, clock_state, dead_letters, server_status};
use crate::time::Timestamp;

const BUG: &str = "the judge has a bug; please report it";
const CRASHED: &str = "the judge has twice died while judging it; give it more memory before you retry it";

/// With one mail alone: the mail, if it is a person's, and what is wrong.
type Unjudged = (Option<Box<Mail>>, String);

pub fn judge_or_set_aside(
    handler: &MailHandler,
    incoming: Option<Incoming>,
    received: &Received,
    now: Timestamp,
) -> Result<Transaction, StoreError> {
    match try_to_judge(handler, incoming, received, now)? {
        Ok(transaction) => Ok(transaction),
        Err((mail, why)) => set_aside(handler, received.arrival, mail, &why, reason!("mail.set_aside"), now),
    }
}

/// A mail that was set aside. Gives the trouble, if it is still there.
pub fn judge_again(
    handler: &MailHandler,
    raw: Vec<u8>,
    now: Timestamp,
) -> Result<Result<Transaction, String>, StoreError> {
    let arrival = Arrival { raw, ..Arrival::default() };
    let received = Received::new(&arrival);
    Ok(try_to_judge(handler, received.parse(), &received, now)?.map_err(|(_, why)| why))
}

/// Runs `handle` under the watchdog. For a mail that has twice killed the judge, `commit` is given
/// the transaction that sets it aside.
pub fn guarded<T>(
    handler: &MailHandler,
    received: &Received,
    commit: impl FnOnce(Transaction) -> Result<T, StoreError>,
    handle: impl FnOnce() -> Result<T, StoreError>,
    now: Timestamp,
) -> Result<T, StoreError> {
    let Some(watchdog) = &handler.watchdog else { return handle() };
    if watchdog.has_crashed_the_judge(received.hash) {
        return commit(set_aside_unread(handler, received.arrival, CRASHED, reason!("mail.set_aside"), now)?);
    }
    watchdog.guard(received.hash, handle)
}

fn try_to_judge(
    handler: &MailHandler,
    incoming: Option<Incoming>,
    received: &Received,
    now: Timestamp,
) -> Result<Result<Transaction, Unjudged>, StoreError> {
    let arrival = received.arrival;
    let Some(incoming) = incoming else { return Ok(Err((None, "it could not be parsed".to_owned()))) };
    let why_unanswered =
        if incoming.from.is_some() { "it is the judge's own" } else { &incoming.why_unanswered }.to_owned();
    let mail = mail_for_judge(handler, incoming, received)?.map(Box::new);
    let mut transaction = Transaction::default();
    let attempt = catch_unwind(AssertUnwindSafe(|| match &mail {
        Some(mail) => judge_persons_mail(handler, mail, arrival.mark, &mut transaction, now),
        None if let Some(bounce) = Bounce::read(&arrival.raw) => {
            mail::log_passed_over(&arrival.raw, "it is a bounce");
            handle_bounce(handler, &bounce, &mut transaction, now)
        }
        None => {
            mail::log_passed_over(&arrival.raw, &why_unanswered);
            Ok(())
        }
    }));
    match attempt {
        Ok(Err(damage @ StoreError::Damaged(_))) => Ok(Err((mail, damage.to_string()))),
        Ok(outcome) => outcome.map(|()| Ok(transaction)),
        Err(_) => Ok(Err((mail, BUG.to_owned()))),
    }
}

/// `None` for a robot's mail.
fn mail_for_judge(handler: &MailHandler, incoming: Incoming, received: &Received) -> Result<Option<Mail>, StoreError> {
    let arrival = received.arrival;
    let Some(from) = incoming.from.filter(|from| *from != handler.address) else { return Ok(None) };
    let server = handler.authentication_server.as_ref();
    // Nobody's clock is charged for a gap that may never have been.
    let gap = clock_state::load(&handler.store)?
        .and_then(|clock| clock.doubt)
        .filter(|doubt| doubt.reason == DoubtReason::Gap);
    Ok(Some(Mail {
        name: incoming.name,
        message_id: incoming.message_id,
        hash: received.hash,
        tokens: first_and_last_few(incoming.threading.iter().flat_map(|text| Token::find_in(text)).collect()),
        guess_code: GuessCode::answered(&incoming.threading),
        passes: first_and_last_few(incoming.threading.iter().flat_map(|text| Pass::find_in(text)).collect()),
        is_forged: server.is_some_and(|server| mail::is_forged(&arrival.raw, server)),
        is_vouched_for: server.is_some_and(|server| mail::is_vouched_for(&arrival.raw, server, &from)),
        is_copied: mail::is_copied(&arrival.raw, [&handler.address, &from]),
        is_backlog: handler.is_backlog(arrival),
        is_replay: arrival.mark.is_some(),
        is_from_a_list: incoming.is_from_a_list,
        arrived: gap.map(|gap| gap.sure).into_iter().chain(arrival.arrived).min(),
        offset: mail::offset(&arrival.raw),
        texts: if arrival.is_oversized { Err(mail::too_large()) } else { incoming.texts },
        unread_file: incoming.unread_file,
        from,
    }))
}

fn judge_persons_mail(
    handler: &MailHandler,
    mail: &Mail,
    mark: Option<Mark>,
    transaction: &mut Transaction,
    now: Timestamp,
) -> Result<(), StoreError> {
    let effects = judge::dispatch(&handler.context(now), mail, &handler.store)?;
    let mut effects = if mark == Some(Mark::Idle) { effects.without_new_entries() } else { effects };
    let answers = stage_effects(handler, &mut effects, Some(mail), transaction, now)?;
    match effects.ignored_because.filter(|_| answers.is_empty()) {
        Some(why) => tracing::info!(from = %mail.from, "passed over a mail: {why}"),
        None => tracing::info!(from = %mail.from, game = %games_in(&effects), %answers, "judged a mail"),
    }
    Ok(())
}

pub fn handle_bounce(
    handler: &MailHandler,
    bounce: &Bounce,
    transaction: &mut Transaction,
    now: Timestamp,
) -> Result<(), StoreError> {
    let tokens = first_and_last_few(Token::find_in(&bounce.text).collect());
    let written = bounce.our_trouble.as_ref().map(|_| bounce.date.unwrap_or(now).min(now));
    let mut effects = judge::note_bounce(&handler.context(now), &tokens, written, &handler.store)?;
    let answers = stage_effects(handler, &mut effects, None, transaction, now)?;
    let games = games_in(&effects);
    tracing::info!(game = %games, %answers, "a mail has come back");
    let what = match (games.is_empty(), tokens.is_empty()) {
        (false, _) => format!(
            "a letter of game {games} has come back, and will be written again; `galloper status --games` says whose"
        ),
        (true, true) => "a mail has come back with no reply code, so nobody's clock is stopped for it".to_owned(),
        (true, false) => return Ok(()),
    };
    if let Some(cause) = &bounce.our_trouble {
        server_status::warn(&handler.store, format!("{what} ({})", redact(cause, false)), now)?;
    }
    Ok(())
}

/// Only its headers are looked at.
pub fn set_aside_unread(
    handler: &MailHandler,
    arrival: &Arrival,
    why: &str,
    notice: Reason,
    now: Timestamp,
) -> Result<Transaction, StoreError> {
    let head = Arrival { raw: mail::head(&arrival.raw).to_vec(), mark: arrival.mark, ..Arrival::default() };
    let head = Received::new(&head);
    let mail = match head.parse() {
        Some(incoming) => mail_for_judge(handler, incoming, &head)?,
        None => None,
    };
    set_aside(handler, arrival, mail.map(Box::new), why, notice, now)
}

fn set_aside(
    handler: &MailHandler,
    arrival: &Arrival,
    mut mail: Option<Box<Mail>>,
    why: &str,
    notice: Reason,
    now: Timestamp,
) -> Result<Transaction, StoreError> {
    let mut transaction = Transaction::default();
    if let Some(mail) = &mut mail {
        mail.tokens = Vec::new();
        mail.texts = Err(notice);
        match judge_persons_mail(handler, mail, arrival.mark, &mut transaction, now) {
            // What is known of the writer may be the very thing that is damaged.
            Err(StoreError::Damaged(_)) => transaction = Transaction::default(),
            outcome => outcome?,
        }
    }
    let from = mail.as_ref().map(|mail| &mail.from);
    let id = dead_letters::add_set_aside(&mut transaction, arrival, from, why, now)?;
    tracing::error!(%id, from = %from.map_or("nobody", Address::as_str), "set a mail aside: {why}");
    Ok(transaction)
}

fn games_in(effects: &Effects) -> String {
    effects.games.iter().map(|changed| changed.game.id().as_str()).collect::<Vec<_>>().join(",")
}
