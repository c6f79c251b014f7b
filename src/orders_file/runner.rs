//! Plays orders with no judge: the dice come from a seed or from a real table, and nothing is signed.

use super::played_game::PlayedGame;
use crate::dice::{Dice, Die, LazyDice, TableDice, seed_derivation};
use crate::engine::{CheckedOrder, GameState, SealedMove, StepLog};
use crate::notation::{Diagnostic, InputError};
use crate::reason::{Reason, reason};
use crate::record::{Audit, Step, Throw};
use crate::rules::{Detail, Seat};

#[derive(Clone)]
pub struct Runner {
    pub game: PlayedGame,
    detail: Detail,
    seed: String,
    throws: u32,
    has_begun: bool,
    /// This turn's, until the last is in.
    sealed: Vec<SealedMove>,
    /// Whether it goes on from a record that holds an order only as a hash.
    has_unopened_orders: bool,
}

impl Runner {
    /// `fresh_seed` serves if there is no `seed`.
    pub fn new(mut game: PlayedGame, seed: Option<String>, fresh_seed: &str, detail: Detail) -> Self {
        game.dice.seed_is_fresh = seed.is_none();
        let seed = seed.unwrap_or_else(|| fresh_seed.to_owned());
        Self { game, detail, seed, throws: 0, has_begun: false, sealed: Vec::new(), has_unopened_orders: false }
    }

    pub fn after_record(audit: Audit, fresh_seed: &str, detail: Detail) -> Result<Self, Box<Diagnostic>> {
        if let Some(error) = audit.error {
            return Err(error);
        }
        let ledger = audit.ledger.ok_or_else(|| Diagnostic::general(reason!("audit.no_proof")))?;
        if ledger.request().is_some_and(|request| !request.is_for_one_order()) {
            return Err(Diagnostic::general(reason!("file.open_request")));
        }
        ledger.require_begun().map_err(Diagnostic::general)?;
        Ok(Self {
            throws: ledger.round().throws,
            has_begun: true,
            has_unopened_orders: !ledger.seals().is_empty() || !ledger.unopened().is_empty(),
            ..Self::new(PlayedGame::of(&ledger, audit.steps), None, fresh_seed, detail)
        })
    }

    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// The same game, with other dice from here on.
    pub fn fork(&self, seed: String) -> Self {
        let mut fork = Self { seed, ..self.clone() };
        fork.game.dice.seed = None;
        fork
    }

    /// The game cannot go on without an order that only the judge has.
    pub fn require_every_order(&self) -> Result<(), Reason> {
        if self.has_unopened_orders { Err(reason!("file.sealed_elsewhere")) } else { Ok(()) }
    }

    /// Does whatever comes before the first order, unless that is done. Gives the dice that it needed.
    pub fn begin(&mut self) -> Vec<Die> {
        if self.has_begun {
            return Vec::new();
        }
        self.has_begun = true;
        self.step(None, |state, dice, log| state.begin(dice, log))
    }

    /// Checks an order and plays it, with `faces` if they were thrown by hand. Gives the dice that it needed.
    pub fn give(&mut self, seat: Seat, text: &str, faces: Option<&[u16]>) -> Result<Vec<Die>, InputError> {
        let order = self.game.state.check_order(seat, text)?;
        self.play(order, faces).map_err(|reason| InputError::of(text, reason))
    }

    /// Whoever has the file sees all of it, so a secret order is played like any other.
    pub fn play(&mut self, order: CheckedOrder, faces: Option<&[u16]>) -> Result<Vec<Die>, Reason> {
        let order = match order {
            CheckedOrder::Open(order) => order,
            CheckedOrder::Secret(order) => order.reveal(),
            CheckedOrder::Sealed(sealed) => return self.seal(sealed, faces),
        };
        Ok(self.step(faces, |state, dice, log| state.play_order(order, dice, log)))
    }

    fn seal(&mut self, sealed: SealedMove, faces: Option<&[u16]>) -> Result<Vec<Die>, Reason> {
        self.require_every_order()?;
        let mut log = StepLog::new(self.detail);
        self.game.state.seal(sealed.seat(), &mut log)?;
        self.keep_step(log, &[]);
        self.sealed.push(sealed);
        if !self.game.state.is_ready_to_open() {
            return Ok(Vec::new());
        }
        let moves = std::mem::take(&mut self.sealed);
        Ok(self.step(faces, |state, dice, log| state.open_seals(moves, dice, log)))
    }

    fn step(
        &mut self,
        faces: Option<&[u16]>,
        action: impl FnOnce(&mut GameState, &mut dyn Dice, &mut StepLog),
    ) -> Vec<Die> {
        let PlayedGame { state, dice: provenance, .. } = &mut self.game;
        let mut log = StepLog::new(self.detail);
        let fallen = if let Some(faces) = faces {
            let mut dice = TableDice::new(faces);
            action(state, &mut dice, &mut log);
            provenance.by_hand |= !faces.is_empty();
            dice.fallen()
        } else {
            let n = self.throws + 1;
            let mut lazy_dice = LazyDice::new(|| {
                seed_derivation::from_text(n, provenance.seed.get_or_insert_with(|| self.seed.clone()))
            });
            action(state, &mut lazy_dice, &mut log);
            lazy_dice.fallen()
        };
        if !fallen.is_empty() {
            self.throws += 1;
        }
        self.keep_step(log, &fallen);
        fallen
    }

    fn keep_step(&mut self, log: StepLog, fallen: &[Die]) {
        if self.detail == Detail::Story {
            let throw =
                (!fallen.is_empty()).then(|| Throw { n: self.throws, links: Vec::new(), dice: fallen.to_vec() });
            self.game.steps.push(Step { throw, ..Step::new(self.game.state.orders(), log) });
        }
    }
}
