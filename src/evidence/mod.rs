//! Checks a record against a player's own mail.
//!
//! A record alone shows that the judge kept to its own story. The mail shows that this is the story
//! that it told at the time, and that the orders and salts in it are the ones that were sent.

mod audit;
mod chat;
mod comparison;
mod export_receipts;
mod findings;
mod game_receipt;
mod judge_mail;
mod mail_proof;
mod mail_summary;
mod mailbox_owner;
mod mailbox_reader;
mod player_evidence;
mod rebuild;
mod requested_checks;
mod sent_mail;

pub use self::audit::{audit_record, audit_without_record};
pub use self::chat::CHAT_HEADING;
pub use self::export_receipts::export_receipts;
pub use self::findings::Findings;
pub use self::game_receipt::GameReceipt;
pub use self::judge_mail::JudgeMail;
pub use self::mail_proof::MailProof;
pub use self::mail_summary::{MailOrigin, MailSummary};
pub use self::player_evidence::{MailFolder, PlayerEvidence, SavedCommitments};
pub use self::rebuild::extend_record;
pub use self::requested_checks::Checks;
pub use self::sent_mail::SentMailWitness;
