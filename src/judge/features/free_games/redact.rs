//! Taking reply codes and mail addresses out of what people write.

use crate::judge::state::{Pass, Token};
use crate::notation::Address;

/// Text as a record may have it: with no reply code, and unless `keeps_addresses` with no address.
pub fn redact(text: &str, keeps_addresses: bool) -> String {
    let mut redacted = String::new();
    for piece in text.split_inclusive(|c| !is_word_character(c)) {
        let word = piece.trim_end_matches(|c| !is_word_character(c) || c == '.');
        if is_reply_code(word) {
            redacted.push_str("[code]");
        } else if !keeps_addresses && is_address(word) {
            redacted.push_str("[address]");
        } else {
            redacted.push_str(word);
        }
        redacted.push_str(&piece[word.len()..]);
    }
    redacted
}

/// Latin, Greek and Cyrillic. Other scripts may run on into an address with no space.
fn is_word_character(c: char) -> bool {
    (c.is_alphanumeric() && c < '\u{530}') || "@.-_+".contains(c)
}

fn is_address(word: &str) -> bool {
    word.trim_matches('.').parse::<Address>().is_ok_and(|address| address.domain().contains('.'))
}

fn is_reply_code(word: &str) -> bool {
    let is_hex = |pass: Pass| pass.to_string().bytes().skip("pass-".len()).all(|byte| byte.is_ascii_hexdigit());
    Token::find_in(word).next().is_some() || (word.starts_with("pass-") && Pass::find_in(word).any(is_hex))
}
