//! A letter as MIME.

use std::sync::Arc;

use mail_builder::MessageBuilder;
use mail_builder::headers::content_type::ContentType;
use mail_builder::headers::date::Date;
use mail_builder::headers::raw::Raw;
use mail_builder::mime::MimePart;

use crate::dice::Digest;
use crate::notation::{Address, text};
use crate::report::InlineImage;
use crate::time::Timestamp;

pub struct Outgoing<'a> {
    pub from: &'a Address,
    pub to: &'a Address,
    pub subject: String,
    pub date: Timestamp,
    /// Message-IDs are given without their angle brackets.
    pub message_id: String,
    /// The first mail of this game to this reader, unless this is it.
    pub thread: Option<String>,
    /// The mail that this one answers, if it goes back to that mail's writer.
    pub answers: Option<&'a str>,
    /// The judge's own headers. Their values are printable ASCII.
    pub headers: Vec<(&'static str, String)>,
    pub text: &'a str,
    /// With the pictures that it shows.
    pub html: Option<(&'a str, &'a [InlineImage])>,
}

/// A file that goes with a letter.
#[derive(Clone)]
pub struct Enclosure {
    pub media_type: String,
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl Outgoing<'_> {
    pub fn as_the_judges(&self) -> Vec<u8> {
        let submitted = if self.answers.is_some() { "auto-replied" } else { "auto-generated" };
        let mail = MessageBuilder::new()
            .from(("Galloper", self.from.as_str()))
            // RFC 3834, and Microsoft's ways of saying the same.
            .header("Auto-Submitted", Raw::new(submitted))
            .header("X-Auto-Response-Suppress", Raw::new("DR, RN, NRN, OOF, AutoReply"))
            .header("x-ms-reactions", Raw::new("disallow"));
        self.finish(mail)
    }

    /// A second writes in its player's name. Its mail is not marked as automatic, or the judge would not read it.
    pub fn as_a_players(&self) -> Vec<u8> {
        self.finish(MessageBuilder::new().from(self.from.as_str()))
    }

    fn finish<'m>(&'m self, mail: MessageBuilder<'m>) -> Vec<u8> {
        let mut mail = mail
            .to(self.to.as_str())
            .subject(text::one_line(&self.subject))
            .date(Date::new(self.date.signed()))
            .message_id(self.message_id.as_str())
            .body(self.body());
        let references: Vec<&str> = self.thread.as_deref().into_iter().chain(self.answers).collect();
        if let Some(parent) = references.last() {
            mail = mail.in_reply_to(*parent).references(references.clone());
        }
        for (name, value) in &self.headers {
            mail = mail.header(*name, Raw::new(value.as_str()));
        }
        let mut raw = Vec::new();
        mail.serialize(&mut raw);
        raw
    }

    fn body(&self) -> MimePart<'_> {
        let pictures = self.html.iter().flat_map(|(_, images)| *images).map(|image| (&*image.id, &*image.png));
        let body = Body {
            text: self.text,
            html: self.html.map(|(html, _)| html),
            pictures: pictures.collect(),
            enclosures: &[],
        };
        body.into_mime(self.message_id.as_bytes())
    }
}

pub struct Body<'a> {
    pub text: &'a str,
    pub html: Option<&'a str>,
    /// Each PNG that the HTML shows, with its Content-ID.
    pub pictures: Vec<(&'a str, &'a [u8])>,
    pub enclosures: &'a [Enclosure],
}

impl<'a> Body<'a> {
    /// The boundaries are made from `secret`, so that the same mail is always the same bytes.
    pub fn into_mime(self, secret: &[u8]) -> MimePart<'a> {
        let multipart = |kind: &'static str| {
            let boundary = format!("{kind}-{:.24}", Digest::of(secret).to_string());
            ContentType::new(format!("multipart/{kind}")).attribute("boundary", boundary)
        };
        let mut letter = MimePart::new("text/plain", self.text);
        if let Some(html) = self.html {
            let mut parts = vec![MimePart::new("text/html", html)];
            for (index, (id, png)) in self.pictures.iter().enumerate() {
                if self.pictures[..index].iter().all(|(earlier, _)| earlier != id) {
                    let name = format!("board-{}.png", parts.len());
                    let disposition = ContentType::new("inline").attribute("filename", name);
                    parts.push(MimePart::new("image/png", *png).cid(*id).header("Content-Disposition", disposition));
                }
            }
            // The pictures belong to the HTML alone (RFC 2387), so a reader of plain text is not troubled with them.
            let related = multipart("related").attribute("type", "text/html");
            let html = if parts.len() == 1 { parts.remove(0) } else { MimePart::new(related, parts) };
            letter = MimePart::new(multipart("alternative"), vec![letter, html]);
        }
        if self.enclosures.is_empty() {
            return letter;
        }
        // As bytes a file travels in base64, and so arrives with its line ends as they were.
        let files = self.enclosures.iter().map(|it| MimePart::new(&*it.media_type, &*it.bytes).attachment(&it.name));
        MimePart::new(multipart("mixed"), [letter].into_iter().chain(files).collect::<Vec<_>>())
    }
}
