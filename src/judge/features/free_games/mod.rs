//! The judge's side of a free game: it reads a mail as acts, keeps the secret ones, and gives each reader his share.

pub mod read_mail;
pub mod record_acts;
pub mod redact;
pub mod reports;
