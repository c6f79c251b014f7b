//! What the operator can ask of a judge, whether it is running or not.

use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{health, ladders, status};
use crate::daemon::data::backup;
use crate::daemon::error::Error;
use crate::daemon::handler::commit::commit_effects;
use crate::daemon::handler::judge_mail::judge_again;
use crate::daemon::handler::state::MailHandler;
use crate::daemon::scheduled::archive::{file_finished_games, file_standings};
use crate::judge::{self, Context, Effects, Game, OperatorRuling};
use crate::notation::GameId;
use crate::reason::Reason;
use crate::report;
use crate::store::{DeadLetter, DeadLetterKind, GameStatus, Store, Transaction, backups, dead_letters, games, outbox};
use crate::time::{Seconds, Timestamp};

#[derive(Serialize, Deserialize)]
pub enum AdminRequest {
    Export(GameId),
    /// As JSON.
    Status {
        lists_games: bool,
        /// For how many seconds trouble that may pass by itself is let be.
        patience: Seconds,
    },
    /// As JSON.
    Ladders,
    Act(AdminAction),
}

/// A request that needs the handler to itself. Where there is a list, an empty one means all.
#[derive(Serialize, Deserialize)]
pub enum AdminAction {
    Backup,
    Retry(Vec<String>),
    Discard(Vec<String>),
    End { game: GameId, ruling: OperatorRuling, why: String },
    Resume(Vec<GameId>),
    Recover { game: GameId, record: String },
}

impl AdminRequest {
    /// `handler` is called only for an action, so that a question is answered even if the keys are lost.
    pub fn run<O: std::ops::Deref<Target = MailHandler>>(
        &self,
        (store, data): (&Store, &Path),
        handler: impl FnOnce() -> Result<O, Error>,
        is_running: bool,
        out: &mut dyn Write,
        now: Timestamp,
    ) -> Result<(), Error> {
        let text = match self {
            Self::Export(id) => games::record(store, id)?.ok_or_else(|| unknown_game(id))?,
            Self::Status { lists_games, patience } => {
                let problems = health::problems(store, data, *patience, now)?;
                return status::write(store, &problems, *lists_games, is_running, now, out);
            }
            Self::Ladders => ladders::ladders(store, now)?.to_string(),
            Self::Act(action) => return carry_out_action(&*handler()?, action, out, now),
        };
        store.await_disk()?;
        out.write_all(text.as_bytes()).map_err(Error::Output)
    }
}

fn carry_out_action(
    handler: &MailHandler,
    action: &AdminAction,
    out: &mut dyn Write,
    now: Timestamp,
) -> Result<(), Error> {
    let mut say = |line: String| {
        tracing::info!("for the operator: {line}");
        writeln!(out, "{line}").map_err(Error::Output)
    };
    let letters = if let AdminAction::Retry(ids) | AdminAction::Discard(ids) = action {
        dead_letters_named(handler, ids)?
    } else {
        Vec::new()
    };
    match action {
        AdminAction::Backup => backup::write(&handler.store, &handler.data, out),
        AdminAction::Retry(_) | AdminAction::Discard(_) if letters.is_empty() => {
            say("no mail is set aside or undeliverable".to_owned())
        }
        AdminAction::Retry(_) => {
            let mut refusals = Vec::new();
            for dead_letter in letters {
                match retry(handler, &dead_letter, now)? {
                    Ok(done) => say(format!("{} {done}", dead_letter.id))?,
                    Err(why) => refusals.push(format!("{} is still set aside: {why}", dead_letter.id)),
                }
            }
            unless_refused(&refusals)
        }
        AdminAction::Discard(_) => {
            for dead_letter in &letters {
                let mut transaction = Transaction::default();
                dead_letters::remove(&mut transaction, dead_letter);
                handler.store.commit(transaction)?;
                say(format!("{} is discarded", dead_letter.id))?;
            }
            Ok(())
        }
        AdminAction::End { game, ruling, why } => {
            rule_on(handler, game, now, |context, game| judge::adjudge(context, game, ruling, why))?;
            say(format!("game {game} is ended"))
        }
        AdminAction::Recover { game, record } => {
            rule_on(handler, game, now, |_, game| judge::recover(game, record))?;
            say(format!("game {game} has caught up; if it is not over, it goes on when its players resume it"))
        }
        AdminAction::Resume(ids) => {
            let ids = if ids.is_empty() { held_games(handler)? } else { ids.clone() };
            let mut refusals = Vec::new();
            if ids.is_empty() {
                return say("no game is on hold".to_owned());
            }
            for id in &ids {
                match rule_on(handler, id, now, judge::resume) {
                    Err(Error::Refused(why)) => refusals.push(why),
                    done => done.and_then(|()| say(format!("game {id} goes on")))?,
                }
            }
            unless_refused(&refusals)
        }
    }
}

