//! A provider and a machine's clocks, whose troubles a test chooses.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::daemon::timekeeper::Clocks;
use crate::mail::{
    self, Access, Arrival, Carrier, Delivery, Inbox, JunkOutcome, MailError, Mark, NoteKind, Refusal, Stage, Waker,
};
use crate::notation::Address;
use crate::time::{Seconds, Timestamp};

#[derive(Clone, Default)]
pub struct Shared(Arc<Mutex<World>>);

#[derive(Default)]
pub struct World {
    /// The true time, and how far the system's clock is ahead of it.
    pub time: Timestamp,
    pub skew: i64,
    /// A Maildir has no clock of its own.
    pub is_a_maildir: bool,
    pub sending: Sending,
    /// The one reader whom that trouble touches, if it is not everybody.
    pub victim: Option<&'static str>,
    pub reading: Reading,
    /// Each with its true time.
    pub delivered: Vec<(Timestamp, Address, String)>,
    inbox: Vec<Posted>,
    in_hand: usize,
    judges: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Sending {
    #[default]
    Works,
    Down,
    RefusesTheLogin,
    Refuses(Stage, u16, &'static str),
    RefusesPictures,
    /// It takes each mail, and then returns it.
    Bounces,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reading {
    #[default]
    Works,
    Down,
    FilesAsJunk,
    /// And will not open that folder.
    LocksUpJunk,
    GivesOnlyHeaders,
    GivesNothing,
}

struct Posted {
    raw: Vec<u8>,
    arrived: Timestamp,
    is_junk: bool,
    is_waiting: bool,
}

impl World {
    /// `time` is the true one.
    pub fn post(&mut self, raw: String, time: Timestamp) {
        let arrived = time.shifted(if self.is_a_maildir { self.skew } else { 0 });
        let is_junk = matches!(self.reading, Reading::FilesAsJunk | Reading::LocksUpJunk);
        self.inbox.push(Posted { raw: raw.into(), arrived, is_junk, is_waiting: true });
    }
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap()
    }

    fn mailbox(&self) -> Result<MutexGuard<'_, World>, MailError> {
        Some(self.lock())
            .filter(|world| world.reading != Reading::Down)
            .ok_or(MailError::Unreachable("down".to_owned()))
    }
}

impl Clocks for Shared {
    fn system(&self) -> Timestamp {
        let world = self.lock();
        world.time.shifted(world.skew)
    }

    fn steady(&self) -> Seconds {
        self.lock().time.since(Timestamp::EPOCH)
    }
}

impl Carrier for Shared {
    fn connect(&mut self) -> Result<(), MailError> {
        match self.lock().sending {
            Sending::Down => Err(MailError::Unreachable("down".to_owned())),
            Sending::RefusesTheLogin => Err(MailError::LoginRefused("535".to_owned())),
            _ => Ok(()),
        }
    }

    fn send(&mut self, serial: u64, to: &Address, raw: &[u8]) -> Result<Delivery, MailError> {
        self.connect()?;
        let mut world = self.lock();
        let text = String::from_utf8_lossy(raw).into_owned();
        let time = world.time;
        let judge = "judge@club.test".parse().unwrap();
        let refuse = |stage, code, words| Ok(Delivery::Refused(Refusal::of(stage, code, words, &judge, to)));
        match if world.victim.is_none_or(|victim| victim == to.as_str()) { world.sending } else { Sending::Works } {
            Sending::Refuses(stage, code, words) => return refuse(stage, code, words),
            Sending::RefusesPictures if text.contains("image/png") => {
                return refuse(Stage::Message, 552, "5.3.4 too big");
            }
            Sending::Bounces => {
                let report = "Action: failed\r\nStatus: 5.7.1\r\nDiagnostic-Code: smtp; 550 Your host is on a list";
                let head = format!("From: MAILER-DAEMON@club.test\r\nMessage-ID: <{serial}.{time}@club.test>");
                let kind = "Content-Type: multipart/report; report-type=delivery-status; boundary=b";
                let returned = String::from_utf8_lossy(mail::head(raw));
                world.post(
                    format!("{head}\r\n{kind}\r\n\r\n--b\r\n\r\n{report}\r\n--b\r\n\r\n{returned}\r\n--b--\r\n"),
                    time,
                );
            }
            _ => world.delivered.push((time, to.clone(), text)),
        }
        Ok(Delivery::Sent)
    }
}

impl Inbox for Shared {
    fn next(&mut self) -> Result<Option<Arrival>, MailError> {
        let mut world = self.mailbox()?;
        let Some(index) = world.inbox.iter().position(|mail| mail.is_waiting && !mail.is_junk) else { return Ok(None) };
        world.in_hand = index;
        let mail = &world.inbox[index];
        let (raw, unfetched) = match world.reading {
            Reading::GivesOnlyHeaders => (mail::head(&mail.raw).to_vec(), Some("NO".to_owned())),
            Reading::GivesNothing => (Vec::new(), Some("NIL".to_owned())),
            _ => (mail.raw.clone(), None),
        };
        Ok(Some(Arrival {
            raw,
            unfetched,
            arrived: Some(mail.arrived),
            place: index.to_string(),
            ..Arrival::default()
        }))
    }

    fn done(&mut self, _: Mark) -> Result<(), MailError> {
        let mut world = self.mailbox()?;
        let index = world.in_hand;
        world.inbox[index].is_waiting = false;
        Ok(())
    }

    fn offer_again(&mut self, place: &str) -> Result<bool, MailError> {
        self.mailbox()?.inbox[place.parse::<usize>().unwrap()].is_waiting = true;
        Ok(true)
    }

    fn bookmark(&self) -> Option<String> {
        None
    }

    fn rescue_junk(&mut self, is_wanted: &mut dyn FnMut(&[u8]) -> bool) -> Result<JunkOutcome, MailError> {
        let mut world = self.mailbox()?;
        if world.reading == Reading::LocksUpJunk {
            return Ok(JunkOutcome { is_mail_waiting: false, has_failed: true });
        }
        let wanted = world.inbox.iter_mut().filter(|mail| mail.is_junk && is_wanted(&mail.raw));
        Ok(JunkOutcome { is_mail_waiting: wanted.map(|mail| mail.is_junk = false).count() > 0, has_failed: false })
    }

    fn wait(&mut self, _: Duration, _: &Waker) -> Result<(), MailError> {
        Ok(())
    }

    fn time(&mut self) -> Result<Option<Timestamp>, MailError> {
        self.mailbox().map(|world| Some(world.time).filter(|_| !world.is_a_maildir))
    }

    fn set_access(&mut self, _: Access) {}

    fn alerts(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn has_marks(&mut self) -> Result<bool, MailError> {
        Ok(false)
    }

    fn notes(&mut self, kind: NoteKind) -> Result<Vec<String>, MailError> {
        self.mailbox().map(|world| if kind == NoteKind::Judges { world.judges.clone() } else { Vec::new() })
    }

    fn add_note(&mut self, kind: NoteKind, note: &str) -> Result<(), MailError> {
        let mut world = self.mailbox()?;
        if kind == NoteKind::Judges {
            world.judges.push(note.to_owned());
        }
        Ok(())
    }
}
