//! What the main loop is run for: a judge, or a player's second.

pub mod judge_adapter;
pub mod role_trait;
pub mod second_adapter;
