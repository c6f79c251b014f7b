//! Checks a record by writing it again.
//!
//! Only what cannot be recomputed is taken from the file: salts, commitments, orders, nonces, links
//! and signatures. Every other line must be exactly what the ledger makes of those.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{
    Acceptance, Audit, Backstage, Entry, Ledger, Opening, Pending, PublicKey, Receipt, SealedOrder, SecretEntry, Throw,
    Transcript, Verifier, Witness,
};
use crate::dice::Digest;
use crate::reason::{Reason, reason};
use crate::rules::{Detail, Seat};

/// How far up the chain to look for a link that is out of its turn.
const FURTHEST_SKIP: usize = 100;

/// What is wrong, and at which entry.
pub struct Objection {
    pub at: usize,
    pub reason: Reason,
}

type Verdict<T = ()> = Result<T, Objection>;

pub struct Replay<'a> {
    transcript: &'a Transcript<'a>,
    witness: &'a mut dyn Witness,
    /// The first entry not yet found true.
    at: usize,
    /// What the ledger has written that is not yet compared.
    minutes: Pending,
    /// The judge's last link that was found true.
    link: Digest,
    /// The prompt numbers that the mail behind these entries may have answered: from the last change of
    /// position before it, to the signature before it.
    window: RangeInclusive<u64>,
    last_order: u64,
    sealed_in: BTreeMap<Seat, RangeInclusive<u64>>,
}

impl<'a> Replay<'a> {
    pub fn new(transcript: &'a Transcript, witness: &'a mut dyn Witness, detail: Detail) -> Self {
        let minutes = Pending::new(detail);
        Self {
            transcript,
            witness,
            at: 0,
            minutes,
            link: Digest::default(),
            window: 0..=0,
            last_order: 0,
            sealed_in: BTreeMap::new(),
        }
    }

    pub fn follow(mut self, audit: &mut Audit, key: Option<PublicKey>) -> Verdict {
        let ledger = audit.ledger.insert(self.open()?);
        self.compare()?;
        if self.witness.needs_history() || self.transcript.lines.iter().any(|line| line.text.starts_with("Takeback:")) {
            ledger.keep_history();
        }
        let signer = ledger.opening().key;
        if let Some(key) = key.filter(|key| *key != signer) {
            return Err(Objection { at: 2, reason: reason!("audit.other_key", key) });
        }
        let verifier = Verifier::new(signer);
        while ledger.receipt().is_none_or(|receipt| receipt.entries + 1 < self.transcript.len() as u64) {
            match self.entry(0)? {
                Entry::Signed { head, signature } => {
                    self.signature(ledger, &verifier, head, signature)?;
                    audit.signatures += 1;
                }
                Entry::Renewal(_) => {
                    let spent = ledger.round().clone();
                    self.renewal(ledger)?;
                    audit.spent_rounds.push(spent);
                }
                Entry::Takeback { asker, granter } => {
                    let undone = ledger.take_back(asker, granter, &mut self.minutes);
                    // The story is of the game as it stands.
                    let undone = undone.map_err(|reason| self.object(0, illegal(reason)))?;
                    audit.steps.truncate(audit.steps.len().saturating_sub(undone));
                    self.minutes.steps.clear();
                    self.last_order = self.at as u64 + 1;
                }
                entry => self.act(ledger, &entry).map_err(|reason| self.object(0, reason))?,
            }
            self.compare()?;
            if ledger.state().is_ready_to_open() && !ledger.seals().is_empty() {
                self.open_seals(ledger)?;
            }
            if let Some(stage) = ledger.stage_for_the_opening() {
                audit.secret_throws = self.open_secrets(ledger, stage)?;
            }
            audit.steps.append(&mut self.minutes.steps);
        }
        audit.overrides = ledger.state().affair().map_or(0, |affair| affair.overrides());
        Ok(())
    }

    fn open(&mut self) -> Verdict<Ledger> {
        if self.transcript.len() == 0 {
            return Err(self.object(0, reason!("audit.no_proof")));
        }
        let entries = self.transcript.lines.iter().map(|line| Entry::parse(&line.text));
        let opening = Opening::read(entries).map_err(|(at, reason)| Objection { at, reason })?;
        self.link = opening.commitment;
        // Entry 3 names the rules.
        Ledger::open(opening, &mut self.minutes).map_err(|reason| Objection { at: 3, reason })
    }

    fn signature(&mut self, ledger: &mut Ledger, verifier: &Verifier, head: Digest, signature: [Digest; 2]) -> Verdict {
        let (entries, true_head) = ledger.head();
        let receipt = Receipt { entries, head, signature };
        if head != true_head {
            let since = ledger.receipt().map_or(0, |last| last.entries as usize + 1);
            let from = self.transcript.line_number(since);
            return Err(self.object(0, reason!("audit.altered", from)));
        }
        if !verifier.accepts(&ledger.opening().game, &receipt) {
            return Err(self.object(0, reason!("audit.bad_signature")));
        }
        ledger.enter_receipt(receipt, &mut self.minutes);
        self.window = self.last_order..=entries + 1;
        Ok(())
    }

