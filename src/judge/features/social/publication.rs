//! Giving and withdrawing consent that a game be published in the archive.

use std::mem;

use crate::engine::GameKind;
use crate::judge::inputs::Storage;
use crate::judge::outputs::Effects;
use crate::judge::state::{Game, Memo};
use crate::notation::Address;
use crate::record::PlayerId;
use crate::time::Timestamp;

/// A free game is its players' own letters, so nobody else sees it without their word each time.
pub fn holds_private_letters(game: &Game) -> bool {
    match game.ledger.state().kind() {
        GameKind::Judged(_) => false,
        GameKind::Free(_) => true,
    }
}

pub fn consent(game: &mut Game, player: PlayerId) {
    game.private.players[player].publishes = true;
    if game.is_agreed_public() {
        game.private.is_private = false;
    }
}

pub fn make_private(game: &mut Game, player: PlayerId) {
    game.private.players[player].publishes = false;
    game.private.is_private = true;
}

/// For somebody who is about to be forgotten, and so can never give it again.
pub fn withdraw_consent_of(game: &mut Game, gone: &Address) {
    let mut was_named = false;
    for (address, publishes) in consents(game) {
        if address.same_mailbox(gone) {
            *publishes = false;
            was_named = true;
        }
    }
    // With no end time, it would pass for a game that was published before consent was asked.
    if was_named && game.ledger.is_finished() {
        game.private.ended.get_or_insert(Timestamp::EPOCH);
    }
}

/// For a game that has just ended.
pub fn apply_standing_consents<S: Storage>(effects: &mut Effects, index: usize, storage: &S) -> Result<(), S::Error> {
    let game = &mut effects.games[index].game;
    if game.private.is_private || holds_private_letters(game) {
        return Ok(());
    }
    let addresses: Vec<_> = consents(game).map(|(address, _)| address.clone()).collect();
    let mut standing = Vec::new();
    for address in &addresses {
        standing.push(effects.read_correspondent(address, storage, |person| person.publishes)?);
    }
    for ((_, publishes), has_standing_consent) in consents(&mut effects.games[index].game).zip(standing) {
        *publishes |= has_standing_consent;
    }
    Ok(())
}

/// `publish` stands for his later games, and puts his name in the site's standings, until `private`.
pub fn set_standing_consent<S: Storage>(
    effects: &mut Effects,
    owner: &Address,
    publishes: bool,
    storage: &S,
) -> Result<(), S::Error> {
    let had_consented = mem::replace(&mut effects.correspondent(owner, storage)?.publishes, publishes);
    if had_consented && !publishes {
        effects.memos.push(Memo::unpublished(owner));
    }
    effects.competitions.are_names_changed = true;
    Ok(())
}

/// Of everybody who has, or has had, a seat.
fn consents(game: &mut Game) -> impl Iterator<Item = (&Address, &mut bool)> {
    let seated = game.private.players.iter_mut().map(|seat| (&seat.address, &mut seat.publishes));
    seated.chain(game.private.former.iter_mut().map(|former| (&former.address, &mut former.publishes)))
}
