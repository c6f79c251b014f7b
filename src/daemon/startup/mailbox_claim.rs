//! A judge's notes in its mailbox: its claim, which keeps a second judge out, and the memos that outlive a restore.

use super::checks::StartOptions;
use crate::daemon::clock_and_random::random_hex;
use crate::daemon::error::Error;
use crate::mail::{Inbox, NoteKind};
use crate::store::{Store, StoreError, Transaction, backups, judge_identity, restore_memos};

/// A judge's hold on its mailbox.
pub struct MailboxClaim {
    id: String,
    /// Whether the judges that the mailbox now names are taken to have stopped.
    takes_over: bool,
    is_noted: bool,
}

impl MailboxClaim {
    pub fn new(store: &Store, options: StartOptions) -> Result<Self, Error> {
        let takes_over = options.afresh || options.overrides || backups::is_restored(store)?;
        let id = match judge_identity::claim(store)? {
            Some(id) if !takes_over => id,
            // A new one, so that whichever judge was there before sees that it must stop.
            _ => {
                let fresh = random_hex(16).map_err(StoreError::from)?;
                judge_identity::set_claim(store, &fresh)?;
                fresh
            }
        };
        Ok(Self { id, takes_over, is_noted: false })
    }

    /// Before each reading of the mailbox.
    pub fn renew(&mut self, store: &Store, inbox: &mut dyn Inbox) -> Result<(), Error> {
        let judges = inbox.notes(NoteKind::Judges)?;
        let earlier = judge_identity::earlier_judges(store)?;
        if judges.iter().any(|judge| *judge != self.id && !earlier.contains(judge)) {
            if !self.takes_over {
                return Err(second_judge());
            }
            judge_identity::set_earlier_judges(store, &judges)?;
        }
        if self.takes_over && !restore_memos::has_unread(store)? {
            restore_memos::pass_over(store, &inbox.notes(NoteKind::Memos)?)?;
        }
        if !judges.contains(&self.id) && !self.is_noted {
            inbox.add_note(NoteKind::Judges, &self.id)?;
        }
        self.takes_over = false;
        self.is_noted = true;
        if restore_memos::has_unread(store)? {
            let mut transaction = Transaction::default();
            restore_memos::take_in(store, &inbox.notes(NoteKind::Memos)?, &mut transaction)?;
            restore_memos::mark_read(&mut transaction);
            store.commit(transaction)?;
        }
        Ok(())
    }
}

pub fn send_memos(store: &Store, inbox: &mut dyn Inbox) -> Result<(), Error> {
    for note in restore_memos::unsent(store)? {
        inbox.add_note(NoteKind::Memos, &note)?;
        restore_memos::mark_sent(store, &note)?;
    }
    Ok(())
}

pub fn second_judge() -> Error {
    Error::Operator(
        "another judge has been reading this mailbox, and both would answer every mail; stop the other, or give one of \
         them a mailbox of its own; if this is the right judge, then run `galloper serve --override` once"
            .to_owned(),
    )
}
