//! From a letter to a mail's bytes.

pub mod editing;
pub mod outgoing;
