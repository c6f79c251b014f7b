//! The configuration file and the templates that it names.

pub mod file;
pub mod servers;
pub mod source;
pub mod templates;
