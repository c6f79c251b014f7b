//! From bytes as people save them to text that the parsers can trust.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // A byte-order mark overrules this choice.
    let encoding = match bytes {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    encoding.decode(bytes).0
}

pub const AN_ARCHIVE: &str = "a zip or another archive, which must be unpacked first";

/// What a file is, if its start shows that it is no text.
pub fn describe_if_binary(start: &[u8]) -> Option<&'static str> {
    const ARCHIVES: [&[u8]; 6] =
        [b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];
    if ARCHIVES.iter().any(|magic| start.starts_with(magic)) || start.get(257..262) == Some(b"ustar") {
        return Some(AN_ARCHIVE);
    }
    let text = decode(start);
    let controls = text.chars().filter(|c| c.is_ascii_control() && !c.is_whitespace() && *c != '\u{1b}').count();
    // Random bytes have one in nine. Text may have a stray one.
    let is_binary = start.starts_with(b"%PDF-") || (controls > 4 && controls * 20 > text.chars().count());
    is_binary.then_some("not a text file")
}

/// Leaves only what the writer could see: one kind of line end, one kind of space, no controls.
pub fn clean(text: &str) -> Cow<'_, str> {
    // With no early exit, the compiler tests many bytes at once.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~' | b'\n')) {
        return text.into();
    }
    let visible = |c| match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\n' => Some('\n'),
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => None,
        '\u{34f}' | '\u{61c}' | '\u{180e}' => None,
        c if c.is_whitespace() || c.is_control() => Some(' '),
        c => Some(c),
    };
    // Text that is saved from a terminal has its codes. Line by line, so that an unclosed one cannot hide the rest.
    let lines: Vec<_> = text.split('\n').map(console::strip_ansi_codes).collect();
    lines.join("\n").replace("\r\n", "\n").chars().filter_map(visible).collect::<String>().into()
}

/// TOML as it was before a web page or a word processor had it. What is inside a string is kept, since
/// a path may hold anything, and each line keeps its number.
pub fn clean_toml(text: &str) -> String {
    let mut cleaned = String::new();
    for line in text.replace('\u{feff}', "").replace("\r\n", "\n").split(['\n', '\r']) {
        // The marks that would end the string that is open, and the one to write for them.
        let mut string: Option<(&str, char)> = None;
        let mut is_escaped = false;
        let line = if line.starts_with("```") { "" } else { line };
        for c in line.chars() {
            match string {
                Some((ends, mark)) if ends.contains(c) && !is_escaped => {
                    cleaned.push(mark);
                    string = None;
                }
                Some(_) => cleaned.push(c),
                None => {
                    string = match c {
                        '"' => Some(("\"", '"')),
                        '\'' => Some(("'", '\'')),
                        '\u{201c}'..='\u{201e}' => Some(("\"\u{201c}\u{201d}", '"')),
                        '\u{2018}'..='\u{201a}' => Some(("'\u{2018}\u{2019}", '\'')),
                        _ => None,
                    };
                    cleaned.push_str(&clean(string.map_or(c, |(_, mark)| mark).encode_utf8(&mut [0; 4])));
                }
            }
            is_escaped = c == '\\' && !is_escaped && matches!(string, Some((_, '"')));
        }
        cleaned.push('\n');
    }
    cleaned.pop();
    cleaned
}

/// Trimmed, with each run of white space made one space: the form in which a phrase is hashed.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a mail program could have broken one long line between `line` and `next`.
pub fn looks_wrapped(line: &str, next: &str) -> bool {
    let width = line.trim_end().chars().count();
    let word = next.split_whitespace().next().map_or(0, |word| word.chars().count());
    // Programs wrap at 70 to 78 columns.
    word > 0 && width <= 78 && width + 1 + word > 70
}

/// Whether `line` may only be the wrapped end of "... and I shall never" / "resign."
pub fn ends_a_sentence(prose_above: &str, line: &str) -> bool {
    let unfinished = prose_above.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
    let plain_words = line.starts_with(char::is_lowercase) && !line.contains(|c: char| c.is_ascii_digit() || c == '@');
    // Footers are wrapped to any width.
    let closes_it = line.trim_end().ends_with('.') && prose_above.split_whitespace().count() >= 8;
    unfinished && plain_words && (closes_it || looks_wrapped(prose_above, line))
}

pub fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

/// Mends the breaks that a mail program made. Every byte keeps its place, so that spans still hold.
pub fn unwrapped(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        mended.push_str(line);
        let is_soft = |next: &str| !line.contains('#') && (looks_wrapped(line, next) || line.trim_end().ends_with(':'));
        if let Some(next) = lines.peek() {
            mended.push(if is_soft(next) && super::lex::bullet(next).is_err() { ' ' } else { '\n' });
        }
    }
    mended
}

