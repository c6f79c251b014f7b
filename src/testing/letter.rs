//! A letter from the judge as a player gets it, and his replies as mail programs write them.

use std::fmt;

use mail_parser::{MessageParser, MimeHeaders};

use super::draft::{Draft, JUDGE};

#[derive(Clone)]
pub struct Letter {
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

impl Letter {
    pub fn parse(raw: &[u8]) -> Self {
        let mail = MessageParser::default().parse(raw).unwrap();
        let header = |name: &'static str| mail.header_raw(name).unwrap_or_default().trim().to_owned();
        let recipients = mail.to().unwrap().as_list().unwrap();
        assert_eq!(recipients.len(), 1, "every mail goes to one person");
        let attachment = |part: &mail_parser::MessagePart| {
            (part.attachment_name().unwrap().to_owned(), String::from_utf8_lossy(part.contents()).into_owned())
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

    /// The text, with its wrapping undone.
    pub fn one_line(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether the text has these words, however it is wrapped.
    pub fn says(&self, words: &str) -> bool {
        self.one_line().contains(words)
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

    /// The reply code in its subject; empty if it has none.
    pub fn token(&self) -> &str {
        self.subject.rsplit_once('[').map_or("", |(_, token)| token.trim_end_matches(']'))
    }

    /// Its buttons, in order, each as the mail that a tap fills in. That is no reply, and has no other headers.
    pub fn buttons(&self) -> Vec<Draft> {
        let links = self.html.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        links.map(|link| self.follow(&link.replace("&amp;", "&"))).collect()
    }

    /// The mail of the button that fills in these words.
    #[track_caller]
    pub fn tap(&self, words: &str) -> Draft {
        let found = self.buttons().into_iter().find(|button| button.body == words);
        found.unwrap_or_else(|| panic!("no button for {words:?} in:\n{}", self.html))
    }

    /// The mail that a `mailto:` link opens.
    pub fn follow(&self, link: &str) -> Draft {
        let fields = link.strip_prefix(&format!("mailto:{JUDGE}?")).unwrap();
        let field = |name: &str| {
            let value = fields.split('&').find_map(|field| field.strip_prefix(name)).unwrap();
            percent_encoding::percent_decode_str(value).decode_utf8().unwrap().replace("\r\n", "\n")
        };
        Draft::new(&self.to, &field("body=")).with_subject(&field("subject="))
    }

    /// As Gmail answers: on top, with the whole letter quoted below.
    pub fn reply(&self, text: &str) -> Draft {
        self.answered(text.to_owned()).quoting(&self.text)
    }

    /// The same from any address, with no name beside it.
    pub fn reply_as(&self, from: &str, text: &str) -> Draft {
        Draft { from: from.to_owned(), name: String::new(), ..self.reply(text) }
    }

    /// As one of several mail programs answers, chosen by `program`.
    pub fn reply_in_program(&self, program: usize, text: &str) -> Draft {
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

impl fmt::Debug for Letter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {} to {}, {:?}: {}", self.kind, self.to, self.subject, self.one_line())
    }
}

/// Who got what, such as `ann report`.
pub fn summary(letters: &[Letter]) -> Vec<String> {
    letters.iter().map(|letter| format!("{} {}", letter.to.split('@').next().unwrap(), letter.kind)).collect()
}

#[track_caller]
pub fn first_to<'a>(letters: &'a [Letter], reader: &str) -> &'a Letter {
    let Some(letter) = letters.iter().find(|letter| letter.to == reader) else {
        panic!("nothing for {reader} in {letters:?}")
    };
    letter
}

#[track_caller]
pub fn last_to<'a>(letters: &'a [Letter], reader: &str) -> &'a Letter {
    let Some(letter) = letters.iter().rfind(|letter| letter.to == reader) else {
        panic!("nothing for {reader} in {letters:?}")
    };
    letter
}
