//! Whether a sound record also met the checks that were asked for.

use serde::Serialize;

use super::findings::Findings;
use crate::record::{DiceMode, Ledger, Phase};

/// What the auditor was given to hold the record against.
#[derive(Clone, Copy, Serialize)]
pub struct Checks {
    pub mail: bool,
    pub sent: bool,
    pub chains: bool,
    pub receipts: bool,
}

impl Checks {
    pub fn are_met(self, ledger: &Ledger, findings: &Findings) -> bool {
        let own = &findings.own;
        // A game in play may have moved on since the player's last mail.
        let reaches_the_end =
            |reach: u64| ledger.phase() != Phase::Over || ledger.receipt().is_some_and(|it| reach >= it.entries);
        let was_told_by_chat = findings
            .chat
            .as_ref()
            .is_some_and(|chat| chat.has_opening && reaches_the_end(chat.reach) && chat.difference.is_none());
        let was_told = findings.has_invitation
            && !findings.has_gap
            && reaches_the_end(findings.reach)
            && findings.other_text.is_none()
            && findings.other_key.is_none();
        let was_sent = own.sent > 0
            && own.missing.is_empty()
            && own.doubled.is_empty()
            && own.unchecked_salts == 0
            && !findings.sent_is_an_inbox;
        let was_sealed =
            ledger.opening().dice != DiceMode::Sealed || (own.commitments > 0 && own.unchecked_commitments == 0);
        let checks = [
            (self.mail, was_told),
            (self.sent, was_sent),
            (self.sent || self.chains, was_sealed),
            (self.receipts, was_told_by_chat || (findings.chat.is_none() && !findings.told.is_empty())),
        ];
        checks.into_iter().all(|(is_asked, is_met)| is_met || !is_asked)
    }
}
