//! Chains, seeds and faces: the scheme `galloper/1` of `docs/dice.md`.
//!
//! Every hash is of short ASCII text, so that `sha256sum` and `openssl` can repeat it.

mod call;
mod chain;
mod digest;
mod face_source;
pub mod seed_derivation;
#[cfg(test)]
mod tests;

pub use call::{Counts, DiceCall, Role};
pub use chain::{CHAIN_LENGTH, Chain};
pub use digest::Digest;
pub use face_source::{Dice, Die, LazyDice, Stream, TableDice};
pub use seed_derivation::SCHEME;
