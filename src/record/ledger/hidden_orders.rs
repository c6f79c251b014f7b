//! Orders that the record holds as a hash, beside what they were seen to do, until the game ends.

use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::rules::Seat;

/// An order that the record has only as a hash. The nonce keeps a short one from being guessed.
#[derive(Clone, Serialize, Deserialize)]
pub struct SealedOrder {
    pub seat: Seat,
    pub nonce: Digest,
    pub order: String,
}

/// How an order is to stand in the record.
#[derive(Clone, Copy)]
pub enum Cloak {
    None,
    /// Hidden under this nonce, if its game hides such orders.
    Nonce(Digest),
    /// The true order is unknown, and has this hash. What is played is what it was seen to do.
    Hash(Digest),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct HiddenOrders {
    /// In the record's order. Those that are unknown come after them all.
    pub known: Vec<SealedOrder>,
    pub unknown: usize,
    pub are_opened: bool,
}
