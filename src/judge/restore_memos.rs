//! Writing the memos that no restore may undo, and carrying them out again after one.

use super::features::operator::restore;
use super::features::social::{publication, spectators};
use super::forget_me;
use super::inputs::{Context, Storage};
use super::outputs::{Effects, Invitation, Notice, Topic};
use super::state::Memo;
use crate::notation::{Address, GalleryAccess};

/// Adds the memos for the invitations that the effects send, and for the games that they end with no order.
pub fn write_memos<S: Storage>(effects: &mut Effects, storage: &S) -> Result<(), S::Error> {
    // They were written the first time. A second copy would look, to a later backup, like something new.
    if effects.is_replay || effects.is_from_memo {
        effects.memos.clear();
        return Ok(());
    }
    let mut memos = Vec::new();
    for (index, changed) in effects.games.iter().enumerate() {
        let game = &changed.game;
        if game.private.awaits_proof {
            continue;
        }
        let ledger = &game.ledger;
        let has_new_entries = !changed.pending.entries.is_empty();
        let is_invited_now = |player| {
            effects
                .topics_for(index, player)
                .any(|topic| matches!(topic, Topic::Invitation(Invitation::Whole | Invitation::Bare)))
        };
        if game.players().any(is_invited_now) {
            let told = game
                .humans()
                .filter(|&player| is_invited_now(player) || (has_new_entries && ledger.has_accepted(player)));
            memos.push(Memo::Invited {
                game: game.id().clone(),
                to: told.map(|player| game.address(player).clone()).collect(),
            });
        }
        let has_no_order =
            ledger.adjudged().is_some() || !ledger.forfeited_by().is_empty() || !effects.forgotten.is_empty();
        if has_no_order && ledger.is_finished() && has_new_entries {
            memos.push(Memo::Ended { game: game.id().clone(), record: changed.record(storage)? });
        }
    }
    // A game ends as it first did before anybody is forgotten.
    effects.memos.splice(..0, memos);
    Ok(())
}

/// For a memo that the database had lost. `people` are all whom the database knows.
pub fn replay_memo<S: Storage>(
    context: &Context,
    memo: &Memo,
    people: &[Address],
    storage: &S,
) -> Result<Effects, S::Error> {
    let mut effects = Effects::default();
    match memo {
        Memo::Invited { game, .. } if storage.game(game)?.is_some() => {}
        Memo::Invited { game, to } => {
            for to in to {
                if !effects.has_stopped(to, storage)? {
                    effects.notices.push(Notice::ToReader { to: to.clone(), topic: Topic::Lost(game.clone()) });
                }
            }
        }
        Memo::Ended { game, record } => {
            if let Some(game) = storage.game(game)?.filter(|game| !game.ledger.is_finished()) {
                // If the record does not carry on from the stored one, the game is held like any other.
                effects = restore::recover(game, record).unwrap_or_default();
            }
        }
        Memo::Private { game, player } => {
            if let Some(index) = effects.load_game(game, storage)? {
                publication::make_private(&mut effects.games[index].game, *player);
            }
        }
        Memo::Unpublished { mark } => {
            for owner in people.iter().filter(|address| Memo::mark(address) == *mark) {
                publication::set_standing_consent(&mut effects, owner, false, storage)?;
            }
        }
        Memo::GalleryShut { game, player } => {
            if let Some(index) = effects.load_game(game, storage)? {
                spectators::set_access(&mut effects.games[index].game, *player, GalleryAccess::Shut);
            }
        }
        Memo::Forgotten { .. } => {
            if let Some(gone) = people.iter().find(|address| memo.forgets(address)) {
                effects = forget_me::forget(context, vec![gone.clone()], storage)?;
            }
        }
    }
    effects.is_from_memo = true;
    Ok(effects)
}
