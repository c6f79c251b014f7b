//! The texts and files of a mail, as the mail reader hands them to the parsers.

use std::fmt;
use std::sync::Arc;

use crate::dice::Digest;

/// The parts of a mail that may hold commands, cleaned and with the quotation gone.
#[derive(Clone, Debug, Default)]
pub struct MailTexts {
    pub body: String,
    /// Attached text files.
    pub files: Vec<String>,
    /// Those attached that are a record or name their rules, with nothing left out. A challenge may go on from one.
    pub game_files: Vec<String>,
    pub subject: String,
    /// Lines that may be the writer's or may be quoted. An order among them is asked about.
    pub doubtful: String,
    /// Lines that are taken to be somebody else's, or old. An order among them is at most suggested.
    pub passed_over: String,
    /// For a game that is played in prose: all that the writer wrote, down to his signature, and then that.
    pub prose: String,
    pub signature: String,
    /// The first line that may be part of that prose, or may be quoted. Such a game must ask.
    pub doubtful_prose: Option<String>,
    pub left_out: LeftOut,
    pub attachments: Vec<Attachment>,
}

impl MailTexts {
    /// Where commands are looked for, in turn.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        [&self.body].into_iter().chain(&self.files).chain([&self.subject]).map(String::as_str)
    }
}

/// What is in none of the texts, and the writer may have expected to be passed on.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeftOut {
    /// With his telephone number or address, or his firm's small print.
    pub signature_lines: usize,
    /// Those that were taken for a signature's by their place alone.
    pub pictures: usize,
    /// An earlier mail is quoted with nothing to show where it ends.
    pub has_unmarked_mail: bool,
}

/// A file that may be passed on.
#[derive(Clone)]
pub struct Attachment {
    /// Fit for a header and for a disk.
    pub name: String,
    /// `None` if it was damaged on the way.
    pub bytes: Option<Arc<[u8]>>,
}

impl Attachment {
    /// Of all the files in one mail, as the large providers allow. It is the size that a sender can see.
    pub const MEGABYTES: usize = 25;
}

/// With the file's hash in place of its bytes.
impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:?}", self.name, self.bytes.as_ref().map(Digest::of))
    }
}
