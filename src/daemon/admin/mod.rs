//! The operator's commands and reports.

pub mod doctor;
pub mod doctor_finding;
pub mod doctor_mail;
pub mod health;
pub mod ladders;
pub mod requests;
pub mod socket;
pub mod status;
