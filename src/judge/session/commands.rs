//! Carrying out one command in a session, once its token is found good enough for it.

use super::state::{Change, Session};
use super::{orders, privacy};
use crate::dice::Digest;
use crate::judge::features::operator::restore;
use crate::judge::features::requests::{pause, substitutes};
use crate::judge::features::social::team_whisper;
use crate::judge::inputs::Mail;
use crate::judge::outputs::{GameNotice, Topic};
use crate::judge::state::{Game, SaltReceipt, chain_links};
use crate::notation::{
    AcceptOptions, Command, ConsentCommand, GalleryAccess, InputError, Instruction, NameTarget, Naming, Query,
    ResignOrDraw, SocialCommand,
};
use crate::reason::{Reason, reason};
use crate::record::{Acceptance, Phase, SaltSource};

/// An error's span is in the instruction's source.
pub fn carry_out(session: &mut Session, instruction: &Instruction, mail: &Mail) -> Result<(), InputError> {
    let command = &instruction.command;
    let refuse = |reason| InputError::of(instruction.source, reason);
    check_token(session, command).map_err(refuse)?;
    if changes_the_game(command) {
        session.game.require_not_held().map_err(refuse)?;
    }
    let is_draw_offered = session.game.ledger.state().draw_offered_by().is_some();
    let result = match command {
        Command::Order(order) if instruction.is_interpreted => {
            let as_read = |error: InputError| {
                let span = InputError::of(instruction.source, error.reason.clone()).span;
                InputError { span, reason: reason!("reading.read_as", order).because(error.reason), ..error }
            };
            return orders::play_order(session, instruction, order).map_err(as_read);
        }
        Command::Order(_) => return orders::play_order(session, instruction, instruction.source),
        Command::ResignOrDraw(resign_or_draw) => {
            return orders::play_order(session, instruction, &resign_or_draw.to_string());
        }
        Command::Accept(_) if is_draw_offered && command.takes_the_draw() => {
            return orders::play_order(session, instruction, "draw");
        }
        Command::Stored(stored) => orders::store_or_preview(session, instruction, stored),
        Command::Link(n, link) => orders::give_link(session, *n, *link),
        Command::Accept(words) => accept(session, AcceptOptions::read(words.as_deref()).phrase, mail),
        Command::Decline => decline(session),
        Command::Commit(commitment) => commit(session, *commitment),
        Command::Consent(ConsentCommand::Pause) => ask_for_pause(session),
        Command::Consent(ConsentCommand::Correct(correction)) => orders::correct(session, correction),
        Command::Resume => resume(session),
        Command::Private => {
            privacy::make_private(session);
            Ok(())
        }
        Command::Publish => privacy::publish(session),
        Command::Social(SocialCommand::Gallery(access)) => {
            privacy::gallery(session, *access);
            Ok(())
        }
        Command::Social(SocialCommand::Whisper(text)) => {
            session.has_private_change = true;
            team_whisper::add(&session.game, session.player, text, &mut session.other_notices)
        }
        Command::Say(text) => say(session, text),
        Command::Name(naming) => give_name(session, naming),
        Command::Query(query, _) => add_query(session, *query),
        // `dispatch` deals with these.
        Command::Challenge(_)
        | Command::Rematch
        | Command::Account(_)
        | Command::Social(_)
        | Command::Competition(_)
        | Command::Consent(_)
        | Command::Dispute(_)
        | Command::Games
        | Command::Rules(_)
        | Command::Scenario { .. }
        | Command::Scenarios
        | Command::HelpOn(_)
        | Command::Help => Ok(()),
    };
    result.map_err(refuse)
}

/// A game on hold takes none of these.
fn changes_the_game(command: &Command) -> bool {
    matches!(
        command,
        Command::Order(_)
            | Command::Stored(_)
            | Command::ResignOrDraw(_)
            | Command::Accept(_)
            | Command::Decline
            | Command::Consent(_)
            | Command::Commit(_)
            | Command::Name(_)
            | Command::Link(..)
    )
}