    fn renewal(&mut self, ledger: &mut Ledger) -> Verdict {
        let Entry::Commitment(commitment) = self.entry(1)? else {
            return Err(self.object(1, reason!("audit.expected", key = "Commitment")));
        };
        self.link = commitment;
        ledger.renew(commitment, &mut self.minutes).map_err(|reason| self.object(0, reason))
    }

    fn act(&mut self, ledger: &mut Ledger, entry: &Entry) -> Result<(), Reason> {
        let links = &mut self.links();
        let minutes = &mut self.minutes;
        match *entry {
            Entry::Salt { player, source, salt } => {
                let name = match self.transcript.entry(self.at + 1).and_then(Entry::parse) {
                    Some(Entry::Name { name, .. }) => Some(name),
                    _ => None,
                };
                self.witness.answer(ledger, entry)?;
                ledger.accept(player, Acceptance { source, salt, name }, links, minutes)
            }
            Entry::Commit { player, commitment } => {
                self.witness.answer(ledger, entry)?;
                ledger.pledge(player, commitment, links, minutes)
            }
            Entry::Named { player, ref naming } => ledger.christen(player, naming, minutes).map_err(illegal),
            Entry::Declined(player) => {
                self.witness.answer(ledger, entry)?;
                ledger.decline(player, minutes)
            }
            Entry::Order { ref seat, ref order } => {
                let seat = seat_named(ledger, seat)?;
                ledger.check(seat, order).map_err(|fault| illegal(fault.reason))?;
                self.witness.order(ledger, seat, order, self.window.clone())?;
                if ledger.play(seat, order, links, minutes).map_err(|fault| fault.reason)? != "draw" {
                    self.last_order = self.at as u64 + 1;
                }
                Ok(())
            }
            Entry::Stored { ref seat } => {
                let Some(Entry::Order { order, .. }) = self.transcript.entry(self.at + 1).and_then(Entry::parse) else {
                    return Err(reason!("audit.out_of_place"));
                };
                let seat = seat_named(ledger, seat)?;
                ledger.check_stored(seat, &order).map_err(illegal)?;
                let was_asked = self.last_order == *self.window.start();
                self.witness.stored_order(ledger, seat, &order, self.window.clone(), was_asked)?;
                self.last_order = self.at as u64 + 2;
                ledger.play_stored(seat, &order, links, minutes)
            }
            Entry::Sealed { ref seat, hash } => {
                let seat = seat_named(ledger, seat)?;
                self.sealed_in.insert(seat, self.window.clone());
                ledger.seal(seat, hash, minutes)
            }
            Entry::Secret { ref seat, cover, hash } => ledger.conceal(seat_named(ledger, seat)?, cover, hash, minutes),
            Entry::Link { player, link } => {
                let n = ledger.request().map(|request| request.n).ok_or_else(|| reason!("audit.out_of_place"))?;
                ledger.give_link(player, n, link, links, minutes).map_err(illegal)?;
                if ledger.round().throws == n {
                    self.last_order = self.at as u64 + 1;
                }
                Ok(())
            }
            Entry::Forfeit(_) => {
                let late = (self.at..).map_while(|at| match Entry::parse(self.transcript.entry(at)?)? {
                    Entry::Forfeit(player) => Some(player),
                    _ => None,
                });
                ledger.forfeit(late.collect(), minutes)
            }
            Entry::Replaced { player, mark, ref name } => {
                ledger.replace(player, mark, name.clone(), minutes).map_err(illegal)
            }
            Entry::Adjudged { ref winner, ref why } => ledger.adjudge(winner.as_deref(), why, minutes),
            Entry::Throw(_) => Err(reason!("audit.rethrow")),
            Entry::Commitment(_) => Err(reason!("audit.swapped_commitment")),
            _ => Err(reason!("audit.out_of_place")),
        }
    }

    fn open_seals(&mut self, ledger: &mut Ledger) -> Verdict {
        let mut secrets = Vec::new();
        for (ahead, (seat, hash)) in (0..).step_by(2).zip(ledger.seals()) {
            let (Entry::Opened { nonce, .. }, Entry::Order { order, .. }) =
                (self.entry(ahead)?, self.entry(ahead + 1)?)
            else {
                return Err(self.object(ahead, reason!("audit.expected", key = "Opened")));
            };
            let secret = SealedOrder { seat, nonce, order };
            let window = self.sealed_in.remove(&seat).unwrap_or(0..=0);
            let heard = match ledger.state().spell(seat, &secret.order) {
                _ if ledger.seal_of(&secret) != hash => {
                    Err(reason!("audit.broken_seal", seat = ledger.state().name(seat)))
                }
                Ok(_) => self.witness.order(ledger, seat, &secret.order, window),
                Err(fault) => Err(illegal(fault.reason)),
            };
            heard.map_err(|reason| self.object(ahead + 1, reason))?;
            secrets.push(secret);
        }
        self.last_order = (self.at + 2 * secrets.len()) as u64;
        ledger
            .open_seals(&secrets, &mut self.links(), &mut self.minutes)
            .map_err(|fault| self.object(0, fault.reason))?;
        self.compare()
    }

