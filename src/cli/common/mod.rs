//! What several commands share.

pub mod daemon_setup;
pub mod input;
pub mod judge_args;
pub mod outcome;
pub mod playouts;
pub mod progress;
pub mod safe_file_write;
