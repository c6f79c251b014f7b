//! One mail's commands for one game, from a player who has shown a token.
//!
//! A [`Session`] is opened; `commands` carries out each command, or `free_game_mail` the whole mail of a free game; and
//! `close` signs what was written and says who is told what.
//!
//! Commands are carried out in turn and never undone. So a die that has fallen stands even when
//! the next line is refused, and no line can be made to depend on a die that is then taken back.

pub mod close;
pub mod commands;
pub mod free_game_mail;
pub mod orders;
mod privacy;
mod sealed_orders;
mod state;

pub use self::state::Session;
