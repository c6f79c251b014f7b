//! Who is sent an invitation, and when. Nobody but the challenger hears of a game until it is known
//! that the challenge was his.

use std::mem;

use crate::judge::features::rate_limit;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{Effects, Invitation, Topic};
use crate::judge::state::{Absence, Counter};
use crate::record::{Phase, PlayerId};

/// For a game that this mail has opened. `index` is its place among the effects' games.
pub fn invite<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, index: usize) -> Result<(), S::Error> {
    invite_player(cx, effects, index, PlayerId::CHALLENGER, true)?;
    if cx.is_authenticated || cx.mail.is_vouched_for {
        return invite_the_others(cx, effects, index);
    }
    effects.games[index].game.private.awaits_proof = true;
    Ok(())
}

pub fn invite_the_others<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, index: usize) -> Result<(), S::Error> {
    for player in effects.games[index].game.players().skip(1) {
        invite_player(cx, effects, index, player, false)?;
    }
    Ok(())
}

/// Unless it `is_expected`, it is kept back from somebody who has ignored the judge's earlier mail.
pub fn invite_player<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    index: usize,
    player: PlayerId,
    is_expected: bool,
) -> Result<(), S::Error> {
    let game = &effects.games[index].game;
    if game.is_bot(player) {
        return Ok(());
    }
    let address = game.address(player).clone();
    let id = game.id().clone();
    let has_own_terms = !game.private.origin.given.is_empty() || game.ledger.opening().prologue.is_some();
    let may_be_sent = is_expected || rate_limit::allow_unsolicited(cx, effects, &address)?;
    let person = effects.correspondent(&address, cx.storage)?;
    if may_be_sent {
        let form = if has_own_terms && !person.has_played { Invitation::Bare } else { Invitation::Whole };
        effects.tell_player(index, player, Topic::Invitation(form));
    } else {
        if person.uninvited.len() < cx.context.policy.open_challenges as usize {
            person.uninvited.push(id);
        }
        effects.games[index].game.private.players[player].absence = Some(Absence::Uninvited);
    }
    Ok(())
}

/// The owner has just accepted a game, and is a stranger no more: he is sent the invitations that were kept back.
pub fn welcome<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<(), S::Error> {
    let person = effects.correspondent(&cx.owner, cx.storage)?;
    person.has_played = true;
    person.unsolicited = Counter::default();
    for id in mem::take(&mut person.uninvited) {
        let Some(index) = effects.load_game(&id, cx.storage)? else { continue };
        let game = &mut effects.games[index].game;
        let is_inviting = game.ledger.phase() == Phase::Inviting;
        let mut notices = Vec::new();
        for (player, seat) in PlayerId::enumerate(&mut game.private.players) {
            if seat.address.same_mailbox(&cx.owner) && seat.absence.take().is_some() && is_inviting {
                notices.push((player, Topic::Invitation(Invitation::Whole)));
            }
        }
        effects.tell(index, notices);
    }
    Ok(())
}
