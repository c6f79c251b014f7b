//! One of the judge's own mails, taken apart so that it can be changed as it goes out.

use mail_builder::headers::date::Date;
use mail_parser::{MessageParser, MimeHeaders};

use super::outgoing::{Body, Enclosure};
use crate::mail::mime::head;
use crate::time::Timestamp;

const WIDTH: usize = 72;

pub struct EditableMail {
    /// Each with its folded lines and its line end. Those that describe the body are left out.
    headers: Vec<String>,
    text: String,
    html: Option<String>,
    pictures: Vec<(String, Vec<u8>)>,
    pub enclosures: Vec<Enclosure>,
}

impl EditableMail {
    pub fn of(raw: &[u8]) -> Self {
        let mut headers: Vec<String> = Vec::new();
        for line in String::from_utf8_lossy(head(raw)).split_inclusive('\n') {
            if line.trim().is_empty() {
                continue;
            }
            match headers.last_mut() {
                Some(header) if line.starts_with([' ', '\t']) => header.push_str(line),
                _ => headers.push(line.to_owned()),
            }
        }
        headers.retain(|header| !header.starts_with("Content-"));
        let message = MessageParser::default().parse(raw).unwrap_or_default();
        let html = message.html_part(0).filter(|part| part.is_text_html()).and_then(|part| part.text_contents());
        let mut mail = Self {
            headers,
            text: message.body_text(0).unwrap_or_default().replace("\r\n", "\n"),
            html: html.map(|html| html.replace("\r\n", "\n")),
            pictures: Vec::new(),
            enclosures: Vec::new(),
        };
        for part in &message.parts {
            match (part.content_id(), part.attachment_name(), part.content_type()) {
                (Some(id), ..) => mail.pictures.push((id.to_owned(), part.contents().to_vec())),
                (None, Some(name), Some(kind)) => mail.enclosures.push(Enclosure {
                    media_type: format!("{}/{}", kind.ctype(), kind.subtype().unwrap_or_default()),
                    name: name.to_owned(),
                    bytes: part.contents().into(),
                }),
                _ => {}
            }
        }
        mail
    }

    /// So that a mail which is late is not sorted below those that its reader has seen.
    pub fn redate(&mut self, now: Timestamp) {
        self.headers.retain(|header| !header.starts_with("Date:"));
        self.headers.push(format!("Date: {}\r\n", Date::new(now.signed()).to_rfc822()));
    }

    /// However the words are wrapped. Neither phrase has anything that HTML would escape.
    pub fn replace(&mut self, old: &str, new: &str) {
        let reword = |paragraph: &str| match paragraph.replace('\n', " ") {
            // A figure or somebody's own words are left as they are.
            joined if joined.contains(old) && !paragraph.starts_with([' ', '|', '-']) => {
                let end = if paragraph.ends_with('\n') { "\n" } else { "" };
                textwrap::fill(joined.trim_end().replace(old, new).as_str(), WIDTH) + end
            }
            _ => paragraph.to_owned(),
        };
        self.text = self.text.split("\n\n").map(reword).collect::<Vec<_>>().join("\n\n");
        self.html = self.html.take().map(|html| html.replace(old, new));
    }

    /// Below the letter's first line, by which a quotation of it is known.
    pub fn add_note(&mut self, text: &str, html: &str) {
        let (marker, rest) = self.text.split_once("\n\n").unwrap_or(("", &self.text));
        self.text = format!("{marker}\n\n{}\n\n{rest}", text.trim_end());
        if let Some(page) = &mut self.html {
            page.insert_str(page.find("</p>").map_or(0, |at| at + "</p>".len()), html);
        }
    }

    /// Leaves out its files and pictures. Gives the names of the files.
    pub fn strip(&mut self) -> Vec<String> {
        for (id, _) in std::mem::take(&mut self.pictures) {
            let Some(html) = &mut self.html else { break };
            while let Some(at) = html.find(&format!("cid:{id}")) {
                let start = html[..at].rfind('<').unwrap_or(at);
                let end = html[at..].find('>').map_or(html.len(), |length| at + length + 1);
                html.replace_range(start..end, "");
            }
        }
        self.enclosures.drain(..).map(|file| file.name).collect()
    }

    pub fn has_attachments(&self) -> bool {
        !self.pictures.is_empty() || !self.enclosures.is_empty()
    }

    /// Another mail in the same thread, with none of this one's words.
    pub fn stand_in(&self, text: String) -> Self {
        const KEPT: [&str; 7] =
            ["From:", "To:", "Subject:", "Date:", "MIME-Version:", "Auto-Submitted:", "X-Auto-Response-Suppress:"];
        let keep = |header: &String| match header.rsplit_once('@') {
            // It must not be taken for a second copy of the mail itself.
            Some((start, domain)) if header.starts_with("Message-ID:") => Some(format!("{start}.unsent@{domain}")),
            _ => KEPT.iter().any(|name| header.starts_with(name)).then(|| header.clone()),
        };
        let mut headers: Vec<_> = self.headers.iter().filter_map(keep).collect();
        headers.push("X-Galloper-Kind: notice\r\n".to_owned());
        Self { headers, text, html: None, pictures: Vec::new(), enclosures: Vec::new() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut raw = self.headers.concat().into_bytes();
        let body = Body {
            text: &self.text,
            html: self.html.as_deref(),
            pictures: self.pictures.iter().map(|(id, png)| (id.as_str(), png.as_slice())).collect(),
            enclosures: &self.enclosures,
        };
        let body = body.into_mime(&raw);
        // Base64 is some 1.37 times as long.
        raw.reserve_exact(self.enclosures.iter().map(|file| file.bytes.len() / 5 * 7).sum::<usize>() + (1 << 16));
        body.write_part(&mut raw);
        raw
    }
}
