//! A game that the judge conducts: a position, and what all such games share, which is taking turns, sealed
//! orders, resigning and agreeing a draw.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::checked_order::{Action, CheckedOrder, OpenOrder, SealedMove};
use super::event::Event;
use super::fair_draw;
use super::narrative_memory::NarrativeMemory;
use super::step_log::{StepLog, StepStory};
use crate::dice::{Dice, TableDice};
use crate::notation::{Correction, Dialect, InputError, Level, Reading, ResignOrDraw, Square};
use crate::reason::{Reason, reason};
use crate::rules::any_position::{LegalMove, PlayOut, Position};
use crate::rules::english::{Interpretation, Speech};
use crate::rules::search::{Effort, pick_at_random};
use crate::rules::seat::sides_of;
use crate::rules::{
    Detail, Happened, JudgedRules, Loss, Outcome, PositionJson, RollCallEntry, RuleSet, Scene, Seat, SeatName, Seats,
    SecretKind, Turn, View,
};

pub struct JudgedGame {
    rules: &'static RuleSet,
    position: Box<dyn Position>,
    /// The position again, if the last step's story has it. The next step's story shares it.
    last_scene: Option<Scene>,
    status: Status,
}

/// All of a judged game that is not its position.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Status {
    /// Seats whose orders for this turn are in. The orders themselves are not kept here.
    sealed: Seats,
    draw_offered_by: Option<Seat>,
    /// An ending that people made, not the rules.
    stopped: Option<Outcome>,
    /// Of the steps that were logged with [`Detail::Story`].
    memory: NarrativeMemory,
}

#[derive(Serialize, Deserialize)]
pub(super) struct JudgedSnapshot {
    position: Value,
    status: Status,
}

/// One order, ready to be played out with dice that are not the game's.
pub struct Rehearsal<'a> {
    pub play: Box<PlayToScene<'a>>,
    /// How many times there is time for.
    pub most: u32,
}

type PlayToScene<'a> = dyn Fn(&mut dyn Dice) -> Scene + 'a;

impl Clone for JudgedGame {
    fn clone(&self) -> Self {
        Self { rules: self.rules, position: self.position.copy(), last_scene: None, status: self.status.clone() }
    }
}

/// What can be seen of it.
impl JudgedGame {
    pub fn view(&self, viewer: Option<Seat>) -> View {
        self.position.view(viewer)
    }

    /// A seat's view, with the order that it has sealed.
    pub fn view_with_sealed(&self, seat: Seat, order: &str) -> View {
        let mut preview = self.position.copy();
        if let Ok((legal, _)) = preview.check(seat, order) {
            // One order of several throws nothing.
            preview.apply(legal, &mut TableDice::new(&[]), Detail::Nothing, &mut Happened::default());
        }
        preview.view(Some(seat))
    }

    pub fn scene(&self) -> Scene {
        Scene::of(self.position.copy())
    }

    pub fn roster(&self, seat: Seat) -> Vec<String> {
        self.position.roster(seat)
    }

    pub fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        self.position.interpret(seat, speech)
    }

    /// `None` if its orders are read as in any other game under these rules.
    pub fn house_dialect(&self) -> Option<&dyn Dialect> {
        self.position.house_dialect()
    }

    pub fn house_words(&self) -> Map<String, Value> {
        self.position.house_words()
    }

    /// Whether the judge keeps each side's orders from the other until the game ends.
    pub fn hides_orders(&self) -> bool {
        self.position.hides_orders()
    }

    /// What an order would be seen to do. `None` if it is no secret.
    pub fn outward(&self, order: &OpenOrder) -> Option<String> {
        let Action::Move(legal) = &order.action else { return None };
        self.position.outward(&[legal])?.pop()
    }

    /// The same for each order of a sealed turn.
    pub fn outward_of_turn<'a>(&self, moves: impl Iterator<Item = &'a SealedMove>) -> Option<Vec<String>> {
        self.position.outward(&moves.map(|sealed| &sealed.legal).collect::<Vec<_>>())
    }

    /// What a hidden order was seen to do, to be played in its place.
    pub fn check_outward(&self, seat: Seat, text: &str) -> Option<CheckedOrder> {
        let legal = self.position.check_outward(seat, text)?;
        match self.position.turn() {
            _ if self.status.stopped.is_some() => None,
            Turn::Open(awaited) if awaited == seat => Some(CheckedOrder::new(seat, Action::Move(legal), None)),
            Turn::Sealed(awaited) if awaited.contains(seat) => Some(CheckedOrder::Sealed(SealedMove { seat, legal })),
            _ => None,
        }
    }

    pub fn losses(&self) -> Vec<Loss> {
        self.position.losses()
    }

    pub fn roll_call(&self) -> Vec<RollCallEntry> {
        self.position.roll_call()
    }

    pub(super) fn json(&self) -> PositionJson {
        self.position.json()
    }

    pub(super) fn seats(&self) -> &[SeatName] {
        self.position.seats()
    }

    /// In a sealed turn, only the seats whose orders are still wanted.
    pub(super) fn turn(&self) -> Turn {
        if let Some(outcome) = &self.status.stopped {
            return Turn::Over(outcome.clone());
        }
        match self.position.turn() {
            Turn::Sealed(seats) => Turn::Sealed(seats.without(self.status.sealed)),
            turn => turn,
        }
    }

    pub(super) fn draw_offered_by(&self) -> Option<Seat> {
        self.status.draw_offered_by
    }

    pub(super) fn is_ready_to_open(&self) -> bool {
        self.turn() == Turn::Sealed(Seats::default())
    }

    fn side(&self, seat: Seat) -> &str {
        &self.seats()[usize::from(seat.0)].side
    }
}

