//! The operator's commands and reports.

pub mod doctor;
pub mod finding;
pub mod health;
pub mod ladders;
pub mod requests;
pub mod socket;
pub mod status;
pub mod test_mail;
