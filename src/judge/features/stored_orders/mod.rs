//! Conditional orders, plans and standing orders: storing them, playing them when they are due, and previews.

pub mod commands;
pub mod play;
pub mod preview_odds;
