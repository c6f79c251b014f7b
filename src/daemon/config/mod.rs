//! The configuration file and the templates and scenarios that it names.

pub mod file;
pub mod paths_and_errors;
pub mod scenarios;
pub mod servers;
pub mod templates;
