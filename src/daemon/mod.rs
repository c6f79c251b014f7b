//! The program that joins mailbox, judge, store and outbox. It has the only clock and entropy that a game sees.
//!
//! `lifecycle` starts `main_loop`, which takes each mail from the inbox and hands it to one of the `roles`. A judge's
//! goes to `handler`, which commits its effects and its letters together. `sending` then empties the outbox.

mod admin;
mod backoff;
mod bot_thread;
mod config;
mod data;
mod error;
mod handler;
mod judge_upkeep;
mod lifecycle;
mod main_loop;
mod open_inbox;
mod roles;
mod scheduled;
mod sending;

mod clock_and_random;
mod startup;
#[cfg(test)]
mod tests;
mod timekeeper;

pub use self::admin::doctor::examine;
pub use self::admin::doctor_finding::Finding;
pub use self::admin::requests::{AdminAction, AdminRequest};
pub use self::admin::socket::run_admin_request;
pub use self::clock_and_random::{entropy, now, random_hex};
pub use self::config::file::Config;
pub use self::config::templates::use_templates;
pub use self::data::backup::{Backup, restore};
pub use self::data::keys::{has_key, keyring};
pub use self::data::ownership::OwnershipGuard;
pub use self::error::Error;
#[cfg(test)]
pub use self::handler::store_adapter::SEEDED_DRAWS;
pub use self::lifecycle::serve;
pub use self::main_loop::Daemon;
pub use self::startup::checks::StartOptions;
#[cfg(any(test, feature = "bench"))]
pub use self::{
    data::folder::open as open_store, handler::receive::handle_mail, handler::state::MailHandler,
    scheduled::run_due::run_due,
};
