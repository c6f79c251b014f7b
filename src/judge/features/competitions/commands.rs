//! The commands about ladders and tournaments.
//!
//! Nobody can name another in them, and none changes anything unless its mail is authenticated.

use super::tournaments;
use super::tournaments::FEWEST_ENTRANTS;
use crate::engine::registry;
use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::{CommandResult, refusal_of};
use crate::judge::inputs::{Context, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{
    CompetitionNotice, CompetitionSubject, Effects, Notice, Topic, TournamentEvent, TournamentView,
};
use crate::judge::state::{Participant, TIME_FOR_ENTRIES, Tournament, TournamentStage};
use crate::notation::{CompetitionCommand, Diagnostic, EntryAction, GameId, TournamentFormat};
use crate::orders_file::scenario_headers;
use crate::reason::{Reason, reason};
use crate::rules::RuleSet;

const MOST_ENTRANTS: usize = 10;
/// How many tournaments one organiser may have taking entries.
const MOST_OPEN: usize = 3;

/// Call it after the rest of the mail, so that no order's fate depends on it when the mail is replayed.
pub fn handle<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    command: &CompetitionCommand,
) -> Result<(), S::Error> {
    if let Some(reason) = refusal_of(carry_out(cx, effects, command))? {
        let line = command.to_string();
        effects.postscript.understood.retain(|other| *other != line);
        let done = effects.postscript.understood.clone();
        let refusal = Topic::Refusal { diagnostic: Diagnostic::at(&line, &line, reason), done, undone: Vec::new() };
        effects.notices.push(Notice::ToSender(refusal));
    }
    Ok(())
}

fn carry_out<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, command: &CompetitionCommand) -> CommandResult<S> {
    let subject = match command {
        CompetitionCommand::Ladder(_) if !is_member(cx)? => return Err(Refused(reason!("contest.members_only"))),
        CompetitionCommand::Ladder(None) => CompetitionSubject::Ladders(None),
        CompetitionCommand::Ladder(Some(name)) => {
            CompetitionSubject::Ladders(Some(registry::named(name).map_err(Refused)?.name))
        }
        CompetitionCommand::Tournaments => CompetitionSubject::Tournaments,
        CompetitionCommand::Standings(id) => standings(cx, effects, id.as_ref())?,
        // Any games that it opened went with the store.
        CompetitionCommand::Organise(_) | CompetitionCommand::Entry(..) if cx.mail.is_replay => {
            effects.is_apology = true;
            return Err(Refused(reason!("tournament.lost")));
        }
        CompetitionCommand::Organise(format) => {
            let tournament = organise(cx, effects, format)?;
            return commit_or_ask(cx, effects, command, tournament, TournamentEvent::Opened);
        }
        CompetitionCommand::Entry(action, id) => {
            let found = effects.competitions.tournament(id, cx.storage)?.filter(|found| !found.is_cancelled());
            let mut tournament = found.ok_or_else(|| Refused(unknown(id)))?;
            let event = change_entries(cx, &mut tournament, *action).map_err(Refused)?;
            return commit_or_ask(cx, effects, command, tournament, event);
        }
    };
    effects.competitions.tell(&cx.owner, subject);
    Ok(())
}

/// In a closed club: one who may open games, or has been a member's guest in one.
fn is_member<S: Storage>(cx: &MailContext<S>) -> Result<bool, S::Error> {
    Ok(cx.context.policy.may_open(&cx.owner) || !cx.storage.games_of(&cx.owner)?.is_empty())
}

/// With no ID: the tournament whose game he has answered, or else his latest, or else the list.
fn standings<S: Storage>(
    cx: &MailContext<S>,
    effects: &Effects,
    id: Option<&GameId>,
) -> CommandResult<S, CompetitionSubject> {
    let answered = effects.games.first().and_then(|changed| changed.game.private.rating.tournament.as_ref());
    let all = effects.competitions.all_tournaments(cx.storage)?;
    let is_member = is_member(cx)?;
    let may_see =
        |one: &Tournament| (is_member && !one.is_private) || one.closes().is_some() || one.concerns(&cx.owner);
    let found = match id.or(answered) {
        Some(id) => all.iter().find(|one| one.id == *id && may_see(one)),
        None => all.iter().find(|one| one.concerns(&cx.owner)),
    };
    match (found, id) {
        (Some(found), _) => Ok(CompetitionSubject::Tournament(found.id.clone(), TournamentEvent::Asked)),
        (None, Some(id)) => Err(Refused(unknown(id))),
        (None, None) => Ok(CompetitionSubject::Tournaments),
    }
}

