//! A mail that a player is about to send to the judge.

use std::sync::atomic::{AtomicUsize, Ordering};

use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;

pub const JUDGE: &str = "judge@club.test";

#[derive(Clone)]
pub struct Draft {
    pub from: String,
    pub name: String,
    pub subject: String,
    pub message_id: String,
    pub parent: Option<String>,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
    pub is_html: bool,
    /// Whether the club's server says that its `From` is true.
    pub is_vouched_for: bool,
    /// Names and contents.
    pub attachments: Vec<(String, Vec<u8>)>,
}

impl Draft {
    /// With a name made from the address.
    pub fn new(from: &str, body: &str) -> Self {
        static WRITTEN: AtomicUsize = AtomicUsize::new(0);
        let local = from.split('@').next().unwrap();
        Self {
            from: from.to_owned(),
            name: local[..1].to_uppercase() + &local[1..],
            subject: "Hello".to_owned(),
            message_id: format!("{}.{from}", WRITTEN.fetch_add(1, Ordering::Relaxed)),
            parent: None,
            headers: Vec::new(),
            body: body.to_owned(),
            is_html: false,
            is_vouched_for: true,
            attachments: Vec::new(),
        }
    }

    pub fn unnamed(from: &str, body: &str) -> Self {
        Self { name: String::new(), ..Self::new(from, body) }
    }

    pub fn with_subject(self, subject: &str) -> Self {
        Self { subject: subject.to_owned(), ..self }
    }

    pub fn attach(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.attachments.push((name.to_owned(), contents.into()));
        self
    }

    /// With a letter's text quoted below.
    pub fn quoting(self, text: &str) -> Self {
        let quoted: String = text.lines().map(|line| format!("> {line}\n")).collect();
        let body = format!("{}\n\nOn Sun, 3 May 2026 at 10:00, Galloper <\n{JUDGE}> wrote:\n\n{quoted}", self.body);
        Self { body, ..self }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut mail = MessageBuilder::new();
        mail = if self.name.is_empty() { mail.from(&*self.from) } else { mail.from((&*self.name, &*self.from)) };
        mail = mail.to(JUDGE).subject(&*self.subject).message_id(&*self.message_id);
        mail = if self.is_html { mail.html_body(&self.body) } else { mail.text_body(&self.body) };
        if let Some(parent) = &self.parent {
            mail = mail.in_reply_to(&**parent);
        }
        for (name, value) in &self.headers {
            mail = mail.header(*name, Raw::new(value));
        }
        let results = if self.is_vouched_for { "club.test; dmarc=pass" } else { "club.test; dmarc=none" };
        mail = mail.header("Authentication-Results", Raw::new(results));
        for (name, contents) in &self.attachments {
            mail = mail.attachment("application/octet-stream", &**name, &contents[..]);
        }
        mail.write_to_vec().unwrap()
    }
}
