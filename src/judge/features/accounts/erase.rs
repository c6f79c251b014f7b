//! Erasing the address of somebody who has asked to be forgotten. No record has an address in it, only a blinded
//! mark, so every record stays valid.

use crate::judge::features::social::{publication, seeks};
use crate::judge::inputs::Storage;
use crate::judge::outputs::{Effects, Notice};
use crate::judge::state::{Game, StoredOrders};
use crate::notation::Address;

/// Takes the forgotten out of all that will be stored, and of all that will be sent but the farewell.
pub fn erase_forgotten<S: Storage>(effects: &mut Effects, storage: &S) -> Result<(), S::Error> {
    for gone in effects.forgotten.clone() {
        let is_his = |address: &Address| address.same_mailbox(&gone);
        for changed in &mut effects.games {
            erase_from_game(&mut changed.game, &gone);
        }
        for other in storage.mentions(&gone)?.people {
            let person = effects.correspondent(&other, storage)?;
            person.speaks_for.retain(|address| !is_his(address));
            person.claims.retain(|claim| !is_his(&claim.old));
            person.asked_for.take_if(|address| is_his(address));
        }
        seeks::remove_all_of(effects, &gone, storage)?;
        effects.competitions.forget_player(&gone, storage)?;
        effects.notices.retain(|notice| match notice {
            Notice::ToPerson { to, .. } | Notice::ToReader { to, .. } => !is_his(to),
            Notice::ToPlayer { .. } | Notice::ToSender(_) => true,
        });
    }
    for gone in &effects.forgotten {
        effects.correspondents.remove(&gone.mailbox());
    }
    Ok(())
}

fn erase_from_game(game: &mut Game, gone: &Address) {
    publication::withdraw_consent_of(game, gone);
    let private = &mut game.private;
    private.gallery.watchers.retain(|watcher| !watcher.same_mailbox(gone));
    if let Some(secrets) = &mut private.secrets {
        secrets.forget_addresses();
    }
    private.requests.offer.take_if(|offer| offer.to.same_mailbox(gone));
    for former in &mut private.former {
        if former.address.same_mailbox(gone) {
            former.address = Address::nobody(former.player.index());
            former.name = None;
        }
    }
    for (player, seat) in private.players.iter_mut().enumerate() {
        if seat.address.same_mailbox(gone) {
            seat.change_address(Address::nobody(player));
            seat.unsent_entries = 0;
            seat.stored_orders = StoredOrders::default();
        }
    }
}
