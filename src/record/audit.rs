//! Checks a record by writing it again.
//!
//! Only what cannot be recomputed is taken from the file: salts, orders, nonces, links and
//! signatures. Every other line must be exactly what the ledger makes of those.

use nom::Offset;

use super::entry::Entry;
use super::keys::Verifier;
use super::lines::{self, Line};
use super::{Acceptance, Ledger, Minutes, Opening, PublicKey, Receipt, Secret, Step, Throw};
use crate::dice::{CHAIN_LENGTH, Digest};
use crate::notation::Slip;
use crate::reason::{Reason, reason};
use crate::rules::{Checked, Detail, Seat};

pub struct Audit {
    /// The game as far as it was followed.
    pub ledger: Option<Ledger>,
    /// The steps that were found true.
    pub steps: Vec<Step>,
    pub signatures: usize,
    /// The first bad line.
    pub fault: Option<Box<Slip>>,
}

type Verdict<T = ()> = Result<T, Box<Slip>>;

impl Audit {
    /// `text` has been cleaned. Given `key`, the record must be that judge's.
    pub fn of(text: &str, key: Option<PublicKey>, detail: Detail) -> Self {
        let (mut audit, rest) = Self::of_signed_part(text, key, detail);
        if let Some(line) = rest.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')) {
            audit.fault.get_or_insert_with(|| Slip::at(text, line, reason!("audit.unsigned")));
        }
        audit
    }

    /// Audits up to the last signature, and gives back whatever follows it.
    pub fn of_signed_part(text: &str, key: Option<PublicKey>, detail: Detail) -> (Self, &str) {
        let mut lines = lines::unfold(text);
        if let Some(last) = lines.iter().rposition(|line| line.text.starts_with("Signed:")) {
            lines.truncate(last + 1);
        }
        let end = lines.last().map_or(text.len(), |line| text.offset(line.source) + line.source.len());
        let mut reader = Reader { text, lines: &lines, at: 0, minutes: Minutes::new(detail), link: Digest::default() };
        let mut audit = Self { ledger: None, steps: Vec::new(), signatures: 0, fault: None };
        audit.fault = audit.follow(&mut reader, key).err();
        (audit, &text[end..])
    }

    pub fn throws(&self) -> impl Iterator<Item = &Throw> {
        self.steps.iter().filter_map(|step| step.throw.as_ref())
    }

    fn follow(&mut self, reader: &mut Reader, key: Option<PublicKey>) -> Verdict {
        let ledger = self.ledger.insert(reader.open()?);
        reader.compare()?;
        let signer = ledger.opening().key;
        if let Some(key) = key.filter(|key| *key != signer) {
            return Err(reader.slip_at("Key:", reason!("audit.other_key", key)));
        }
        let verifier = Verifier::new(signer);
        while self.signatures == 0 || reader.at < reader.lines.len() {
            match reader.entry(0)? {
                Entry::Signed { head, signature } => {
                    reader.signature(ledger, &verifier, head, signature)?;
                    self.signatures += 1;
                }
                _ if self.signatures == 0 => return Err(reader.slip(0, reason!("audit.expected", key = "Signed"))),
                entry => reader.act(ledger, entry)?,
            }
            reader.compare()?;
            self.steps.append(&mut reader.minutes.steps);
        }
        Ok(())
    }
}

struct Reader<'a> {
    text: &'a str,
    lines: &'a [Line<'a>],
    /// The first line not yet found true.
    at: usize,
    /// What the ledger has written that is not yet compared.
    minutes: Minutes,
    /// The last link found true.
    link: Digest,
}

impl<'a> Reader<'a> {
    fn open(&mut self) -> Verdict<Ledger> {
        if self.lines.is_empty() {
            return Err(Slip::general(reason!("audit.no_proof")));
        }
        let entries = self.lines.iter().map(|line| Entry::parse(&line.text));
        let opening = Opening::read(entries).map_err(|(at, reason)| self.slip(at, reason))?;
        self.link = opening.commitment;
        Ledger::open(opening, &mut self.minutes).map_err(|reason| self.slip_at("Rules:", reason))
    }

    fn signature(&mut self, ledger: &mut Ledger, verifier: &Verifier, head: Digest, signature: [Digest; 2]) -> Verdict {
        let (entries, true_head) = ledger.head();
        let receipt = Receipt { entries, head, signature };
        if head != true_head {
            let since = ledger.receipt().map_or(0, |last| last.entries as usize + 1);
            let from = self.text[..self.text.offset(self.lines[since].source)].matches('\n').count() + 1;
            return Err(self.slip(0, reason!("audit.altered", from)));
        }
        if !verifier.accepts(&ledger.opening().game, &receipt) {
            return Err(self.slip(0, reason!("audit.bad_signature")));
        }
        ledger.enter_receipt(receipt, &mut self.minutes);
        Ok(())
    }

