//! What the judge takes from a mail.

use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{automatic, quotation};
use crate::dice::Digest;
use crate::notation::{Address, Texts, text};

pub const LARGEST_MAIL: usize = 10 * 1024 * 1024;
/// Of one part's text. Orders come first; the rest of a longer part can only be quotation.
const LONGEST_TEXT: usize = 512 * 1024;
const LONGEST_NAME: usize = 40;

pub struct Incoming {
    /// The same for every delivery of one mail, whatever route each took.
    pub identity: Digest,
    /// `None` if it is a robot's, or there is no address that could be answered.
    pub from: Option<Address>,
    pub name: Option<String>,
    /// Without its angle brackets, and only if it is fit to repeat in a header.
    pub message_id: Option<String>,
    /// Where a reply token may be, best first: the subject, then the mails that this one answers.
    pub threading: Vec<String>,
    pub texts: Texts,
}

impl Incoming {
    /// `name` is the mailbox's own for it, which tells apart two like mails that have no Message-ID.
    pub fn parse(raw: &[u8], name: Option<&str>) -> Self {
        let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw);
        let message = MessageParser::default().parse(raw).filter(|message| !message.parts.is_empty());
        let message_id =
            message.as_ref().and_then(Message::message_id).filter(|id| is_header_safe(id)).map(str::to_owned);
        let fallback = || Digest::of_text(format_args!("{} {name:?}", Digest::of(raw)));
        let Some(message) = message.filter(|message| !automatic::is_automatic(message)) else {
            return Self {
                identity: fallback(),
                from: None,
                name: None,
                message_id,
                threading: Vec::new(),
                texts: Texts::default(),
            };
        };

        let sender = message.from().and_then(|from| from.first());
        let from: Option<Address> = sender.and_then(|sender| sender.address()?.trim().parse().ok());
        let subject = text::one_line(&text::clean(message.subject().unwrap_or_default()));
        let ids =
            [message.in_reply_to(), message.references()].into_iter().flat_map(|ids| ids.as_text_list()).flatten();
        let threading: Vec<_> = [subject.clone()].into_iter().chain(ids.map(|id| id.to_string())).collect();

        let body: Vec<_> = message.text_bodies().filter_map(body_text).map(|text| quotation::new_text(&text)).collect();
        let files = message.attachments().filter_map(attached_text).collect();
        let texts = Texts { body: body.join("\n"), files, subject: bare_subject(&subject).to_owned() };

        // A forger may borrow a Message-ID, but he cannot make the real mail look like a repeat of his.
        let identity = message_id
            .as_ref()
            .map_or_else(fallback, |id| Digest::of_text(format_args!("{:?}", (id, &from, &threading, &texts))));
        let name = sender.and_then(|sender| plain_name(sender.name()?));
        Self { identity, from, name, message_id, threading, texts }
    }
}

pub fn is_header_safe(id: &str) -> bool {
    (1..=250).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte))
}

/// A name fit to publish: letters and little else, and never an address.
fn plain_name(name: &str) -> Option<String> {
    let kept = text::clean(name).replace(|c: char| !(c.is_alphanumeric() || ".'-\u{2019}".contains(c)), " ");
    let kept: String =
        text::one_line(kept.trim_start_matches(|c: char| !c.is_alphabetic())).chars().take(LONGEST_NAME).collect();
    (!name.contains('@') && !kept.is_empty()).then(|| kept.trim_end().to_owned())
}

/// Less its "Re:" in any language, and whatever stands in square brackets.
fn bare_subject(mut subject: &str) -> &str {
    while let Some((_, rest)) = subject
        .split_once(':')
        .filter(|(prefix, _)| prefix.chars().count() <= 4 && prefix.chars().all(char::is_alphabetic))
    {
        subject = rest.trim_start();
    }
    subject.split('[').next().unwrap_or_default().trim()
}

fn body_text(part: &MessagePart) -> Option<String> {
    let parameter = |name, value: &str| {
        part.content_type().and_then(|kind| kind.attribute(name)).is_some_and(|set| set.eq_ignore_ascii_case(value))
    };
    let text = match &part.body {
        PartType::Text(text) if parameter("format", "flowed") => {
            quotation::unflow(clip(text), parameter("delsp", "yes"))
        }
        PartType::Text(text) => clip(text).to_owned(),
        // It marks a blockquote with `>`, as plain mail does. The width is one that wraps no order.
        PartType::Html(html) => {
            let reader = html2text::config::plain_no_decorate().raw_mode(true).allow_width_overflow();
            reader.string_from_read(clip_tags(clip(html)).as_bytes(), 10_000).ok()?
        }
        _ => return None,
    };
    Some(text::clean(&text).into_owned())
}

fn attached_text(part: &MessagePart) -> Option<String> {
    let is_txt = part.attachment_name().is_some_and(|name| name.to_ascii_lowercase().ends_with(".txt"));
    let text = match &part.body {
        PartType::Text(text) if is_txt || part.is_content_type("text", "plain") => text.as_ref().into(),
        PartType::Binary(bytes) | PartType::InlineBinary(bytes) if is_txt => text::decode(bytes),
        _ => return None,
    };
    let text = text::clean(clip(&text)).into_owned();
    // A record that comes back is full of orders, none of them meant.
    (!text.contains("Record: galloper/")).then(|| quotation::new_text(&text))
}

/// Parsing takes time with the square of the nesting, and no reply needs so many tags before its orders.
fn clip_tags(html: &str) -> &str {
    const MOST_TAGS: usize = 3_000;
    &html[..html.match_indices('<').nth(MOST_TAGS).map_or(html.len(), |(at, _)| at)]
}

/// Cut at the end of a line, so that no order is shortened into another.
fn clip(text: &str) -> &str {
    let end = text
        .as_bytes()
        .get(..LONGEST_TEXT)
        .map(|start| start.iter().rposition(|byte| b"\n>".contains(byte)).unwrap_or(0));
    &text[..end.unwrap_or(text.len())]
}
