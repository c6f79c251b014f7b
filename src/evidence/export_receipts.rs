//! The receipts in a player's mail, written out for another player to check his record against.

use std::collections::BTreeSet;

use super::game_receipt::GameReceipt;
use super::mailbox_owner::Recipients;
use super::player_evidence::PlayerEvidence;
use super::rebuild;
use crate::notation::GameId;
use crate::record::Transcript;

/// A line for each. Every player gets the same receipts, so each line says whose it is.
pub fn export_receipts(evidence: &PlayerEvidence, game: &GameId) -> Vec<String> {
    let Some(key) = evidence.first_key(game) else { return Vec::new() };
    let record = rebuild::record(&evidence.signed_mails(game, Some(key)));
    let players: BTreeSet<_> = Recipients::of(evidence, game, &Transcript::of(&record)).players().collect();
    let holder = if players.len() == 1 { players.first().copied() } else { None };
    let line = |receipt| GameReceipt { game: game.clone(), key, receipt }.to_line(holder);
    evidence.own_receipts(game, key).into_iter().map(line).collect()
}
