//! What the benchmarks in `benches/` cannot do through the binary: make games by the thousand, and time
//! one mail apart from the mailbox.

mod bot_game;
mod bulk_games;

pub use self::bot_game::bot_game;
pub use self::bulk_games::{Choices, awaited_mail, begin, choices, copy_games, open_game, unrefused};
pub use crate::notation::GameId;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
