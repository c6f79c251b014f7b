//! A letter as MIME.

use mail_builder::MessageBuilder;
use mail_builder::headers::content_type::ContentType;
use mail_builder::headers::date::Date;
use mail_builder::headers::raw::Raw;
use mail_builder::mime::MimePart;

use crate::notation::{Address, text};
use crate::report::Plate;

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
    /// With the pictures that it shows.
    pub html: Option<(&'a str, &'a [Plate])>,
    /// Each file's type, name and contents.
    pub enclosures: Vec<(&'static str, String, Vec<u8>)>,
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
        let text = MimePart::new("text/plain", self.text);
        let letter = match self.html {
            Some((html, plates)) => MimePart::new("multipart/alternative", vec![text, illustrated(html, plates)]),
            None => text,
        };
        if self.enclosures.is_empty() {
            return letter;
        }
        // As bytes a file travels in base64, and so arrives with its line ends as they were.
        let files = self.enclosures.iter();
        let files = files.map(|(kind, name, contents)| MimePart::new(*kind, contents.as_slice()).attachment(name));
        MimePart::new("multipart/mixed", [letter].into_iter().chain(files).collect::<Vec<_>>())
    }
}

/// The pictures belong to the HTML alone (RFC 2387), so a reader of plain text is not troubled with them.
fn illustrated<'a>(html: &'a str, plates: &'a [Plate]) -> MimePart<'a> {
    let html = MimePart::new("text/html", html);
    if plates.is_empty() {
        return html;
    }
    let mut parts = vec![html];
    for (index, plate) in plates.iter().enumerate() {
        if plates[..index].iter().all(|earlier| earlier.id != plate.id) {
            let disposition = ContentType::new("inline").attribute("filename", format!("board-{}.png", parts.len()));
            let picture = MimePart::new("image/png", plate.png.as_slice()).cid(&plate.id);
            parts.push(picture.header("Content-Disposition", disposition));
        }
    }
    MimePart::new(ContentType::new("multipart/related").attribute("type", "text/html"), parts)
}
