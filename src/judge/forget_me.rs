//! `forget me`: a person leaves all his games for good. His address is erased when the effects are finalized.

use std::collections::BTreeSet;

use super::features::clocks::unreachable;
use super::inputs::{Context, Storage};
use super::outputs::{ChangedGame, Effects, Notice, PlayerNotices, SocialNotice};
use super::session;
use super::session::{Session, close, orders};
use super::state::{Absence, Game, Memo};
use crate::notation::{Address, ResignOrDraw};
use crate::record::PlayerId;

/// `addresses` are all one person's.
pub fn forget<S: Storage>(context: &Context, addresses: Vec<Address>, storage: &S) -> Result<Effects, S::Error> {
    let mut ids = BTreeSet::new();
    for address in &addresses {
        ids.extend(storage.mentions(address)?.games);
    }
    let memos = addresses.iter().map(Memo::forgotten).collect();
    let mut effects = Effects { forgotten: addresses, memos, ..Effects::default() };
    let mut resigned = Vec::new();
    let mut declined = Vec::new();
    let mut left = Vec::new();
    for id in ids {
        let Some(game) = storage.game(&id)? else { continue };
        let seat = game.players().find(|player| effects.is_forgotten(game.address(*player)));
        match seat {
            Some(player) if !game.ledger.is_finished() => {
                let (changed, notices) = leave_game(context, game, player);
                let ledger = &changed.game.ledger;
                match (ledger.is_finished(), ledger.has_begun()) {
                    (true, true) => resigned.push(id),
                    (true, false) => declined.push(id),
                    (false, _) => left.push(id),
                }
                effects.add_game(changed, notices);
            }
            _ => {
                effects.add_game(ChangedGame::without_entries(game), Vec::new());
            }
        }
    }
    effects.notices.push(Notice::ToSender(SocialNotice::Farewell { resigned, declined, left }.into()));
    Ok(effects)
}

/// He declines or resigns. A game that can take neither, such as one on hold, is left as it stands.
fn leave_game(context: &Context, game: Game, player: PlayerId) -> (ChangedGame, PlayerNotices) {
    let (mut changed, mut notices) = match context.key_of(&game) {
        Some(key) => {
            let mut session = Session::on_behalf_of(game, player);
            if session::commands::decline(&mut session).is_err() && session.game.private.hold.is_none() {
                let _ = orders::play_text(&mut session, &ResignOrDraw::Resign.to_string());
            }
            close::finish(session, context, key)
        }
        None => (ChangedGame::without_entries(game), Vec::new()),
    };
    if !changed.game.ledger.is_finished() {
        notices.extend(unreachable::mark(&mut changed.game, player, Absence::Stopped));
    }
    changed.is_changed = true;
    (changed, notices)
}
