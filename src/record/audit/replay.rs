//! Checks a record by writing it again.
//!
//! Only what cannot be recomputed is taken from the file: salts, commitments, orders, nonces, links
//! and signatures. Every other line must be exactly what the ledger makes of those.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

use super::witness_trait::Witness;
use crate::dice::Digest;
use crate::engine::{CheckedOrder, SealedMove};
use crate::notation::ResignOrDraw;
use crate::reason::{Reason, reason};
use crate::record::acceptance::Acceptance;
use crate::record::entry::Entry;
use crate::record::ledger::{Cloak, Ledger, Pending, Phase, Round, SealedOrder};
use crate::record::line_folding::Line;
use crate::record::opening::{Format, Opening, OpeningError};
use crate::record::player::PlayerId;
use crate::record::raw_entries::Transcript;
use crate::record::secrets::{SecretEntry, SecretError, TrueGame};
use crate::record::signature::{PublicKey, Receipt, Verifier};
use crate::record::step::{Step, Throw};
use crate::rules::{Detail, Seat};

/// How far up the chain to look for a link that is out of its turn.
const FURTHEST_SKIP: usize = 100;
/// The indexes of the entries `Key:` and `Rules:`.
const KEY_ENTRY: usize = 2;
const RULES_ENTRY: usize = 3;

/// What is wrong, and at which entry.
pub struct Objection {
    pub at: usize,
    pub reason: Reason,
    pub cause: Cause,
}

pub enum Cause {
    /// It is no record, another judge's, or one for a newer galloper.
    NotOurs,
    /// The ledger would not have written it.
    Wrong,
    /// A player's own mail says otherwise.
    Witness,
}

type Verdict<T = ()> = Result<T, Objection>;

/// The game as far as it was found true.
#[derive(Default)]
pub struct Findings {
    pub ledger: Option<Ledger>,
    pub steps: Vec<Step>,
    pub spent_rounds: Vec<Round>,
    pub secret_throws: Vec<Throw>,
    pub signatures: usize,
}

pub struct Replay<'a> {
    transcript: &'a Transcript<'a>,
    witness: &'a mut dyn Witness,
    /// The first entry not yet found true.
    at: usize,
    /// What the ledger has written that is not yet compared.
    pending: Pending,
    /// The judge's last link that was found true.
    link: Digest,
    /// The prompt numbers that the mail behind these entries may have answered: from the last change of
    /// position before it, to the signature before it.
    window: RangeInclusive<u64>,
    last_order: u64,
    sealed_in: BTreeMap<Seat, RangeInclusive<u64>>,
    /// The nonce and the text of each hidden order still to come, as far as they are known.
    openings: VecDeque<(Digest, String)>,
}

impl<'a> Replay<'a> {
    /// Given `key`, the record must be that judge's.
    pub fn run(
        transcript: &'a Transcript,
        witness: &'a mut dyn Witness,
        key: Option<PublicKey>,
        detail: Detail,
    ) -> (Findings, Verdict) {
        let told = witness.hidden_orders().iter().map(|sealed| (sealed.nonce, sealed.order.clone()));
        let openings = openings_in(transcript).unwrap_or_else(|| told.collect());
        let replay = Self {
            openings,
            transcript,
            witness,
            at: 0,
            pending: Pending::new(detail),
            link: Digest::default(),
            window: 0..=0,
            last_order: 0,
            sealed_in: BTreeMap::new(),
        };
        let mut found = Findings::default();
        let verdict = replay.follow(&mut found, key);
        (found, verdict)
    }

