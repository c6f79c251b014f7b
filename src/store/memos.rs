//! Memos on their way to the mailbox, and on their way back after a restore. As a note, a memo is its
//! ID, a space and its JSON. IDs sort by age.

use super::{Result, Store, Transaction};
use crate::judge::Memo;

pub(super) const UNREAD: &str = "memos-unread";

impl Store {
    pub fn add_memo(&self, memo: &Memo, transaction: &mut Transaction, now: u64) -> Result<()> {
        let id = format!("{now:012}-{:012}", self.next_serial()?);
        transaction.put(format!("memo-out/{id}"), "");
        transaction.put_json(format!("memo/{id}"), memo)
    }

    /// The notes that the mailbox has yet to get.
    pub fn unsent_memos(&self) -> Result<Vec<String>> {
        let note = |id: String| Ok(format!("{id} {}", self.text(&format!("memo/{id}"))?.unwrap_or_default()));
        self.db.scan("memo-out/").map(|found| note(found?.0)).collect()
    }

    pub fn memo_sent(&self, note: &str) -> Result<()> {
        let (id, json) = note.split_once(' ').unwrap_or_default();
        let mut transaction = Transaction::default();
        transaction.discard(&format!("memo-out/{id}"));
        if serde_json::from_str::<Memo>(json).is_ok_and(|memo| memo.is_personal()) {
            transaction.put(format!("memo/{id}"), "");
        }
        self.jot(transaction)
    }

    /// Every memo that it still has, as a note, for the store that is to replace it.
    pub fn memos(&self) -> impl Iterator<Item = Result<String>> + use<> {
        self.db.scan("memo/").map(|found| found.map(|(id, json)| format!("{id} {}", String::from_utf8_lossy(&json))))
    }

    pub fn has_unread_memos(&self) -> Result<bool> {
        Ok(self.db.get(UNREAD)?.is_some())
    }

    /// Those of these notes that the store does not know are to be carried out again.
    pub fn take_in_memos(&self, notes: &[String], transaction: &mut Transaction) -> Result<()> {
        for (id, json) in notes.iter().filter_map(|note| note.split_once(' ')) {
            if let Ok(memo) = serde_json::from_str::<Memo>(json)
                && self.db.get(format!("memo/{id}"))?.is_none()
            {
                transaction.put(format!("memo/{id}"), if memo.is_personal() { "" } else { json });
                transaction.put(format!("memo-in/{id}"), json);
            }
        }
        Ok(())
    }

    /// These notes are another judge's, and no restore is ever to carry them out.
    pub fn pass_over_memos(&self, notes: &[String]) -> Result<()> {
        let mut transaction = Transaction::default();
        for (id, _) in notes.iter().filter_map(|note| note.split_once(' ')) {
            if self.db.get(format!("memo/{id}"))?.is_none() {
                transaction.put(format!("memo/{id}"), "");
            }
        }
        self.commit(transaction)
    }

    /// Those that are to be carried out again, each with the name by which to discard it.
    pub fn lost_memos(&self) -> Result<Vec<(String, Memo)>> {
        let memos = self.each("memo-in/");
        memos.map(|found| found.map(|(id, memo)| (format!("memo-in/{id}"), memo))).collect()
    }
}

impl Transaction {
    pub fn memos_read(&mut self) {
        self.discard(UNREAD);
    }
}
