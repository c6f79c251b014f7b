//! What the judge takes from a mail.

use mail_parser::Message;

use super::body_and_files::{self, Content, Edition};
use super::own_text::writer::Writer;
use super::robot_detection;
use super::subject_order::{self, Subject};
use super::vocabulary_trait::{has_reply_code, is_order};
use crate::dice::Digest;
use crate::mail::dedup_hashes::{delivery_key, identity_of_parts};
use crate::mail::limits::{self, LARGEST_MAIL};
use crate::mail::mime::{self, Part};
use crate::notation::{Address, MailTexts, text};
use crate::reading::with_names_for_titles;
use crate::reason::Reason;

const LONGEST_NAME: usize = 40;

pub struct Incoming {
    /// The same for every delivery of a person's mail. Without a Message-ID, or for a robot's, it is the delivery key.
    pub identity: Digest,
    /// `None` if it is a robot's, or there is no address that could be answered.
    pub from: Option<Address>,
    /// With no `from`: why it is not for the judge to answer.
    pub why_unanswered: String,
    /// It has a mailing list's headers, which only a good reply code can excuse.
    pub is_from_a_list: bool,
    pub name: Option<String>,
    /// Without its angle brackets, and only if it is fit to repeat in a header.
    pub message_id: Option<String>,
    /// Where a reply token may be, best first: the subject, then the mails that this one answers.
    pub threading: Vec<String>,
    /// Or why the mail cannot be read.
    pub texts: Result<MailTexts, Reason>,
    /// Why an attached text was not searched for orders. It can still be passed on as a file.
    pub unread_file: Option<Reason>,
}

impl Incoming {
    /// `key` is the mail's delivery key, if it has come from a mailbox.
    pub fn parse(raw: &[u8], key: Option<Digest>) -> Self {
        Self::read(raw, key, false)
    }

    /// As release 0.1.0 found the writer's words. Its records have what it found, so an audit must look for that too.
    pub fn parse_as_first_edition(raw: &[u8]) -> Self {
        Self::read(raw, None, true)
    }

    fn read(raw: &[u8], key: Option<Digest>, is_first_edition: bool) -> Self {
        let fallback = || key.unwrap_or_else(|| delivery_key(Digest::of(raw), None));
        let is_oversized = raw.len() > LARGEST_MAIL;
        let raw = mime::without_preamble(raw);
        let message = mime::headers(raw);
        let parts = if is_oversized { Err(limits::too_large()) } else { Part::of_mail(raw) };
        let message_id =
            message.as_ref().and_then(Message::message_id).filter(|id| is_header_safe(id)).map(str::to_owned);

        let person = message
            .ok_or_else(|| "it has no headers".to_owned())
            .and_then(|it| from_a_person(it, &parts, is_first_edition));
        let (message, content) = match person {
            Ok(person) => person,
            Err(why_unanswered) => {
                return Self {
                    identity: fallback(),
                    from: None,
                    why_unanswered,
                    is_from_a_list: false,
                    name: None,
                    message_id,
                    threading: Vec::new(),
                    texts: Ok(MailTexts::default()),
                    unread_file: None,
                };
            }
        };
        let unread_file = content.as_ref().ok().and_then(|content| content.unread_file.clone());

        let sender = message.from().and_then(|from| from.first());
        let from: Option<Address> = sender.and_then(|sender| sender.address()?.trim().parse().ok());
        let threading = threading(&message);
        let subject = &threading[0];

        let texts = content.and_then(|Content { mut texts, .. }| {
            limits::check_own([subject].into_iter())?;
            match subject_order::read(subject, &message, parts.as_ref().is_ok_and(Part::is_blank)) {
                Subject::Fresh(words) => texts.subject = words,
                Subject::Inherited(words) => texts.passed_over.push_str(&words),
            }
            if !is_first_edition {
                texts.body = with_names_for_titles(&texts.body);
                texts.subject = with_names_for_titles(&texts.subject);
            }
            Ok(texts)
        });

        let identity = identity_of_parts(&message, parts.as_ref().ok()).unwrap_or_else(fallback);
        let name = sender.and_then(|sender| plain_name(sender.name()?));
        let why_unanswered = "its sender's address is not one that mail can be sent to".to_owned();
        let is_from_a_list = robot_detection::is_from_a_list(&message);
        Self { identity, from, why_unanswered, is_from_a_list, name, message_id, threading, texts, unread_file }
    }

    /// His name and address.
    pub fn writer(&self) -> String {
        format!("{} {}", self.name.as_deref().unwrap_or_default(), self.from.as_ref().map_or("", Address::as_str))
    }

    /// [`Incoming::threading`], from no more than the start of any mail.
    pub fn threading_in(raw: &[u8]) -> Vec<String> {
        mime::headers(raw).as_ref().map(threading).unwrap_or_default()
    }
}

fn threading(message: &Message) -> Vec<String> {
    let subject = text::one_line(&text::clean(message.subject().unwrap_or_default()));
    let ids = [message.in_reply_to(), message.references()].into_iter().flat_map(|ids| ids.as_text_list()).flatten();
    [subject].into_iter().chain(ids.map(|id| id.to_string())).collect()
}

/// Or why it is taken for a robot's, which is not answered even when it is past a limit.
fn from_a_person<'a>(
    headers: Message<'a>,
    parts: &Result<Part, Reason>,
    is_first_edition: bool,
) -> Result<(Message<'a>, Result<Content, Reason>), String> {
    let automatic = |sign: &str| Err(format!("it is automatic, by {sign}"));

    // A mail program sends it for its owner, with words of its own, and may mark it as automatic.
    if subject_order::is_unsubscription(&threading(&headers)[0]) {
        let content = Content { texts: MailTexts::default(), unread_file: None };
        return Ok((headers, Ok(content)));
    }
    if let Some(sign) = robot_detection::sign(&headers) {
        return automatic(&sign);
    }
    if robot_detection::is_from_a_list(&headers) && !threading(&headers).iter().any(|text| has_reply_code(text)) {
        return automatic("its List- headers");
    }
    if parts.as_ref().is_ok_and(robot_detection::has_robots_part) {
        return automatic("its being a report or an emoji");
    }
    let sender = headers.from().and_then(|from| from.first());
    let (name, address) = sender.map(|sender| (sender.name(), sender.address())).unwrap_or_default();
    let writer = &Writer::new(name.unwrap_or_default(), address.unwrap_or_default());
    let subject = subject_order::read(&threading(&headers)[0], &headers, false);
    let has_order_in_subject = matches!(subject, Subject::Fresh(words) if is_order(&words));
    let edition = if is_first_edition { Edition::First } else { Edition::Present { writer, has_order_in_subject } };
    match parts.as_ref().map_err(Reason::clone).and_then(|mail| body_and_files::read(mail, edition)) {
        Ok(content) if robot_detection::is_reaction(&content.texts.body) => automatic("its being an emoji"),
        content => Ok((headers, content)),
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
