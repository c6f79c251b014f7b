//! The names that a scenario may give its pieces.
