//! A game in progress, judged or free: its seats, whose turn it is, and checking and playing its orders.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::checked_order::{Action, CheckedOrder, OpenOrder, SealedMove};
use super::event::Event;
use super::judged_game::{JudgedGame, JudgedSnapshot};
use super::registry;
use super::step_log::StepLog;
use crate::dice::Dice;
use crate::free::{self, Act, FreeGame, PassageKind};
use crate::notation::{Correction, Header, InputError, ResignOrDraw};
use crate::reason::{Reason, reason};
use crate::rules::seat::sides_of;
use crate::rules::{
    Detail, HeaderError, Outcome, PositionJson, Recorded, RuleSet, RulesKind, Seat, SeatName, Seats, SecretKind, Turn,
};

#[derive(Clone)]
pub struct GameState {
    rules: &'static RuleSet,
    kind: GameKind,
    progress: Progress,
    names: Names,
}

#[derive(Clone)]
pub enum GameKind {
    /// It has a position, legal orders and a built-in opponent.
    Judged(JudgedGame),
    /// People make the rulings, and keep the map.
    Free(Box<FreeGame>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    orders: usize,
    /// Seats that have given an order of the game's own, which a resignation or a draw is not.
    have_moved: Seats,
    is_void: bool,
}

/// What the players have chosen to call things.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names {
    /// By side.
    pub armies: BTreeMap<String, String>,
    /// By the actor's ID.
    pub pieces: BTreeMap<String, String>,
}

/// A cache of a game, good only for the build that made it.
#[derive(Serialize, Deserialize)]
pub struct StateSnapshot {
    kind: KindSnapshot,
    progress: Progress,
    names: Names,
}

#[derive(Serialize, Deserialize)]
enum KindSnapshot {
    Judged(Box<JudgedSnapshot>),
    Free(Box<FreeGame>),
}

/// Setting up, and what can be seen.
impl GameState {
    pub fn set_up(rules: &'static RuleSet, headers: &[Header]) -> Result<Self, HeaderError> {
        if let Some(index) = headers.iter().position(|header| is_of_a_later_version(header, rules)) {
            let reason = reason!("file.later_header", key = headers[index].key, version = rules.version);
            return Err(HeaderError { index, error: InputError::of(&headers[index].value, reason) });
        }
        let kind = match rules.kind {
            RulesKind::Judged(judged) => GameKind::Judged(JudgedGame::new(rules, (judged.set_up)(headers)?)),
            RulesKind::Free(which) => GameKind::Free(free::set_up(which, rules.version, headers)?.into()),
        };
        Ok(Self { rules, kind, progress: Progress::default(), names: Names::default() })
    }

    pub fn snapshot(&self) -> StateSnapshot {
        let kind = match &self.kind {
            GameKind::Judged(game) => KindSnapshot::Judged(game.snapshot().into()),
            GameKind::Free(game) => KindSnapshot::Free(game.clone()),
        };
        StateSnapshot { kind, progress: self.progress.clone(), names: self.names.clone() }
    }

    pub fn restore(rules: &'static RuleSet, snapshot: StateSnapshot) -> Option<Self> {
        let kind = match (rules.kind, snapshot.kind) {
            (RulesKind::Judged(judged), KindSnapshot::Judged(game)) => {
                GameKind::Judged(JudgedGame::restore(rules, judged, *game)?)
            }
            (RulesKind::Free(_), KindSnapshot::Free(game)) => GameKind::Free(game),
            _ => return None,
        };
        Some(Self { rules, kind, progress: snapshot.progress, names: snapshot.names })
    }