    fn follow(mut self, found: &mut Findings, key: Option<PublicKey>) -> Verdict {
        let ledger = found.ledger.insert(self.open()?);
        self.compare()?;
        if self.witness.needs_history() || self.transcript.lines.iter().any(|line| line.text.starts_with("Takeback:")) {
            ledger.keep_history();
        }
        let signer = ledger.opening().key;
        if let Some(key) = key.filter(|key| *key != signer) {
            return Err(Objection { at: KEY_ENTRY, reason: reason!("audit.other_key", key), cause: Cause::NotOurs });
        }
        let verifier = Verifier::new(signer);
        while ledger.receipt().is_none_or(|receipt| receipt.entries + 1 < self.transcript.len() as u64) {
            match self.entry(0)? {
                Entry::Opened { .. } | Entry::Signed { .. }
                    if ledger.phase() == Phase::Over && !ledger.hidden_orders().are_opened =>
                {
                    ledger.open_hidden_orders_if_due(&mut self.pending);
                }
                Entry::Hidden { seat, hash, outward } => self.hidden_order(ledger, &seat, hash, &outward)?,
                Entry::Signed { head, signature } => {
                    self.signature(ledger, &verifier, head, signature)?;
                    found.signatures += 1;
                }
                Entry::Renewal(_) => {
                    let spent = ledger.round().clone();
                    self.renewal(ledger)?;
                    found.spent_rounds.push(spent);
                }
                Entry::Takeback { asker, granter } => {
                    let undone = ledger.take_back(asker, granter, &mut self.pending);
                    let undone = undone.map_err(|reason| self.object(0, illegal(reason)))?;
                    // The story is of the game as it stands.
                    found.steps.truncate(found.steps.len().saturating_sub(undone));
                    self.pending.steps.clear();
                    self.last_order = self.at as u64 + 1;
                }
                Entry::Corrected(correction) => {
                    ledger.correct(&correction, &mut self.pending).map_err(|reason| self.object(0, illegal(reason)))?;
                    self.last_order = self.at as u64 + 1;
                }
                Entry::Order { seat, order } => self.order(ledger, &seat, &order)?,
                Entry::Stored { seat } => self.stored_order(ledger, &seat)?,
                entry => self.other_entry(ledger, entry)?,
            }
            self.compare()?;
            if ledger.state().is_ready_to_open() && !ledger.seals().is_empty() {
                self.open_seals(ledger)?;
            }
            if let Some(truth) = TrueGame::for_opening(ledger) {
                found.secret_throws = self.open_secrets(ledger, truth)?;
            }
            found.steps.append(&mut self.pending.steps);
        }
        Ok(())
    }

    fn open(&mut self) -> Verdict<Ledger> {
        let not_ours = |at, reason| Objection { at, reason, cause: Cause::NotOurs };
        if self.transcript.len() == 0 {
            return Err(not_ours(0, reason!("audit.no_proof")));
        }
        let entries = self.transcript.lines.iter().map(|line| Entry::parse(&line.text));
        let opening = Opening::read(entries).map_err(|error| match error {
            OpeningError::UnknownFormat(at) => {
                not_ours(0, reason!("audit.unknown_format", at, known = Format::NEWEST.name()))
            }
            OpeningError::Expected { at, key } => self.object(at, reason!("audit.expected", key)),
        })?;
        opening.rule_set().map_err(|reason| not_ours(RULES_ENTRY, reason))?;
        self.link = opening.commitment;
        Ledger::open(opening, &mut self.pending).map_err(|reason| self.object(RULES_ENTRY, reason))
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
        ledger.enter_receipt(receipt, &mut self.pending);
        self.window = self.last_order..=entries + 1;
        Ok(())
    }

    fn renewal(&mut self, ledger: &mut Ledger) -> Verdict {
        let Entry::Commitment(commitment) = self.entry(1)? else {
            return Err(self.object(1, reason!("audit.expected", key = "Commitment")));
        };
        self.link = commitment;
        ledger.renew(commitment, &mut self.pending).map_err(|reason| self.object(0, reason))
    }

    fn order(&mut self, ledger: &mut Ledger, seat: &str, text: &str) -> Verdict {
        let seat = self.seat_named(ledger, seat)?;
        let order = ledger.check_order(seat, text).map_err(|error| self.object(0, illegal(error.reason)))?;
        self.witness.order(ledger, seat, text, self.window.clone()).map_err(|reason| self.dispute(0, reason))?;
        let CheckedOrder::Open(order) = order else {
            return Err(self.object(0, reason!("table.must_be_sealed")));
        };
        if order.resign_or_draw() != Some(ResignOrDraw::Draw) {
            self.last_order = self.at as u64 + 1;
        }
        ledger.play_order(order, &mut self.links(), &mut self.pending);
        Ok(())
    }

