//! Text to orders, with spans. Nothing here knows a board, or any one game.
//!
//! Reading is lax and writing strict; `grammar/` has the EBNF and its examples. Each rule set
//! builds its own orders from the parsers in [`lex`] and offers them as a [`Dialect`].

mod address;
mod clause;
mod commands;
mod cursor;
mod diagnostic;
mod dialect;
mod game_id;
mod header;
pub mod lex;
mod mail_texts;
mod misspelling;
mod reading;
mod reply;
mod roster;
mod square;
pub mod text;

pub use address::Address;
pub use clause::Clause;
pub use commands::{
    AcceptOptions, AccountCommand, BotOptions, Cancel, Challenge, Command, CompetitionCommand, Condition, Conditional,
    ConsentCommand, DiceChoice, EntryAction, GalleryAccess, Leg, Level, NameTarget, Naming, OrderResult, Query,
    ReplacedPlayer, ResignOrDraw, Seek, SocialCommand, StoredCommand, Timing, TournamentFormat, vocabulary,
};
pub use cursor::Cursor;
pub use diagnostic::{Diagnostic, InputError};
pub use dialect::{Break, Dialect};
pub use game_id::GameId;
pub use header::Header;
pub use mail_texts::{Attachment, MailTexts};
pub use misspelling::Misspelling;
pub use reading::Reading;
pub use reply::{Instruction, Reply, is_meant_as_order};
pub use roster::Roster;
pub use square::Square;

/// The words on the first line of every mail that the judge sends. Whatever follows them in a reply
/// is quotation, however the mail program has marked it.
pub const MARKER: &str = "A dispatch from Galloper";

/// The words on the last line of a mail in a free game. Below them a reply is the writer's own again.
pub const END_MARKER: &str = "End of dispatch";
