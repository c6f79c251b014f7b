//! The mail that `doctor` sends the judge, and what the provider has done to it on the way.

use mail_parser::{Message, MessageParser};

use super::doctor_finding::Finding;
use super::health;
use crate::daemon::clock_and_random::{now, random_hex};
use crate::daemon::error::Error;
use crate::daemon::timekeeper::SERVERS_DRIFT;
use crate::mail::{Arrival, Outgoing};
use crate::notation::Address;
use crate::report;
use crate::time::Timestamp;

const REPEATED: &str = "X-Galloper-Entry";

pub struct TestMail {
    address: Address,
    /// Its own, to find it by.
    word: String,
    sent: Timestamp,
}

impl TestMail {
    pub fn new(address: &Address) -> Result<Self, Error> {
        let word = random_hex(12).map_err(Error::Output)?;
        Ok(Self { address: address.clone(), word, sent: now() })
    }

    /// An IMAP search.
    pub fn query(&self) -> String {
        format!("SUBJECT {}", self.word)
    }

    /// It has a sample of all that the judge's letters rely on.
    pub fn to_bytes(&self) -> Vec<u8> {
        let text = report::render("operator.test_mail", ());
        let html = report::render("letters/note.html", serde_json::json!({"text": text})) + &self.comment();
        let headers = [("X-Galloper-Kind", "doctor"), (REPEATED, "0 one"), (REPEATED, "1 two")];
        let mail = Outgoing {
            from: &self.address,
            to: &self.address,
            subject: format!("galloper doctor {}", self.word),
            date: self.sent,
            message_id: self.message_id(),
            thread: None,
            answers: None,
            headers: headers.map(|(name, value)| (name, value.to_owned())).into(),
            text: &text,
            html: Some((&html, &[])),
        };
        mail.as_the_judges()
    }

    /// `arrival` is this mail, fetched back.
    pub fn compare(&self, arrival: &Arrival) -> Vec<Finding> {
        let message = MessageParser::default().parse(&arrival.raw).unwrap_or_default();
        let mut findings = Vec::from_iter(self.compare_sender(&message));
        let mut note = |what: &str| findings.push(Finding::Warning(format!("the provider {what}")));
        if message.message_id() != Some(&self.message_id()) {
            note("rewrote its Message-ID, so players must leave the code in the subject when they reply");
        }
        let count = |wanted: &str| message.headers_raw().filter(|(name, _)| name.eq_ignore_ascii_case(wanted)).count();
        let has_comment = message.body_html(0).is_some_and(|html| html.contains(&self.comment()));
        let harm = if has_comment {
            "letters have a copy of their proof in the HTML, so `audit` and `second` will still work"
        } else {
            "it also took the copy of the proof out of the HTML, so `audit` will need the record, and `second` may not work"
        };
        match count(REPEATED) {
            0 => note(&format!("removed its X-Galloper headers; {harm}")),
            1 => note(&format!("kept only one X-Galloper header of each name; {harm}")),
            _ => {}
        }
        if count("Auto-Submitted") == 0 {
            note("removed its Auto-Submitted header, so players' out-of-office replies may answer the judge");
        }
        if findings.is_empty() {
            findings.push(Finding::Ok("its From, its Message-ID and its headers are as they were sent".to_owned()));
        }
        findings.extend(arrival.arrived.map(|arrived| self.compare_clocks(arrived)));
        findings
    }

    fn compare_sender(&self, message: &Message) -> Option<Finding> {
        let from: Option<Address> = message.from().and_then(|from| from.first()?.address()?.parse().ok());
        let shown = from.as_ref().map_or("something else", Address::as_str);
        (from.as_ref() != Some(&self.address)).then(|| {
            Finding::Broken(format!(
                "the provider rewrote its From to {shown}, where players' replies would go; make that the judge's `address`, or let the account send as {}",
                self.address
            ))
        })
    }

    fn compare_clocks(&self, arrived: Timestamp) -> Finding {
        if (self.sent - SERVERS_DRIFT..=now() + SERVERS_DRIFT).contains(&arrived) {
            return Finding::Ok("this machine's clock agrees with the server's".to_owned());
        }
        let how = health::describe_offset(self.sent.signed() - arrived.signed());
        Finding::Broken(format!(
            "this machine's clock is {how} by the server's; set it, as with `timedatectl set-ntp true`"
        ))
    }

    fn message_id(&self) -> String {
        format!("{}@{}", self.word, self.address.domain())
    }

    fn comment(&self) -> String {
        format!("<!-- {} -->", self.word)
    }
}