    fn act(&mut self, ledger: &mut Ledger, entry: Entry) -> Verdict {
        let mut links = self.links();
        let done = match entry {
            Entry::Salt { player, source, salt } => {
                let name = match self.entry(1) {
                    Ok(Entry::Name { name, .. }) => Some(name),
                    _ => None,
                };
                ledger.accept(player, Acceptance { source, salt, name }, &mut links, &mut self.minutes)
            }
            Entry::Declined(player) => ledger.decline(player, &mut self.minutes),
            Entry::Order { seat, order } => {
                let seat = self.seat(ledger, &seat)?;
                match ledger.check(seat, &order) {
                    Ok(Checked::Open(order)) => ledger.play(seat, &order, &mut links, &mut self.minutes),
                    Ok(Checked::Secret(_)) => return Err(self.slip(0, reason!("table.must_be_sealed"))),
                    Err(fault) => Err(fault),
                }
                .map_err(|fault| fault.reason)
            }
            Entry::Sealed { seat, hash } => {
                let seat = self.seat(ledger, &seat)?;
                ledger.seal(seat, hash, &mut self.minutes).map_err(|reason| self.slip(0, reason))?;
                return if ledger.table().is_ready_to_open() { self.open_seals(ledger) } else { Ok(()) };
            }
            _ => Err(reason!("audit.out_of_place")),
        };
        done.map_err(|reason| self.slip(0, reason))
    }

    fn open_seals(&mut self, ledger: &mut Ledger) -> Verdict {
        self.compare()?;
        let mut secrets = Vec::new();
        for (ahead, (seat, hash)) in (0..).step_by(2).zip(ledger.seals()) {
            let (Entry::Opened { nonce, .. }, Entry::Order { order, .. }) =
                (self.entry(ahead)?, self.entry(ahead + 1)?)
            else {
                return Err(self.slip(ahead, reason!("audit.expected", key = "Opened")));
            };
            let secret = Secret { seat, nonce, order };
            if ledger.seal_of(&secret) != hash {
                return Err(self.slip(ahead + 1, reason!("audit.broken_seal", seat = ledger.table().name(seat))));
            }
            secrets.push(secret);
        }
        let mut links = self.links();
        ledger.open_seals(&secrets, &mut links, &mut self.minutes).map_err(|fault| self.slip(0, fault.reason))
    }

    /// Holds what the ledger wrote against the file.
    fn compare(&mut self) -> Verdict {
        for expected in std::mem::take(&mut self.minutes.entries) {
            let found = self.lines.get(self.at).map(|line| &*line.text);
            if let Some(true_throw) = throw_in(&expected) {
                let throw =
                    found.and_then(throw_in).ok_or_else(|| self.slip(0, reason!("audit.expected", key = "Throw")))?;
                // The faces were made from the file's own link, so the link is judged first.
                let n = true_throw.n;
                if n > CHAIN_LENGTH || throw.links[0].previous_link() != self.link {
                    return Err(self.slip(0, reason!("audit.false_link", n, previous = self.link)));
                }
                if throw.dice != true_throw.dice {
                    return Err(self.slip(0, reason!("audit.false_dice", n, expected)));
                }
                self.link = throw.links[0];
            }
            if found != Some(&expected) {
                return Err(self.slip(0, reason!("audit.should_say", expected)));
            }
            self.at += 1;
        }
        Ok(())
    }

    /// The links of the throws that stand before the next signature. A missing one shows up in `compare`.
    fn links(&self) -> impl FnMut(u32) -> Digest + use<'a> {
        let ahead = self.lines[self.at..].iter().take_while(|line| !line.text.starts_with("Signed:"));
        let mut throws = ahead.filter_map(|line| throw_in(&line.text));
        move |_| throws.next().map(|throw| throw.links[0]).unwrap_or_default()
    }

    fn entry(&self, ahead: usize) -> Verdict<Entry> {
        let entry = self.lines.get(self.at + ahead).and_then(|line| Entry::parse(&line.text));
        entry.ok_or_else(|| self.slip(ahead, reason!("audit.unreadable")))
    }

    fn seat(&self, ledger: &Ledger, name: &str) -> Verdict<Seat> {
        ledger.table().seat_named(name).ok_or_else(|| self.slip(0, reason!("audit.unknown_seat", at = name)))
    }

    fn slip(&self, ahead: usize, reason: Reason) -> Box<Slip> {
        self.slip_at_line(self.at + ahead, reason)
    }

    fn slip_at(&self, key: &str, reason: Reason) -> Box<Slip> {
        self.slip_at_line(self.lines.iter().position(|line| line.text.starts_with(key)).unwrap_or(0), reason)
    }

    /// Whatever was wanted past the last line, the trouble is that the file ends there.
    fn slip_at_line(&self, index: usize, reason: Reason) -> Box<Slip> {
        match (self.lines.get(index), self.lines.last()) {
            (Some(line), _) => Slip::at(self.text, line.source, reason),
            (None, Some(last)) => Slip::at(self.text, last.source, reason!("audit.cut_short")),
            (None, None) => Slip::general(reason),
        }
    }
}

fn throw_in(text: &str) -> Option<Throw> {
    match text.starts_with("Throw:").then(|| Entry::parse(text))? {
        Some(Entry::Throw(throw)) => Some(throw),
        _ => None,
    }
}