fn rule_on(
    handler: &MailHandler,
    id: &GameId,
    now: Timestamp,
    rule: impl FnOnce(&Context, Game) -> Result<Effects, Reason>,
) -> Result<(), Error> {
    require_caught_up(handler)?;
    let game = games::load(&handler.store, id)?.ok_or_else(|| unknown_game(id))?;
    let effects = rule(&handler.context(now), game)
        .map_err(|reason| Error::Refused(format!("game {id}: {}", report::reason(&reason))))?;
    commit_effects(handler, effects, now)?;
    file_finished_games(handler)?;
    Ok(file_standings(handler, now)?)
}

fn require_caught_up(handler: &MailHandler) -> Result<(), Error> {
    let cure = "the judge has not read its mailbox since it was restored; run `galloper serve` first";
    if backups::is_restored(&handler.store)? { Err(Error::Refused(cure.to_owned())) } else { Ok(()) }
}

fn held_games(handler: &MailHandler) -> Result<Vec<GameId>, Error> {
    require_caught_up(handler)?;
    let held = games::states(&handler.store)
        .filter(|found| !matches!(found, Ok((_, GameStatus::Live | GameStatus::Finished))));
    Ok(held.map(|found| found.map(|(id, _)| id)).collect::<Result<_, _>>()?)
}

fn dead_letters_named(handler: &MailHandler, ids: &[String]) -> Result<Vec<DeadLetter>, Error> {
    let mut letters = dead_letters::list(&handler.store)?;
    if let Some(id) = ids.iter().find(|id| letters.iter().all(|dead_letter| dead_letter.id != **id)) {
        return Err(Error::Operator(format!("no mail is kept as {id:?}; `galloper status` lists the IDs")));
    }
    letters.retain(|dead_letter| ids.is_empty() || ids.contains(&dead_letter.id));
    Ok(letters)
}

/// Says what became of it, or why it must stay.
fn retry(
    handler: &MailHandler,
    dead_letter: &DeadLetter,
    now: Timestamp,
) -> Result<Result<&'static str, String>, Error> {
    require_caught_up(handler)?;
    let (mut transaction, done) = match dead_letter.kind {
        DeadLetterKind::Undeliverable => {
            let mut transaction = Transaction::default();
            let mut queued = dead_letters::undelivered(&handler.store, dead_letter)?;
            queued.serial = outbox::next_serial(&handler.store)?;
            queued.written = now;
            queued.can_wait = false;
            queued.refused = None;
            outbox::add(&mut transaction, queued, Vec::new());
            (transaction, "is back in the queue")
        }
        DeadLetterKind::Aside if dead_letter.place.is_some() => {
            return Ok(Ok("will be asked for again from the mailbox"));
        }
        DeadLetterKind::Aside => match judge_again(handler, dead_letters::raw_mail(&handler.store, dead_letter)?, now)?
        {
            Ok(transaction) => (transaction, "has been judged"),
            Err(why) => return Ok(Err(why)),
        },
    };
    dead_letters::remove(&mut transaction, dead_letter);
    handler.store.commit(transaction)?;
    Ok(Ok(done))
}

fn unless_refused(refusals: &[String]) -> Result<(), Error> {
    if refusals.is_empty() { Ok(()) } else { Err(Error::Refused(refusals.join("\n"))) }
}

fn unknown_game(id: &GameId) -> Error {
    Error::Operator(format!("this judge has no game {id}; the ID begins the code in the subject of a game's mails"))
}
