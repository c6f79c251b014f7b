//! The commands of a mail that mean the same in every game. Each family has a file, with its parser and its
//! canonical spelling; [`Command`] joins them.

mod accept;
mod account;
mod bot_options;
mod challenge;
mod command;
mod competition;
mod correction;
mod naming;
mod pause_takeback_substitute;
mod social;
mod stored_orders;
pub mod stored_orders_reader;
mod time_control;
pub mod vocabulary;

pub use accept::{AcceptOptions, DiceChoice};
pub use account::AccountCommand;
pub use bot_options::{BotOptions, Level};
pub use challenge::Challenge;
pub use command::{Command, Query, ResignOrDraw};
pub use competition::{CompetitionCommand, EntryAction, TournamentFormat};
pub use correction::Correction;
pub use naming::{NameTarget, Naming};
pub use pause_takeback_substitute::{ConsentCommand, ReplacedPlayer};
pub use social::{GalleryAccess, Seek, SocialCommand};
pub use stored_orders::{Cancel, Condition, Conditional, Leg, OrderResult, StoredCommand, Task};
pub use time_control::Timing;
