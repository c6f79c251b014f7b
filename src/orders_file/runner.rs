//! Plays orders with no judge: the dice come from a seed or from a real table, and nothing is signed.

use super::played_game::PlayedGame;
use super::real_table::TableThrow;
use crate::dice::{Dice, DiceCall, Die, LazyDice, TableDice, seed_derivation};
use crate::engine::{CheckedOrder, SealedMove, StepLog};
use crate::notation::{Correction, Diagnostic, InputError};
use crate::reason::{Reason, reason};
use crate::record::{Action, Audit, StandIns, Step, Throw};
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
    /// What the first dice from the seed were for.
    pub(super) first_call: Option<DiceCall>,
}

/// Passes everything on, and keeps the first call.
struct Overheard<'a> {
    dice: &'a mut dyn Dice,
    first_call: &'a mut Option<DiceCall>,
}

impl Dice for Overheard<'_> {
    fn roll(&mut self, sides: u16) -> u16 {
        self.dice.roll(sides)
    }

    fn call(&mut self, call: &dyn Fn() -> DiceCall) {
        self.first_call.get_or_insert_with(call);
    }
}

impl Runner {
    /// `fresh_seed` serves if there is no `seed`.
    pub fn new(mut game: PlayedGame, seed: Option<String>, fresh_seed: &str, detail: Detail) -> Self {
        game.dice.seed_is_fresh = seed.is_none();
        let seed = seed.unwrap_or_else(|| fresh_seed.to_owned());
        let sealed = Vec::new();
        Self { game, detail, seed, throws: 0, has_begun: false, sealed, has_unopened_orders: false, first_call: None }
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

    /// For a file that gives its seed outside its headers.
    pub fn set_seed(&mut self, seed: &str) {
        self.seed = seed.to_owned();
        self.game.dice.seed_is_fresh = false;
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

    /// Whether some orders of a sealed turn are in, and not all.
    pub fn is_in_mid_turn(&self) -> bool {
        self.has_unopened_orders || !self.sealed.is_empty()
    }

    /// Whatever comes before the first order, unless that is done.
    pub fn opening(&self) -> Option<Action> {
        (!self.has_begun).then_some(Action::Begin)
    }

    /// Plays the [`Self::opening`] with the seed's dice.
    pub fn begin(&mut self) {
        if let Some(action) = self.opening() {
            self.throw(action);
        }
    }

    /// Checks an order and plays it with the seed's dice. Gives those that it needed.
    pub fn give(&mut self, seat: Seat, text: &str) -> Result<Vec<Die>, InputError> {
        let order = self.game.state.check_order(seat, text)?;
        let action = self.accept(order).map_err(|reason| InputError::of(text, reason))?;
        Ok(action.map(|action| self.throw(action)).unwrap_or_default())
    }

    /// Gives what is now to be played, unless the order waits for others of its turn. Whoever has the file sees all
    /// of it, so a secret order is played like any other.
    pub fn accept(&mut self, order: CheckedOrder) -> Result<Option<Action>, Reason> {
        let sealed = match order {
            CheckedOrder::Open(order) => return Ok(Some(Action::Order(order))),
            CheckedOrder::Secret(order) => return Ok(Some(Action::Order(order.reveal()))),
            CheckedOrder::Sealed(sealed) => sealed,
        };
        self.require_every_order()?;
        let mut log = StepLog::new(self.detail);
        self.game.state.seal(sealed.seat(), &mut log)?;
        self.keep_step(log);
        self.sealed.push(sealed);
        self.sealed.sort_by_key(SealedMove::seat);
        Ok(self.game.state.is_ready_to_open().then(|| Action::SealedTurn(std::mem::take(&mut self.sealed))))
    }

    /// With the seed's dice. Gives those that it needed.
    pub fn throw(&mut self, action: Action) -> Vec<Die> {
        let (n, seed) = (self.throws + 1, std::mem::take(&mut self.seed));
        let mut first_call = self.first_call.take();
        let mut dice = LazyDice::new(|| seed_derivation::from_text(n, &seed));
        self.perform(action, &mut Overheard { dice: &mut dice, first_call: &mut first_call });
        let fallen = dice.fallen();
        if !fallen.is_empty() {
            self.game.dice.seed.get_or_insert_with(|| seed.clone());
        }
        (self.seed, self.first_call) = (seed, first_call);
        self.count_throw(&fallen);
        fallen
    }

    /// With faces from a real table. Gives the dice that it needed.
    pub fn throw_by_hand(&mut self, action: Action, throw: TableThrow) -> Vec<Die> {
        let mut dice = TableDice::new(&throw.faces);
        self.perform(action, &mut dice);
        let fallen = dice.fallen();
        self.game.dice.by_hand |= !throw.faces.is_empty();
        self.game.dice.has_unknown_faces |= !throw.are_known;
        self.count_throw(&fallen);
        if let Some(step) = self.game.steps.last_mut().filter(|_| !throw.are_known && self.detail == Detail::Story) {
            step.stand_in(StandIns { faces: throw.faces, are_hits_made_up: throw.are_hits_made_up });
        }
        fallen
    }

    pub fn correct(&mut self, correction: &Correction) -> Result<(), Reason> {
        let mut log = StepLog::new(self.detail);
        self.game.state.correct(correction, &mut log)?;
        self.keep_step(log);
        Ok(())
    }

    fn perform(&mut self, action: Action, dice: &mut dyn Dice) {
        self.has_begun = true;
        let saved = (self.detail == Detail::Story).then(|| action.saved());
        let mut log = StepLog::new(self.detail);
        action.perform(&mut self.game.state, dice, &mut log);
        if let Some(saved) = saved {
            let orders = self.game.state.orders();
            let given = saved.into_numbered_orders(orders - self.sealed.len());
            self.game.steps.push(Step { given, ..Step::new(orders, log) });
        }
    }

    fn keep_step(&mut self, log: StepLog) {
        if self.detail == Detail::Story {
            self.game.steps.push(Step::new(self.game.state.orders(), log));
        }
    }

    /// For the step that has just been played.
    fn count_throw(&mut self, fallen: &[Die]) {
        if fallen.is_empty() {
            return;
        }
        self.throws += 1;
        if let Some(step) = self.game.steps.last_mut().filter(|_| self.detail == Detail::Story) {
            step.throw = Some(Throw { n: self.throws, links: Vec::new(), dice: fallen.to_vec() });
        }
    }
}
