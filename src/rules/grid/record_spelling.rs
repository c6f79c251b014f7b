//! Squares as records spell them. Old records depend on this, so it never changes.

use crate::notation::Square;

/// Splits a square such as `c3` or `r18` off the front of the text: a small letter, and a rank of one or two
/// digits with no leading zero.
pub fn split_square(text: &[u8]) -> Option<(Square, &[u8])> {
    let [letter @ b'a'..=b'z', first @ b'1'..=b'9', rest @ ..] = text else { return None };
    let file = letter - b'a' + 1;
    match rest {
        [second @ b'0'..=b'9', rest @ ..] => Some((Square::new(file, (first - b'0') * 10 + (second - b'0')), rest)),
        _ => Some((Square::new(file, first - b'0'), rest)),
    }
}

/// Splits a separator and the square after it off the front of the text.
pub fn split_square_after(separator: u8, text: &[u8]) -> Option<(Square, &[u8])> {
    split_square(text.strip_prefix(&[separator])?)
}