    fn hidden_order(&mut self, ledger: &mut Ledger, seat: &str, hash: Digest, outward: &str) -> Verdict {
        let seat = self.seat_named(ledger, seat)?;
        let (cloak, order) = match self.opening_of(ledger, seat, hash, 0)? {
            Some(SealedOrder { nonce, order: text, .. }) => {
                let order = ledger.check_order(seat, &text).map_err(|error| self.object(0, illegal(error.reason)))?;
                self.witness
                    .order(ledger, seat, &text, self.window.clone())
                    .map_err(|reason| self.dispute(0, reason))?;
                (Cloak::Nonce(nonce), order)
            }
            None => (Cloak::Hash(hash), self.outward(ledger, seat, outward, 0)?),
        };
        let CheckedOrder::Open(order) = order else {
            return Err(self.object(0, reason!("table.must_be_sealed")));
        };
        self.last_order = self.at as u64 + 1;
        ledger.play_cloaked(order, cloak, &mut self.links(), &mut self.pending);
        Ok(())
    }

    /// The next hidden order. `None` if it is not known, which it must be once the game is over.
    fn opening_of(&mut self, ledger: &Ledger, seat: Seat, hash: Digest, ahead: usize) -> Verdict<Option<SealedOrder>> {
        let Some((nonce, order)) = self.openings.pop_front() else {
            let is_over = self.transcript.lines.iter().any(|line| line.text.starts_with("Result:"));
            return if is_over { Err(self.object(ahead, reason!("audit.unopened"))) } else { Ok(None) };
        };
        let sealed = SealedOrder { seat, nonce, order };
        if ledger.seal_of(&sealed) != hash {
            return Err(self.object(ahead, reason!("audit.broken_secret", seat = ledger.state().name(seat))));
        }
        Ok(Some(sealed))
    }

    fn outward(&self, ledger: &Ledger, seat: Seat, text: &str, ahead: usize) -> Verdict<CheckedOrder> {
        let game = ledger.state().judged().filter(|_| ledger.hides_orders() && ledger.phase() == Phase::Playing);
        game.and_then(|game| game.check_outward(seat, text))
            .ok_or_else(|| self.object(ahead, reason!("audit.out_of_place")))
    }

    fn stored_order(&mut self, ledger: &mut Ledger, seat: &str) -> Verdict {
        let seat = self.seat_named(ledger, seat)?;
        let (cloak, text) = match self.entry(1) {
            Ok(Entry::Order { order, .. }) => (Cloak::None, order),
            Ok(Entry::Hidden { hash, outward, .. }) => match self.opening_of(ledger, seat, hash, 1)? {
                Some(SealedOrder { nonce, order, .. }) => (Cloak::Nonce(nonce), order),
                None => {
                    let CheckedOrder::Open(order) = self.outward(ledger, seat, &outward, 1)? else {
                        return Err(self.object(0, reason!("audit.out_of_place")));
                    };
                    self.last_order = self.at as u64 + 2;
                    ledger.play_stored_order(order, Cloak::Hash(hash), &mut self.links(), &mut self.pending);
                    return Ok(());
                }
            },
            _ => return Err(self.object(0, reason!("audit.out_of_place"))),
        };
        let order =
            ledger.check_stored_order(seat, &text).map_err(|refusal| self.object(0, illegal(refusal.into())))?;
        let was_asked = self.last_order == *self.window.start();
        let testimony = self.witness.stored_order(ledger, seat, &text, self.window.clone(), was_asked);
        testimony.map_err(|reason| self.dispute(0, reason))?;
        self.last_order = self.at as u64 + 2;
        ledger.play_stored_order(order, cloak, &mut self.links(), &mut self.pending);
        Ok(())
    }

