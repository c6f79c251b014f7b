//! How much of a mail is read. Each limit is far above real use; `docs/mail.md` lists them.

use crate::notation::Attachment;
use crate::reason::{Reason, reason};

/// Files grow by over a third in a mail, so this is room for [`Attachment::MEGABYTES`] of them.
pub const LARGEST_MAIL: usize = 36 << 20;
/// Of the mail's own headers, or of one part's.
pub const LONGEST_HEADERS: usize = 256 << 10;
pub const MOST_PARTS: usize = 200;
pub const DEEPEST_PART: usize = 20;
pub const DEEPEST_HTML: usize = 500;
pub const MOST_ATTRIBUTES: usize = 10_000;
/// Of all the text, with its quotation and its markup.
pub const LONGEST_TEXT: usize = 2 << 20;
const MOST_LINES: usize = 50_000;
/// Of what the writer wrote himself, which is all that is parsed.
pub const MOST_OWN_LINES: usize = 5_000;
const MOST_OWN_CHARACTERS: usize = 200_000;
const LONGEST_LINE: usize = 10_000;

/// What one mail has used of the limits that its parts share.
#[derive(Default)]
pub struct TextBudget {
    bytes: usize,
}

impl TextBudget {
    pub fn spend(&mut self, text: &[u8]) -> Result<(), Reason> {
        self.bytes += text.len();
        if self.bytes > LONGEST_TEXT { Err(too_much_text()) } else { Ok(()) }
    }
}

pub fn too_large() -> Reason {
    reason!("mail.too_large", megabytes = Attachment::MEGABYTES)
}

pub fn too_much_text() -> Reason {
    reason!("reading.too_much_text", megabytes = LONGEST_TEXT >> 20)
}

pub fn check_lines(text: &str) -> Result<(), Reason> {
    match text.lines().nth(MOST_LINES) {
        Some(_) => Err(reason!("reading.too_many_lines", most = MOST_LINES)),
        None => Ok(()),
    }
}

pub fn check_own<'a>(texts: impl Iterator<Item = &'a String>) -> Result<(), Reason> {
    let mut characters = 0;
    for (index, line) in texts.flat_map(|text| text.lines()).filter(|line| !line.trim().is_empty()).enumerate() {
        let length = line.chars().count();
        characters += length;
        if length > LONGEST_LINE {
            return Err(reason!("reading.long_line", most = LONGEST_LINE));
        }
        if index >= MOST_OWN_LINES || characters > MOST_OWN_CHARACTERS {
            return Err(reason!("reading.too_long", lines = MOST_OWN_LINES, characters = MOST_OWN_CHARACTERS));
        }
    }
    Ok(())
}