/// What a seat could do, or should: for help, for plans and for the built-in opponent.
impl JudgedGame {
    /// In spelling order; empty unless it is this seat's turn.
    pub fn legal(&self, seat: Seat) -> Vec<String> {
        let Some(position) = self.if_waiting_for(seat) else { return Vec::new() };
        let mut orders = position.legal(seat);
        orders.sort_unstable();
        orders
    }

    /// The legal orders that are worth a button.
    pub fn ready_orders(&self, seat: Seat) -> Vec<String> {
        self.if_waiting_for(seat).map(|position| position.ready_orders(seat)).unwrap_or_default()
    }

    /// A deployment that was sent before the game began, in the record's spelling for this seat. `None` if the
    /// text is no such thing.
    pub fn early_deployment(&self, seat: Seat, text: &str) -> Option<Result<String, InputError>> {
        let order = self.position.early_deployment(seat, text)?;
        let checked = self.check_move(seat, &order).map(|checked| checked.to_string());
        Some(checked.map_err(|error| InputError::of(text, error.reason)))
    }

    /// The ready-made deployments that may be sent before the game begins.
    pub fn early_deployments(&self) -> Vec<String> {
        self.ready_orders(Seat(0)).iter().filter_map(|order| self.position.early_deployment(Seat(0), order)).collect()
    }

    /// The legal orders most like a line that could not be read.
    pub fn spelt_like(&self, seat: Seat, text: &str) -> Vec<String> {
        let Some(position) = self.if_waiting_for(seat) else { return Vec::new() };
        position.spelt_like(seat, text)
    }

    /// The next square on a piece's way to a distant one.
    pub fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        self.position.march(seat, from, to)
    }

    /// Whether the side to act has made some of a turn's several moves.
    pub fn is_between_moves(&self) -> bool {
        self.position.is_between_moves()
    }

    /// The seat's pieces that the enemy could strike with his next order.
    pub fn threatened(&self, seat: Seat) -> Vec<RollCallEntry> {
        let places = self.position.threatened(seat);
        let mut pieces = self.position.roll_call();
        pieces.retain(|piece| piece.actor.side == self.side(seat) && places.contains(&piece.at));
        pieces
    }

    /// For an open order that has been checked. `None` for a resignation or a draw.
    pub fn rehearsal(&self, seat: Seat, order: &str) -> Option<Rehearsal<'_>> {
        let play: PlayOut = self.if_waiting_for(seat)?.rehearsal(seat, order)?;
        Some(Rehearsal { play: Box::new(move |dice| Scene::of(play(dice))), most: self.position.most_rehearsals() })
    }

    /// What a preview should say of a legal order, besides its odds.
    pub fn warnings(&self, seat: Seat, order: &str) -> Vec<Reason> {
        self.position.warnings(seat, order)
    }

    pub fn example(&self, seat: Seat) -> Option<String> {
        self.if_waiting_for(seat)?.example(seat)
    }

    pub fn advise(&self, seat: Seat, random: &mut dyn Dice) -> Option<String> {
        self.if_waiting_for(seat)?.advise(seat, random)
    }

    pub fn steady(&self, seat: Seat) -> Option<String> {
        self.if_waiting_for(seat)?.steady(seat)
    }

    /// Any legal order, each as likely as the next.
    pub fn at_random(&self, seat: Seat, random: &mut dyn Dice) -> Option<String> {
        pick_at_random(self.legal(seat), random)
    }

    /// The built-in opponent's order. A game holds no die to come and no sealed order, so it can use neither.
    pub fn think(&self, seat: Seat, level: Level, random: &mut dyn Dice) -> Option<String> {
        let position = self.if_waiting_for(seat)?;
        (level != Level::Easy)
            .then(|| position.own_deployment(seat, random))
            .flatten()
            .or_else(|| self.hint(seat, level, random))
    }

    /// What the opponent would play, but with a deployment that is short to write.
    pub fn hint(&self, seat: Seat, level: Level, random: &mut dyn Dice) -> Option<String> {
        let position = self.if_waiting_for(seat)?;
        match level {
            // A sealed order is too weighty to be left to a lapse.
            Level::Easy if self.turn() == Turn::Open(seat) && random.roll(3) == 1 => self.at_random(seat, random),
            Level::Easy => position.advise(seat, random),
            Level::Medium => position.search(seat, Effort::Brief, random),
            Level::Hard => position.search(seat, Effort::Full, random),
        }
    }

    /// Whether the built-in opponent, in this seat, takes a draw after so many orders.
    pub fn would_take_draw(&self, seat: Seat, orders: usize) -> bool {
        fair_draw::is_acceptable(&*self.position, self.side(seat), orders)
    }

    fn if_waiting_for(&self, seat: Seat) -> Option<&dyn Position> {
        self.turn().waiting().contains(seat).then_some(&*self.position)
    }
}

