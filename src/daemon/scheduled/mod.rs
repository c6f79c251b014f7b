//! What a judge does because time has passed, with no mail to cause it.

pub mod archive;
pub mod clock_jump;
pub mod deadlines;
pub mod run_due;
