//! The configuration file and the templates that it names.

pub mod file;
pub mod paths_and_errors;
pub mod servers;
pub mod templates;