    /// They must all follow the result at once, in the order that they were entered.
    fn open_secrets(&mut self, ledger: &mut Ledger, mut stage: Backstage) -> Verdict<Vec<Throw>> {
        for _ in ledger.unopened() {
            let (Entry::Opened { nonce, .. }, Ok(Entry::Order { order, .. })) = (self.entry(0)?, self.entry(1)) else {
                // If a signature stands here, what is wrong is where the entries above it stop.
                let is_signed = matches!(self.entry(0)?, Entry::Signed { .. });
                return Err(Objection { at: self.at - usize::from(is_signed), reason: reason!("audit.unopened") });
            };
            let link = if let Ok(Entry::Screened(throw)) = self.entry(2) { throw.links.first().copied() } else { None };
            let confidence = SecretEntry { nonce, act: order, link, verbatim: None };
            let opened = ledger.open_secret(&mut stage, &confidence, &mut self.minutes);
            let heard = opened.and_then(|seat| self.witness.order(ledger, seat, &confidence.act, self.window.clone()));
            heard.map_err(|reason| match reason.key {
                "audit.false_secret_link" => self.object(2, reason),
                key if key.starts_with("audit.") => self.object(1, reason),
                _ => self.object(1, illegal(reason)),
            })?;
            self.compare()?;
        }
        ledger.take_down_the_screen(stage, &mut self.minutes).map_err(|reason| self.object(0, reason))
    }

    /// Holds what the ledger wrote against the file.
    fn compare(&mut self) -> Verdict {
        for expected in std::mem::take(&mut self.minutes.entries) {
            let found = self.transcript.entry(self.at);
            if let Some(true_throw) = throw_in(&expected) {
                let throw =
                    found.and_then(throw_in).ok_or_else(|| self.object(0, reason!("audit.expected", key = "Throw")))?;
                self.check_throw(&throw, &true_throw).map_err(|reason| self.object(0, reason))?;
            }
            if found != Some(&expected) {
                let is_ruling = |entry: &str| entry.starts_with("Ruling:") || entry.starts_with("Result:");
                let is_misruled =
                    is_ruling(&expected) && found.is_some_and(|found| is_ruling(found) || found.starts_with("Signed:"));
                let reason = if found.and_then(throw_in).is_some_and(|_| !expected.starts_with("Throw:")) {
                    reason!("audit.rethrow")
                } else if is_misruled {
                    reason!("audit.false_ruling", expected)
                } else {
                    reason!("audit.should_say", expected)
                };
                return Err(self.object(0, reason));
            }
            self.at += 1;
        }
        Ok(())
    }

    /// The true faces were made from the file's own link, so the link is judged first.
    fn check_throw(&mut self, throw: &Throw, true_throw: &Throw) -> Result<(), Reason> {
        let n = true_throw.n;
        let previous = self.link;
        let below = std::iter::successors(Some(throw.links[0]), |link| Some(link.previous_link()));
        match below.take(FURTHEST_SKIP).position(|link| link == previous) {
            Some(1) if throw.dice != true_throw.dice => {
                return Err(reason!("audit.false_dice", n, expected = format!("Throw: {true_throw}")));
            }
            Some(1) => self.link = throw.links[0],
            Some(0) => return Err(reason!("audit.rethrow")),
            Some(steps) => return Err(reason!("audit.skipped_link", n, skipped = steps - 1)),
            None => return Err(reason!("audit.false_link", n, previous)),
        }
        Ok(())
    }

    /// The judge's links in the throws before the next signature. A missing one shows up in `compare`.
    fn links(&self) -> impl FnMut(u32) -> Digest + use<'a> {
        let ahead = self.transcript.lines[self.at..].iter().take_while(|line| !line.text.starts_with("Signed:"));
        let mut throws = ahead.filter_map(|line| throw_in(&line.text));
        move |_| throws.next().map(|throw| throw.links[0]).unwrap_or_default()
    }

    fn entry(&self, ahead: usize) -> Verdict<Entry> {
        let index = self.at + ahead;
        self.transcript.entry(index).and_then(Entry::parse).ok_or_else(|| {
            let is_last = index + 1 == self.transcript.len();
            self.object(ahead, if is_last { reason!("audit.cut_short") } else { reason!("audit.unreadable") })
        })
    }

    fn object(&self, ahead: usize, reason: Reason) -> Objection {
        Objection { at: self.at + ahead, reason }
    }
}

/// The judge would have refused it, for this reason.
fn illegal(reason: Reason) -> Reason {
    reason!("audit.illegal").because(reason)
}

fn seat_named(ledger: &Ledger, name: &str) -> Result<Seat, Reason> {
    ledger.state().seat_named(name).ok_or_else(|| reason!("audit.unknown_seat", at = name))
}

fn throw_in(text: &str) -> Option<Throw> {
    match text.starts_with("Throw:").then(|| Entry::parse(text))? {
        Some(Entry::Throw(throw)) => Some(throw),
        _ => None,
    }
}
