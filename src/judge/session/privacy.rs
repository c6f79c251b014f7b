//! A player's word on who may see the game. Whatever withdraws it leaves a memo, so that no restore undoes that.

use super::state::Session;
use crate::judge::features::social::{publication, spectators};
use crate::judge::outputs::{SocialNotice, Topic};
use crate::judge::state::Memo;
use crate::notation::GalleryAccess;
use crate::reason::{Reason, reason};

pub fn make_private(session: &mut Session) {
    let Session { game, player, .. } = session;
    if !game.private.is_private || game.publishes(*player) {
        session.memos.push(Memo::Private { game: game.id().clone(), player: *player });
    }
    publication::make_private(game, *player);
    note_consent(session, false);
}

pub fn publish(session: &mut Session) -> Result<(), Reason> {
    if !session.game.ledger.has_accepted(session.player) {
        return Err(reason!("publication.accept_first"));
    }
    publication::consent(&mut session.game, session.player);
    note_consent(session, true);
    Ok(())
}

fn note_consent(session: &mut Session, publishes: bool) {
    session.publishes = Some(publishes);
    session.has_private_change = true;
    session.other_notices.retain(|(_, earlier)| !matches!(earlier, Topic::Private | Topic::Publish));
    session.other_notices.push((session.player, if publishes { Topic::Publish } else { Topic::Private }));
}

/// Opens or shuts the gallery, if he says so, and tells him who is in it.
pub fn gallery(session: &mut Session, access: Option<GalleryAccess>) {
    let player = session.player;
    let game = &mut session.game;
    if access == Some(GalleryAccess::Shut) && !game.private.gallery.shut_by.contains(&player) {
        session.memos.push(Memo::GalleryShut { game: game.id().clone(), player });
    }
    if let Some(access) = access {
        spectators::set_access(game, player, access);
    }
    session.has_private_change = true;
    session.other_notices.retain(|(_, earlier)| !matches!(earlier, Topic::Social(SocialNotice::Gallery { .. })));
    session.other_notices.push((player, spectators::describe_gallery(game, player).into()));
}
