//! The signed log of a game, specified in `docs/record.md`.
//!
//! The record is the truth. One [`Ledger`] writes it for the judge, and writes it again for an
//! [`Audit`], which compares the two line by line: the checker cannot disagree with the judge.

mod acceptance;
mod audit;
mod bot_seat;
mod entry;
mod ledger;
mod line_folding;
mod luck;
mod opening;
mod player;
mod prologue;
mod raw_entries;
mod secrets;
mod signature;
mod step;
#[cfg(test)]
mod tests;

pub use acceptance::{Acceptance, SaltSource};
pub use audit::{Audit, Blame, OwnGame, ThrowTrace, Witness};
pub use bot_seat::BotSeat;
#[cfg(test)]
pub use entry::KEYS;
pub use entry::{Camp, DiceMode, Entry};
#[cfg(test)]
pub use ledger::THROWS_IN_A_ROUND;
pub use ledger::{
    Action, Cloak, Ledger, MOST_UNDONE, Pending, Phase, SealedOrder, Snapshot, StoredRefusal, VOID, first_head,
    next_head,
};
pub use line_folding::{entries_on, fold, is_record};
#[cfg(test)]
pub use luck::Luck;
pub use luck::Run;
pub use opening::{Format, Invited, Opening};
pub use player::PlayerId;
pub use prologue::Prologue;
pub use raw_entries::Transcript;
pub use secrets::{SecretStore, TrueGame};
pub use signature::{Keyring, PublicKey, Receipt, SigningKey, Verifier};
pub use step::{GivenOrder, StandIns, Step, Throw};