/// People pass old mail on, so an old token may do nothing that cannot be put right.
fn check_token(session: &Session, command: &Command) -> Result<(), Reason> {
    let Game { private, ledger } = &session.game;
    if matches!(command, Command::Accept(_) | Command::Commit(_) | Command::Decline)
        && !ledger.has_begun()
        && let Some(id) = &private.rematch
    {
        return Err(reason!("trust.reopened", id));
    }
    let needs_current_token = match command {
        Command::Publish | Command::Social(SocialCommand::Gallery(Some(GalleryAccess::Open))) => true,
        Command::ResignOrDraw(ResignOrDraw::Resign) | Command::Name(_) => !ledger.is_finished(),
        Command::Accept(_) | Command::Commit(_) => {
            ledger.phase() == Phase::Renewing && session.answered_prompt < ledger.round().committed_at
        }
        _ => false,
    };
    if needs_current_token { session.require_current_token(command) } else { Ok(()) }
}

fn accept(session: &mut Session, phrase: Option<&str>, mail: &Mail) -> Result<(), Reason> {
    let (source, text) = match (phrase, &mail.message_id) {
        (Some(phrase), _) => (SaltSource::Phrase, Some(phrase.to_owned())),
        (None, Some(id)) => (SaltSource::MessageId, Some(format!("<{id}>"))),
        (None, None) => (SaltSource::Mail, None),
    };
    let salt = text.as_ref().map_or(mail.hash, Digest::of);
    let acceptance = Acceptance { source, salt, name: mail.name.clone() };
    let Game { private, ledger } = &mut session.game;
    ledger.accept(session.player, acceptance, &mut chain_links(&private.chain), &mut session.pending)?;
    session.report.salt = Some(SaltReceipt { source, text, salt });
    session.note_change(Change::Private);
    Ok(())
}

pub fn decline(session: &mut Session) -> Result<(), Reason> {
    session.game.require_not_held()?;
    session.game.ledger.decline(session.player, &mut session.pending)
}

/// With sealed dice: the commitment to his own chain.
fn commit(session: &mut Session, commitment: Digest) -> Result<(), Reason> {
    let Game { private, ledger } = &mut session.game;
    ledger.pledge(session.player, commitment, &mut chain_links(&private.chain), &mut session.pending)
}

fn ask_for_pause(session: &mut Session) -> Result<(), Reason> {
    pause::request(&mut session.game, session.player)?;
    session.wants_pause = true;
    Ok(())
}

/// Ends a pause, or agrees to lift a hold.
fn resume(session: &mut Session) -> Result<(), Reason> {
    if session.game.private.hold.is_none() && pause::end(&mut session.game) {
        session.announce(GameNotice::Resumed, session.player);
    } else if !restore::agree_to_resume(&mut session.game, session.player)? {
        session.other_notices.push((session.player, Topic::Held));
    }
    session.has_private_change = true;
    Ok(())
}

/// Nobody's words reach a person who has not agreed to play him.
fn say(session: &mut Session, text: &str) -> Result<(), Reason> {
    let game = &session.game;
    if game.players().any(|player| player != session.player && !game.ledger.has_accepted(player)) {
        return Err(reason!("judge.nobody_listening"));
    }
    session.report.said.push(text.to_owned());
    Ok(())
}

fn give_name(session: &mut Session, naming: &Naming) -> Result<(), Reason> {
    if naming.target == NameTarget::Commander
        && substitutes::is_anothers_name(&session.game, session.player, &naming.name)
    {
        return Err(reason!("seat.anothers_name"));
    }
    session.game.ledger.give_name(session.player, naming, &mut session.pending)?;
    session.report.understood.push(format!("name {naming}"));
    Ok(())
}

fn add_query(session: &mut Session, query: Query) -> Result<(), Reason> {
    let ledger = &session.game.ledger;
    match query {
        Query::Record => {}
        // Before the game begins, it brings the invitation again.
        Query::Board if ledger.phase() != Phase::Declined => {}
        Query::Board | Query::Moves | Query::History | Query::Luck => ledger.require_begun()?,
    }
    if !session.queries.contains(&query) {
        session.queries.push(query);
    }
    Ok(())
}
