//! What a person may do to all his games at once: stop his mail, change his address, or be erased.

pub mod address_change;
pub mod commands;
pub mod erase;
pub mod stop_mail;
