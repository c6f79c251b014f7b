//! What a judge does before it reads any mail.

pub mod checks;
pub mod mailbox_claim;
pub mod upgrade;
