//! Games with an umpire, and dice tables.

mod secrecy;
mod table;
mod umpire;

use std::collections::BTreeMap;

use mail_builder::MessageBuilder;

use super::{Club, Sent};
use crate::record::Audit;
use crate::rules::Detail;

const SIDES: &str = "Side Blue: Ney bob@club.test, Reille cy@club.test\nSide Red: Picton di@club.test, ed@club.test";
const EVERYBODY: [&str; 5] = ["ann", "bob", "cy", "di", "ed"];

/// A game that Ann has opened. People are known by what stands before the `@`.
struct Party {
    club: Club,
    subjects: BTreeMap<String, String>,
}

impl Party {
    fn open(mail: &str, people: &[&str]) -> Self {
        let mut party = Self { club: Club::new(), subjects: BTreeMap::new() };
        party.write("ann", mail);
        people.iter().for_each(|name| _ = party.write(name, &format!("accept for {name}")));
        party
    }

    fn with_an_umpire(options: &str) -> Self {
        Self::open(&format!("umpire a game {options}\n{SIDES}"), &EVERYBODY)
    }

    fn write(&mut self, name: &str, text: &str) -> Post {
        self.send(name, text, &[])
    }

    /// In answer to his latest mail.
    fn send(&mut self, name: &str, text: &str, files: &[(&str, &[u8])]) -> Post {
        self.club.written += 1;
        let (from, subject) = (format!("{name}@club.test"), self.subjects.get(name).cloned().unwrap_or_default());
        let mail =
            MessageBuilder::new().from(&*from).subject(subject).message_id(format!("{}.{from}", self.club.written));
        let mail =
            files.iter().fold(mail, |mail, (name, bytes)| mail.attachment("application/octet-stream", *name, *bytes));
        self.club.arrive(mail.text_body(text).write_to_vec().unwrap());
        let sent = self.club.deliver();
        self.file(sent)
    }

    fn wait(&mut self, seconds: u64) -> Post {
        let sent = self.club.wait(seconds);
        self.file(sent)
    }

    fn file(&mut self, sent: Vec<Sent>) -> Post {
        for mail in sent.iter().filter(|mail| mail.subject.ends_with(']')) {
            assert!(!mail.subject.contains(crate::report::MISSING), "{}", mail.subject);
            self.subjects.insert(name_of(mail).to_owned(), mail.subject.clone());
        }
        Post(sent)
    }

    #[track_caller]
    fn audit(&self) -> Audit {
        let record = self.club.record();
        assert!(record.is_ascii() && record.lines().all(|line| line.len() <= 76), "{record}");
        let audit = Audit::of(&record, None, Detail::Story);
        assert_eq!(audit.fault, None, "{record}");
        audit
    }
}

fn name_of(mail: &Sent) -> &str {
    mail.to.split('@').next().unwrap()
}

/// What the judge sent for one mail.
#[derive(Debug)]
struct Post(Vec<Sent>);

impl Post {
    fn readers(&self) -> Vec<&str> {
        self.0.iter().map(name_of).collect()
    }

    #[track_caller]
    fn to(&self, name: &str) -> &Sent {
        self.0.iter().find(|mail| name_of(mail) == name).unwrap_or_else(|| panic!("nothing for {name} in {self:#?}"))
    }

    /// Nobody but the writer hears of it.
    #[track_caller]
    fn is_refused(&self, words: &str) {
        assert_eq!(self.0.len(), 1, "{self:#?}");
        self.0[0].expect("refusal", words);
    }
}

/// Its text, its HTML, its headers and its files.
fn everything_in(mail: &Sent) -> String {
    let parsed = mail_parser::MessageParser::default().parse(&mail.raw).unwrap();
    let parts = parsed.parts.iter().map(|part| String::from_utf8_lossy(part.contents()).into_owned());
    parts.chain([mail.raw.clone()]).collect()
}
