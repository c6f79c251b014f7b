//! The way in for a mail: who sent it, which game it is for, and which handler gets each command.
//!
//! `pipeline` has the steps in order. `credentials` finds what the reply codes prove, `read_commands` reads the mail with
//! the help of `club_names`, `route` passes each command on, and `collect_effects` gathers the effects.

mod club_names;
mod collect_effects;
mod credentials;
mod list_writers_games;
mod new_games;
mod pipeline;
mod read_commands;
mod route;
mod state;

pub use self::credentials::has_good_code;
pub use self::pipeline::dispatch;
