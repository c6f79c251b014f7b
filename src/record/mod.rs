//! The signed log of a game, specified in `docs/record.md`.
//!
//! The record is the truth. One [`Ledger`] writes it for the judge, and writes it again for an
//! [`Audit`], which compares the two line by line: the checker cannot disagree with the judge.

mod audit;
mod entry;
mod keys;
mod ledger;
mod lines;
mod opening;
mod step;
#[cfg(test)]
mod tests;

pub use audit::Audit;
pub use entry::{Camp, SaltSource};
pub use keys::{PublicKey, Receipt, SigningKey};
pub use ledger::{Acceptance, Ledger, Minutes, Secret};
pub use lines::is_record;
pub use opening::{Invited, Opening};
pub use step::{Step, Throw};
