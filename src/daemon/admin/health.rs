//! The troubles that need the operator, and the mail that tells him of them.

use std::path::Path;

use serde::Serialize;
use serde_json::json;

use crate::daemon::clock_and_random::random_hex;
use crate::daemon::handler::state::MailHandler;
use crate::mail::Outgoing;
use crate::notation::MARKER;
use crate::report;
use crate::store::{
    self, ClockDoubt, ClockState, DeadLetterKind, Direction, DoubtReason, QueuedMail, ServerStatus, Store, StoreError,
    Transaction, clock_state, dead_letters, outbox, server_status,
};
use crate::time::{DAY, HOUR, Seconds, Timestamp};

/// Trouble that may pass by itself is left to, for so many seconds.
pub const GRACE_PERIOD: Seconds = HOUR;
const BETWEEN_ALERTS: Seconds = DAY;
const LITTLE_ROOM: u64 = 100 << 20;

#[derive(Serialize)]
pub struct Problem {
    /// The operator is mailed about each kind once a day.
    pub kind: &'static str,
    pub what: String,
}

pub fn problems(store: &Store, data: &Path, patience: Seconds, now: Timestamp) -> Result<Vec<Problem>, StoreError> {
    let is_old = |since: Timestamp| now >= since + patience;
    let lasting =
        |status: ServerStatus| status.trouble.filter(|_| status.is_lasting || status.since.is_some_and(is_old));
    let reading = server_status::load(store, Direction::In)?;
    let clock = clock_state::load(store)?.unwrap_or_default();
    let is_stalled = reading.trouble.is_none() && reading.at.is_none_or(is_old);
    let aside = dead_letters::list(store)?.into_iter().filter(|dead_letter| dead_letter.kind == DeadLetterKind::Aside);
    let aside = aside.filter(|dead_letter| dead_letter.place.is_none() || is_old(dead_letter.at)).count();

    let mut problems = Vec::new();
    let mut add = |kind, what: String| problems.push(Problem { kind, what });
    if is_stalled {
        add("stalled", "the judge has not read its mailbox lately; see that `galloper serve` is running".to_owned());
    }
    if let Some(why) = lasting(reading) {
        add("reading", format!("no mail is being read, and no deadline acted on: {why}"));
    }
    if let Some(why) = lasting(server_status::load(store, Direction::Out)?) {
        add("sending", format!("mail is waiting, and its readers' clocks are stopped: {why}"));
    }
    if let Some(doubt) = clock.doubt
        && !clock.awaits_the_server()
    {
        add("clock", describe_clock_doubt(&clock, doubt));
    }
    if aside > 0 {
        add("set_aside", format!("mail is set aside ({aside}); `galloper status` says why"));
    }
    if store::require_room(data, LITTLE_ROOM).is_err() {
        add("disk", "the disk is nearly full; make room".to_owned());
    }
    for warning in server_status::warnings(store, now)?.into_keys() {
        add("warning", warning);
    }
    Ok(problems)
}

pub fn describe_clock_doubt(clock: &ClockState, doubt: ClockDoubt) -> String {
    let how = describe_offset(-clock.correction);
    let reason = match doubt.reason {
        DoubtReason::Server => {
            format!("this machine's clock is {how} by the mail server's, which the judge is going by")
        }
        DoubtReason::Jump => format!("this machine's clock has jumped, and is {how} by the judge's own reckoning"),
        DoubtReason::Gap => {
            let gap = span(clock.last.since(doubt.sure));
            format!(
                "this machine's clock has moved on {gap} since the judge was last sure of it, which is right only after an outage"
            )
        }
    };
    format!("{reason}; if it is wrong, set it; no deadline is acted on until then, or for a day")
}

/// For a clock that is so many seconds ahead.
pub fn describe_offset(ahead: i64) -> String {
    format!("{} {}", span(Seconds(ahead.unsigned_abs())), if ahead > 0 { "fast" } else { "slow" })
}

fn span(seconds: Seconds) -> String {
    match seconds.0.div_ceil(60) {
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes @ ..2880 => format!("{} hours", (minutes + 30) / 60),
        minutes => format!("{} days", (minutes + 720) / 1440),
    }
}

/// Says whether it has written to him.
pub fn alert_the_operator(handler: &MailHandler, now: Timestamp) -> Result<bool, StoreError> {
    let Some(operator) = handler.policy.operator.first() else { return Ok(false) };
    let problems = problems(&handler.store, &handler.data, GRACE_PERIOD, now)?;
    let mut alerts = server_status::alerts(&handler.store)?;
    alerts.retain(|_, at| at.abs_diff(now) < BETWEEN_ALERTS);
    if problems.iter().all(|problem| alerts.contains_key(problem.kind)) {
        return Ok(false);
    }
    let mut transaction = Transaction::default();
    // One that could not be sent is out of date.
    for queued in outbox::list(&handler.store) {
        let queued = queued?;
        if queued.kind().is_some_and(|kind| kind == "alert") {
            outbox::remove(&mut transaction, &queued);
        }
    }
    let troubles: Vec<_> = problems.iter().map(|problem| &problem.what).collect();
    let text = report::render_text("letters/alert.txt", json!({"judge": handler.address, "troubles": troubles}));
    let mail = Outgoing {
        from: &handler.address,
        to: operator,
        subject: report::render("delivery.alert", ()),
        date: now,
        message_id: format!("{}@{}", random_hex(16)?, handler.address.domain()),
        thread: None,
        answers: None,
        headers: vec![("X-Galloper-Kind", "alert".to_owned())],
        text: &format!("*** {MARKER} ***\n\n{text}"),
        html: None,
    };
    outbox::add(
        &mut transaction,
        QueuedMail::new(outbox::next_serial(&handler.store)?, operator.clone(), now, mail.as_the_judges()),
        Vec::new(),
    );
    alerts.extend(problems.iter().map(|problem| (problem.kind.to_owned(), now)));
    server_status::set_alerts(&mut transaction, &alerts)?;
    handler.store.commit(transaction)?;
    Ok(true)
}
