//! Text to orders, with spans. Nothing here knows a board, or any one game.
//!
//! Reading is lax and writing strict; `grammar/` has the EBNF and its examples. Each rule set
//! builds its own orders from the parsers in [`lex`] and offers them as a [`Dialect`].

mod address;
mod afterthought;
mod commands;
mod diagnostic;
mod dialect_trait;
mod find_commands;
mod game_id;
mod header;
pub mod lex;
mod misspelling;
mod order_line;
mod order_or_prose;
mod order_splitter;
mod pieces;
mod square;
pub mod text;
mod texts_and_attachments;

pub use address::Address;
pub use afterthought::{is_a_continuation, is_an_afterthought};
pub use commands::{
    AcceptOptions, AccountCommand, BotOptions, Cancel, Challenge, Command, CompetitionCommand, Condition, Conditional,
    ConsentCommand, Correction, DiceChoice, EntryAction, GalleryAccess, Leg, Level, NameTarget, Naming, OrderResult,
    Query, ReplacedPlayer, ResignOrDraw, Seek, SocialCommand, StoredCommand, Task, Timing, TournamentFormat,
    vocabulary,
};
pub use diagnostic::{Diagnostic, InputError};
pub use dialect_trait::{Break, Dialect};
pub use find_commands::{MOST_COMMANDS, Reply, buried_order, nearly_an_order};
pub use game_id::GameId;
pub use header::Header;
pub use misspelling::Misspelling;
pub use order_line::Clause;
pub use order_or_prose::Reading;
pub use order_splitter::Cursor;
pub use pieces::{Instruction, Piece, is_meant_as_order, pieces};
pub use square::Square;
pub use texts_and_attachments::{Attachment, LeftOut, MailTexts};

/// The words on the first line of every mail that the judge sends. Whatever follows them in a reply
/// is quotation, however the mail program has marked it.
pub const MARKER: &str = "A dispatch from Galloper";

/// The words on the last line of a mail in a free game. Below them a reply is the writer's own again.
pub const END_MARKER: &str = "End of dispatch";