/// Checking and playing. Others do these through the `GameState`, which counts the orders.
impl JudgedGame {
    pub(super) fn new(rules: &'static RuleSet, position: Box<dyn Position>) -> Self {
        Self { rules, position, last_scene: None, status: Status::default() }
    }

    pub(super) fn snapshot(&self) -> JudgedSnapshot {
        JudgedSnapshot { position: self.position.snapshot(), status: self.status.clone() }
    }

    pub(super) fn restore(rules: &'static RuleSet, judged: JudgedRules, snapshot: JudgedSnapshot) -> Option<Self> {
        let position = (judged.restore)(&snapshot.position)?;
        Some(Self { rules, position, last_scene: None, status: snapshot.status })
    }

    pub(super) fn check(&self, seat: Seat, text: &str) -> Result<CheckedOrder, InputError> {
        self.check_in_turn(seat, text).or_else(|error| {
            let which = ResignOrDraw::read(text).ok_or(error)?;
            self.check_resign_or_draw(seat, which).map_err(|reason| InputError::of(text, reason))?;
            Ok(CheckedOrder::new(seat, Action::ResignOrDraw(which), None))
        })
    }

    fn check_in_turn(&self, seat: Seat, text: &str) -> Result<CheckedOrder, InputError> {
        match self.turn() {
            Turn::Open(awaited) if awaited == seat => {
                let (legal, secret_kind) = self.position.check(seat, text)?;
                Ok(CheckedOrder::new(seat, Action::Move(legal), secret_kind))
            }
            Turn::Sealed(awaited) if awaited.contains(seat) => self.check_move(seat, text).map(CheckedOrder::Sealed),
            _ => Err(match self.house_dialect().unwrap_or(self.rules).read(text) {
                Reading::Order(_) => InputError::of(text, self.why_not_waiting_for(seat)),
                Reading::Malformed(error) => error,
                Reading::Prose => InputError::of(text, reason!("notation.not_an_order")),
            }),
        }
    }

    /// Against the position alone, and so even for a seat whose seal is already in.
    pub(super) fn check_move(&self, seat: Seat, text: &str) -> Result<SealedMove, InputError> {
        let (legal, _) = self.position.check(seat, text)?;
        Ok(SealedMove { seat, legal })
    }

    fn check_resign_or_draw(&self, seat: Seat, which: ResignOrDraw) -> Result<(), Reason> {
        if let Turn::Over(_) = self.turn() {
            return Err(self.why_not_waiting_for(seat));
        }
        let has_offered = self.status.draw_offered_by.is_some_and(|offerer| self.side(offerer) == self.side(seat));
        if which == ResignOrDraw::Draw && has_offered {
            return Err(reason!("table.offer_stands"));
        }
        Ok(())
    }

    fn why_not_waiting_for(&self, seat: Seat) -> Reason {
        let turn = self.turn();
        let waiting = sides_of(self.seats(), turn.waiting().iter());
        if let Turn::Over(outcome) = turn {
            reason!("table.game_over", winner = outcome.winner)
        } else if self.status.sealed.contains(seat) {
            reason!("table.already_sealed", waiting)
        } else if waiting.contains(&self.side(seat)) {
            reason!("table.partners_turn")
        } else {
            reason!("table.out_of_turn", side = self.side(seat), waiting)
        }
    }

    pub(super) fn begin(&mut self, dice: &mut dyn Dice, log: &mut StepLog) {
        self.change_position(log, |position, detail, happened| position.begin(dice, detail, happened));
    }

