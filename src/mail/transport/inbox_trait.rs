//! What the daemon asks of a mailbox, whether it is on a server or in a Maildir.

use std::time::Duration;

use super::error::MailError;
use super::waker::Waker;
use crate::mail::mime;
use crate::notation::text;
use crate::time::{Seconds, Timestamp};

/// How much of a mail is read when only its headers are wanted.
pub const START_BYTES: usize = 64 * 1024;
pub const TOO_OLD: &str = "it is from before the judge first ran";
pub const JUNK: &str = "it is in a junk folder, and has no good reply code";
/// How long before the first run a mail may have come, and still be read.
const OWNERS_LOOK_BACK: Seconds = Seconds::days(7);
const GUESTS_LOOK_BACK: Seconds = Seconds::days(30);

/// A mail as it came from the mailbox.
#[derive(Default)]
pub struct Arrival {
    pub raw: Vec<u8>,
    /// If so, `raw` is only its start.
    pub is_oversized: bool,
    /// Why the mailbox would not give it up. `raw` is then its headers, or nothing.
    pub unfetched: Option<String>,
    /// What a judge has left on it. If the store does not know a marked mail, the store has gone back in time.
    pub mark: Option<Mark>,
    /// When it reached the mailbox, in seconds since 1970.
    pub arrived: Option<Timestamp>,
    /// The mailbox's own name for it, where that can never change.
    pub name: Option<String>,
    /// For [`Inbox::offer_again`].
    pub place: String,
    /// How far the mailbox has been read once this is handled. It is stored with the mail's effects.
    pub bookmark: Option<String>,
}

/// What the mailbox remembers of a mail, for the day when the store has forgotten it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Judged,
    /// Judged, and it added nothing to any record.
    Idle,
}

/// Notes that a judge keeps with its mailbox, where they outlive both its data and a tidying of the inbox.
#[derive(Clone, Copy, PartialEq)]
pub enum NoteKind {
    /// The ID of each judge that has read the mailbox.
    Judges,
    /// What no restore may undo.
    Memos,
}

impl NoteKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Judges => "galloper-judges",
            Self::Memos => "galloper-memos",
        }
    }
}

/// What came of a look in the junk folders.
#[derive(Clone, Copy, Default)]
pub struct JunkOutcome {
    pub is_mail_waiting: bool,
    /// A reply may still be there. An alert says why.
    pub has_failed: bool,
}

pub trait Inbox {
    /// The oldest mail not yet dealt with. It is offered again until [`Inbox::done`].
    fn next(&mut self) -> Result<Option<Arrival>, MailError>;

    /// Called only once the mail's effects are safe on disk. A mail that could not be fetched is not marked.
    fn done(&mut self, mark: Mark) -> Result<(), MailError>;

    /// For a mail that could not be fetched. Says whether it is still there.
    fn offer_again(&mut self, place: &str) -> Result<bool, MailError>;

    /// How far it has been read, when no mail is waiting.
    fn bookmark(&self) -> Option<String>;

    /// Moves the junk that `is_wanted` to the inbox; that is shown each mail's start.
    fn rescue_junk(&mut self, is_wanted: &mut dyn FnMut(&[u8]) -> bool) -> Result<JunkOutcome, MailError>;

    /// Returns when there may be new mail, the time is up, or the waker wakes it.
    fn wait(&mut self, longest: Duration, waker: &Waker) -> Result<(), MailError>;

    /// The time by a clock that is not this machine's, if it has one.
    fn time(&mut self) -> Result<Option<Timestamp>, MailError>;

    /// For when the time of the first run turns out to have been wrong.
    fn set_access(&mut self, access: Access);

    /// What the operator should be told, of all that has been seen since the last call.
    fn alerts(&mut self) -> Vec<String>;

    /// Whether any mail in it bears a judge's mark.
    fn has_marks(&mut self) -> Result<bool, MailError>;

    /// Oldest first.
    fn notes(&mut self, note_kind: NoteKind) -> Result<Vec<String>, MailError>;

    /// `note` is one line. A server that will not keep it is warned of, and is no error.
    fn add_note(&mut self, note_kind: NoteKind, note: &str) -> Result<(), MailError>;
}

/// By what right a mailbox is read. Either way, mail from long before the first run is left alone:
/// the mailbox may have been somebody's before.
#[derive(Clone, Copy)]
pub enum Access {
    /// It is the judge's own, and mail is marked when it has been dealt with.
    Owner { first_run: Timestamp },
    /// It is a player's, and nothing in it is touched.
    Guest { first_run: Timestamp },
}

impl Access {
    /// Times are seconds since 1970.
    pub(super) fn ignores(self, arrived: Timestamp, was_read: bool) -> bool {
        match self {
            Self::Owner { first_run } if was_read => arrived < first_run,
            _ => arrived < self.earliest(),
        }
    }

    /// The arrival of the oldest mail that it could read.
    pub(super) fn earliest(self) -> Timestamp {
        match self {
            Self::Owner { first_run } => first_run - OWNERS_LOOK_BACK,
            Self::Guest { first_run } => first_run - GUESTS_LOOK_BACK,
        }
    }

    pub(super) fn is_guest(self) -> bool {
        matches!(self, Self::Guest { .. })
    }
}

/// By the last part of its name, for a server that does not say.
pub fn is_junk_folder(name: &str) -> bool {
    const NAMES: [&str; 22] = [
        "junk",
        "junk e-mail",
        "junk email",
        "junk mail",
        "junk-e-mail",
        "spam",
        "bulk",
        "bulk mail",
        "spamverdacht",
        "unerw\u{fc}nscht",
        "courrier ind\u{e9}sirable",
        "ind\u{e9}sirables",
        "pourriel",
        "correo no deseado",
        "posta indesiderata",
        "lixo eletr\u{f4}nico",
        "ongewenste e-mail",
        "skr\u{e4}ppost",
        "roskaposti",
        "\u{441}\u{43f}\u{430}\u{43c}",
        "\u{8ff7}\u{60d1}\u{30e1}\u{30fc}\u{30eb}",
        "\u{5783}\u{573e}\u{90ae}\u{4ef6}",
    ];
    NAMES.contains(&&*name.rsplit(['/', '.']).next().unwrap_or(name).to_lowercase())
}

/// `raw` is the mail, or its start.
pub fn log_passed_over(raw: &[u8], why: &str) {
    const LONGEST: usize = 100;
    let headers = mime::headers(raw);
    let address = headers.as_ref().and_then(|headers| headers.from()?.first()?.address());
    let written = address.or_else(|| headers.as_ref()?.header_raw("From")).unwrap_or("nobody");
    let from: String = text::one_line(&text::clean(written)).chars().take(LONGEST).collect();
    tracing::info!(%from, "passed over a mail: {why}");
}
