//! Which games and people name a mailbox. The index is made from their text, so that it finds an address
//! in whatever field it stands.

use std::collections::BTreeSet;

use super::tree::Change;
use super::{Result, Store, Transaction};
use crate::judge::Mentions;
use crate::notation::Address;

const GAME: &str = "game/";
const PERSON: &str = "person/";

impl Store {
    pub fn mentions(&self, address: &Address) -> Result<Mentions> {
        let names = |start| -> Result<Vec<String>> {
            self.db.scan(&format!("mention/{} {start}", address.mailbox())).map(|found| Ok(found?.0)).collect()
        };
        Ok(Mentions {
            games: names(GAME)?.iter().filter_map(|id| id.parse().ok()).collect(),
            people: names(PERSON)?.iter().filter_map(|mailbox| mailbox.parse().ok()).collect(),
        })
    }

    /// Adds to a transaction what it does to the index.
    pub(super) fn index(&self, transaction: &mut Transaction) -> Result<()> {
        let mut index = Vec::new();
        for (key, change) in
            transaction.changes.iter().filter(|(key, _)| key.starts_with(GAME) || key.starts_with(PERSON))
        {
            let before = mailboxes_in(&self.db.get(key)?.unwrap_or_default());
            let after = if let Change::Put(json) = change { mailboxes_in(json) } else { BTreeSet::new() };
            let entry = |mailbox| format!("mention/{mailbox} {key}");
            index.extend(before.difference(&after).map(|mailbox| (entry(mailbox), Change::Discard)));
            index.extend(after.difference(&before).map(|mailbox| (entry(mailbox), Change::Put(Vec::new()))));
        }
        transaction.changes.extend(index);
        Ok(())
    }
}

fn mailboxes_in(json: &[u8]) -> BTreeSet<String> {
    // Most of a game is its position or its secrets, far from any `@`.
    let strings = json.split(|byte| *byte == b'"').filter(|string| string.contains(&b'@'));
    let text = strings.map(String::from_utf8_lossy).collect::<Vec<_>>().join("\"");
    Address::all_in(&text).map(|address| address.mailbox()).collect()
}
