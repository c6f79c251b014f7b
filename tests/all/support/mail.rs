//! The judge's mail as a player gets it, and his replies as mail programs write them.

use std::sync::atomic::{AtomicUsize, Ordering};

use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;
use mail_parser::{MessageParser, MimeHeaders};

use super::JUDGE;

#[derive(Clone, Debug)]
pub struct Mail {
    pub raw: String,
    pub to: String,
    pub subject: String,
    pub message_id: String,
    pub kind: String,
    pub game: String,
    pub is_waiting: bool,
    pub text: String,
    pub html: String,
    /// Names and contents.
    pub attachments: Vec<(String, String)>,
    /// Content-IDs and contents.
    pub pictures: Vec<(String, Vec<u8>)>,
}

impl Mail {
    pub fn parse(raw: &[u8]) -> Self {
        let mail = MessageParser::default().parse(raw).unwrap();
        let header = |name: &'static str| mail.header_raw(name).unwrap_or_default().trim().to_owned();
        let recipients = mail.to().unwrap().as_list().unwrap();
        assert_eq!(recipients.len(), 1, "every mail goes to one person");
        let attachment = |part: &mail_parser::MessagePart| {
            (part.attachment_name().unwrap().to_owned(), part.text_contents().unwrap().to_owned())
        };
        let picture = |part: &mail_parser::MessagePart| Some((part.content_id()?.to_owned(), part.contents().to_vec()));
        Self {
            raw: String::from_utf8(raw.to_vec()).unwrap(),
            to: recipients[0].address().unwrap().to_owned(),
            subject: mail.subject().unwrap().to_owned(),
            message_id: mail.message_id().unwrap().to_owned(),
            kind: header("X-Galloper-Kind"),
            game: header("X-Galloper-Game"),
            is_waiting: header("X-Galloper-Waiting") == "yes",
            text: mail.body_text(0).unwrap().replace("\r\n", "\n"),
            html: mail.body_html(0).unwrap().into_owned(),
            attachments: mail.attachments().filter(|part| part.content_id().is_none()).map(attachment).collect(),
            pictures: mail.parts.iter().filter_map(picture).collect(),
        }
    }

    /// Whether the text has these words, however it is wrapped.
    pub fn says(&self, words: &str) -> bool {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }

    #[track_caller]
    pub fn expect(&self, kind: &str, words: &str) -> &Self {
        assert!(
            self.kind == kind && self.says(words),
            "wanted a {kind} with {words:?}, got a {}:\n{}",
            self.kind,
            self.text
        );
        self
    }

    /// The line below a label in the proof.
    #[track_caller]
    pub fn proof(&self, label: &str) -> &str {
        let mut lines = self.text.lines().map(str::trim).skip_while(|line| !line.starts_with(label));
        lines.nth(1).unwrap_or_else(|| panic!("no {label:?} in:\n{}", self.text))
    }

    /// The index of the entry that its receipt signs, and the entries up to that one which its headers carry.
    pub fn entries(&self) -> (usize, Vec<String>) {
        let headers = self.raw.split("\r\n\r\n").next().unwrap().replace("\r\n ", " ").replace("\r\n\t", " ");
        let values = |name: &'static str| headers.lines().filter_map(move |line| line.strip_prefix(name));
        let end = values("X-Galloper-Receipt: ").next().unwrap().split_whitespace().nth(1).unwrap().parse().unwrap();
        let entry = |value: &str| value.split_whitespace().skip(1).collect::<Vec<_>>().join(" ");
        (end, values("X-Galloper-Entry: ").map(entry).collect())
    }

    /// With every header whose name starts so taken out.
    pub fn without(&self, start: &str) -> Self {
        let (headers, body) = self.raw.split_once("\r\n\r\n").unwrap();
        let mut is_kept = true;
        let kept = headers.split("\r\n").filter(|line| {
            is_kept = if line.starts_with([' ', '\t']) { is_kept } else { !line.starts_with(start) };
            is_kept
        });
        Self { raw: format!("{}\r\n\r\n{body}", kept.collect::<Vec<_>>().join("\r\n")), ..self.clone() }
    }

    /// With the copy of its proof in the HTML spoilt.
    pub fn without_comment(&self) -> Self {
        Self { raw: self.raw.replace("X-Galloper-Proof", ""), ..self.clone() }
    }

    pub fn header(&self, name: &'static str) -> String {
        let mail = MessageParser::default().parse(&self.raw).unwrap();
        mail.header_raw(name).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        Self { raw: format!("{name}: {value}\r\n{}", self.without(&format!("{name}:")).raw), ..self.clone() }
    }

    pub fn token(&self) -> &str {
        self.subject.rsplit_once('[').unwrap().1.trim_end_matches(']')
    }

    /// As Gmail answers: on top, with the whole mail quoted below.
    pub fn reply(&self, text: &str) -> Draft {
        let quoted: String = self.text.lines().map(|line| format!("> {line}\n")).collect();
        self.answered(format!("{text}\n\nOn Sun, 3 May 2026 at 10:00, Galloper <\n{JUDGE}> wrote:\n\n{quoted}"))
    }

    /// As one of several mail programs answers, chosen by `program`.
    pub fn reply_from(&self, program: usize, text: &str) -> Draft {
        match program % 5 {
            0 => self.reply(text),
            // Outlook, through a provider that rewrites Message-IDs.
            1 => Draft {
                parent: Some("rewritten@provider.test".to_owned()),
                ..self.answered(format!(
                    "{}\n\n________________________________\nFrom: Galloper <{JUDGE}>\nSent: Sunday\n\n{}",
                    text.to_uppercase(),
                    self.text
                ))
            },
            // A phone that sends only HTML, whose owner has cut the subject short.
            2 => Draft {
                subject: "Re: our game".to_owned(),
                is_html: true,
                ..self.answered(format!(
                    "<div>{}&nbsp;</div><br><blockquote>{}</blockquote>",
                    text.replace('\n', "<br>"),
                    self.html
                ))
            },
            3 => self.answered(format!(
                "{}Sent from my Galaxy\n-------- Original message --------From: Galloper <{JUDGE}> {}",
                text.replace('-', "\u{2013}"),
                self.text
            )),
            // Thunderbird, answering underneath.
            _ => self.answered(format!("{}\nHello,\n\n{text}\n\n-- \nresign", self.reply("").body)),
        }
    }

    fn answered(&self, body: String) -> Draft {
        Draft {
            subject: format!("Re: {}", self.subject),
            parent: Some(self.message_id.clone()),
            ..Draft::new(&self.to, &body)
        }
    }
}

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
    pub attachment: Option<(&'static str, Vec<u8>)>,
}

impl Draft {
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
            attachment: None,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut mail = MessageBuilder::new()
            .from((&*self.name, &*self.from))
            .to(JUDGE)
            .subject(&*self.subject)
            .message_id(&*self.message_id);
        mail = if self.is_html { mail.html_body(&self.body) } else { mail.text_body(&self.body) };
        if let Some(parent) = &self.parent {
            mail = mail.in_reply_to(&**parent);
        }
        for (name, value) in &self.headers {
            mail = mail.header(*name, Raw::new(value));
        }
        if self.is_vouched_for {
            mail = mail.header("Authentication-Results", Raw::new("club.test; dmarc=pass"));
        }
        if let Some((name, contents)) = &self.attachment {
            mail = mail.attachment("application/octet-stream", *name, &contents[..]);
        }
        mail.write_to_vec().unwrap()
    }
}
