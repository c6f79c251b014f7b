//! A game in progress under any rule set, with the customs that all share: taking turns, sealed
//! orders, resigning and agreeing a draw.

mod advice;
mod endings;
mod rule_set;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use self::rule_set::{AnyRules, RuleSet};
use crate::dice::{Dice, TableDice};
use crate::free::{Act, Cover, FreeGame};
use crate::notation::{Dialect, Header, InputError, Reading, ResignOrDraw, Roster};
use crate::reason::{Reason, reason};
use crate::rules::memory::Memory;
use crate::rules::position::{Position, PositionJson};
use crate::rules::{
    Detail, HeaderError, Loss, Names, Outcome, Scene, Seat, SeatName, Seats, StepLog, StepStory, Turn, View,
};

pub struct GameState {
    rules: &'static RuleSet,
    position: Box<dyn Position>,
    /// The position again, if the last step has told of it. The next step's tale shares it.
    told: Option<Scene>,
    customs: Customs,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Customs {
    /// Seats whose orders for this turn are in. The orders themselves are not kept here.
    sealed: Seats,
    draw_offered_by: Option<Seat>,
    /// An ending that the players made, not the rules.
    ended: Option<Outcome>,
    orders: usize,
    /// Seats that have given an order of the game's own, which a gesture is not.
    have_moved: Seats,
    /// Of the steps that were logged with [`Detail::Story`].
    memory: Memory,
    names: Names,
}

/// A legal order in canonical spelling.
#[derive(Debug, PartialEq)]
pub enum Checked {
    /// For [`GameState::play`].
    Open(String),
    /// For [`GameState::seal`], and later [`GameState::open`].
    Secret(String),
}

/// A cache of a table, good only for the build that made it.
#[derive(Serialize, Deserialize)]
pub struct StateSnapshot {
    position: Value,
    customs: Customs,
}

impl Clone for GameState {
    fn clone(&self) -> Self {
        Self { rules: self.rules, position: self.position.copy(), told: None, customs: self.customs.clone() }
    }
}

impl GameState {
    pub fn set_up(rules: &'static RuleSet, headers: &[Header]) -> Result<Self, HeaderError> {
        Ok(Self { rules, position: (rules.set_up)(headers)?, told: None, customs: Customs::default() })
    }

    pub fn snapshot(&self) -> StateSnapshot {
        StateSnapshot { position: self.position.snapshot(), customs: self.customs.clone() }
    }

    pub fn restore(rules: &'static RuleSet, snapshot: StateSnapshot) -> Option<Self> {
        Some(Self { rules, position: (rules.restore)(&snapshot.position)?, told: None, customs: snapshot.customs })
    }