    pub fn rules(&self) -> &'static RuleSet {
        self.rules
    }

    pub fn kind(&self) -> &GameKind {
        &self.kind
    }

    /// For what a free game does without. Where each kind needs something done, match on [`GameState::kind`].
    pub fn judged(&self) -> Option<&JudgedGame> {
        match &self.kind {
            GameKind::Judged(game) => Some(game),
            GameKind::Free(_) => None,
        }
    }

    pub fn require_judged(&self) -> Result<&JudgedGame, Reason> {
        self.judged().ok_or_else(|| reason!("free.not_judged", rules = self.rules.name))
    }

    pub fn free(&self) -> Option<&FreeGame> {
        match &self.kind {
            GameKind::Judged(_) => None,
            GameKind::Free(game) => Some(game),
        }
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.seat_names().len() as u8).map(Seat)
    }

    pub fn seat_named(&self, name: &str) -> Option<Seat> {
        self.seats().find(|seat| self.name(*seat).eq_ignore_ascii_case(name))
    }

    pub fn name(&self, seat: Seat) -> &str {
        &self.seat_names()[usize::from(seat.0)].name
    }

    pub fn side(&self, seat: Seat) -> &str {
        &self.seat_names()[usize::from(seat.0)].side
    }

    /// The sides of some seats, each once.
    pub fn sides_of(&self, seats: impl Iterator<Item = Seat>) -> Vec<&str> {
        sides_of(self.seat_names(), seats)
    }

    pub fn sides(&self) -> Vec<&str> {
        self.sides_of(self.seats())
    }

    fn seat_names(&self) -> &[SeatName] {
        match &self.kind {
            GameKind::Judged(game) => game.seats(),
            GameKind::Free(game) => game.participants().seats(),
        }
    }

    /// In a sealed turn, only the seats whose orders are still wanted.
    pub fn turn(&self) -> Turn {
        match &self.kind {
            GameKind::Judged(game) => game.turn(),
            GameKind::Free(game) => game.whose_turn(),
        }
    }

    /// Whose turn it is, if it is an open one.
    pub fn open_seat(&self) -> Option<Seat> {
        if let Turn::Open(seat) = self.turn() { Some(seat) } else { None }
    }

    pub fn waiting(&self) -> Seats {
        self.turn().waiting()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Turn::Over(outcome) = self.turn() { Some(outcome) } else { None }
    }

    pub fn is_void(&self) -> bool {
        self.progress.is_void
    }

    /// How many orders have been carried out.
    pub fn orders(&self) -> usize {
        self.progress.orders
    }

    pub fn has_every_side_moved(&self) -> bool {
        self.sides_of(self.progress.have_moved.iter()).len() == self.sides().len()
    }

    pub fn draw_offered_by(&self) -> Option<Seat> {
        self.judged()?.draw_offered_by().filter(|_| self.outcome().is_none())
    }

    /// Whether every sealed order of the turn is in.
    pub fn is_ready_to_open(&self) -> bool {
        self.judged().is_some_and(JudgedGame::is_ready_to_open)
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The game's own part of `adjudicate --json`.
    pub fn json(&self) -> PositionJson {
        match &self.kind {
            GameKind::Judged(game) => game.json(),
            GameKind::Free(game) => PositionJson { pieces: None, fields: game.fields() },
        }
    }

    /// The same, to be looked into.
    pub fn fields(&self) -> Map<String, Value> {
        if let Value::Object(fields) = json!(self.json()) { fields } else { Map::new() }
    }
}

/// Checking. Nothing here changes the game or throws a die.
impl GameState {
    pub fn check_order(&self, seat: Seat, text: &str) -> Result<CheckedOrder, InputError> {
        match &self.kind {
            GameKind::Judged(game) => game.check(seat, text),
            GameKind::Free(_) => {
                let checked = self.require_in_play().and_then(|()| self.check_act(seat, &parse_act(text)?));
                checked.map_err(|reason| InputError::of(text, reason))
            }
        }
    }

    /// The same, for an order that is to go in a record. With a few odd names, version 1 cannot read its own
    /// spelling: it takes `face round-top` for `face round`. Such an order is what a replay would make of it.
    pub fn check_for_record(&self, seat: Seat, text: &str) -> Result<CheckedOrder, InputError> {
        let order = self.check_order(seat, text)?;
        let RulesKind::Judged(rules) = self.rules.kind else { return Ok(order) };
        let spelling = order.to_string();
        if spelling == text || (rules.is_strict)(&spelling) {
            return Ok(order);
        }
        self.check_order(seat, &spelling).map_err(|error| InputError::of(text, error.reason))
    }

    /// For a free game, whose mail is read whole and so comes as acts already.
    pub fn check_act(&self, seat: Seat, act: &Act) -> Result<CheckedOrder, Reason> {
        let game = self.free().ok_or_else(|| reason!("notation.not_an_order"))?;
        self.require_in_play()?;
        let checked = free::check(game, seat, act, &[])?;
        let secret_kind = checked.act.secret_kind();
        Ok(CheckedOrder::new(seat, Action::Free(checked.into()), secret_kind))
    }

