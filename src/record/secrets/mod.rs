//! Secret orders, in a judged game or a free one. Each enters the record as a hash, and is opened at the end.
//!
//! The judge keeps them in a [`SecretStore`], with the chain for their throws. Whoever has the secrets, the
//! judge now or an auditor later, works out the [`TrueGame`] by doing everything again in order.

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::ledger::{Ledger, LoggedAction, Pending, Phase, SealedOrder, SecretHash};
use super::step::Throw;
use crate::dice::{Chain, Digest, LazyDice, TableDice, seed_derivation};
use crate::engine::{CheckedOrder, Event, GameState, SecretOrder, StepLog};
use crate::reason::{Reason, reason};
use crate::rules::{Detail, Seat};

/// What stands behind one hash. The judge stores it, so a field that is added needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct SecretEntry {
    pub nonce: Digest,
    /// In the record's spelling.
    #[serde(rename = "act")]
    pub order: String,
    /// For a secret throw.
    pub link: Option<Digest>,
    /// The order as its readers get it, where the record's has a mail address blotted out.
    pub verbatim: Option<String>,
}

#[derive(Debug)]
pub enum SecretError {
    /// The rules forbid it.
    Illegal(Reason),
    /// It is not what the record's hash stands for.
    NotAsEntered(Reason),
    /// Its throw is not from the secret chain.
    FalseLink(Reason),
}

impl From<SecretError> for Reason {
    fn from(error: SecretError) -> Self {
        match error {
            SecretError::Illegal(reason) | SecretError::NotAsEntered(reason) | SecretError::FalseLink(reason) => reason,
        }
    }
}

/// One game's secrets. The judge stores it, so a field that is added needs a default.
#[derive(Serialize, Deserialize)]
pub struct SecretStore {
    chain: Chain,
    /// One for each secret in the record, in its order.
    #[serde(rename = "confidences")]
    secrets: Vec<SecretEntry>,
}

impl SecretStore {
    pub fn new(last_link: Digest) -> Self {
        Self { chain: Chain::new(last_link), secrets: Vec::new() }
    }

    pub fn commitment(&self) -> Digest {
        self.chain.commitment()
    }

    pub fn forget_addresses(&mut self) {
        for secret in &mut self.secrets {
            secret.verbatim = None;
        }
    }

    pub fn true_game(&self, ledger: &Ledger) -> Option<TrueGame> {
        TrueGame::with_secrets(ledger, &self.secrets)
    }

    /// Plays a secret order in `truth`, and enters its hash. `order` and `verbatim` are in the record's spelling.
    pub fn enter(
        &mut self,
        ledger: &mut Ledger,
        truth: &mut TrueGame,
        order: SealedOrder,
        verbatim: Option<String>,
        pending: &mut Pending,
    ) -> Result<(), Reason> {
        let hash = ledger.seal_of(&order);
        let SealedOrder { seat, nonce, order } = order;
        let next_link = self.chain.link(truth.throws.len() as u32 + 1);
        let mut secret = SecretEntry { nonce, order, link: next_link, verbatim };

        truth.reach_next_secret(ledger)?;
        let checked = truth.check(seat, &secret)?;
        ledger.conceal(seat, checked.kind(), hash, pending)?;
        let (throw, _) = truth.play(checked, secret.link)?;
        if throw.is_none() {
            secret.link = None;
        }
        self.secrets.push(secret);
        Ok(())
    }

    /// Writes every secret into the record, if the game is over and that is still to be done.
    pub fn open_if_due(&mut self, ledger: &mut Ledger, pending: &mut Pending) -> Result<(), Reason> {
        let Some(mut truth) = TrueGame::for_opening(ledger) else { return Ok(()) };
        self.forget_addresses();
        for secret in &self.secrets {
            truth.open_next(ledger, secret, pending)?;
        }
        truth.finish_opening(ledger, pending)?;
        Ok(())
    }
}

/// The game as it really is, up to some action.
pub struct TrueGame {
    pub state: GameState,
    /// Each with the number of actions before its own.
    pub events: Vec<(usize, Event)>,
    pub throws: Vec<Throw>,
    actions_done: usize,
    /// The last of the secret chain that was used.
    link: Digest,
    genesis: Digest,
}

impl TrueGame {
    /// It stops short at a secret that is not among these. `None` in a game that has no secrets.
    pub fn with_secrets(ledger: &Ledger, secrets: &[SecretEntry]) -> Option<Self> {
        let mut truth = Self::at_start(ledger)?;
        truth.state.omit_closing_details();
        let mut secrets = secrets.iter();
        while let Some(entered) = truth.reach_next_secret(ledger).ok()?
            && let Some(secret) = secrets.next()
        {
            truth.play_as_entered(entered, secret).ok()?;
        }
        Some(truth)
    }

    /// At its start, if the game is over and its secrets are still to be opened.
    pub(super) fn for_opening(ledger: &Ledger) -> Option<Self> {
        let is_due = !ledger.secret_log()?.is_opened && ledger.phase() == Phase::Over;
        if is_due { Self::at_start(ledger) } else { None }
    }

