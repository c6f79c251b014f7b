//! Games with an umpire, and dice tables.

mod dice_table;
mod mail_programs;
mod secrecy;
mod umpire;

use super::{Club, Letter};
use crate::record::Audit;
use crate::rules::Detail;
use crate::time::Seconds;

const SIDES: &str = "Side Blue: Ney bob@club.test, Reille cy@club.test\nSide Red: Picton di@club.test, ed@club.test";
const EVERYBODY: [&str; 5] = ["ann", "bob", "cy", "di", "ed"];

/// A game that Ann has opened. People are known by what stands before the `@`.
struct Party {
    club: Club,
}

impl Party {
    fn open(mail: &str, people: &[&str]) -> Self {
        let mut party = Self { club: Club::new() };
        party.club.vouches = false;
        party.write("ann", mail);
        for name in people {
            party.write(name, &format!("accept for {name}"));
        }
        party
    }

    fn with_an_umpire(options: &str) -> Self {
        Self::open(&format!("umpire a game {options}\n{SIDES}"), &EVERYBODY)
    }

    fn write(&self, name: &str, text: &str) -> Answers {
        self.send(name, text, &[])
    }

    /// In answer to his latest mail.
    fn send(&self, name: &str, text: &str, files: &[(&str, &[u8])]) -> Answers {
        let mut draft = self.club.next_mail(&format!("{name}@club.test"), text);
        for (name, bytes) in files {
            draft = draft.attach(name, *bytes);
        }
        self.note_codes(self.club.exchange(&draft))
    }

    fn wait(&self, seconds: Seconds) -> Answers {
        let sent = self.club.wait(seconds);
        self.note_codes(sent)
    }

    /// Each person answers his latest letter that has any code, even one that is about no game.
    fn note_codes(&self, sent: Vec<Letter>) -> Answers {
        for mail in sent.iter().filter(|mail| mail.subject.ends_with(']')) {
            assert!(!mail.subject.contains(crate::report::MISSING), "{}", mail.subject);
            self.club.answer_next(mail);
        }
        Answers(sent)
    }

    #[track_caller]
    fn audit(&self) -> Audit {
        let record = self.club.record();
        assert!(record.is_ascii() && record.lines().all(|line| line.len() <= 76), "{record}");
        let audit = Audit::of(&record, None, Detail::Story);
        assert_eq!(audit.error, None, "{record}");
        audit
    }
}

fn name_of(mail: &Letter) -> &str {
    mail.to.split('@').next().unwrap()
}

/// What the judge sent for one mail.
#[derive(Debug)]
struct Answers(Vec<Letter>);

impl Answers {
    fn readers(&self) -> Vec<&str> {
        self.0.iter().map(name_of).collect()
    }

    #[track_caller]
    fn to(&self, name: &str) -> &Letter {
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
fn everything_in(mail: &Letter) -> String {
    let parsed = mail_parser::MessageParser::default().parse(&mail.raw).unwrap();
    let parts = parsed.parts.iter().map(|part| String::from_utf8_lossy(part.contents()).into_owned());
    parts.chain([mail.raw.clone()]).collect()
}
