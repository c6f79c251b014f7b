//! Passing one command to whatever deals with it.

use std::mem::discriminant;

use super::state::Dispatch;
use super::{list_writers_games, new_games};
use crate::engine::{GameKind, registry};
use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::{CommandResult, refusal_of};
use crate::judge::features::accounts;
use crate::judge::features::challenges::proposal::Proposal;
use crate::judge::features::requests::substitutes;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{Effects, GameNotice, RequestedScenario, Topic};
use crate::judge::session;
use crate::judge::session::{Session, orders};
use crate::notation::{
    AcceptOptions, AccountCommand, Address, Command, ConsentCommand, Diagnostic, Instruction, MailTexts, Query,
    ReplacedPlayer, Reply, SocialCommand,
};
use crate::reason::{Reason, reason};
use crate::record::{Audit, Step};
use crate::rules::{Detail, StarterFile};

/// Each is a mail to every player.
const MOST_DISPUTES: usize = 5;

/// Gives the refusal, if the command is refused.
pub fn route_command<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    reply: &Reply,
    instruction: &Instruction,
    texts: &MailTexts,
) -> Result<Option<Box<Diagnostic>>, S::Error> {
    let command = &instruction.command;
    let refuse = |reason| reply.refuse(instruction, reason);
    if cx.context.policy.is_refereed
        && let Some(reason) = dispatch.session.as_ref().and_then(|session| refusal_with_no_mail(command, session))
    {
        return Ok(Some(refuse(reason)));
    }
    let named = match command {
        Command::Query(_, id) => id.as_ref(),
        _ => None,
    };
    let session = dispatch.session.as_mut().filter(|session| named.is_none_or(|id| id == session.game.id()));
    let effects = &mut dispatch.effects;
    let result = match (command, session) {
        // The game's secrets went with the store.
        (Command::Challenge(_) | Command::Rematch, _) if cx.mail.is_replay => {
            effects.is_apology = true;
            Err(Refused(reason!("mail.lost_challenge")))
        }
        (Command::Challenge(challenge), _) => {
            match Proposal::of_challenge(&cx.mail.from, challenge, texts, &cx.context.policy.scenarios, refuse) {
                Ok(proposal) => new_games::open_proposal(cx, effects, &mut dispatch.opened, proposal, None).map(drop),
                Err(diagnostic) => return Ok(Some(fit_for_its_writer(cx, diagnostic))),
            }
        }
        (Command::Rematch, Some(session)) => new_games::rematch(cx, effects, &mut dispatch.opened, session),
        (Command::Accept(words), Some(session)) if new_games::asks_for_sealed_dice(&session.game, words.as_deref()) => {
            let reopened = new_games::reopen_with_sealed_dice(cx, effects, &dispatch.opened, session);
            reopened.map(|game| dispatch.reopened = Some(game))
        }
        (Command::Accept(words), Some(session))
            if session.game.must_choose_dice(session.player, cx.context.policy)
                && AcceptOptions::read(words.as_deref()).choice.is_none() =>
        {
            Err(Refused(reason!("trust.must_choose")))
        }
        (Command::Consent(ConsentCommand::Takeback), Some(session)) => {
            orders::take_back(session, &stored_record(cx, session)?, cx.context.now).map_err(Refused)
        }
        (Command::Consent(ConsentCommand::Replace { old, new }), Some(session)) => {
            offer_seat(cx, effects, session, command, old, new)
        }
        (Command::Dispute(_), _) if dispatch.disputes == MOST_DISPUTES => {
            Err(Refused(reason!("judge.too_many_disputes", most = MOST_DISPUTES)))
        }
        (Command::Dispute(number), Some(session)) => {
            dispatch.disputes += 1;
            dispute(cx, session, *number)
        }
        (Command::Competition(command), _) => defer_once(&mut dispatch.deferred.competition, command).map_err(Refused),
        (Command::Social(command), _) if !command.needs_a_seat() => {
            defer_once(&mut dispatch.deferred.social, command).map_err(Refused)
        }
        (Command::Account(command), _) => defer_account_command(cx, dispatch, command),
        (Command::Help, _) => {
            dispatch.answer(Topic::Help);
            Ok(())
        }
        (Command::HelpOn(page), _) => {
            dispatch.answer_with_help_page(page);
            Ok(())
        }
        (Command::Games, _) => {
            dispatch.answer(Topic::Games(list_writers_games::summaries(cx, dispatch, true)?));
            Ok(())
        }
        (Command::Rules(name), _) => answer_with_rules(dispatch, name.as_deref()).map_err(Refused),
        (Command::Scenario { rules, name }, _) => {
            answer_with_scenario(cx, dispatch, rules, name.as_deref()).map_err(Refused)
        }
        (Command::Scenarios, _) => {
            dispatch.answer(Topic::Scenarios);
            Ok(())
        }
        (_, Some(session)) => {
            if matches!(command, Command::Query(Query::History, _)) && !session.asks(Query::History) {
                session.earlier_steps = judged_steps(cx, session)?;
            }
            let error = session::commands::carry_out(session, instruction, cx.mail).err();
            return Ok(error.map(|error| reply.diagnostic(instruction, error)));
        }
        (_, None) => Err(Refused(list_writers_games::refuse_without_token(cx, dispatch, named)?)),
    };
    Ok(refusal_of(result)?.map(refuse))
}

