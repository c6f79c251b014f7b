//! What a judge does with one mail. It goes through `receive`, `judge_mail`, `commit` and `compose`, in that order.

pub mod after_restore;
pub mod bot_turns;
pub mod commit;
pub mod compose;
pub mod crash_loop_guard;
pub mod judge_mail;
pub mod late_letters;
pub mod receive;
pub mod received;
pub mod skip_damaged;
pub mod state;
pub mod store_adapter;