    pub(super) fn play(&mut self, seat: Seat, legal: LegalMove, dice: &mut dyn Dice, log: &mut StepLog) {
        self.change_position(log, |position, detail, happened| position.apply(legal, dice, detail, happened));
        self.turn_down_any_offer(seat);
    }

    pub(super) fn resign_or_draw(&mut self, seat: Seat, which: ResignOrDraw, log: &mut StepLog) {
        let side = self.side(seat).to_owned();
        match which {
            ResignOrDraw::Resign => {
                let winner = self.seats().iter().find(|other| other.side != side).map(|other| other.side.clone());
                self.stop(Outcome { winner, how: "resignation".into() });
                log.add(Event::Resigned { side });
            }
            ResignOrDraw::Draw if self.status.draw_offered_by.is_some() => {
                self.stop(Outcome::drawn("agreement"));
                log.add(Event::AcceptedDraw { side });
            }
            ResignOrDraw::Draw => {
                self.status.draw_offered_by = Some(seat);
                log.add(Event::OfferedDraw { side });
            }
        }
    }

    pub(super) fn seal(&mut self, seat: Seat, log: &mut StepLog) -> Result<(), Reason> {
        if !matches!(self.turn(), Turn::Sealed(awaited) if awaited.contains(seat)) {
            return Err(self.why_not_waiting_for(seat));
        }
        self.status.sealed = self.status.sealed.with(seat);
        self.turn_down_any_offer(seat);
        if !self.is_ready_to_open() {
            log.add(Event::Sealed { side: self.side(seat).to_owned() });
        }
        Ok(())
    }

    pub(super) fn open_seals(&mut self, moves: Vec<SealedMove>, dice: &mut dyn Dice, log: &mut StepLog) {
        self.change_position(log, |position, detail, happened| {
            for sealed in moves {
                position.apply(sealed.legal, dice, detail, happened);
            }
        });
        self.status.sealed = Seats::default();
    }

    /// The game must be able to go on from it. After an error nothing has changed.
    pub(super) fn correct(&mut self, correction: &Correction, log: &mut StepLog) -> Result<(), Reason> {
        if self.status.sealed != Seats::default() {
            return Err(reason!("correction.under_seal"));
        }
        let mut corrected = self.position.copy();
        corrected.correct(correction, Detail::Nothing, &mut Happened::default())?;
        let waiting = corrected.turn().waiting();
        if waiting == Seats::default() {
            return Err(reason!("correction.ends_the_game"));
        }
        if waiting.iter().any(|seat| corrected.legal(seat).is_empty()) {
            return Err(reason!("correction.leaves_no_order"));
        }
        log.add(Event::Corrected(correction.clone()));
        let mut result = Ok(());
        self.change_position(log, |position, detail, happened| result = position.correct(correction, detail, happened));
        result
    }

    pub(super) fn conceal(&mut self, seat: Seat, kind: SecretKind) -> Result<(), Reason> {
        if !self.rules.has_secrets || self.turn() != Turn::Open(seat) {
            return Err(reason!("audit.out_of_place"));
        }
        self.last_scene = None;
        self.position.conceal(seat, kind);
        self.turn_down_any_offer(seat);
        Ok(())
    }

    /// Takes the position of a copy that has had every secret.
    pub(super) fn disclose(&mut self, truth: Self) {
        self.last_scene = None;
        self.position = truth.position;
    }

    pub(super) fn stop(&mut self, outcome: Outcome) {
        self.status.stopped = Some(outcome);
    }

    /// Playing on is how an offer of a draw is turned down.
    fn turn_down_any_offer(&mut self, seat: Seat) {
        if self.status.draw_offered_by.is_some_and(|offerer| self.side(offerer) != self.side(seat)) {
            self.status.draw_offered_by = None;
        }
    }

    fn change_position(&mut self, log: &mut StepLog, change: impl FnOnce(&mut dyn Position, Detail, &mut Happened)) {
        let last_scene = self.last_scene.take();
        let before = (log.detail == Detail::Story).then(|| last_scene.unwrap_or_else(|| self.scene()));
        let mut happened = Happened::default();
        change(&mut *self.position, log.detail, &mut happened);

        let Happened { rulings, trials, deeds, events } = happened;
        if let Some(before) = before {
            let recollection = self.status.memory.add(&deeds);
            let after = self.scene();
            self.last_scene = Some(after.clone());
            log.story = Some(Box::new(StepStory { deeds, trials: trials.clone(), recollection, before, after }));
            log.events.extend(events.into_iter().map(Event::Game));
        }
        log.rulings = rulings;
        log.trials = trials;
    }
}