    pub fn rules(&self) -> &'static RuleSet {
        self.rules
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.position.seats().len() as u8).map(Seat)
    }

    pub fn seat_named(&self, name: &str) -> Option<Seat> {
        self.seats().find(|seat| self.name(*seat).eq_ignore_ascii_case(name))
    }

    pub fn name(&self, seat: Seat) -> &str {
        &self.seat_name(seat).name
    }

    pub fn side(&self, seat: Seat) -> &str {
        &self.seat_name(seat).side
    }

    pub fn roster(&self, seat: Seat) -> Roster {
        self.position.roster(seat)
    }

    /// The sides of some seats, each once.
    pub fn sides_of(&self, seats: impl Iterator<Item = Seat>) -> Vec<&str> {
        let mut sides = Vec::new();
        for side in seats.map(|seat| self.side(seat)) {
            if !sides.contains(&side) {
                sides.push(side);
            }
        }
        sides
    }

    pub fn sides(&self) -> Vec<&str> {
        self.sides_of(self.seats())
    }

    /// In a sealed turn, only the seats whose orders are still wanted.
    pub fn turn(&self) -> Turn {
        match (&self.customs.ended, self.position.turn()) {
            (Some(outcome), _) => Turn::Over(outcome.clone()),
            (None, Turn::Sealed(seats)) => Turn::Sealed(seats.without(self.customs.sealed)),
            (None, turn) => turn,
        }
    }

    /// Whose turn it is, if it is an open one.
    pub fn open_seat(&self) -> Option<Seat> {
        self.position.open_seat().filter(|_| self.customs.ended.is_none())
    }

    pub fn waiting(&self) -> Seats {
        let sealed = || if let Turn::Sealed(seats) = self.turn() { seats } else { Seats::default() };
        self.open_seat().map_or_else(sealed, |seat| Seats::default().with(seat))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.turn() {
            Turn::Over(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// How many orders have been carried out.
    pub fn orders(&self) -> usize {
        self.customs.orders
    }

    pub fn has_every_side_moved(&self) -> bool {
        self.sides_of(self.customs.have_moved.iter()).len() == self.sides().len()
    }

    pub fn draw_offered_by(&self) -> Option<Seat> {
        self.customs.draw_offered_by.filter(|_| self.outcome().is_none())
    }

    pub fn begin(&mut self, dice: &mut dyn Dice, log: &mut StepLog) {
        self.act(log, |position, log| position.begin(dice, log));
    }

    pub fn affair(&self) -> Option<&FreeGame> {
        self.position.affair()
    }

    /// Notes that a seat in a free game has done something in secret.
    pub fn conceal(&mut self, seat: Seat, cover: Cover) -> Result<(), Reason> {
        let is_in_play = self.outcome().is_none();
        self.told = None;
        let affair = self.position.affair_mut().filter(|_| is_in_play).ok_or_else(|| reason!("audit.out_of_place"))?;
        affair.allow_cover(seat, cover)?;
        affair.conceal(seat, cover);
        self.note_order(seat);
        Ok(())
    }

    /// Puts the true affair in place of the public's.
    pub fn disclose(&mut self, truth: FreeGame) {
        self.told = None;
        self.position.affair_mut().into_iter().zip([truth]).for_each(|(affair, truth)| *affair = truth);
    }

    pub fn check(&self, seat: Seat, order: &str) -> Result<Checked, InputError> {
        if self.rules.is_free() {
            let order = self.allow_act(seat, order).and_then(|()| self.position.check(seat, order))?;
            let is_secret = Act::parse(&order).is_some_and(|act| act.cover().is_some());
            return Ok(if is_secret { Checked::Secret(order) } else { Checked::Open(order) });
        }
        if let Some(gesture) = ResignOrDraw::read(order) {
            self.allow_gesture(seat, gesture).map_err(|reason| InputError::of(order, reason))?;
            return Ok(Checked::Open(gesture.to_string()));
        }
        self.allow_order(seat, order)?;
        let order = self.position.check(seat, order)?;
        Ok(if matches!(self.turn(), Turn::Sealed(_)) { Checked::Secret(order) } else { Checked::Open(order) })
    }

    /// The canonical spelling of an order that this seat could give in this position, even if it has sealed one.
    pub fn spell(&self, seat: Seat, order: &str) -> Result<String, InputError> {
        ResignOrDraw::read(order).map_or_else(|| self.position.check(seat, order), |gesture| Ok(gesture.to_string()))
    }

    /// Goes back to an earlier table. Names that were given since are kept.
    pub fn rewind(&mut self, mut earlier: Self) {
        std::mem::swap(&mut earlier.customs.names, &mut self.customs.names);
        *self = earlier;
    }

    /// Carries out an open order. A refused one throws nothing and changes nothing.
    pub fn play(&mut self, seat: Seat, order: &str, dice: &mut dyn Dice, log: &mut StepLog) -> Result<(), InputError> {
        if self.rules.is_free() {
            self.allow_act(seat, order)?;
            return self.position.play(seat, order, dice, log).map(|()| self.note_order(seat));
        }
        if let Some(gesture) = ResignOrDraw::read(order) {
            self.allow_gesture(seat, gesture).map_err(|reason| InputError::of(order, reason))?;
            self.make_gesture(seat, gesture, log);
            self.customs.orders += 1;
            return Ok(());
        }
        if self.open_seat() != Some(seat) {
            self.allow_order(seat, order)?;
            return Err(InputError::of(order, reason!("table.must_be_sealed")));
        }
        self.act(log, |position, log| position.play(seat, order, dice, log))?;
        self.note_order(seat);
        Ok(())
    }

    /// Notes that a seat's secret order is in.
    pub fn seal(&mut self, seat: Seat, log: &mut StepLog) -> Result<(), Reason> {
        if !matches!(self.turn(), Turn::Sealed(seats) if seats.contains(seat)) {
            return Err(self.not_waiting_for(seat));
        }
        self.customs.sealed = self.customs.sealed.with(seat);
        self.note_order(seat);
        if !self.is_ready_to_open() {
            log.tell(|| json!({"what": "sealed", "side": self.side(seat)}));
        }
        Ok(())
    }

    pub fn is_ready_to_open(&self) -> bool {
        self.turn() == Turn::Sealed(Seats::default())
    }

    /// Carries out a sealed turn's orders, given in seat order: whose came first must not matter.
    pub fn open(&mut self, orders: &[(Seat, &str)], dice: &mut dyn Dice, log: &mut StepLog) -> Result<(), InputError> {
        self.act(log, |position, log| position.play_together(orders, dice, log))?;
        self.customs.sealed = Seats::default();
        Ok(())
    }

    pub fn view(&self, viewer: Option<Seat>) -> View {
        self.position.view(viewer)
    }

    /// A seat's view, with the order that it has sealed.
    pub fn view_with_secret(&self, seat: Seat, order: &str) -> View {
        let mut preview = self.position.copy();
        // It was checked when it was sealed, and one order of several throws nothing.
        let _ = preview.play(seat, order, &mut TableDice::new(&[]), &mut StepLog::new(Detail::Nothing));
        preview.view(Some(seat))
    }

    pub fn losses(&self) -> Vec<Loss> {
        self.position.losses()
    }

    pub fn account(&self) -> PositionJson {
        self.position.account()
    }

    /// The [`GameState::account`], to be looked into.
    pub fn fields(&self) -> Map<String, Value> {
        if let Value::Object(fields) = json!(self.account()) { fields } else { Map::new() }
    }

    pub fn scene(&self) -> Scene {
        Scene::of(self.position.copy())
    }

    pub fn names(&self) -> &Names {
        &self.customs.names
    }

    pub fn name_army(&mut self, seat: Seat, name: &str) {
        self.customs.names.armies.insert(self.side(seat).to_owned(), name.to_owned());
    }

    /// `at` is where the piece stands now, or its own name. With no seat, it may be anybody's.
    pub fn name_piece(&mut self, seat: Option<Seat>, at: &str, name: &str) -> Result<(), Reason> {
        let mut posts = self.position.roll_call();
        posts.retain(|post| seat.is_none_or(|seat| post.actor.side == self.side(seat)));
        let Some(post) = posts.iter().find(|post| post.at.eq_ignore_ascii_case(at)) else {
            let example = posts.iter().find(|post| post.figures > 0).map(|post| &post.at);
            return Err(reason!("table.nobody_to_name", at, example));
        };
        self.customs.names.pieces.insert(post.actor.id.clone(), name.to_owned());
        Ok(())
    }

    /// Changes the position, and where a story is wanted, keeps what it will need.
    fn act<T>(&mut self, log: &mut StepLog, change: impl FnOnce(&mut dyn Position, &mut StepLog) -> T) -> T {
        let told = self.told.take();
        let before = (log.detail == Detail::Story).then(|| told.unwrap_or_else(|| self.scene()));
        let done = change(&mut *self.position, log);
        if let Some(before) = before {
            let deeds = std::mem::take(&mut log.deeds);
            let recall = self.customs.memory.add(&deeds);
            let after = self.scene();
            self.told = Some(after.clone());
            log.tale = Some(StepStory { deeds, trials: log.trials.clone(), recall, before, after });
        }
        done
    }

    fn seat_name(&self, seat: Seat) -> &SeatName {
        &self.position.seats()[usize::from(seat.0)]
    }

    fn allow_act(&self, seat: Seat, act: &str) -> Result<(), InputError> {
        self.outcome().map_or(Ok(()), |_| Err(InputError::of(act, self.not_waiting_for(seat))))
    }

    fn allow_order(&self, seat: Seat, order: &str) -> Result<(), InputError> {
        if self.waiting().contains(seat) {
            return Ok(());
        }
        match self.rules.read(order) {
            Reading::Order(_) => Err(InputError::of(order, self.not_waiting_for(seat))),
            Reading::Malformed(fault) => Err(fault),
            Reading::Prose => Err(InputError::of(order, reason!("notation.not_an_order"))),
        }
    }

    fn not_waiting_for(&self, seat: Seat) -> Reason {
        let waiting = self.sides_of(self.waiting().iter());
        match self.outcome() {
            Some(outcome) => reason!("table.game_over", winner = outcome.winner),
            None if self.customs.sealed.contains(seat) => reason!("table.already_sealed", waiting),
            None if waiting.contains(&self.side(seat)) => reason!("table.partners_turn"),
            None => reason!("table.out_of_turn", side = self.side(seat), waiting),
        }
    }

    /// Playing on is how an offer of a draw is turned down.
    fn note_order(&mut self, seat: Seat) {
        self.customs.have_moved = self.customs.have_moved.with(seat);
        self.customs.orders += 1;
        if self.customs.draw_offered_by.is_some_and(|offerer| self.side(offerer) != self.side(seat)) {
            self.customs.draw_offered_by = None;
        }
    }
}
