//! The judge's memory, in sled: games, the mail already handled, and the outbox.
//!
//! Everything is in one tree, so that one atomic batch can hold all that a mail does. sled keeps some
//! memory for every key, so what each mail adds is appended to a value that is already there.
//!
//! Each public module has the functions that read and change one kind of thing. `backend` is beneath them all.
//!
//! | Key | Value |
//! |---|---|
//! | `format`, `first-run`, `bookmark` | see the functions of those names |
//! | `judge`, `claim` | the IDs that tell it from another judge: in a backup; on its mailbox |
//! | `secret` | what its passes are made from |
//! | `earlier-judges`, `keys` | JSON: the claims of judges that it has taken the mailbox over from; its public keys |
//! | `memo/ID` | JSON: a memo, or nothing if only the mailbox is to keep it |
//! | `memo-out/ID`, `memo-in/ID` | nothing: the mailbox has yet to get it; JSON: it has yet to be carried out again |
//! | `memos-unread` | nothing; the mailbox may have memos that the store has forgotten |
//! | `rewrite` | nothing; the database's files still hold somebody who has been forgotten |
//! | `identities-unlearnt` | nothing; the mail that format 1 handled is known only by its delivery keys |
//! | `restored` | nothing; the store has gone back in time, and its games are not yet on hold |
//! | `game/ID` | JSON, compressed: the private state, and a snapshot that is only a cache |
//! | `record/ID/N` | page N of the record, compressed |
//! | `state/ID` | `live`, `held` or `finished` |
//! | `player/ADDRESS ID` | `live` or `finished` |
//! | `spelling/MAILBOX ADDRESS` | nothing; a seat has spelt that mailbox so |
//! | `mention/MAILBOX KEY` | nothing; that game or person has the mailbox in it |
//! | `due/TIME ID` | nothing; the game may need looking at then |
//! | `busy/ID`, `busy/ID/N` | nothing: the bot must think; a mail that is kept until it has |
//! | `unfiled/ID` | nothing; the archive's copy of this game is out of date |
//! | `person/MAILBOX` | JSON: what the judge remembers of a correspondent |
//! | `ratings/MAILBOX`, `tournament/ID` | JSON |
//! | `entries/ID` | JSON: a tournament that is taking entries, and until when |
//! | `standings` | the week in which the archive's were filed, or nothing if they are out of date |
//! | `seeks` | JSON: the open challenges |
//! | `handled/HHHH` | 16 more bytes of each delivery key and identity that begins so, of mail that has been handled |
//! | `outbox/N` | a line of JSON, then the mail; or its headers, if it is in the spool |
//! | `spool/KEY HASH`, `spooled/HASH KEY` | nothing; that key needs that file of the spool |
//! | `serials` | where N starts, in a store that was made from a backup |
//! | `undeliverable/N` | a mail that was refused, as it was in the outbox |
//! | `aside/HASH` | a mail that could not be handled, or that a second has yet to answer |
//! | `docket/ID` | JSON: why a mail is set aside or undeliverable |
//! | `balking/ADDRESS` | nothing; his own server is putting off the judge's mail |
//! | `contact/SERVER`, `sent/TIME N` | when a server last answered; the mail of the last day |
//! | `timeline` | JSON: the time when the judge last ran, and any doubt about the clock |
//! | `warnings`, `alerts` | JSON: what servers have warned of; when the operator was last mailed about each trouble |

pub mod apply_effects;
pub mod archive_queue;
pub mod atomic_file;
pub mod awaiting_second;
mod backend;
pub mod backups;
pub mod bot_queue;
pub mod clock_state;
pub mod competitions;
pub mod dead_letters;
pub mod erasure;
mod error;
pub mod games;
pub mod handled_mail;
pub mod judge_identity;
mod migration;
mod open;
pub mod outbox;
pub mod people;
pub mod restore_memos;
pub mod send_log;
pub mod server_status;

#[cfg(test)]
mod tests;

pub use self::backend::database::Store;
pub use self::backend::fsync_and_space::require_room;
pub use self::backend::transaction::Transaction;
pub use self::clock_state::{ClockDoubt, ClockState, DoubtReason, PendingShift};
pub use self::dead_letters::{DeadLetter, DeadLetterKind};
pub use self::error::StoreError;
pub use self::games::GameStatus;
pub use self::judge_identity::JUDGE_ID;
pub use self::open::open;
pub use self::outbox::{Deadline, QueuedMail, SendFailure};
pub use self::server_status::{Direction, ServerStatus, ServerTrouble};