    fn other_entry(&mut self, ledger: &mut Ledger, entry: Entry) -> Verdict {
        if let Entry::Salt { .. } | Entry::Commit { .. } | Entry::Declined(_) = entry {
            self.witness.answer(ledger, &entry).map_err(|reason| self.dispute(0, reason))?;
        }
        let links = &mut self.links();
        let entered = match entry {
            Entry::Salt { player, source, salt } => {
                let name = if let Ok(Entry::Name { name, .. }) = self.entry(1) { Some(name) } else { None };
                ledger.accept(player, Acceptance { source, salt, name }, links, &mut self.pending)
            }
            Entry::Commit { player, commitment } => ledger.pledge(player, commitment, links, &mut self.pending),
            Entry::Named { player, naming } => ledger.give_name(player, &naming, &mut self.pending).map_err(illegal),
            Entry::Declined(player) => ledger.decline(player, &mut self.pending),
            Entry::Sealed { seat, hash } => {
                let seat = self.seat_named(ledger, &seat)?;
                if let Some(earlier) = self.sealed_in.insert(seat, self.window.clone()) {
                    self.witness.changed_seal(seat, earlier.end() + 1);
                }
                ledger.seal(seat, hash, &mut self.pending)
            }
            Entry::Secret { seat, kind, hash } => {
                let seat = self.seat_named(ledger, &seat)?;
                ledger.conceal(seat, kind, hash, &mut self.pending)
            }
            Entry::Link { player, link } => self.link(ledger, player, link),
            Entry::Forfeit(_) => ledger.forfeit(self.forfeits(), &mut self.pending),
            Entry::Replaced { player, mark, name } => {
                ledger.replace(player, mark, name, &mut self.pending).map_err(illegal)
            }
            Entry::Adjudged { winner, why } => ledger.adjudge(winner.as_deref(), &why, &mut self.pending),
            Entry::Throw(_) => Err(reason!("audit.rethrow")),
            Entry::Commitment(_) => Err(reason!("audit.swapped_commitment")),
            _ => Err(reason!("audit.out_of_place")),
        };
        entered.map_err(|reason| self.object(0, reason))
    }

    fn link(&mut self, ledger: &mut Ledger, player: PlayerId, link: Digest) -> Result<(), Reason> {
        let n = ledger.request().ok_or_else(|| reason!("audit.out_of_place"))?.n;
        ledger.give_link(player, n, link, &mut self.links(), &mut self.pending).map_err(illegal)?;
        if ledger.round().throws == n {
            self.last_order = self.at as u64 + 1;
        }
        Ok(())
    }

    /// Those who are out of time together have an entry each.
    fn forfeits(&self) -> Vec<PlayerId> {
        let mut players = Vec::new();
        while let Ok(Entry::Forfeit(player)) = self.entry(players.len()) {
            players.push(player);
        }
        players
    }

    fn open_seals(&mut self, ledger: &mut Ledger) -> Verdict {
        let mut moves = Vec::new();
        let mut ahead = 0;
        for (seat, hash) in ledger.seals() {
            let window = self.sealed_in.remove(&seat).unwrap_or(0..=0);
            let sealed = match (self.entry(ahead)?, self.entry(ahead + 1)?) {
                (Entry::Hidden { outward, .. }, _) => match self.opening_of(ledger, seat, hash, ahead)? {
                    Some(sealed) => sealed,
                    None => {
                        let CheckedOrder::Sealed(seen) = self.outward(ledger, seat, &outward, ahead)? else {
                            return Err(self.object(ahead, reason!("audit.out_of_place")));
                        };
                        moves.push((Cloak::Hash(hash), seen));
                        ahead += 1;
                        continue;
                    }
                },
                (Entry::Opened { nonce, .. }, Entry::Order { order, .. }) => {
                    ahead += 1;
                    SealedOrder { seat, nonce, order }
                }
                _ => return Err(self.object(ahead, reason!("audit.expected", key = "Opened"))),
            };
            moves.push((Cloak::Nonce(sealed.nonce), self.check_sealed(ledger, &sealed, hash, window, ahead)?));
            ahead += 1;
        }
        self.last_order = (self.at + ahead) as u64;
        ledger.open_checked_seals(moves, &mut self.links(), &mut self.pending);
        self.compare()
    }

