//! What the judge privately keeps about each player of a game.

use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::stored_orders::StoredOrders;
use super::time_zone::Zone;
use crate::notation::{Address, Timing};
use crate::record::PlayerId;
use crate::time::Timestamp;

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub address: Address,
    /// Rises when his own mail moves the game on, and when the position changes. It is then the number
    /// of entries in the record, so an audit can tell which position a mail answered.
    pub prompt: u64,
    /// How many of the record's last entries no mail has yet carried to him.
    #[serde(deserialize_with = "count_of_entries", rename = "untold")]
    pub unsent_entries: usize,
    /// Rises when the seat changes its address, or its tokens have lapsed or are spent. That kills them all.
    #[serde(rename = "tenancy")]
    pub token_generation: u32,
    /// When his tokens were last made afresh.
    #[serde(default, rename = "renewed")]
    pub tokens_renewed_at: Timestamp,
    /// When a mail of his last added to the record.
    #[serde(default, rename = "heard")]
    pub last_heard_at: Timestamp,
    /// In an umpired game: a turn went on without him, and he has not been heard since.
    #[serde(default)]
    pub was_late: bool,
    /// He has agreed that this game be published.
    #[serde(default)]
    pub publishes: bool,
    pub absence: Option<Absence>,
    /// When he is to be written to again, for a letter that came back; and how often he has been.
    #[serde(default)]
    pub resend_at: Option<Timestamp>,
    #[serde(default)]
    pub resends: u32,
    /// How many have held the seat before him.
    #[serde(rename = "succession")]
    pub predecessors: u32,
    pub clock: Clock,
    /// Looked up for each letter.
    #[serde(skip)]
    pub zone: Zone,
    /// The orders that he has left with the judge.
    #[serde(default, rename = "book")]
    pub stored_orders: StoredOrders,
    /// What `yes` would stand for, in reply to the letter that offered it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
    /// Sent before the game began, and sealed when it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub early_deployment: Option<String>,
    /// The prompt that his first sealed order of this turn answered. Any token since then will do to change it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sealed_at: Option<u64>,
}

impl Player {
    pub fn new(address: Address, timing: Timing) -> Self {
        Self {
            address,
            prompt: 0,
            unsent_entries: 0,
            token_generation: 0,
            tokens_renewed_at: Timestamp::EPOCH,
            last_heard_at: Timestamp::EPOCH,
            was_late: false,
            publishes: false,
            absence: None,
            resend_at: None,
            resends: 0,
            predecessors: 0,
            clock: Clock::new(timing),
            zone: Zone::default(),
            stored_orders: StoredOrders::default(),
            guess: None,
            early_deployment: None,
            sealed_at: None,
        }
    }

    /// Every token that went to the old address dies.
    pub fn change_address(&mut self, address: Address) {
        self.address = address;
        self.token_generation += 1;
        self.guess = None;
    }
}

/// Database format 1 has the entries themselves.
fn count_of_entries<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    Ok(match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Array(entries) => entries.len(),
        number => number.as_u64().unwrap_or_default() as usize,
    })
}

/// Why a player is not hearing from the judge.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Absence {
    /// His invitation is kept back until he answers an earlier one.
    Uninvited,
    Stopped,
    Bounced,
}

/// Somebody who has given up his seat to a substitute.
#[derive(Serialize, Deserialize)]
pub struct FormerPlayer {
    pub player: PlayerId,
    pub address: Address,
    pub name: Option<String>,
    pub publishes: bool,
}