    /// Writes the next secret into the record, and gives whose it was.
    pub(super) fn open_next(
        &mut self,
        ledger: &mut Ledger,
        secret: &SecretEntry,
        pending: &mut Pending,
    ) -> Result<Seat, SecretError> {
        let Some(entered) = self.reach_next_secret(ledger)? else {
            return Err(SecretError::NotAsEntered(reason!("audit.out_of_place")));
        };
        let name = ledger.state().name(entered.seat).to_owned();
        let order = SealedOrder { seat: entered.seat, nonce: secret.nonce, order: secret.order.clone() };
        if ledger.seal_of(&order) != entered.hash {
            return Err(SecretError::NotAsEntered(reason!("audit.broken_secret", seat = name)));
        }
        let (throw, rulings) = self.play_as_entered(entered, secret)?;
        ledger.write(&Entry::Opened { seat: name.clone(), nonce: order.nonce }, pending);
        ledger.write(&Entry::Order { seat: name, order: order.order }, pending);
        if let Some(throw) = throw {
            ledger.write(&Entry::Screened(throw), pending);
        }
        for ruling in rulings {
            ledger.write(&Entry::Ruling(ruling), pending);
        }
        Ok(entered.seat)
    }

    /// When every secret is open, the ledger's game becomes this one. Gives the secret throws.
    pub(super) fn finish_opening(
        mut self,
        ledger: &mut Ledger,
        pending: &mut Pending,
    ) -> Result<Vec<Throw>, SecretError> {
        if self.reach_next_secret(ledger)?.is_some() {
            return Err(SecretError::NotAsEntered(reason!("audit.unopened")));
        }
        let story = self.events.into_iter().map(|(_, event)| event).collect();
        ledger.disclose(self.state, story, pending);
        Ok(self.throws)
    }

    fn at_start(ledger: &Ledger) -> Option<Self> {
        Some(Self {
            genesis: ledger.secret_log()?.genesis,
            link: ledger.opening().secret_commitment?,
            state: ledger.opening().set_up().ok()?,
            events: Vec::new(),
            throws: Vec::new(),
            actions_done: 0,
        })
    }

    /// Does the open actions as far as the next secret one, and gives that.
    fn reach_next_secret(&mut self, ledger: &Ledger) -> Result<Option<SecretHash>, SecretError> {
        let Some(secret_log) = ledger.secret_log() else { return Ok(None) };
        while let Some(logged) = secret_log.actions.get(self.actions_done) {
            match logged {
                LoggedAction::Secret(entered) => return Ok(Some(*entered)),
                LoggedAction::Open { action, faces } => {
                    let action = action.check(&self.state).map_err(SecretError::Illegal)?;
                    let mut log = StepLog::new(Detail::Story);
                    action.perform(&mut self.state, &mut TableDice::new(faces), &mut log);
                    self.finish_action(log.events);
                }
            }
        }
        Ok(None)
    }

    fn play_as_entered(&mut self, entered: SecretHash, secret: &SecretEntry) -> Result<Played, SecretError> {
        let checked = self.check(entered.seat, secret)?;
        if checked.kind() != entered.kind {
            return Err(SecretError::NotAsEntered(reason!("audit.false_cover")));
        }
        self.play(checked, secret.link)
    }

    fn check(&self, seat: Seat, secret: &SecretEntry) -> Result<SecretOrder, SecretError> {
        let checked =
            self.state.check_order(seat, &secret.order).map_err(|error| SecretError::Illegal(error.reason))?;
        let mut checked = match checked {
            CheckedOrder::Secret(checked) if checked.to_string() == secret.order => checked,
            _ => return Err(SecretError::NotAsEntered(reason!("audit.false_cover"))),
        };
        if let Some(verbatim) = &secret.verbatim {
            checked.restore_words(verbatim).map_err(SecretError::Illegal)?;
        }
        Ok(checked)
    }

    fn play(&mut self, order: SecretOrder, link: Option<Digest>) -> Result<Played, SecretError> {
        let n = self.throws.len() as u32 + 1;
        let link = link.unwrap_or_default();
        let mut lazy_dice = LazyDice::new(|| seed_derivation::secret(self.genesis, n, link));
        let mut log = StepLog::new(Detail::Story);
        self.state.play_order(order.reveal(), &mut lazy_dice, &mut log);

        let dice = lazy_dice.fallen();
        let mut throw = None;
        if !dice.is_empty() {
            if link.previous_link() != self.link {
                return Err(SecretError::FalseLink(reason!("audit.false_secret_link", n, previous = self.link)));
            }
            self.link = link;
            self.throws.push(Throw { n, links: vec![link], dice });
            throw = self.throws.last().cloned();
        }
        self.finish_action(log.events);
        Ok((throw, log.rulings))
    }

    fn finish_action(&mut self, events: Vec<Event>) {
        self.events.extend(events.into_iter().map(|event| (self.actions_done, event)));
        self.actions_done += 1;
    }
}

/// A secret order's throw, if it had one, and its rulings.
type Played = (Option<Throw>, Vec<String>);