    /// For an order that was sealed earlier in this turn, and has been kept as text.
    pub fn check_sealed(&self, seat: Seat, text: &str) -> Result<SealedMove, InputError> {
        let game = self.require_judged().map_err(|reason| InputError::of(text, reason))?;
        game.check_move(seat, text)
    }

    /// The record's spelling of an order that this seat could give in this position, even if it has sealed one.
    pub fn spell(&self, seat: Seat, text: &str) -> Result<String, InputError> {
        if let Some(which) = ResignOrDraw::read(text) {
            return Ok(which.to_string());
        }
        match &self.kind {
            GameKind::Judged(game) => game.check_move(seat, text).map(|checked| checked.to_string()),
            GameKind::Free(_) => self.check_order(seat, text).map(|checked| checked.to_string()),
        }
    }

    /// A copy of the game after an order, played with dice that are not the game's. Unless that order is legal
    /// and open, the copy is unchanged.
    pub fn copy_after(&self, seat: Seat, text: &str, dice: &mut dyn Dice) -> Self {
        let mut copy = self.clone();
        if let Ok(CheckedOrder::Open(order)) = self.check_order(seat, text) {
            copy.play_order(order, dice, &mut StepLog::new(Detail::Nothing));
        }
        copy
    }

    fn require_in_play(&self) -> Result<(), Reason> {
        match self.outcome() {
            Some(outcome) => Err(reason!("table.game_over", winner = outcome.winner)),
            None => Ok(()),
        }
    }
}

/// Playing.
impl GameState {
    /// Whatever comes before the first order, such as a toss.
    pub fn begin(&mut self, dice: &mut dyn Dice, log: &mut StepLog) {
        match &mut self.kind {
            GameKind::Judged(game) => game.begin(dice, log),
            GameKind::Free(_) => {}
        }
    }

    /// # Panics
    /// If the order was checked under other rules.
    pub fn play_order(&mut self, order: OpenOrder, dice: &mut dyn Dice, log: &mut StepLog) {
        let seat = order.seat;
        match (&mut self.kind, order.action) {
            (GameKind::Judged(game), Action::ResignOrDraw(which)) => {
                game.resign_or_draw(seat, which, log);
                self.progress.orders += 1;
            }
            (GameKind::Judged(game), Action::Move(legal)) => {
                game.play(seat, legal, dice, log);
                self.count_move(seat);
            }
            (GameKind::Free(game), Action::Free(checked)) => {
                for passage in free::apply(game, *checked, dice) {
                    log.rulings.extend(passage.ruling());
                    log.add(Event::Passage(passage.into()));
                }
                self.count_move(seat);
            }
            _ => unreachable!("an order from another game"),
        }
    }

    /// Notes that a seat's sealed order is in.
    pub fn seal(&mut self, seat: Seat, log: &mut StepLog) -> Result<(), Reason> {
        match &mut self.kind {
            GameKind::Judged(game) => game.seal(seat, log)?,
            GameKind::Free(_) => return Err(reason!("audit.out_of_place")),
        }
        self.count_move(seat);
        Ok(())
    }

    /// Carries out a sealed turn. Whose order came first makes no difference.
    pub fn open_seals(&mut self, mut moves: Vec<SealedMove>, dice: &mut dyn Dice, log: &mut StepLog) {
        moves.sort_by_key(SealedMove::seat);
        match &mut self.kind {
            GameKind::Judged(game) => game.open_seals(moves, dice, log),
            GameKind::Free(_) => {}
        }
    }

    /// Changes the position as the players have agreed. It is no order.
    pub fn correct(&mut self, correction: &Correction, log: &mut StepLog) -> Result<(), Reason> {
        self.require_in_play()?;
        match &mut self.kind {
            GameKind::Judged(game) if !self.rules.has_secrets => game.correct(correction, log),
            _ => Err(reason!("correction.not_here")),
        }
    }

    /// Ends the game as its players have agreed: for a side, or as a draw.
    pub fn agree_result(&mut self, winner: Option<&str>) -> Result<(), Reason> {
        self.require_in_play()?;
        let how = if winner.is_some() { "concession" } else { "agreement" };
        self.stop(Outcome { winner: winner.map(|side| side.to_owned().into()), how: how.into() });
        Ok(())
    }

