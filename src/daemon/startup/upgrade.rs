//! Once after an upgrade from database format 1: learns the identities of the mail that was handled before it.
//!
//! That format's identities were made from what its reader took from a mail, and cannot be worked out again. Its
//! delivery keys can. So each mail in the inbox whose key the store knows is given an identity of the present form.

use crate::daemon::error::Error;
use crate::dice::Digest;
use crate::mail::{self, Inbox, Mark, Waker};
use crate::store::{Store, Transaction, handled_mail};

/// `inbox` must be a guest's with no bookmark, so that it offers every mail and marks none. Nothing is judged.
/// If this is cut short, the store still asks for it.
pub fn learn_identities(store: &Store, inbox: &mut dyn Inbox, waker: &Waker) -> Result<(), Error> {
    tracing::info!("reading the inbox once, so that mail from before the upgrade is known if it comes again");
    while let Some(arrival) = inbox.next()? {
        if waker.is_stopping() {
            return Ok(());
        }
        if handled_mail::contains(store, mail::delivery_key(Digest::of(&arrival.raw), arrival.name.as_deref()))?
            && let Some(identity) = mail::identity(&arrival.raw)
            && !handled_mail::contains(store, identity)?
        {
            handled_mail::add_unsynced(store, identity)?;
        }
        inbox.done(Mark::Judged)?;
    }
    let mut transaction = Transaction::default();
    handled_mail::identities_learnt(&mut transaction);
    Ok(store.commit(transaction)?)
}
