//! What a player's mail added to an audit.

use std::collections::BTreeMap;

use serde::Serialize;

use super::chat::ChatFindings;
use super::sent_mail::SentFindings;
use crate::record::{PlayerId, PublicKey};

/// Players are numbered from 1.
#[derive(Default, Serialize)]
pub struct Findings {
    /// The judge's mails about the game that had a good signature, and those that had none.
    #[serde(rename = "dispatches")]
    pub signed_mails: usize,
    pub disregarded: usize,
    /// Those of the good ones that had lost their headers, so that only their text was read.
    pub bare: usize,
    /// How many of the record's entries the receipts in the mail cover.
    pub reach: u64,
    /// Whose mail or chains these are, by the marks in the record.
    pub players: Vec<usize>,
    /// Other players' receipts, and how many entries each of those players was told of.
    pub receipts: usize,
    pub told: BTreeMap<usize, u64>,
    /// Receipts that are the player's own, or do not say whose they are.
    #[serde(rename = "idle_receipts")]
    pub unused_receipts: usize,
    /// Whether the mail has the signature that the judge gave before it saw any salt.
    pub has_invitation: bool,
    #[serde(flatten)]
    pub own: SentFindings,
    pub sent_is_an_inbox: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<ChatFindings>,
    /// How the text of a mail, which is not signed, differs from what is.
    pub other_text: Option<String>,
    /// Another key that has signed mail about a game of this ID, beside the record's.
    pub other_key: Option<PublicKey>,
    /// With no record: whether a mail is missing, and how many throws after the gap could still be checked.
    pub has_gap: bool,
    #[serde(rename = "loose_throws")]
    pub throws_after_gap: usize,
}

impl Findings {
    /// `holder` counts from 0.
    pub(super) fn add_others_receipt(&mut self, entries: u64, holder: Option<PlayerId>) {
        match holder.map(|holder| holder.number()) {
            // Unless it is known who the player is, the receipt could be his own.
            Some(holder) if !self.players.is_empty() && !self.players.contains(&holder) => {
                let told = self.told.entry(holder).or_default();
                *told = entries.max(*told);
                self.receipts += 1;
            }
            _ => self.unused_receipts += 1,
        }
    }
}