    /// Notes that a seat has done something in secret.
    pub fn conceal(&mut self, seat: Seat, kind: SecretKind) -> Result<(), Reason> {
        if self.outcome().is_some() {
            return Err(reason!("audit.out_of_place"));
        }
        match &mut self.kind {
            GameKind::Judged(game) => game.conceal(seat, kind)?,
            GameKind::Free(game) => game.conceal(seat, kind)?,
        }
        self.count_move(seat);
        Ok(())
    }

    /// Saves work in a copy from which no closing report will be made.
    pub fn omit_closing_details(&mut self) {
        match &mut self.kind {
            GameKind::Judged(_) => {}
            GameKind::Free(game) => game.omit_unit_reviews(),
        }
    }

    /// When the game is over: takes the position of a copy that has had every secret, and finishes its `story`.
    pub fn disclose(&mut self, truth: Self, story: &mut Vec<Event>) {
        match (&mut self.kind, truth.kind) {
            (GameKind::Judged(game), GameKind::Judged(truth)) => game.disclose(truth),
            (GameKind::Free(game), GameKind::Free(mut truth)) => {
                story.extend(free::wind_up(&mut truth).into_iter().map(|passage| Event::Passage(passage.into())));
                // A digest only repeats the orders.
                story.retain(|event| !event.passage().is_some_and(|it| matches!(it.what, PassageKind::Digest { .. })));
                game.disclose(*truth);
            }
            _ => unreachable!("a copy of another game"),
        }
    }

    /// Goes back to an earlier state. Names that were given since are kept.
    pub fn rewind(&mut self, earlier: Self) {
        self.kind = earlier.kind;
        self.progress = earlier.progress;
    }

    /// Ends the game against these seats' sides, or if that is every side, as a draw.
    pub fn forfeit(&mut self, seats: &[Seat], log: &mut StepLog) {
        let losers = self.sides_of(seats.iter().copied());
        let mut others = self.sides();
        others.retain(|side| !losers.contains(side));
        log.add(Event::Forfeited { sides: losers.into_iter().map(str::to_owned).collect() });
        // An umpire's game has no winner but by his word, and among several nobody is the one.
        let outcome = if self.rules.has_umpire() || others.len() > 1 {
            Outcome::drawn("abandoned")
        } else {
            Outcome { winner: others.first().map(|side| side.to_string().into()), how: "forfeit".into() }
        };
        self.stop(outcome);
    }

    /// Ends the game on the operator's word; with no winner, as a draw.
    pub fn adjudge(&mut self, winner: Option<&str>) {
        self.stop(Outcome { winner: winner.map(|side| side.to_owned().into()), how: "adjudication".into() });
    }

    pub fn void(&mut self) {
        self.stop(Outcome::drawn("void"));
        self.progress.is_void = true;
    }

    pub fn name_army(&mut self, seat: Seat, name: &str) {
        self.names.armies.insert(self.side(seat).to_owned(), name.to_owned());
    }

    /// `at` is where the piece stands now, or its own name. With no seat, it may be anybody's.
    pub fn name_piece(&mut self, seat: Option<Seat>, at: &str, name: &str) -> Result<(), Reason> {
        let mut pieces = self.judged().map(JudgedGame::roll_call).unwrap_or_default();
        pieces.retain(|piece| seat.is_none_or(|seat| piece.actor.side == self.side(seat)));
        let Some(piece) = pieces.iter().find(|piece| piece.at.eq_ignore_ascii_case(at)) else {
            let example = pieces.iter().find(|piece| piece.figures > 0).map(|piece| &piece.at);
            return Err(reason!("table.nobody_to_name", at, example));
        };
        self.names.pieces.insert(piece.actor.id.clone(), name.to_owned());
        Ok(())
    }

    fn stop(&mut self, outcome: Outcome) {
        match &mut self.kind {
            GameKind::Judged(game) => game.stop(outcome),
            GameKind::Free(game) => game.stop(outcome),
        }
    }

    fn count_move(&mut self, seat: Seat) {
        self.progress.have_moved = self.progress.have_moved.with(seat);
        self.progress.orders += 1;
    }
}

fn parse_act(text: &str) -> Result<Act, Reason> {
    Act::parse(text).ok_or_else(|| reason!("notation.not_an_order"))
}

fn is_of_a_later_version(header: &Header, rules: &RuleSet) -> bool {
    let key = header.key.as_str();
    !rules.headers.contains(&key)
        && registry::all().any(|newest| newest.name == rules.name && newest.headers.contains(&key))
}
