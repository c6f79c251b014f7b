//! The ladders as the operator sees them.

use serde_json::{Value, json};

use crate::judge::Ladder;
use crate::store::{Store, StoreError, competitions};
use crate::time::Timestamp;

/// With addresses, which nobody but the operator sees.
pub fn ladders(store: &Store, now: Timestamp) -> Result<Value, StoreError> {
    let with_addresses = |ladder: Ladder| {
        let mut facts = json!(ladder);
        for (index, rung) in ladder.rungs.into_iter().enumerate() {
            facts["rungs"][index]["address"] = rung.mailbox.into();
        }
        facts
    };
    Ok(Ladder::all(&competitions::all_ratings(store)?, now).into_iter().map(with_addresses).collect())
}
