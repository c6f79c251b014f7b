//! Looking up the writer's games: a list of them, or the one that a mail without its token seems to be for.

use super::state::Dispatch;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::GameSummary;
use crate::judge::state::Game;
use crate::notation::GameId;
use crate::reason::{Reason, reason};

/// How many games of each sort, live and finished, a list shows.
const LONGEST_LIST: usize = 100;

/// Why a command for a game is refused for want of its token. Where the game is plain the refusal goes to the seat
/// with its token, so that a player who has lost his mail can go on. A forger never sees it.
pub fn refuse_without_token<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    named: Option<&GameId>,
) -> Result<Reason, S::Error> {
    if let Some(reason) = dispatch.token_refusal.take().or_else(|| dispatch.refuse_dead_token(named)) {
        return Ok(reason);
    }
    let from = &cx.mail.from;
    let mut games = cx.storage.games_of(from)?;
    games.retain(|(id, is_finished)| match named {
        Some(named) => named == id,
        None => !is_finished,
    });
    Ok(match (&games[..], named) {
        ([], Some(at)) => reason!("judge.unknown_game", at),
        ([], None) => reason!("judge.stranger", from),
        ([(id, _)], _) => {
            if let Some(game) = cx.storage.game(id)? {
                dispatch.meant_for = game.player_with(from).map(|player| (game, player));
            }
            reason!("judge.no_token")
        }
        _ => reason!("judge.which_game", games = summaries(cx, dispatch, false)?),
    })
}

pub fn summaries<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &Dispatch,
    with_finished: bool,
) -> Result<Vec<GameSummary>, S::Error> {
    let games = cx.storage.games_of(&cx.owner)?;
    let (finished, mut listed): (Vec<_>, Vec<_>) = games.into_iter().partition(|(_, is_finished)| *is_finished);
    listed.truncate(LONGEST_LIST);
    if with_finished {
        listed.extend(finished.into_iter().take(LONGEST_LIST));
    }
    let summary = |game: &Game| game.player_with(&cx.owner).map(|player| GameSummary::of(game, player));
    let mut summaries: Vec<_> = dispatch.opened.iter().filter_map(|opened| summary(&opened.game)).collect();
    for (id, _) in &listed {
        summaries.extend(match &dispatch.session {
            // This mail may already have moved it on.
            Some(session) if session.game.id() == id => summary(&session.game),
            _ => cx.storage.game(id)?.as_ref().and_then(summary),
        });
    }
    Ok(summaries)
}
