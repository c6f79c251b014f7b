//! Chains, seeds and faces: the scheme `galloper/1` of `docs/dice.md`.
//!
//! Every hash is of short ASCII text, so that `sha256sum` and `openssl` can repeat it.

mod chain;
mod cup;
mod digest;
pub mod seed;
#[cfg(test)]
mod tests;

pub use chain::{CHAIN_LENGTH, Chain};
pub use cup::{Cup, Dice, Die, Stream, TableDice};
pub use digest::Digest;

/// Names the scheme in every hash, and the record's format on its first line.
pub const SCHEME: &str = "galloper/1";
