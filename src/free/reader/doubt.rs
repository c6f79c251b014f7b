//! Something in a mail that is not wholly understood.

use nom::Offset;

use crate::notation::{Diagnostic, InputError};
use crate::reason::Reason;

/// Its texts are slices of the mail.
pub struct Doubt<'t> {
    at: &'t str,
    /// Boxed, for every reader hands a doubt back.
    reason: Box<Reason>,
    /// A part of the same line, and what was probably meant by it.
    guess: Option<(&'t str, String)>,
}

impl<'t> Doubt<'t> {
    pub fn new(at: &'t str, reason: Reason) -> Self {
        Self { at, reason: reason.into(), guess: None }
    }

    pub fn guessing(self, written: &'t str, meant: Option<String>) -> Self {
        Self { guess: meant.map(|meant| (written, meant)), ..self }
    }

    /// Its guess is for the whole line.
    pub fn in_mail(self, whole: &str) -> Box<Diagnostic> {
        let at = self.at.trim();
        let line_start = whole[..whole.offset(at)].rfind('\n').map_or(0, |newline| newline + 1);
        let line = whole[line_start..].split('\n').next().unwrap_or_default();
        let guess = self.guess.and_then(|(written, meant)| {
            let start = whole.offset(written).checked_sub(line_start)?;
            Some(format!("{}{meant}{}", line.get(..start)?, line.get(start + written.len()..)?))
        });
        let error = InputError::of(at, *self.reason);
        let error = match guess {
            Some(guess) => error.guessing(guess),
            None => error,
        };
        Diagnostic::new(whole, at, error)
    }
}
