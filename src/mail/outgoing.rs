//! A letter as MIME.

use mail_builder::MessageBuilder;
use mail_builder::headers::date::Date;
use mail_builder::headers::raw::Raw;

use crate::notation::{Address, text};

pub struct Outgoing<'a> {
    pub from: &'a Address,
    pub to: &'a Address,
    pub subject: String,
    /// Seconds since 1970.
    pub date: u64,
    /// Message-IDs are given without their angle brackets.
    pub message_id: String,
    /// The first mail of this game to this reader, unless this is it.
    pub thread: Option<String>,
    /// The mail that this one answers, if it goes back to that mail's writer.
    pub answers: Option<&'a str>,
    /// The judge's own headers. Their values are printable ASCII.
    pub headers: Vec<(&'static str, String)>,
    pub text: &'a str,
    pub html: Option<&'a str>,
    /// Each file's type, name and contents.
    pub enclosures: Vec<(&'static str, String, String)>,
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
            .date(Date::new(self.date.cast_signed()))
            .message_id(self.message_id.as_str())
            .text_body(self.text);
        if let Some(html) = self.html {
            mail = mail.html_body(html);
        }
        let references: Vec<&str> = self.thread.as_deref().into_iter().chain(self.answers).collect();
        if let Some(parent) = references.last() {
            mail = mail.in_reply_to(*parent).references(references.clone());
        }
        for (name, value) in &self.headers {
            mail = mail.header(*name, Raw::new(value.as_str()));
        }
        for (kind, name, contents) in &self.enclosures {
            // As bytes it travels in base64, and so arrives with its line ends as they were.
            mail = mail.attachment(*kind, name.as_str(), contents.as_bytes());
        }
        let mut raw = Vec::new();
        mail.serialize(&mut raw);
        raw
    }
}