/// Under a referee. A salt must be a phrase, for he would choose anything else.
fn refusal_with_no_mail(command: &Command, session: &Session) -> Option<Reason> {
    let needs_mail = match command {
        Command::Accept(words) => {
            let AcceptOptions { choice, phrase } = AcceptOptions::read(words.as_deref());
            if choice.is_none() && phrase.is_none() && session.game.ledger.round().wants_salt(session.player) {
                return Some(reason!("referee.no_phrase"));
            }
            choice.is_some()
        }
        Command::Social(command) => !matches!(command, SocialCommand::Whisper(_)),
        Command::Consent(command) => matches!(command, ConsentCommand::Pause | ConsentCommand::Replace { .. }),
        Command::Challenge(_) | Command::Rematch | Command::Account(_) | Command::Competition(_) => true,
        Command::Private | Command::Publish | Command::Resume | Command::Games => true,
        Command::Scenario { .. } | Command::Scenarios => true,
        _ => false,
    };
    needs_mail.then(|| reason!("referee.only_by_mail"))
}

fn offer_seat<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    session: &mut Session,
    command: &Command,
    old: &ReplacedPlayer,
    new: &Address,
) -> CommandResult<S> {
    session.require_current_token(command).map_err(Refused)?;
    let player = substitutes::offer_seat(cx, effects, &mut session.game, session.player, old, new)?;
    session.announce(GameNotice::SeatOffered, player);
    Ok(())
}

/// The throw is traced from the record by the audit, just as `galloper audit --throw` traces it.
fn dispute<S: Storage>(cx: &MailContext<S>, session: &mut Session, throw: u32) -> CommandResult<S> {
    let audit = Audit::of(&stored_record(cx, session)?, None, Detail::Rulings);
    session.dispute(audit.trace(throw as usize).map_err(Refused)?);
    Ok(())
}

fn judged_steps<S: Storage>(cx: &MailContext<S>, session: &Session) -> Result<Vec<Step>, S::Error> {
    Ok(match session.game.ledger.state().kind() {
        GameKind::Judged(_) => {
            Audit::of_own_game(&stored_record(cx, session)?, &session.game.private.hidden_orders, Detail::Rulings).steps
        }
        GameKind::Free(_) => Vec::new(),
    })
}

fn stored_record<S: Storage>(cx: &MailContext<S>, session: &Session) -> Result<String, S::Error> {
    Ok(cx.storage.record(session.game.id())?.unwrap_or_default())
}

fn answer_with_rules(dispatch: &mut Dispatch, name: Option<&str>) -> Result<(), Reason> {
    dispatch.answer(Topic::Rules(name.map(registry::named).transpose()?));
    Ok(())
}

/// Each is a letter with a file, so one mail may ask for only one.
fn answer_with_scenario<S>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    rules: &str,
    name: Option<&str>,
) -> Result<(), Reason> {
    if dispatch.answers.iter().any(|answer| matches!(answer, Topic::Scenario(_))) {
        return Err(reason!("judge.said_already"));
    }
    let (rules, club) = (registry::named(rules)?, &cx.context.policy.scenarios);
    let scenario = match club.take_from(name.unwrap_or_default(), rules)? {
        (Some(scenario), _) => RequestedScenario::Club(scenario.clone()),
        (None, unknown) => {
            RequestedScenario::BuiltIn(StarterFile::new(rules, name).map_err(|it| club.explain(&unknown, it))?)
        }
    };
    dispatch.answer(Topic::Scenario(scenario.into()));
    Ok(())
}

/// Anybody can forge a `From`, and must not have the judge send his lines on at length. Their numbers will do.
fn fit_for_its_writer<S>(cx: &MailContext<S>, mut diagnostic: Box<Diagnostic>) -> Box<Diagnostic> {
    if !cx.is_authenticated && !cx.mail.is_vouched_for {
        diagnostic.others.iter_mut().for_each(|other| other.source.clear());
    }
    diagnostic
}

fn defer_account_command<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    command: &AccountCommand,
) -> CommandResult<S> {
    if let Some(reason) = dispatch.token_refusal.take()
        && matches!(command, AccountCommand::Address { .. })
    {
        return Err(Refused(reason));
    }
    accounts::commands::check(cx, command)?;
    defer_once(&mut dispatch.deferred.account, command).map_err(Refused)
}

/// One mail may have one command of each sort.
fn defer_once<T: Clone>(deferred: &mut Vec<T>, command: &T) -> Result<(), Reason> {
    if deferred.iter().any(|earlier| discriminant(earlier) == discriminant(command)) {
        return Err(reason!("judge.said_already"));
    }
    deferred.push(command.clone());
    Ok(())
}
