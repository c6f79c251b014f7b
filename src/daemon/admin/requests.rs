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
use crate::judge::{Context, Effects, Game, OperatorRuling};
use crate::notation::GameId;
use crate::reason::Reason;
use crate::report;
use crate::store::{Docket, Shelf, State, Store, Transaction, backups, dead_letters, games, outbox};

#[derive(Serialize, Deserialize)]
pub enum Errand {
    Export(GameId),
    /// As JSON.
    Status {
        lists_games: bool,
        /// For how many seconds trouble that may pass by itself is let be.
        patience: u64,
    },
    /// As JSON.
    Ladders,
    Act(Act),
}

/// An errand that needs the office to itself. Where there is a list, an empty one means all.
#[derive(Serialize, Deserialize)]
pub enum Act {
    Backup,
    Retry(Vec<String>),
    Discard(Vec<String>),
    End { game: GameId, ruling: OperatorRuling, why: String },
    Resume(Vec<GameId>),
    Recover { game: GameId, record: String },
}

impl Errand {
    /// `office` is called only for an act, so that a question is answered even if the keys are lost.
    pub fn run<O: std::ops::Deref<Target = MailHandler>>(
        &self,
        (store, data): (&Store, &Path),
        office: impl FnOnce() -> Result<O, Error>,
        is_running: bool,
        out: &mut dyn Write,
        now: u64,
    ) -> Result<(), Error> {
        let text = match self {
            Self::Export(id) => games::record(store, id)?.ok_or_else(|| unknown_game(id))?,
            Self::Status { lists_games, patience } => {
                let problems = health::problems(store, data, *patience, now)?;
                return status::write(store, &problems, *lists_games, is_running, now, out);
            }
            Self::Ladders => ladders::ladders(store, now)?.to_string(),
            Self::Act(act) => return carry_out_action(&*office()?, act, out, now),
        };
        store.await_disk()?;
        out.write_all(text.as_bytes()).map_err(Error::Output)
    }
}

fn carry_out_action(handler: &MailHandler, act: &Act, out: &mut dyn Write, now: u64) -> Result<(), Error> {
    let mut say = |line: String| {
        tracing::info!("for the operator: {line}");
        writeln!(out, "{line}").map_err(Error::Output)
    };
    let dockets =
        if let Act::Retry(ids) | Act::Discard(ids) = act { dead_letters_named(handler, ids)? } else { Vec::new() };
    match act {
        Act::Backup => backup::write(&handler.store, &handler.data, out),
        Act::Retry(_) | Act::Discard(_) if dockets.is_empty() => {
            say("no mail is set aside or undeliverable".to_owned())
        }
        Act::Retry(_) => {
            let mut refusals = Vec::new();
            for docket in dockets {
                match retry(handler, &docket, now)? {
                    Ok(done) => say(format!("{} {done}", docket.id))?,
                    Err(why) => refusals.push(format!("{} is still set aside: {why}", docket.id)),
                }
            }
            unless_refused(&refusals)
        }
        Act::Discard(_) => {
            for docket in &dockets {
                let mut transaction = Transaction::default();
                dead_letters::remove(&mut transaction, docket);
                handler.store.commit(transaction)?;
                say(format!("{} is discarded", docket.id))?;
            }
            Ok(())
        }
        Act::End { game, ruling, why } => {
            rule_on(handler, game, now, |desk, game| desk.adjudge(game, ruling, why))?;
            say(format!("game {game} is ended"))
        }
        Act::Recover { game, record } => {
            rule_on(handler, game, now, |desk, game| desk.recover(game, record))?;
            say(format!("game {game} has caught up; if it is not over, it goes on when its players resume it"))
        }
        Act::Resume(ids) => {
            let ids = if ids.is_empty() { held_games(handler)? } else { ids.clone() };
            let mut refusals = Vec::new();
            if ids.is_empty() {
                return say("no game is on hold".to_owned());
            }
            for id in &ids {
                match rule_on(handler, id, now, |desk, game| desk.resume(game)) {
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
    now: u64,
    rule: impl FnOnce(&Context, Game) -> Result<Effects, Reason>,
) -> Result<(), Error> {
    require_caught_up(handler)?;
    let game = games::load(&handler.store, id)?.ok_or_else(|| unknown_game(id))?;
    let decision = rule(&handler.desk(now), game);
    commit_effects(
        handler,
        decision.map_err(|reason| Error::Refused(format!("game {id}: {}", report::reason(&reason))))?,
        now,
    )?;
    file_finished_games(handler)?;
    Ok(file_standings(handler, now)?)
}

fn require_caught_up(handler: &MailHandler) -> Result<(), Error> {
    let cure = "the judge has not read its mailbox since it was restored; run `galloper serve` first";
    if backups::is_restored(&handler.store)? { Err(Error::Refused(cure.to_owned())) } else { Ok(()) }
}

fn held_games(handler: &MailHandler) -> Result<Vec<GameId>, Error> {
    require_caught_up(handler)?;
    let held = games::states(&handler.store).filter(|found| !matches!(found, Ok((_, State::Live | State::Finished))));
    Ok(held.map(|found| found.map(|(id, _)| id)).collect::<Result<_, _>>()?)
}

fn dead_letters_named(handler: &MailHandler, ids: &[String]) -> Result<Vec<Docket>, Error> {
    let mut dockets = dead_letters::list(&handler.store)?;
    if let Some(id) = ids.iter().find(|id| dockets.iter().all(|docket| docket.id != **id)) {
        return Err(Error::Operator(format!("no mail is kept as {id:?}; `galloper status` lists the IDs")));
    }
    dockets.retain(|docket| ids.is_empty() || ids.contains(&docket.id));
    Ok(dockets)
}

/// Says what became of it, or why it must stay.
fn retry(handler: &MailHandler, docket: &Docket, now: u64) -> Result<Result<&'static str, String>, Error> {
    require_caught_up(handler)?;
    let (mut transaction, done) = match docket.shelf {
        Shelf::Undeliverable => {
            let mut transaction = Transaction::default();
            let mut parcel = dead_letters::undelivered(&handler.store, docket)?;
            parcel.serial = outbox::next_serial(&handler.store)?;
            parcel.written = now;
            parcel.can_wait = false;
            parcel.setback = None;
            outbox::add(&mut transaction, parcel, Vec::new());
            (transaction, "is back in the queue")
        }
        Shelf::Aside if docket.place.is_some() => return Ok(Ok("will be asked for again from the mailbox")),
        Shelf::Aside => match judge_again(handler, dead_letters::raw_mail(&handler.store, docket)?, now)? {
            Ok(transaction) => (transaction, "has been judged"),
            Err(why) => return Ok(Err(why)),
        },
    };
    dead_letters::remove(&mut transaction, docket);
    handler.store.commit(transaction)?;
    Ok(Ok(done))
}

fn unless_refused(refusals: &[String]) -> Result<(), Error> {
    if refusals.is_empty() { Ok(()) } else { Err(Error::Refused(refusals.join("\n"))) }
}

fn unknown_game(id: &GameId) -> Error {
    Error::Operator(format!("this judge has no game {id}; the ID begins the code in the subject of a game's mails"))
}
