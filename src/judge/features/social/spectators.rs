//! Spectators: who may watch a game, and telling them of each move.

use std::mem;
use std::rc::Rc;

use serde_json::json;

use super::publication;
use crate::dice::Digest;
use crate::engine::GameKind;
use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{ChangedGame, Effects, Notice, PublicView, SocialNotice, Topic};
use crate::judge::state::Game;
use crate::notation::{GalleryAccess, GameId};
use crate::reason::reason;
use crate::record::{PlayerId, Step};
use crate::time::Timestamp;

/// Each of them costs a mail for every move.
const MOST_WATCHERS: usize = 20;
const MOST_WATCHED: usize = 10;

/// A game's gallery stays shut until each player who shut it has opened it.
pub fn set_access(game: &mut Game, player: PlayerId, access: GalleryAccess) {
    let shut_by = &mut game.private.gallery.shut_by;
    shut_by.retain(|other| *other != player);
    if access == GalleryAccess::Shut {
        shut_by.push(player);
    }
}

/// Tells a player who is watching.
pub fn describe_gallery(game: &Game, player: PlayerId) -> SocialNotice {
    let gallery = &game.private.gallery;
    SocialNotice::Gallery {
        watchers: gallery.watchers.clone(),
        is_shut: !admits_watchers(game),
        is_shut_by_me: gallery.shut_by.contains(&player),
    }
}

fn admits_watchers(game: &Game) -> bool {
    let is_withheld = publication::holds_private_letters(game) && !game.is_agreed_public();
    !game.private.is_private && !is_withheld && game.private.gallery.shut_by.is_empty()
}

/// A sealed order, an offer or a link leaves it as it was.
fn hash_of_public_position(game: &Game) -> Digest {
    let state = game.ledger.state();
    let position = match state.kind() {
        GameKind::Judged(game) => {
            let to_move = state.open_seat().map(|seat| state.name(seat));
            json!([state.fields(), game.view(None).facts, to_move])
        }
        GameKind::Free(game) => game.outline()["passages"].take(),
    };
    Digest::of(position.to_string())
}

pub fn watch<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, id: &GameId) -> CommandResult<S> {
    let owner = &cx.owner;
    let watched = prune_watched_games(cx, effects)?;

    // One answer for all of these, so that a private game cannot be told from none.
    let no_such_game = || Refused(reason!("gallery.no_such_game", id));
    let is_on_show = |game: &Game| admits_watchers(game) && game.ledger.has_begun() && !game.ledger.is_finished();
    if !cx.storage.game(id)?.is_some_and(|game| is_on_show(&game)) {
        return Err(no_such_game());
    }
    let index = effects.load_game(id, cx.storage)?.ok_or_else(no_such_game)?;
    let game = &mut effects.games[index].game;
    // This very mail may have changed it.
    if !is_on_show(game) {
        return Err(no_such_game());
    }
    if game.players().any(|player| game.address(player).same_mailbox(owner)) {
        return Err(Refused(reason!("gallery.your_own", id)));
    }
    let view = PublicView { is_first: true, ..PublicView::of(game) };
    if !game.private.gallery.has(owner) {
        if watched >= MOST_WATCHED {
            return Err(Refused(reason!("gallery.too_many", most = MOST_WATCHED)));
        }
        if game.private.gallery.size() >= MOST_WATCHERS {
            return Err(Refused(reason!("gallery.full", most = MOST_WATCHERS)));
        }
        game.private.gallery.watchers.push(owner.clone());
        game.private.gallery.seen = hash_of_public_position(game);
        effects.correspondent(owner, cx.storage)?.watching.push(id.clone());
    }
    Ok(cx.reply(effects, Topic::Spectator(view.into()))?)
}

/// Drops from the owner's list the games that he no longer watches, and gives how many are left.
fn prune_watched_games<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<usize, S::Error> {
    let watching = &mut effects.correspondent(&cx.owner, cx.storage)?.watching;
    for id in mem::take(watching) {
        if cx.storage.game(&id)?.is_some_and(|game| game.private.gallery.has(&cx.owner)) {
            watching.push(id);
        }
    }
    Ok(watching.len())
}

/// With no `id`, he stops watching every game.
pub fn unwatch<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, id: Option<&GameId>) -> CommandResult<S> {
    let watching = &mut effects.correspondent(&cx.owner, cx.storage)?.watching;
    let meant: Vec<_> = watching.extract_if(.., |watched| id.is_none_or(|id| id == watched)).collect();
    let mut ids = Vec::new();
    for id in meant {
        let Some(index) = effects.load_game(&id, cx.storage)? else { continue };
        let gallery = &mut effects.games[index].game.private.gallery;
        if gallery.has(&cx.owner) {
            gallery.watchers.retain(|watcher| !watcher.same_mailbox(&cx.owner));
            ids.push(id);
        }
    }
    if ids.is_empty() {
        return Err(Refused(reason!("gallery.not_watching", id)));
    }
    Ok(cx.reply(effects, SocialNotice::Unwatched { ids })?)
}

/// Whatever has changed a game, its spectators are told here.
pub fn tell_all<S: Storage>(effects: &mut Effects, storage: &S, now: Timestamp) -> Result<(), S::Error> {
    for index in 0..effects.games.len() {
        let changed = &effects.games[index];
        if changed.is_changed && !changed.game.private.gallery.watchers.is_empty() {
            tell_gallery(effects, index, storage, now)?;
        }
    }
    Ok(())
}

fn tell_gallery<S: Storage>(effects: &mut Effects, index: usize, storage: &S, now: Timestamp) -> Result<(), S::Error> {
    let ChangedGame { game, pending, .. } = &effects.games[index];
    let id = game.id().clone();
    let position = hash_of_public_position(game);
    let is_over = game.ledger.is_finished();
    let mut view = None;
    if admits_watchers(game) {
        let steps = steps_reported(effects, index);
        let is_unchanged = position == game.private.gallery.seen && !is_over;
        // Like the players, they hear of a move together with the bot's reply.
        if is_unchanged || (game.needs_bot_move() && steps.is_empty()) {
            return Ok(());
        }
        let record = if is_over { storage.record(&id)?.map(|stored| stored + &pending.text()) } else { None };
        view = Some(Rc::new(PublicView { steps, record, ..PublicView::of(game) }));
    }

    let mut staying = Vec::new();
    for watcher in mem::take(&mut effects.games[index].game.private.gallery.watchers) {
        if effects.correspondent(&watcher, storage)?.has_stopped {
            continue;
        }
        let topic = match &view {
            Some(view) => Topic::Spectator(view.clone()),
            None => SocialNotice::TurnedOut { id: id.clone() }.into(),
        };
        effects.write_to(&watcher, topic, storage, now)?;
        if view.is_some() && !is_over {
            staying.push(watcher);
        }
    }
    let gallery = &mut effects.games[index].game.private.gallery;
    gallery.watchers = staying;
    gallery.seen = position;
    Ok(())
}

/// What the players of a game are being told has just happened.
fn steps_reported(effects: &Effects, index: usize) -> Rc<[Step]> {
    let told = effects.notices.iter().filter_map(|notice| match notice {
        Notice::ToPlayer { game, topic: Topic::Report(report), .. } if *game == index => Some(&report.steps),
        _ => None,
    });
    told.filter(|steps| !steps.is_empty()).min_by_key(|steps| steps.len()).cloned().unwrap_or_default()
}
