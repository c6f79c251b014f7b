//! Which games and people name a mailbox. The index is made from their text, so that it finds an address
//! in whatever field it stands.

use std::collections::BTreeSet;

use super::sled_tree::{Change, Changes, Tree};
use crate::notation::Address;
use crate::store::error::Result;

pub const GAME: &str = "game/";
pub const PERSON: &str = "person/";

/// Adds to these changes what they do to the index.
pub fn update(db: &Tree, changes: &mut Changes) -> Result<()> {
    let mut index = Vec::new();
    for (key, change) in changes.iter().filter(|(key, _)| key.starts_with(GAME) || key.starts_with(PERSON)) {
        let before = mailboxes_in(&db.get(key)?.unwrap_or_default());
        let after = if let Change::Put(json) = change { mailboxes_in(json) } else { BTreeSet::new() };
        let entry = |mailbox| format!("mention/{mailbox} {key}");
        index.extend(before.difference(&after).map(|mailbox| (entry(mailbox), Change::Discard)));
        index.extend(after.difference(&before).map(|mailbox| (entry(mailbox), Change::Put(Vec::new()))));
    }
    changes.extend(index);
    Ok(())
}

fn mailboxes_in(json: &[u8]) -> BTreeSet<String> {
    // Most of a game is its position or its secrets, far from any `@`.
    let strings = json.split(|byte| *byte == b'"').filter(|string| string.contains(&b'@'));
    let text = strings.map(String::from_utf8_lossy).collect::<Vec<_>>().join("\"");
    Address::all_in(&text).map(|address| address.mailbox()).collect()
}