    fn check_sealed(
        &mut self,
        ledger: &Ledger,
        sealed: &SealedOrder,
        hash: Digest,
        window: RangeInclusive<u64>,
        ahead: usize,
    ) -> Verdict<SealedMove> {
        let SealedOrder { seat, order, .. } = sealed;
        if ledger.seal_of(sealed) != hash {
            return Err(self.object(ahead, reason!("audit.broken_seal", seat = ledger.state().name(*seat))));
        }
        let checked =
            ledger.state().check_sealed(*seat, order).map_err(|error| self.object(ahead, illegal(error.reason)))?;
        self.witness.order(ledger, *seat, order, window).map_err(|reason| self.dispute(ahead, reason))?;
        Ok(checked)
    }

    /// They must all follow the result at once, in the order that they were entered.
    fn open_secrets(&mut self, ledger: &mut Ledger, mut truth: TrueGame) -> Verdict<Vec<Throw>> {
        for _ in ledger.unopened() {
            let first = self.entry(0)?;
            let (Entry::Opened { nonce, .. }, Ok(Entry::Order { order, .. })) = (&first, self.entry(1)) else {
                // If a signature stands here, what is wrong is where the entries above it stop.
                let at = if let Entry::Signed { .. } = first { self.at - 1 } else { self.at };
                return Err(Objection { at, reason: reason!("audit.unopened"), cause: Cause::Wrong });
            };
            let link = if let Ok(Entry::Screened(throw)) = self.entry(2) { throw.links.first().copied() } else { None };
            let secret = SecretEntry { nonce: *nonce, order, link, verbatim: None };
            let seat = truth.open_next(ledger, &secret, &mut self.pending).map_err(|error| match error {
                SecretError::Illegal(reason) => self.object(1, illegal(reason)),
                SecretError::NotAsEntered(reason) => self.object(1, reason),
                SecretError::FalseLink(reason) => self.object(2, reason),
            })?;
            let testimony = self.witness.order(ledger, seat, &secret.order, self.window.clone());
            testimony.map_err(|reason| self.dispute(1, reason))?;
            self.compare()?;
        }
        truth.finish_opening(ledger, &mut self.pending).map_err(|error| self.object(0, error.into()))
    }

    /// Holds what the ledger wrote against the file.
    fn compare(&mut self) -> Verdict {
        for expected in std::mem::take(&mut self.pending.entries) {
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

    fn seat_named(&self, ledger: &Ledger, name: &str) -> Verdict<Seat> {
        ledger.state().seat_named(name).ok_or_else(|| self.object(0, reason!("audit.unknown_seat", at = name)))
    }

    fn object(&self, ahead: usize, reason: Reason) -> Objection {
        Objection { at: self.at + ahead, reason, cause: Cause::Wrong }
    }

    fn dispute(&self, ahead: usize, reason: Reason) -> Objection {
        Objection { at: self.at + ahead, reason, cause: Cause::Witness }
    }
}

/// The nonces and orders that follow the result. `None` if there is no result, or nothing was hidden.
fn openings_in(transcript: &Transcript) -> Option<VecDeque<(Digest, String)>> {
    let lines = &transcript.lines;
    lines.iter().find(|line| line.text.starts_with("Hidden:"))?;
    let result = lines.iter().position(|line| line.text.starts_with("Result:"))?;
    let opening = |pair: &[Line]| match (Entry::parse(&pair[0].text)?, Entry::parse(&pair[1].text)?) {
        (Entry::Opened { nonce, .. }, Entry::Order { order, .. }) => Some((nonce, order)),
        _ => None,
    };
    Some(lines[result..].windows(2).filter_map(opening).collect())
}

/// The judge would have refused it, for this reason.
fn illegal(reason: Reason) -> Reason {
    reason!("audit.illegal").because(reason)
}

fn throw_in(text: &str) -> Option<Throw> {
    if !text.starts_with("Throw:") {
        return None;
    }
    if let Entry::Throw(throw) = Entry::parse(text)? { Some(throw) } else { None }
}
