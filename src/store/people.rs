//! What the judge remembers of each correspondent, where he is named, and the open challenges.

use super::backend::address_index::{GAME, PERSON};
use super::backend::database::Store;
use super::error::Result;
use crate::judge::{Correspondent, Mentions, OpenChallenge};
use crate::notation::Address;

pub fn load(store: &Store, address: &Address) -> Result<Correspondent> {
    store.json(&format!("person/{}", address.mailbox()))
}

/// Everybody of whom it remembers anything.
pub fn addresses(store: &Store) -> Result<Vec<Address>> {
    store.db.scan("person/").filter_map(|found| found.map(|(mailbox, _)| mailbox.parse().ok()).transpose()).collect()
}

pub fn open_challenges(store: &Store) -> Result<Vec<OpenChallenge>> {
    store.json("seeks")
}

pub fn mentions(store: &Store, address: &Address) -> Result<Mentions> {
    let names = |start| -> Result<Vec<String>> {
        store.db.scan(&format!("mention/{} {start}", address.mailbox())).map(|found| Ok(found?.0)).collect()
    };
    Ok(Mentions {
        games: names(GAME)?.iter().filter_map(|id| id.parse().ok()).collect(),
        people: names(PERSON)?.iter().filter_map(|mailbox| mailbox.parse().ok()).collect(),
    })
}
