//! A mail cut into its parts, within limits.
//!
//! mail-parser reads each part's headers, but is never given a whole mail: it would build every part
//! and every enclosed mail before they could be counted.

use std::borrow::Cow;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Message, MessageParser, MimeHeaders};
use nom::Offset;

use super::limits::{DEEPEST_PART, LONGEST_HEADERS, MOST_PARTS};
use crate::notation::text;
use crate::reason::{Reason, reason};

/// The mail itself, or one of its parts. An enclosed mail is one part, and is not opened.
#[derive(Default)]
pub struct Part<'a> {
    /// Such as `text/plain`. This and the next two are in lower case.
    pub kind: String,
    pub disposition: String,
    encoding: String,
    pub name: Option<String>,
    /// The Content-ID, by which HTML shows it.
    pub id: Option<String>,
    parameters: Vec<(String, String)>,
    body: &'a [u8],
    /// Its closing boundary never came, and its last line may not be whole.
    pub is_cut_short: bool,
    pub children: Vec<Part<'a>>,
}

/// Some programs save a mail with a byte order mark or blank lines before it.
pub fn without_preamble(raw: &[u8]) -> &[u8] {
    raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw).trim_ascii_start()
}

/// The headers alone, or as many of them as the limit allows.
pub fn headers(raw: &[u8]) -> Option<Message<'_>> {
    let head = split(raw).0;
    MessageParser::default().parse_headers(head.get(..LONGEST_HEADERS).unwrap_or(head))
}

impl<'a> Part<'a> {
    pub fn of_mail(raw: &'a [u8]) -> Result<Self, Reason> {
        Self::read(raw, 0, &mut 0)
    }

    fn read(raw: &'a [u8], depth: usize, count: &mut usize) -> Result<Self, Reason> {
        let (head, body) = split(raw);
        if depth > DEEPEST_PART {
            return Err(reason!("reading.too_deep", most = DEEPEST_PART));
        }
        if *count > MOST_PARTS {
            return Err(reason!("reading.too_many_parts", most = MOST_PARTS));
        }
        if head.len() > LONGEST_HEADERS {
            return Err(reason!("reading.long_headers", kilobytes = LONGEST_HEADERS >> 10));
        }
        let mut part = Self { kind: "text/plain".to_owned(), body, ..Self::default() };
        if let Some(headers) = headers(head) {
            part.describe(&headers);
        }
        let boundary = part.parameter("boundary").filter(|_| part.kind.starts_with("multipart/")).map(str::to_owned);
        for (raw, is_unclosed) in boundary.iter().flat_map(|boundary| between(body, boundary.as_bytes())) {
            *count += 1;
            let child = Self::read(raw, depth + 1, count)?;
            let is_cut_short = is_unclosed && (child.encoding == "base64" || !raw.ends_with(b"\n"));
            part.children.push(Self { is_cut_short, ..child });
        }
        Ok(part)
    }

    fn describe(&mut self, headers: &Message) {
        if let Some(kind) = headers.content_type() {
            self.kind = format!("{}/{}", kind.ctype(), kind.subtype().unwrap_or("plain")).to_ascii_lowercase();
            let wanted = ["boundary", "charset", "format", "delsp"].into_iter();
            self.parameters = wanted.filter_map(|name| Some((name.into(), kind.attribute(name)?.into()))).collect();
        }
        self.disposition = headers.content_disposition().map_or("", |how| how.ctype()).to_ascii_lowercase();
        self.encoding = headers.content_transfer_encoding().unwrap_or_default().trim().to_ascii_lowercase();
        self.id = headers.content_id().map(str::to_owned);
        self.name = headers.attachment_name().map(str::to_owned);
    }

    fn parameter(&self, wanted: &str) -> Option<&str> {
        self.parameters.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, parameter: &str, value: &str) -> bool {
        self.parameter(parameter).is_some_and(|set| set.eq_ignore_ascii_case(value))
    }

    pub fn is_blank(&self) -> bool {
        self.body.trim_ascii().is_empty()
    }

    /// This part and all that are in it, in the order of the mail.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all)).collect()
    }

    pub fn bytes(&self) -> Result<Cow<'a, [u8]>, Reason> {
        match self.encoding.as_str() {
            "base64" => base64_decode(self.body).map(Cow::Owned).ok_or_else(|| reason!("reading.damaged")),
            // Some programs leave an equals sign as it is.
            "quoted-printable" => Ok(quoted_printable_decode(self.body).map_or(self.body.into(), Cow::Owned)),
            _ => Ok(self.body.into()),
        }
    }

    /// `bytes` are this part's. The commonest labels are put on anything, so under them the bytes decide.
    pub fn decode(&self, bytes: &[u8]) -> String {
        const UNTRUSTED: [&str; 5] = ["us-ascii", "utf-8", "iso-8859-1", "windows-1252", "utf-16"];
        let label = self.parameter("charset").filter(|_| !UNTRUSTED.iter().any(|label| self.has("charset", label)));
        match label.and_then(|label| charset_decoder(label.as_bytes())) {
            Some(decode) => decode(bytes),
            None => text::decode(bytes).into_owned(),
        }
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// The headers with the empty line that ends them, and the body.
pub fn split(raw: &[u8]) -> (&[u8], &[u8]) {
    let gap = lines(raw).find(|line| line.iter().all(|byte| b"\r\n".contains(byte)));
    raw.split_at(gap.map_or(raw.len(), |gap| raw.offset(gap) + gap.len()))
}

/// What stands between the boundaries, and whether the mail ended before the next one.
fn between<'a>(body: &'a [u8], boundary: &[u8]) -> impl Iterator<Item = (&'a [u8], bool)> {
    let mut fences = lines(body).filter_map(move |line| {
        let ending = line.strip_prefix(b"--")?.strip_prefix(boundary)?.trim_ascii_end();
        (ending.is_empty() || ending == b"--").then(|| (body.offset(line), line.len(), !ending.is_empty()))
    });
    let mut last = fences.next();
    std::iter::from_fn(move || {
        let (at, length, _) = last.filter(|(.., is_closing)| !is_closing)?;
        last = fences.next();
        let inside = &body[at + length..last.map_or(body.len(), |(end, ..)| end)];
        // The line end before a boundary belongs to the boundary.
        let bare = inside.strip_suffix(b"\r\n").or(inside.strip_suffix(b"\n")).filter(|_| last.is_some());
        Some((bare.unwrap_or(inside), last.is_none()))
    })
}

/// The part of a mail above its body.
pub fn head(raw: &[u8]) -> &[u8] {
    split(raw).0
}
