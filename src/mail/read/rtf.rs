//! The words of Rich Text: the body in a `winmail.dat`, or a file from WordPad or TextEdit.

use encoding_rs::WINDOWS_1252;

use crate::mail::limits::{self, LONGEST_TEXT};
use crate::reason::{Reason, reason};

/// Groups that hold no words of the writer's.
const UNSEEN: &[&str] =
    &["fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "header", "footer", "pntext", "listtext"];

/// Undoes Outlook's compression (MS-OXRTFCP).
pub fn unpack(packed: &[u8]) -> Result<String, Reason> {
    // The crate believes the size that the header claims.
    let Some(&[_, _, _, _, a, b, c, d, ref form @ .., _, _, _, _]) = packed.first_chunk::<16>() else {
        return Err(reason!("reading.damaged"));
    };
    let size = u32::from_le_bytes([a, b, c, d]) as usize;
    if size > LONGEST_TEXT {
        return Err(limits::too_much_text());
    }
    let is_whole = form != b"MELA" || size + 16 <= packed.len();
    if !is_whole {
        return Err(reason!("reading.damaged"));
    }
    let rtf = compressed_rtf::decompress_rtf(packed).ok();
    rtf.filter(|rtf| rtf.len() <= 2 * LONGEST_TEXT).ok_or_else(|| reason!("reading.damaged"))
}

#[derive(Clone, Copy)]
struct Group {
    is_unseen: bool,
    is_struck: bool,
    /// How many characters follow a `\u`, for readers that do not know it.
    stand_ins: u8,
}

pub fn to_text(mut rtf: &str) -> String {
    let mut text = String::new();
    let mut group = Group { is_unseen: false, is_struck: false, stand_ins: 1 };
    let mut outer = Vec::new();
    let mut to_skip = 0;
    while let Some((token, rest)) = token(rtf) {
        rtf = rest;
        let mut shown = None;
        match token {
            Token::Open => outer.push(group),
            Token::Close => {
                group = outer.pop().unwrap_or(group);
                to_skip = 0;
            }
            Token::Character(_) if to_skip > 0 => to_skip -= 1,
            Token::Character(c) => shown = Some(c),
            Token::Word("u", Some(code)) => {
                shown = char::from_u32(code.rem_euclid(0x10000).cast_unsigned());
                to_skip = group.stand_ins;
            }
            Token::Word("uc", Some(count)) => group.stand_ins = count.try_into().unwrap_or(1),
            Token::Word("strike", switch) => group.is_struck = switch != Some(0),
            Token::Word("plain", _) => group.is_struck = false,
            Token::Word("par" | "line" | "row" | "\n" | "\r", _) => shown = Some('\n'),
            Token::Word("tab" | "cell" | "~" | "emspace" | "enspace", _) => shown = Some(' '),
            Token::Word("endash" | "emdash" | "_", _) => shown = Some('-'),
            Token::Word("lquote" | "rquote", _) => shown = Some('\''),
            Token::Word("ldblquote" | "rdblquote", _) => shown = Some('"'),
            Token::Word(word, _) => group.is_unseen |= word == "*" || UNSEEN.contains(&word),
        }
        text.extend(shown.filter(|c| !group.is_unseen && (!group.is_struck || *c == '\n')));
    }
    text
}

enum Token<'a> {
    Open,
    Close,
    Character(char),
    Word(&'a str, Option<i32>),
}

fn token(rtf: &str) -> Option<(Token<'_>, &str)> {
    let mut chars = rtf.trim_start_matches(['\r', '\n']).chars();
    let first = chars.next()?;
    let rest = chars.as_str();
    Some(match first {
        '{' => (Token::Open, rest),
        '}' => (Token::Close, rest),
        '\\' => match chars.next()? {
            c @ ('\\' | '{' | '}') => (Token::Character(c), chars.as_str()),
            '\'' => {
                let (digits, rest) = chars.as_str().split_at_checked(2)?;
                let byte = [u8::from_str_radix(digits, 16).unwrap_or(b'?')];
                (Token::Character(WINDOWS_1252.decode(&byte).0.chars().next()?), rest)
            }
            c if c.is_ascii_alphabetic() => {
                let (word, rest) = split_where(rest, |c| !c.is_ascii_alphabetic());
                let sign = usize::from(rest.starts_with('-'));
                let digits = split_where(&rest[sign..], |c| !c.is_ascii_digit()).0.len();
                let (number, rest) = rest.split_at(if digits > 0 { sign + digits } else { 0 });
                (Token::Word(word, number.parse().ok()), rest.strip_prefix(' ').unwrap_or(rest))
            }
            c => (Token::Word(&rest[..c.len_utf8()], None), chars.as_str()),
        },
        c => (Token::Character(c), rest),
    })
}

fn split_where(text: &str, stop: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(stop).unwrap_or(text.len()))
}
