//! Carrying out a mail in a free game, which is read whole and not line by line.

use super::state::{Change, Session};
use super::{orders, privacy};
use crate::engine::GameKind;
use crate::free::Act;
use crate::judge::features::free_games::read_mail::ProseMail;
use crate::judge::features::free_games::{read_mail, record_acts};
use crate::judge::features::secret_orders;
use crate::judge::state::Game;
use crate::notation::{Command, Diagnostic, MailTexts, SocialCommand};
use crate::reading::{self, Account};
use crate::reason::reason;
use crate::record::PlayerId;

pub fn is_prose(session: &Session, texts: &MailTexts) -> bool {
    let ledger = &session.game.ledger;
    match ledger.state().kind() {
        GameKind::Judged(_) => false,
        GameKind::Free(_) => {
            let is_in_play = ledger.has_begun() && !ledger.is_finished();
            is_in_play && !reading::is_all_commands(texts, &read_mail::writer_of(&session.game, session.player))
        }
    }
}

pub enum NotDone {
    Refused(Box<Diagnostic>),
    InDoubt(Account),
}

impl From<Box<Diagnostic>> for NotDone {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self::Refused(diagnostic)
    }
}

/// All of it is done, or none; but a link or a wish for privacy is carried out first, and stands. Those are added
/// to `done`.
pub fn carry_out(session: &mut Session, texts: &MailTexts, done: &mut Vec<String>) -> Result<(), NotDone> {
    let (mut prose, privacy_commands) = reading::take_privacy_lines(&texts.prose);
    for command in privacy_commands {
        match &command {
            Command::Social(SocialCommand::Gallery(access)) => privacy::gallery(session, *access),
            _ => privacy::make_private(session),
        }
        done.push(command.to_string());
    }
    session.game.require_not_held().map_err(Diagnostic::general)?;
    let mut has_link = false;
    if session.game.ledger.request().is_some()
        && let Some((source, n, link)) = reading::find_link(&texts.prose)
    {
        orders::give_link(session, n, link).map_err(|reason| Diagnostic::at(&texts.prose, source, reason))?;
        prose = prose.replacen(source, &source.replace(|c| c != '\n', ""), 1);
        done.push(Command::Link(n, link).to_string());
        has_link = true;
    }

    let player = session.player;
    let game = &session.game;
    let mut truth = None;
    if game.ledger.state().rules().has_secrets {
        truth = Some(secret_orders::require_true_game(game).map_err(Diagnostic::general)?);
    }
    let true_state = truth.as_ref().map_or(game.ledger.state(), |truth| &truth.state);
    let Some(state) = true_state.free() else {
        return Err(Diagnostic::general(reason!("notation.not_an_order")).into());
    };
    // A reply to the briefing will do for the first turn.
    let is_stale = state.turn_number() > 1 && session.answered_prompt < game.ledger.orders_called_at();
    // The umpire's word can show anybody any secret.
    if game.is_umpire(player) && (is_stale || session.answered_prompt < game.private.begun_at) {
        return Err(Diagnostic::general(reason!("code.earlier_turn")).into());
    }
    let mail = ProseMail { player, texts, prose: &prose, is_stale, has_link };
    let read = read_mail::read(game, state, &mail).map_err(|diagnostic| {
        let account = (done.is_empty() && diagnostic.file.is_none()).then(|| read_mail::account(game, state, &mail));
        match account.filter(|account| account.doubts().any(|doubt| doubt.reason == diagnostic.reason)) {
            Some(account) => NotDone::InDoubt(account),
            None => NotDone::Refused(diagnostic),
        }
    })?;
    let ends_the_game = read.acts.iter().any(|act| matches!(act.recorded, Act::End { .. } | Act::Resign));
    if ends_the_game && !session.was_current {
        return Err(Diagnostic::general(reason!("code.old_ending")).into());
    }

    session.warning = read.warning;
    session.is_only_talk = !has_link && read.acts.iter().all(|act| is_talk(game, player, &act.recorded));
    for act in &read.acts {
        let entered =
            record_acts::enter(&mut session.game, truth.as_mut(), player.free_seat(), act, &mut session.pending);
        let is_open = entered.map_err(Diagnostic::general)?;
        session.note_change(if is_open { Change::Position } else { Change::Private });
    }
    session.files = read.files;
    session.remarks = read.remarks;
    Ok(())
}

/// Whether it only passes on words or a file, and does not move the game on.
fn is_talk(game: &Game, player: PlayerId, act: &Act) -> bool {
    match act {
        Act::Note(_) | Act::Question(_) | Act::File { .. } => !game.is_umpire(player),
        Act::Orders(_) => !game.ledger.waits_for(player),
        _ => false,
    }
}
