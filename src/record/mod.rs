//! The signed log of a game, specified in `docs/record.md`.
//!
//! The record is the truth. One [`Ledger`] writes it for the judge, and writes it again for an
//! [`Audit`], which compares the two line by line: the checker cannot disagree with the judge.

mod audit;
mod automaton;
mod entry;
mod keys;
mod ledger;
mod lines;
mod luck;
mod opening;
mod replay;
mod step;
#[cfg(test)]
mod tests;
mod transcript;

pub use audit::{Audit, Blame, ThrowTrace, Witness};
pub use automaton::BotSeat;
#[cfg(test)]
pub use entry::KEYS;
pub use entry::{Camp, DiceMode, Entry, SaltSource};
pub use keys::{Keyring, PublicKey, Receipt, SigningKey, Verifier};
#[cfg(test)]
pub use ledger::THROWS_IN_A_ROUND;
pub use ledger::{
    Acceptance, Backstage, Ledger, Pending, Phase, Round, SealedOrder, SecretEntry, Snapshot, VOID, first_head,
    next_head,
};
pub use lines::{entries_on, fold, is_record};
pub use luck::{Luck, Run};
pub use opening::{Invited, Opening};
pub use step::{Proof, Step, Throw};
pub use transcript::Transcript;
