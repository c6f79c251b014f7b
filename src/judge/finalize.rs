//! The last steps for any effects, whatever caused them, before they are stored and sent.

use std::mem;

use super::features::accounts::erase;
use super::features::bot::deferred_reports;
use super::features::clocks::leave;
use super::features::competitions::{results, write_notices};
use super::features::social::spectators;
use super::inputs::{Context, Storage};
use super::outputs::{ChangedGame, Effects, Invitation, Notice, Topic};
use super::restore_memos;
use crate::record::PlayerId;
use crate::time::Timestamp;

/// Adds all that follows from the effects: results, letters to spectators, fresh tokens and memos. Drops the notices
/// that must not go. `message_id` is that of the mail in hand, if there is one.
pub fn finalize<S: Storage>(
    context: &Context,
    effects: &mut Effects,
    message_id: Option<&str>,
    storage: &S,
) -> Result<(), S::Error> {
    deferred_reports::defer(effects, message_id);
    results::count_all(effects, storage, context.now)?;
    write_notices::write_all(context, effects, storage)?;
    count_unsent_entries(effects);
    leave::carry_into_new_games(effects, storage, context.now)?;
    spectators::tell_all(effects, storage, context.now)?;
    erase::erase_forgotten(effects, storage)?;
    prepare_notices(effects, storage, context.now)?;
    restore_memos::write_memos(effects, storage)
}

fn count_unsent_entries(effects: &mut Effects) {
    for changed in &mut effects.games {
        let players = &mut changed.game.private.players;
        for player in players.iter_mut() {
            player.unsent_entries += changed.pending.entries.len();
        }
        changed.unsent_entries = players.iter().map(|player| player.unsent_entries).collect();
    }
}

/// Drops the notices to players who have stopped their mail, and those that a replay sent the first time.
fn prepare_notices<S: Storage>(effects: &mut Effects, storage: &S, now: Timestamp) -> Result<(), S::Error> {
    for notice in mem::take(&mut effects.notices) {
        if let Notice::ToPlayer { game: index, player, topic } = &notice {
            let address = effects.games[*index].game.address(*player);
            let (has_stopped, zone) =
                effects.read_correspondent(address, storage, |person| (person.has_stopped, person.zone()))?;
            let changed = &mut effects.games[*index];
            if changed.game.have_tokens_lapsed(*player, now) {
                changed.game.renew_tokens(*player, now);
                changed.is_changed = true;
            }
            changed.game.private.players[*player].zone = zone;
            if has_stopped {
                continue;
            }
            note_entries_sent(changed, *player, topic);
        }
        let is_apology = effects.is_apology && matches!(notice.topic(), Topic::Refusal { .. });
        if !effects.is_replay || is_apology {
            effects.notices.push(notice);
        }
    }
    Ok(())
}

/// A letter carries the entries that its reader lacks. But those hold the challenger's own terms, which a stranger
/// must ask for.
fn note_entries_sent(changed: &mut ChangedGame, player: PlayerId, topic: &Topic) {
    let is_to_a_stranger = match topic {
        Topic::Invitation(Invitation::Bare) => true,
        Topic::Refusal { .. } => !changed.game.ledger.has_accepted(player),
        _ => false,
    };
    let unsent_entries = &mut changed.game.private.players[player].unsent_entries;
    if is_to_a_stranger {
        changed.unsent_entries[player] = 0;
    } else if *unsent_entries > 0 {
        *unsent_entries = 0;
        changed.is_changed = true;
    }
}
