//! One attempt at one mail: with its true deadlines, and if need be with less in it.

use serde_json::{Value, json};

use crate::judge::Delay;
use crate::mail::{Carrier, Cause, Delivery, EditableMail, Enclosure, MailError, Refusal, Stage};
use crate::notation::MARKER;
use crate::report;
use crate::store::QueuedMail;
use crate::time::Timestamp;

pub struct Attempt<'a> {
    pub queued: &'a QueuedMail,
    pub raw: Vec<u8>,
    pub enclosures: Vec<Enclosure>,
    pub delay: Option<Delay>,
    /// Whether the server has taken other mail since it first refused this.
    pub is_singled_out: bool,
    pub now: Timestamp,
}

pub enum Outcome {
    Sent,
    /// Without these files, or its pictures.
    SentStripped(Refusal, Vec<String>),
    /// Its reader has been sent a note that it is stuck.
    Explained(Refusal),
    Refused(Refusal),
}

impl Attempt<'_> {
    /// Nothing is left out of a mail unless the server then takes it, which shows that the trouble was in the mail.
    pub fn make(self, carrier: &mut dyn Carrier) -> Result<Outcome, MailError> {
        let Self { queued, raw, enclosures, delay, is_singled_out, now } = self;
        let mut send = |raw: &[u8]| carrier.send(queued.serial, &queued.to, raw);
        let mut edited = (delay.is_some() || !enclosures.is_empty()).then(|| EditableMail::of(&raw));
        if let Some(mail) = &mut edited {
            mail.enclosures.extend(enclosures);
            if let Some(delay) = &delay {
                bring_up_to_date(mail, queued, delay, now);
            }
        }
        let delivery = match &edited {
            Some(mail) => send(&mail.to_bytes())?,
            None => send(&raw)?,
        };
        let Delivery::Refused(refusal) = delivery else { return Ok(Outcome::Sent) };
        let is_this_mail = refusal.cause == Cause::ThisMail
            || (refusal.cause == Cause::Ours(Stage::Message) && refusal.is_permanent && is_singled_out);
        if !is_this_mail || queued.kind().is_none() {
            return Ok(Outcome::Refused(refusal));
        }

        let mut mail = edited.unwrap_or_else(|| EditableMail::of(&raw));
        if mail.has_attachments() {
            let files = mail.strip();
            add_note(
                &mut mail,
                "delivery.stripped",
                &json!({"files": files, "is_passed_on": queued.files_from.is_some()}),
            );
            if send(&mail.to_bytes())? == Delivery::Sent {
                return Ok(Outcome::SentStripped(refusal, files));
            }
        }
        let is_told = queued.refused.as_ref().is_some_and(|refused| refused.is_reader_told);
        let note = format!("*** {MARKER} ***\n\n{}", report::render_text("delivery.unsent", ()));
        if !is_told && !queued.can_wait && send(&mail.stand_in(note).to_bytes())? == Delivery::Sent {
            return Ok(Outcome::Explained(refusal));
        }
        Ok(Outcome::Refused(refusal))
    }
}

fn bring_up_to_date(mail: &mut EditableMail, queued: &QueuedMail, delay: &Delay, now: Timestamp) {
    // The reader's own comes first, for another's may have been the same.
    let mut deadlines: Vec<_> = queued.deadlines.iter().collect();
    deadlines.sort_by_key(|deadline| deadline.player != delay.reader);
    for deadline in deadlines {
        if let Some(Some(true_one)) = delay.deadlines.get(deadline.player.index()) {
            mail.replace(&deadline.shown, true_one);
        }
    }
    add_note(mail, "delivery.late", &json!({"written": delay.written, "deadline": delay.deadlines[delay.reader]}));
    mail.redate(now);
}

fn add_note(mail: &mut EditableMail, phrase: &str, facts: &Value) {
    let html = report::render("letters/note.html", json!({"text": report::render(phrase, facts)}));
    mail.add_note(&report::render_text(phrase, facts), &html);
}
