//! Text to orders, with spans. Nothing here knows a board, or any one game.
//!
//! Reading is lax and writing strict; `grammar/` has the EBNF and its examples. Each rule set
//! builds its own orders from the parsers in [`lex`] and offers them as a [`Dialect`].

mod address;
mod answer;
mod challenge;
mod clause;
mod command;
mod company;
mod contest;
mod cursor;
mod fault;
mod favour;
mod forethought;
mod header;
pub mod lex;
mod naming;
mod personal;
mod reply;
mod roster;
mod sparring;
mod square;
pub mod text;
mod timing;
pub mod vocabulary;

pub use address::Address;
pub use answer::{AcceptOptions, DiceChoice};
pub use challenge::Challenge;
pub use clause::Clause;
pub use command::{Command, GameId, Query, ResignOrDraw};
pub use company::{Door, Seek, SocialCommand};
pub use contest::{CompetitionCommand, EntryAct, TournamentFormat};
pub use cursor::Cursor;
pub use fault::{Diagnostic, InputError, Reading};
pub use favour::{ConsentCommand, Whom};
pub use forethought::{Cancel, Condition, Conditional, Fate, Leg, StoredCommand};
pub use header::Header;
pub use naming::{NameTarget, Naming};
pub use personal::AccountCommand;
pub use reply::{Attachment, Instruction, MailTexts, Reply, is_meant_as_order};
pub use roster::Roster;
pub use sparring::{BotOptions, Level};
pub use square::Square;
pub use timing::Timing;

/// The words on the first line of every mail that the judge sends. Whatever follows them in a reply
/// is quotation, however the mail program has marked it.
pub const MARKER: &str = "A dispatch from Galloper";

/// The words on the last line of a mail in a free game. Below them a reply is the writer's own again.
pub const END_MARKER: &str = "End of dispatch";

/// What stands between an order and the text that may be more of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Break {
    /// A new line in a file.
    File,
    /// A new line in a mail, where a program may have broken a long one.
    Mail,
    /// A blank line or a semicolon in a mail: the writer's own doing.
    Pause,
}

/// The orders of one rule set, or of any, as far as they can be read with no board.
pub trait Dialect {
    /// One order, tidied.
    fn read(&self, text: &str) -> Reading<String>;

    /// Whether the line `next` belongs to `order`, as a row of a diagram does.
    fn continues(&self, order: &str, next: &str, between: Break) -> bool;
}
