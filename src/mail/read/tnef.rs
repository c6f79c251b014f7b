//! Outlook's `winmail.dat` (MS-OXTNEF), which may hold the body as well as the attached files.

use nom::bytes::complete::{tag, take};
use nom::multi::length_data;
use nom::number::complete::{le_u8, le_u16, le_u32};
use nom::{IResult, Parser};

use crate::mail::limits::MOST_PARTS;
use crate::notation::text;

const SIGNATURE: &[u8] = &[0x78, 0x9f, 0x3e, 0x22];
// Attributes of the stream.
const BODY: u16 = 0x800c;
const FILE_DATA: u16 = 0x800f;
const FILE_NAME: u16 = 0x8010;
const NEXT_FILE: u16 = 0x9002;
const MAIL_PROPERTIES: u16 = 0x9003;
const FILE_PROPERTIES: u16 = 0x9005;
// Properties within those last two.
const PLAIN_BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const DATA: u16 = 0x3701;
const LONG_NAME: u16 = 0x3707;

#[derive(Default)]
pub struct Winmail<'a> {
    pub body: Option<Body<'a>>,
    pub files: Vec<File<'a>>,
}

/// The worst to read comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Body<'a> {
    Rtf(&'a [u8]),
    Text(&'a [u8]),
    Html(&'a [u8]),
}

#[derive(Default)]
pub struct File<'a> {
    pub name: String,
    pub bytes: &'a [u8],
}

type Taken<'a, T> = IResult<&'a [u8], T, ()>;

/// Reads as far as the stream is whole. `None` if it is not TNEF at all.
pub fn read(bytes: &[u8]) -> Option<Winmail<'_>> {
    let start: Taken<_> = (tag(SIGNATURE), le_u16).parse(bytes);
    let mut rest = start.ok()?.0;
    let mut winmail = Winmail::default();
    while let Ok((after, (id, value))) = attribute(rest) {
        rest = after;
        match id {
            NEXT_FILE if winmail.files.len() > MOST_PARTS => break,
            NEXT_FILE => winmail.files.push(File::default()),
            MAIL_PROPERTIES | FILE_PROPERTIES => {
                let mut rest = value.get(4..).unwrap_or_default();
                while let Ok((after, (property, value))) = property(rest) {
                    rest = after;
                    // A property with a name has a number from 0x8000 up, like an attribute's.
                    if property < 0x8000 {
                        winmail.note(property, value);
                    }
                }
            }
            _ => winmail.note(id, value),
        }
    }
    Some(winmail)
}

impl<'a> Winmail<'a> {
    fn note(&mut self, id: u16, value: &'a [u8]) {
        if value.iter().all(|byte| *byte == 0) {
            return;
        }
        match (id, self.files.last_mut()) {
            (BODY | PLAIN_BODY, None) => self.body = self.body.max(Some(Body::Text(value))),
            (HTML_BODY, None) => self.body = self.body.max(Some(Body::Html(value))),
            (RTF_BODY, None) => self.body = self.body.max(Some(Body::Rtf(value))),
            (FILE_NAME | LONG_NAME, Some(file)) => file.name = text::decode(value).replace('\0', ""),
            (FILE_DATA | DATA, Some(file)) => file.bytes = value,
            _ => {}
        }
    }
}

fn attribute(input: &[u8]) -> Taken<'_, (u16, &[u8])> {
    let (rest, (_level, id, _kind, value, _checksum)) =
        (le_u8, le_u16, le_u16, length_data(le_u32), le_u16).parse(input)?;
    Ok((rest, (id, value)))
}

/// Its number and its last value.
fn property(input: &[u8]) -> Taken<'_, (u16, &[u8])> {
    const IS_LIST: u16 = 0x1000;
    let (mut rest, (kind, id)) = (le_u16, le_u16).parse(input)?;
    if id >= 0x8000 {
        let (name, (_set, is_text)) = (take(16usize), le_u32).parse(rest)?;
        rest = if is_text == 0 { take(4usize).parse(name)?.0 } else { padded(name)?.0 };
    }
    let size: Option<usize> = match kind & !IS_LIST {
        0x02..=0x04 | 0x0a | 0x0b => Some(4),
        0x05..=0x07 | 0x14 | 0x40 => Some(8),
        0x48 => Some(16),
        0x0d | 0x1e | 0x1f | 0x102 => None,
        _ => return Err(nom::Err::Error(())),
    };
    let (mut rest, count) = if size.is_none() || kind & IS_LIST != 0 { le_u32(rest)? } else { (rest, 1) };
    let mut value = &rest[..0];
    for _ in 0..count {
        (rest, value) = match size {
            Some(size) => take(size).parse(rest)?,
            None => padded(rest)?,
        };
    }
    Ok((rest, (id, value)))
}

/// A length, so many bytes, and enough more to make a multiple of four.
fn padded(input: &[u8]) -> Taken<'_, &[u8]> {
    let (rest, value) = length_data(le_u32).parse(input)?;
    Ok((rest.get(value.len().next_multiple_of(4) - value.len()..).unwrap_or_default(), value))
}
