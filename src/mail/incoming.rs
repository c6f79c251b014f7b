//! What the judge takes from a mail.

use mail_parser::Message;

use super::limits::{self, LARGEST_MAIL};
use super::mime::{self, Part};
use super::subject::{self, Subject};
use super::{automatic, content};
use crate::dice::Digest;
use crate::notation::{Address, Texts, text};
use crate::reason::Reason;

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
    /// Or why the mail cannot be read.
    pub texts: Result<Texts, Reason>,
}

impl Incoming {
    /// `name` is the mailbox's own for it, which tells apart two like mails that have no Message-ID.
    pub fn parse(raw: &[u8], name: Option<&str>) -> Self {
        let is_oversized = raw.len() > LARGEST_MAIL;
        let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw).trim_ascii_start();
        let message = mime::headers(raw);
        let parts = if is_oversized { Err(limits::too_large()) } else { Part::of_mail(raw) };
        let message_id =
            message.as_ref().and_then(Message::message_id).filter(|id| is_header_safe(id)).map(str::to_owned);
        let fallback = || Digest::of_text(format_args!("{} {name:?}", Digest::of(raw)));
        let Some((message, texts)) = message.and_then(|message| from_a_person(message, &parts)) else {
            return Self {
                identity: fallback(),
                from: None,
                name: None,
                message_id,
                threading: Vec::new(),
                texts: Ok(Texts::default()),
            };
        };

        let sender = message.from().and_then(|from| from.first());
        let from: Option<Address> = sender.and_then(|sender| sender.address()?.trim().parse().ok());
        let subject = text::one_line(&text::clean(message.subject().unwrap_or_default()));
        let ids =
            [message.in_reply_to(), message.references()].into_iter().flat_map(|ids| ids.as_text_list()).flatten();
        let threading: Vec<_> = [subject.clone()].into_iter().chain(ids.map(|id| id.to_string())).collect();

        let texts = texts.and_then(|mut texts| {
            limits::check_own([&subject].into_iter())?;
            match subject::read(&subject, &message, parts.as_ref().is_ok_and(Part::is_blank)) {
                Subject::Fresh(words) => texts.subject = words,
                Subject::Inherited(words) => texts.passed_over.push_str(&words),
            }
            Ok(texts)
        });

        // A forger may borrow a Message-ID, but he cannot make the real mail look like a repeat of his.
        let identity = message_id
            .as_ref()
            .map_or_else(fallback, |id| Digest::of_text(format_args!("{:?}", (id, &from, &threading, &texts))));
        let name = sender.and_then(|sender| plain_name(sender.name()?));
        Self { identity, from, name, message_id, threading, texts }
    }
}

/// `None` for a robot's mail, which is not answered even when it is past a limit.
fn from_a_person<'a>(
    headers: Message<'a>,
    parts: &Result<Part, Reason>,
) -> Option<(Message<'a>, Result<Texts, Reason>)> {
    if automatic::is_automatic(&headers) || parts.as_ref().is_ok_and(automatic::has_robots_part) {
        return None;
    }
    let texts = parts.as_ref().map_err(Reason::clone).and_then(content::read);
    (!texts.as_ref().is_ok_and(|texts| automatic::is_reaction(&texts.body))).then_some((headers, texts))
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
