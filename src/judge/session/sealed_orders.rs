//! Orders that stay hidden until the turn is played: sealing one, changing it, and a deployment that comes early.

use std::mem;

use super::state::{Change, Session};
use crate::judge::state::{Game, chain_links};
use crate::notation::InputError;
use crate::reason::{Reason, reason};
use crate::record::SealedOrder;
use crate::rules::Seat;

/// The writer's own, which takes the place of any that he has sealed for this turn.
pub fn seal_for_writer(session: &mut Session, seat: Seat, order: &str) -> Result<Change, Reason> {
    if session.has_sealed && session.game.ledger.may_change_seal(seat) {
        return Err(reason!("judge.two_sealed_orders"));
    }
    let replaced = session.game.sealed_order(session.player).map(|earlier| earlier.order.clone());
    let change = seal(session, seat, order.to_owned())?;
    session.has_sealed = true;
    session.report.replaced_order = replaced;
    if session.game.ledger.may_change_seal(seat) {
        session.game.private.players[session.player].sealed_at.get_or_insert(session.answered_prompt);
    }
    Ok(change)
}

/// The last of a turn's sealed orders opens them all.
fn seal(session: &mut Session, seat: Seat, order: String) -> Result<Change, Reason> {
    let Game { private, ledger } = &mut session.game;
    let nonce = private.nonce(ledger);
    let secret = SealedOrder { seat, nonce, order };
    ledger.seal(seat, ledger.seal_of(&secret), &mut session.pending)?;
    private.sealed.retain(|earlier| earlier.seat != seat);
    private.sealed.push(secret);
    if !ledger.state().is_ready_to_open() {
        return Ok(Change::Private);
    }
    let mut secrets = mem::take(&mut private.sealed);
    secrets.sort_by_key(|secret| secret.seat);
    ledger
        .open_seals(&secrets, &mut chain_links(&private.chain), &mut session.pending)
        .map_err(|error| error.reason)?;
    private.keep_hidden_orders(ledger);
    Ok(Change::Position)
}

/// Keeps a deployment from a mail that was written before the game began. `None` if the order is no such thing.
pub fn keep_early_deployment(session: &mut Session, text: &str) -> Option<Result<(), InputError>> {
    let Game { private, ledger } = &mut session.game;
    if session.before.status.has_begun || ledger.is_finished() {
        return None;
    }
    // If this very mail has drawn the lot, he has not seen it.
    let seat = ledger.promised_seat(session.player).unwrap_or(Seat(0));
    let order = match ledger.state().judged()?.early_deployment(seat, text)? {
        Ok(order) => order,
        Err(error) => return Some(Err(error)),
    };
    let refuse = |reason| Some(Err(InputError::of(text, reason)));
    if !ledger.has_accepted(session.player) {
        return refuse(reason!("judge.accept_before_deploying"));
    }
    if mem::replace(&mut session.has_sealed, true) {
        return refuse(reason!("judge.two_sealed_orders"));
    }
    session.report.replaced_order = private.players[session.player].early_deployment.replace(order);
    session.has_private_change = true;
    Some(Ok(()))
}

/// As soon as the game takes orders.
pub fn seal_early_deployments(session: &mut Session) {
    for player in session.game.players() {
        if !session.game.takes_orders() {
            return;
        }
        let Game { private, ledger } = &mut session.game;
        // One that cannot be sealed is dropped, and its player is asked as usual.
        if let Some(written) = private.players[player].early_deployment.take()
            && let (Some(game), Some(seat)) = (ledger.state().judged(), ledger.seat_of(player))
            && let Some(Ok(order)) = game.early_deployment(seat, &written)
            && let Ok(change) = seal(session, seat, order)
        {
            session.note_change(change);
        }
    }
}
