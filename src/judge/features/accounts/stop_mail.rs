//! `stop` and `start`: a person turns off all mail from the judge, or turns it on again.

use std::mem;

use crate::judge::features::clocks::unreachable;
use crate::judge::features::social::seeks;
use crate::judge::features::{load_player_games, notify};
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{AccountNotice, ChangedGame, Effects, Topic};
use crate::judge::state::Absence;
use crate::notation::AccountCommand;
use crate::time::Seconds;

const BETWEEN_REMINDERS: Seconds = Seconds::days(30);

/// It declines his invitations and leaves his clocks running, so an old code is not enough while he has a game.
pub fn stop_or_ask<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<(), S::Error> {
    let command = AccountCommand::Stop;
    if cx.take_confirmation(effects, &command)? || may_stop_at_once(cx)? {
        stop(cx, effects)
    } else {
        cx.send_confirmation(effects, &cx.owner, &command, AccountNotice::ConfirmStop)
    }
}

fn may_stop_at_once<S: Storage>(cx: &MailContext<S>) -> Result<bool, S::Error> {
    let has_no_game = cx.storage.games_of(&cx.owner)?.iter().all(|(_, is_finished)| *is_finished);
    Ok(cx.has_current_token || (cx.is_authenticated && has_no_game))
}

fn stop<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<(), S::Error> {
    let person = effects.correspondent(&cx.owner, cx.storage)?;
    if person.has_stopped {
        return Ok(());
    }
    person.has_stopped = true;
    for (index, player) in load_player_games::load_unfinished(effects, &cx.owner, cx.storage)? {
        let ChangedGame { game, pending, .. } = &mut effects.games[index];
        let notices = if let Some(key) = cx.context.key_of(game)
            && game.ledger.decline(player, pending).is_ok()
        {
            game.ledger.sign(key, pending);
            notify::participants(game, || Topic::Declined)
        } else {
            unreachable::mark(game, player, Absence::Stopped)
        };
        effects.tell(index, notices);
    }
    seeks::remove_all_of(effects, &cx.owner, cx.storage)?;
    cx.reply(effects, AccountNotice::Stopped)
}

/// Only for an authenticated mail, or a writer who has not stopped.
pub fn start<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<(), S::Error> {
    let had_stopped = mem::take(&mut effects.correspondent(&cx.owner, cx.storage)?.has_stopped);
    cx.reply(effects, AccountNotice::Started)?;
    if !had_stopped {
        return Ok(());
    }
    for (index, player) in load_player_games::load_unfinished(effects, &cx.owner, cx.storage)? {
        let game = &mut effects.games[index].game;
        game.private.players[player].absence = None;
        let topic = notify::current_state(game);
        effects.tell_player(index, player, topic);
    }
    Ok(())
}

/// For a writer who has stopped his mail, and has not shown that he wants it again. He is seldom reminded how to.
pub fn turn_away<S: Storage>(cx: &MailContext<S>, has_command: bool) -> Result<Effects, S::Error> {
    let mut effects = Effects::ignoring("its sender has said stop");
    let from = &cx.mail.from;
    if has_command && effects.correspondent(from, cx.storage)?.reminders.add(1, cx.context.now, BETWEEN_REMINDERS) == 0
    {
        cx.write_to(&mut effects, from, AccountNotice::ConfirmStart)?;
    }
    Ok(effects)
}
