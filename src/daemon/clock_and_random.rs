//! The system's clock and random numbers. No game sees any others.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::dice::Digest;
use crate::time::Timestamp;

/// By the system's clock.
pub fn now() -> Timestamp {
    Timestamp(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs()))
}

/// 32 bytes from the operating system.
pub fn entropy() -> std::io::Result<Digest> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(format!("no random numbers: {error}")))?;
    Ok(Digest(bytes))
}

/// So many hex digits, at most 64.
pub fn random_hex(digits: usize) -> std::io::Result<String> {
    Ok(format!("{:.digits$}", entropy()?.to_string()))
}
