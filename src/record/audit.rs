//! What checking a record has shown: how far it is true, and if it fails, where and by whose doing.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::replay::{Objection, Replay};
use super::{Entry, Ledger, Proof, PublicKey, Round, Step, Throw, Transcript};
use crate::dice::{Digest, Stream, seed};
use crate::notation::Diagnostic;
use crate::reason::{Reason, reason};
use crate::rules::{Detail, Seat};

#[derive(Default)]
pub struct Audit {
    /// The game as far as it was followed.
    pub ledger: Option<Ledger>,
    /// The steps that were found true.
    pub steps: Vec<Step>,
    /// Those before the ledger's own.
    pub(super) spent_rounds: Vec<Round>,
    /// An umpire's, once they are opened.
    pub secret_throws: Vec<Throw>,
    /// How many times he overruled the dice, so far as the record yet shows.
    pub overrides: usize,
    pub signatures: usize,
    pub was_mended: bool,
    /// The first bad line.
    pub fault: Option<Box<Diagnostic>>,
    pub blame: Blame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blame {
    /// Nothing is wrong, or nothing that anybody did: this is no record, or one for a newer galloper.
    #[default]
    Nobody,
    /// The judge's key has signed the bad line.
    Judge,
    /// The judge has signed it, and a player's own papers say otherwise. Others have only his word for those.
    Disputed,
    /// No good signature covers it, so it was damaged or edited afterwards.
    Copy,
    /// It is not the record that the player's mail belongs to, or not all of it.
    Supplier,
}

/// Somebody who knows what a player really sent. `window` is the prompt numbers that he could have
/// been answering.
pub trait Witness {
    /// Whether the ledger must be able to take back an order when the record ends.
    fn needs_history(&self) -> bool {
        false
    }

    /// A salt, a commitment or a refusal to play.
    fn answer(&mut self, _ledger: &Ledger, _entry: &Entry) -> Result<(), Reason> {
        Ok(())
    }

    /// `ledger` stands just before the order. A secret one is shown when it is opened.
    fn order(
        &mut self,
        _ledger: &Ledger,
        _seat: Seat,
        _order: &str,
        _window: RangeInclusive<u64>,
    ) -> Result<(), Reason> {
        Ok(())
    }

    /// The same for one that is marked as stored. `was_asked` says that the judge had signed this
    /// position, and so had asked the player for his order.
    fn stored_order(
        &mut self,
        _ledger: &Ledger,
        _seat: Seat,
        _order: &str,
        _window: RangeInclusive<u64>,
        _was_asked: bool,
    ) -> Result<(), Reason> {
        Ok(())
    }
}

/// No witness.
impl Witness for () {}

/// One throw, hash by hash.
#[derive(Serialize)]
pub struct ThrowTrace {
    /// Counted through the whole game.
    pub number: usize,
    id: String,
    commitments: Vec<Digest>,
    salts: Vec<Digest>,
    throw: Throw,
    proof: Proof,
    seed: Digest,
    bytes: Vec<Draw>,
}

#[derive(Serialize)]
struct Draw {
    byte: u8,
    sides: u16,
    /// `None` if the byte is skipped.
    face: Option<u16>,
}

impl Audit {
    /// `text` has been cleaned. Given `key`, the record must be that judge's.
    pub fn of(text: &str, key: Option<PublicKey>, detail: Detail) -> Self {
        Self::before(&mut (), &Transcript::of(text), key, detail)
    }

    pub fn before(witness: &mut dyn Witness, transcript: &Transcript, key: Option<PublicKey>, detail: Detail) -> Self {
        let mut audit = Self::of_signed_part(witness, transcript, key, detail);
        let mut rest = transcript.rest().lines().map(|line| line.trim_matches(['>', ' ']));
        if let Some(line) =
            rest.find(|line| !line.is_empty() && !line.starts_with('#')).filter(|_| audit.fault.is_none())
        {
            audit.fault = Some(transcript.slip_in_rest(line, reason!("audit.unsigned")));
            audit.blame = Blame::Copy;
        }
        audit
    }

    /// Takes no notice of what follows the last signature.
    pub fn of_signed_part(
        witness: &mut dyn Witness,
        transcript: &Transcript,
        key: Option<PublicKey>,
        detail: Detail,
    ) -> Self {
        let mut audit = Self { was_mended: transcript.was_mended, ..Self::default() };
        if let Err(Objection { at, reason }) = Replay::new(transcript, witness, detail).follow(&mut audit, key) {
            const NOBODYS: [&str; 5] = [
                "audit.no_proof",
                "audit.other_key",
                "audit.unknown_format",
                "table.unknown_rules",
                "table.unknown_version",
            ];
            // Whatever was wanted past the last line, the trouble is that the file ends there. Before the
            // first signature, that line may itself be only a part of one.
            let is_unsigned = transcript.len() > 0 && transcript.receipts().next().is_none();
            let is_cut = (at > 0 && at >= transcript.len()) || (is_unsigned && at + 1 == transcript.len());
            let reason = if is_cut { reason!("audit.cut_short") } else { reason };
            audit.blame = match reason.key {
                key if NOBODYS.contains(&key) => Blame::Nobody,
                _ if transcript.is_vouched_for(at)
                    && !transcript.entry(at).is_some_and(|line| line.starts_with("Signed:")) =>
                {
                    Blame::Judge
                }
                _ => Blame::Copy,
            };
            audit.fault = Some(transcript.slip(at, reason));
        }
        audit
    }

    /// Fails the audit at an entry, unless it has already failed further up.
    pub fn object(&mut self, transcript: &Transcript, at: usize, reason: Reason, blame: Blame) {
        let slip = transcript.slip(at, reason);
        if self
            .fault
            .as_ref()
            .is_none_or(|fault| slip.line < fault.line || (slip.line == fault.line && blame == Blame::Judge))
        {
            self.fault = Some(slip);
            self.blame = blame;
        }
    }

    pub fn throws(&self) -> impl Iterator<Item = &Throw> {
        self.steps.iter().filter_map(|step| step.throw.as_ref())
    }

    pub fn rounds(&self) -> impl Iterator<Item = &Round> {
        self.spent_rounds.iter().chain(self.ledger.iter().map(Ledger::round))
    }

    /// Throws are counted from 1 through the whole game, and so past a renewal too.
    pub fn walk(&self, number: usize) -> Result<ThrowTrace, Reason> {
        let mut thrown = self.steps.iter().filter_map(|step| step.throw.clone().zip(step.proof.clone()));
        let found = number.checked_sub(1).and_then(|index| thrown.nth(index));
        let found = found
            .and_then(|(throw, proof)| Some((self.rounds().find(|round| round.number == proof.round)?, throw, proof)));
        let (round, throw, proof) = found
            .ok_or_else(|| reason!("audit.no_such_throw", at = number.to_string(), throws = self.throws().count()))?;

        let seed = seed::throw(proof.genesis, throw.n, &throw.links);
        let mut stream = Stream::new(seed);
        let mut bytes = Vec::new();
        for die in &throw.dice {
            loop {
                let (byte, face) = stream.draw(die.sides);
                bytes.push(Draw { byte, sides: die.sides, face });
                if face.is_some() {
                    break;
                }
            }
        }
        Ok(ThrowTrace {
            number,
            id: round.id.clone(),
            commitments: round.commitments(),
            salts: round.known_salts(),
            throw,
            proof,
            seed,
            bytes,
        })
    }
}
