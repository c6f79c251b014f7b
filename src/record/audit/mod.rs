//! Checks a record: how far it is true, and if it fails, where and by whose doing.

mod explain_throw;
mod replay;
mod witness_trait;

use serde::Serialize;

pub use self::explain_throw::ThrowTrace;
use self::replay::{Cause, Objection, Replay};
pub use self::witness_trait::{OwnGame, Witness};
use super::ledger::{Ledger, Round, SealedOrder};
use super::raw_entries::Transcript;
use super::signature::PublicKey;
use super::step::{Step, Throw};
use crate::free::FreeGame;
use crate::notation::Diagnostic;
use crate::reason::{Reason, reason};
use crate::rules::Detail;

#[derive(Default)]
pub struct Audit {
    /// The game as far as it was followed.
    pub ledger: Option<Ledger>,
    /// The steps that were found true.
    pub steps: Vec<Step>,
    /// Those before the ledger's own.
    pub(super) spent_rounds: Vec<Round>,
    /// Once they are opened.
    pub secret_throws: Vec<Throw>,
    /// How many times an umpire overruled the dice, so far as the record yet shows.
    pub overrides: usize,
    pub signatures: usize,
    /// Whether the text had to be unquoted or unwrapped.
    pub was_mended: bool,
    /// The first bad line.
    pub error: Option<Box<Diagnostic>>,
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
    /// The judge has signed it, and a player's own mail says otherwise. Others have only his word for those.
    Disputed,
    /// No good signature covers it, so it was damaged or edited afterwards.
    Copy,
    /// It is not the record that the player's mail belongs to, or not all of it.
    Supplier,
}

impl Audit {
    /// `text` has been cleaned. Given `key`, the record must be that judge's.
    pub fn of(text: &str, key: Option<PublicKey>, detail: Detail) -> Self {
        Self::with_witness(&mut (), &Transcript::of(text), key, detail)
    }

    /// For the judge, who knows the orders that a game in play hides.
    pub fn of_own_game(text: &str, hidden_orders: &[SealedOrder], detail: Detail) -> Self {
        Self::with_witness(&mut OwnGame { hidden_orders, needs_history: false }, &Transcript::of(text), None, detail)
    }

    pub fn with_witness(
        witness: &mut dyn Witness,
        transcript: &Transcript,
        key: Option<PublicKey>,
        detail: Detail,
    ) -> Self {
        let mut audit = Self::of_signed_part(witness, transcript, key, detail);
        let mut rest = transcript.rest().lines().map(|line| line.trim_matches(['>', ' ']));
        if audit.error.is_none()
            && let Some(line) = rest.find(|line| !line.is_empty() && !line.starts_with('#'))
        {
            audit.error = Some(transcript.diagnostic_in_rest(line, reason!("audit.unsigned")));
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
        let (found, verdict) = Replay::run(transcript, witness, key, detail);
        let mut audit = Self {
            ledger: found.ledger,
            steps: found.steps,
            spent_rounds: found.spent_rounds,
            secret_throws: found.secret_throws,
            signatures: found.signatures,
            was_mended: transcript.was_mended,
            ..Self::default()
        };
        match verdict {
            Ok(()) => {
                let free_game = audit.ledger.as_ref().and_then(|ledger| ledger.state().free());
                audit.overrides = free_game.map_or(0, FreeGame::overrides);
            }
            Err(objection) => {
                let objection = as_cut_short(objection, transcript);
                audit.blame = blame_for(&objection, transcript);
                audit.error = Some(transcript.diagnostic(objection.at, objection.reason));
            }
        }
        audit
    }

    /// Fails the audit at an entry, unless it has already failed further up.
    pub fn object(&mut self, transcript: &Transcript, at: usize, reason: Reason, blame: Blame) {
        let new = transcript.diagnostic(at, reason);
        let comes_first = match &self.error {
            Some(old) => new.line < old.line || (new.line == old.line && blame == Blame::Judge),
            None => true,
        };
        if comes_first {
            self.error = Some(new);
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
    pub fn trace(&self, number: usize) -> Result<ThrowTrace, Reason> {
        self.find_trace(number)
            .ok_or_else(|| reason!("audit.no_such_throw", at = number.to_string(), throws = self.throws().count()))
    }

    fn find_trace(&self, number: usize) -> Option<ThrowTrace> {
        let mut thrown = self.steps.iter().filter_map(|step| step.throw.as_ref().zip(step.proof.as_ref()));
        let (throw, proof) = thrown.nth(number.checked_sub(1)?)?;
        let round = self.rounds().find(|round| round.number == proof.round)?;
        Some(ThrowTrace::new(number, round, throw.clone(), proof.clone()))
    }
}

/// Whatever was wanted past the last line, the trouble is that the file ends there. Before the first
/// signature, that line may itself be only a part of one.
fn as_cut_short(objection: Objection, transcript: &Transcript) -> Objection {
    let at = objection.at;
    let is_unsigned = transcript.len() > 0 && transcript.receipts().next().is_none();
    if (at > 0 && at >= transcript.len()) || (is_unsigned && at + 1 == transcript.len()) {
        Objection { at, reason: reason!("audit.cut_short"), cause: Cause::Wrong }
    } else {
        objection
    }
}

fn blame_for(objection: &Objection, transcript: &Transcript) -> Blame {
    let is_a_signature = transcript.entry(objection.at).is_some_and(|line| line.starts_with("Signed:"));
    match objection.cause {
        Cause::NotOurs => Blame::Nobody,
        _ if is_a_signature || !transcript.is_vouched_for(objection.at) => Blame::Copy,
        Cause::Wrong => Blame::Judge,
        Cause::Witness => Blame::Disputed,
    }
}
