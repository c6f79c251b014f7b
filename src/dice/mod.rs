//! Chains, seeds and faces: the scheme `galloper/1` of `docs/dice.md`.
//!
//! Every hash is of short ASCII text, so that `sha256sum` and `openssl` can repeat it.

mod chain;
mod digest;
mod faces;
pub mod seed;
#[cfg(test)]
mod tests;

pub use chain::{CHAIN_LENGTH, Chain};
pub use digest::Digest;
pub use faces::{Dice, Die, LazyDice, Stream, TableDice};
pub use seed::SCHEME;
