//! Folders' names, as people write them and as servers do (RFC 3501, 5.1.3).

use base64::Engine;
use base64::alphabet::IMAP_MUTF7;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

const BASE64: GeneralPurpose = GeneralPurpose::new(&IMAP_MUTF7, NO_PAD);

pub fn encode(name: &str) -> String {
    let is_plain = |letter: &char| matches!(letter, ' '..='~');
    let letters: Vec<_> = name.chars().collect();
    let encode_run = |run: &[char]| {
        let text = String::from_iter(run);
        if is_plain(&run[0]) {
            return text.replace('&', "&-");
        }
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", BASE64.encode(bytes))
    };
    letters.chunk_by(|a, b| is_plain(a) == is_plain(b)).map(encode_run).collect()
}

/// A name that is not in this form is given as it stands.
pub fn decode(name: &str) -> String {
    let decode_piece = |piece: &str| {
        let (code, plain) = piece.split_once('-')?;
        let bytes = BASE64.decode(code).ok()?;
        let letters = encoding_rs::UTF_16BE.decode_without_bom_handling_and_without_replacement(&bytes)?;
        Some(format!("{}{plain}", if code.is_empty() { "&" } else { &letters }))
    };
    let mut pieces = name.split('&');
    let first = pieces.next().map(str::to_owned);
    [first].into_iter().chain(pieces.map(decode_piece)).collect::<Option<_>>().unwrap_or_else(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_go_both_ways() {
        for (name, encoded) in [
            ("Envoy\u{e9}s", "Envoy&AOk-s"),
            ("Sword & Spear", "Sword &- Spear"),
            ("mail/\u{53f0}\u{5317}/\u{65e5}\u{672c}\u{8a9e}", "mail/&U,BTFw-/&ZeVnLIqe-"),
            ("\u{1f3b2}", "&2Dzfsg-"),
        ] {
            assert_eq!((encode(name), decode(encoded)), (encoded.to_owned(), name.to_owned()));
        }
        assert_eq!(decode("Sword & Spear"), "Sword & Spear");
    }
}
