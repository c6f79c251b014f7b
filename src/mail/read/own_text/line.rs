//! A line of a mail, and whose it is.

use crate::mail::read::quotation::unquoted;
use crate::notation::lex::is_dash;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Own,
    /// Part of an "On ... wrote:", until it is known what that introduces.
    Attribution,
    /// Put there by a program or a provider.
    Added,
    /// Of his signature, or his firm's footer.
    Private,
    /// Marked as quoted, in whatever way.
    Quoted,
    /// Quoted, with no mark of its own.
    Unmarked,
    /// It may be his or quoted. A game in prose must ask; the search for commands goes by where it stands.
    Unsure,
    /// The same, but any game must ask.
    Doubtful,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub role: Role,
    /// The HTML has it in the element for a signature, in which people also type.
    pub is_in_signature: bool,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn has_own_words(&self) -> bool {
        self.role == Role::Own && !self.is_blank() && !is_picture(self.text)
    }
}

/// With `>`, `Ann>` or `|`.
pub fn has_quote_mark(text: &str) -> bool {
    unquoted(text).is_some() || text.trim_start().starts_with('|')
}

pub fn is_rule(text: &str) -> bool {
    let text = text.trim();
    text.chars().nth(1).is_some() && text.chars().all(|c| is_dash(c) || "_=*~#+ \u{2500}\u{2501}".contains(c))
}

/// What stands for pictures in plain text, such as `[cid:image001.png@01DA]<https://example.org>`.
pub fn is_picture(text: &str) -> bool {
    let text = text.trim();
    let mut pieces = text.split_inclusive([']', '>']).map(str::trim);
    ["[cid:", "[image:", "[signature_"].iter().any(|opening| text.starts_with(opening))
        && pieces.all(|piece| piece.starts_with(['[', '<']) && piece.ends_with([']', '>']))
}

/// A plus sign and a space say that the line is his own prose, whatever it looks like.
pub fn is_escaped(text: &str) -> bool {
    text.strip_prefix("+ ").is_some_and(|rest| !rest.starts_with(char::is_numeric))
}

/// Runs of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// `list` is in lower case, with spaces between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    let word = word.to_lowercase();
    list.split(' ').any(|known| known == word)
}

pub fn letters(text: &str) -> String {
    text.replace(|c: char| !c.is_alphanumeric(), "")
}