/// Free text as files write it: in double quotes, in ASCII, and safe to re-wrap. No word is too long for a line,
/// and none begins as a comment or a quotation does.
pub fn quote(text: &str) -> String {
    const LONGEST_WORD: usize = 56;
    let mut quoted = String::from('"');
    let mut word = 0;
    for c in text.chars() {
        if quoted.len() - word >= LONGEST_WORD && c != ' ' {
            quoted.push_str("\\ ");
            word = quoted.len();
        }
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            ' ' | '#' | '>' if quoted.len() == word => quoted.extend(c.escape_unicode()),
            ' '..='~' => quoted.push(c),
            _ => quoted.extend(c.escape_unicode()),
        }
        if quoted.as_bytes().last() == Some(&b' ') {
            word = quoted.len();
        }
    }
    quoted + "\""
}

/// In ASCII: any other character is written as [`quote`] writes it.
pub fn escape_letters(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii() { c.to_string() } else { c.escape_unicode().to_string() }).collect()
}

/// The other way about. Text with a quotation in it is left as it is, for that has escapes of its own.
pub fn unescape_letters(text: &str) -> String {
    let letter_and_rest = |part: &str| {
        let (digits, rest) = part.split_once('}').filter(|_| !text.contains('"'))?;
        let letter = char::from_u32(u32::from_str_radix(digits, 16).ok()?).filter(|c| !c.is_ascii())?;
        Some(format!("{letter}{rest}"))
    };
    let mut parts = text.split("\\u{");
    let first = parts.next().map(str::to_owned);
    first.into_iter().chain(parts.map(|part| letter_and_rest(part).unwrap_or_else(|| format!("\\u{{{part}")))).collect()
}

/// Of text that has been through [`quote`], in which one letter may take up to ten.
pub fn length_as_written(spelt: &str) -> usize {
    let mut length = 0;
    let mut bytes = spelt.bytes();
    while let Some(byte) = bytes.next() {
        match if byte == b'\\' { bytes.next() } else { None } {
            Some(b' ') => continue,
            Some(b'u') => {
                bytes.find(|byte| *byte == b'}');
            }
            _ => {}
        }
        length += 1;
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::lex;

    #[test]
    fn every_usual_encoding_reads_the_same() {
        let text = "c3\u{d7}c4";
        let le: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let be: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let marked = [&[0xff, 0xfe], &le[..]].concat();
        for bytes in [text.as_bytes(), b"\xef\xbb\xbfc3\xc3\x97c4", b"c3\xd7c4", &le, &be, &marked] {
            assert_eq!(decode(bytes), text, "{bytes:?}");
        }
    }

    #[test]
    fn what_cannot_be_seen_is_dropped() {
        assert_eq!(clean("a\r\n\u{feff}c3\u{200b}\u{a0}c4\rb\t\u{1b}"), "a\nc3 c4\nb  ");
        assert_eq!(clean("\u{1b}[1;32mc3-c4\u{1b}[0m\u{1b}[2K"), "c3-c4");
        assert!(clean("\u{1b}]never closed\nc3-c4").ends_with("\nc3-c4"));
    }

    #[test]
    fn toml_is_cleaned_only_outside_its_strings() {
        let pasted = "```toml\r\na\u{a0}=\u{200b}\u{a0}\u{201c}b\u{201d}\nc = \"\\\"\u{a0}\u{201c}\"\u{a0}\n```";
        assert_eq!(clean_toml(pasted), "\na = \"b\"\nc = \"\\\"\u{a0}\u{201c}\" \n");
    }

    #[test]
    fn quoted_text_reads_back() {
        let long = format!("{} # > {}", "x".repeat(200), "\u{6226}".repeat(50));
        for text in ["", &long, "Ann", "a \"b\" \\ # ; c", "two  spaces\nand Zo\u{eb} \u{1f3b2}"] {
            let quoted = quote(text);
            assert!(quoted.is_ascii() && !quoted.contains("  "), "{quoted}");
            assert!(quoted.split(' ').all(|word| word.len() < 70 && !word.starts_with(['#', '>'])), "{quoted}");
            assert!(text.chars().all(|c| c.is_ascii() || quoted.contains(&c.escape_unicode().to_string())));
            assert_eq!(length_as_written(&quoted), text.chars().count() + 2);
            assert_eq!(lex::quoted(&quoted).unwrap(), ("", text.to_owned()));
        }
    }
}