fn organise<S: Storage>(
    cx: &MailContext<S>,
    effects: &Effects,
    format: &TournamentFormat,
) -> CommandResult<S, Tournament> {
    let Context { now, policy, .. } = *cx.context;
    let owner = &cx.owner;
    if !policy.may_open(owner) {
        return Err(Refused(reason!("tournament.not_an_opener", from = owner)));
    }
    let places = format.places as usize;
    if !(FEWEST_ENTRANTS..=MOST_ENTRANTS).contains(&places) {
        return Err(Refused(reason!("tournament.size", fewest = FEWEST_ENTRANTS, most = MOST_ENTRANTS)));
    }
    let pairs = places * (places - 1) / 2;
    let games = if format.is_twice { 2 * pairs } else { pairs };
    if games > policy.open_challenges as usize {
        return Err(Refused(reason!("tournament.too_many_games", games, most = policy.open_challenges)));
    }
    let all = effects.competitions.all_tournaments(cx.storage)?;
    let open: Vec<_> =
        all.iter().filter(|one| one.closes().is_some() && one.organiser.is(owner)).map(|one| &one.id).collect();
    if open.len() >= MOST_OPEN {
        return Err(Refused(reason!("tournament.too_many_open", open)));
    }
    let id = tournaments::fresh_id(effects, &[], cx.storage)?;
    let rules = check_terms(cx, format).map_err(Refused)?;
    Ok(Tournament {
        id,
        format: TournamentFormat { rules: rules.name.to_owned(), ..format.clone() },
        is_private: format.challenge(owner).map_err(Refused)?.is_private,
        opened: now,
        organiser: participant(cx),
        entrants: vec![participant(cx)],
        stage: TournamentStage::Entering { closes: now + TIME_FOR_ENTRIES },
    })
}

/// Makes sure that its games could be opened.
fn check_terms<S>(cx: &MailContext<S>, format: &TournamentFormat) -> Result<&'static RuleSet, Reason> {
    let rules = registry::named(&format.rules)?.require_judged()?;
    if let Ok(texts) = &cx.mail.texts
        && !scenario_headers::in_mail(texts, rules).is_ok_and(|headers| headers.is_empty())
    {
        return Err(reason!("tournament.own_terms"));
    }
    tournaments::propose_game(cx.context, format, &cx.owner, &cx.owner)?;
    Ok(rules)
}

fn change_entries<S: Storage>(
    cx: &MailContext<S>,
    tournament: &mut Tournament,
    action: EntryAction,
) -> Result<TournamentEvent, Reason> {
    let owner = &cx.owner;
    let id = &tournament.id;
    let has_entered = tournament.has_entered(owner);
    if tournament.closes().is_none() {
        return Err(reason!("tournament.has_begun", id, has_entered));
    }
    match action {
        EntryAction::Enter if has_entered => Err(reason!("tournament.entered_already", id)),
        EntryAction::Enter => {
            tournament.entrants.push(participant(cx));
            Ok(TournamentEvent::Entered)
        }
        EntryAction::Withdraw if !has_entered => Err(reason!("tournament.not_entered", id, from = owner)),
        EntryAction::Withdraw => {
            tournament.entrants.retain(|entrant| !entrant.is(owner));
            Ok(TournamentEvent::Withdrawn)
        }
        EntryAction::Start | EntryAction::Cancel if !tournament.organiser.is(owner) => {
            Err(reason!("tournament.not_the_organiser", id))
        }
        EntryAction::Start => Ok(TournamentEvent::Begun),
        EntryAction::Cancel => Ok(TournamentEvent::Cancelled),
    }
}

/// Saves a tournament as `command` has left it, or asks the supposed writer whether he meant it.
fn commit_or_ask<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    command: &CompetitionCommand,
    mut tournament: Tournament,
    event: TournamentEvent,
) -> CommandResult<S> {
    if !cx.is_authenticated {
        let sheet = TournamentView::of(&tournament, &cx.owner, cx.context.now);
        return Ok(cx.reply(effects, CompetitionNotice::Confirm { command: command.to_string(), sheet })?);
    }
    tournaments::drop_stopped_entrants(effects, &mut tournament, cx.storage)?;
    let is_full = tournament.entrants.len() >= tournament.format.places as usize;
    if matches!(event, TournamentEvent::Cancelled) {
        tournaments::cancel(effects, tournament, event);
    } else if is_full || matches!(event, TournamentEvent::Begun) {
        tournaments::begin(cx.context, effects, tournament, cx.storage)?;
    } else {
        effects.competitions.tell(&cx.owner, CompetitionSubject::Tournament(tournament.id.clone(), event));
        effects.competitions.save(tournament);
    }
    Ok(())
}

fn participant<S>(cx: &MailContext<S>) -> Participant {
    Participant { address: Some(cx.owner.clone()), name: cx.mail.name.clone(), needs_consent: true }
}

fn unknown(at: &GameId) -> Reason {
    reason!("tournament.unknown", at)
}
