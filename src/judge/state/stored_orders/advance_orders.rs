//! All that one player has stored, and which of it is to be played next.

use serde::{Deserialize, Serialize};

use super::conditional::{ConditionStatus, ConditionalLine};
use super::losses::{Forces, Losses};
use super::plan::Plan;
use super::square_move::has_become_an_attack;
use crate::dice::TableDice;
use crate::engine::{GameState, JudgedGame, OpenOrder, StepLog, StepStory};
use crate::notation::{Cancel, Condition, Conditional, Leg, StoredCommand, Task};
use crate::reason::{Reason, SavedReason, reason};
use crate::record::{Ledger, StoredRefusal};
use crate::rules::{Deed, Detail, Manner, RollCallEntry, Seat, Turn};

const MOST_LINES: usize = 40;
const MOST_LEGS: usize = 100;
const MOST_STANDING_ORDERS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct StoredOrders {
    /// Each line and standing order has a number, by which it can be cancelled.
    lines: Vec<(u32, ConditionalLine)>,
    #[serde(rename = "habits")]
    standing: Vec<(u32, String)>,
    #[serde(rename = "numbered")]
    last_number: u32,
    plan: Plan,
    /// While the plan runs, the IDs of the pieces that he knows to be threatened. `None` if it has halted.
    #[serde(rename = "dangers")]
    known_threats: Option<Vec<String>>,
    /// Of his last order, unless he has been asked for another since.
    #[serde(rename = "upshot")]
    losses: Option<Losses>,
    /// Notes for a report that waits for the bot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    untold: Vec<StoredOrderNote>,
    #[serde(skip)]
    transient: Transient,
}

/// What lasts only while one mail is dealt with.
#[derive(Default)]
struct Transient {
    /// Whether the position or his stored orders have changed, so that there may be something to play.
    may_have_order_due: bool,
    has_new_plan: bool,
    /// Whether he set the plan going with this very position before him.
    is_seen: bool,
    notes: Vec<StoredOrderNote>,
}

/// For the owner alone.
#[derive(Serialize, Deserialize)]
pub enum StoredOrderNote {
    Played(String),
    /// So many lines were passed by.
    Lapsed(usize),
    /// A conditional order whose condition was met, and why it was not played.
    NotPlayed(String, SavedReason),
    Halted(SavedReason),
    /// The piece that was on this square, or had this name, has fallen, and its part of the plan is dropped.
    Dropped(String),
    PlanDone,
}

/// A stored order that is to be played now.
pub struct DueOrder {
    pub order: OpenOrder,
    pub is_standing: bool,
}

impl StoredOrders {
    /// Each conditional line and standing order, with its number.
    pub fn numbered(&self) -> Vec<(u32, StoredCommand)> {
        let lines = self.lines.iter().map(|(number, line)| (*number, StoredCommand::If(line.conditionals.clone())));
        let standing = self.standing.iter().map(|(number, order)| (*number, StoredCommand::Always(order.clone())));
        let mut all: Vec<_> = lines.chain(standing).collect();
        all.sort_by_key(|(number, _)| *number);
        all
    }

    /// What is left of it, and whether it is running.
    pub fn plan(&self) -> Option<(StoredCommand, bool)> {
        (!self.plan.0.is_empty()).then(|| (StoredCommand::Plan(self.plan.0.clone()), self.known_threats.is_some()))
    }

    /// What has become of his stored orders in the course of this mail.
    pub fn notes(&self) -> &[StoredOrderNote] {
        &self.transient.notes
    }

    /// Keeps the notes when the game is stored, for their report is to be written later.
    pub fn put_notes_by(&mut self) {
        self.untold.append(&mut self.transient.notes);
    }

    /// That report is now being written.
    pub fn take_up_notes(&mut self) {
        self.transient.notes.splice(..0, self.untold.drain(..));
    }

    pub fn has_new_plan(&self) -> bool {
        self.transient.has_new_plan
    }

    pub fn may_have_order_due(&self) -> bool {
        self.transient.may_have_order_due
    }

    pub fn add_line(&mut self, conditionals: &[Conditional]) -> Result<(), Reason> {
        for (number, line) in &self.lines {
            match line.conditionals.iter().zip(conditionals).find(|(old, new)| old != new) {
                Some((old, new)) if old.condition == new.condition => {
                    return Err(reason!("stored.answered_already", number, order = old.order));
                }
                None if line.conditionals.len() >= conditionals.len() => return Ok(()),
                _ => {}
            }
        }
        if self.lines.len() == MOST_LINES {
            return Err(reason!("stored.too_many", most = MOST_LINES, what = "lines"));
        }
        let number = self.next_number();
        self.lines.push((number, ConditionalLine::new(conditionals, self.losses)));
        Ok(())
    }

    pub fn add_standing_order(&mut self, order: &str) -> Result<(), Reason> {
        if self.standing.iter().any(|(_, known)| known == order) {
            return Ok(());
        }
        if self.standing.len() == MOST_STANDING_ORDERS {
            return Err(reason!("stored.too_many", most = MOST_STANDING_ORDERS, what = "habits"));
        }
        let number = self.next_number();
        self.standing.push((number, order.to_owned()));
        Ok(())
    }

    /// The plans of one mail add up, and replace any earlier one.
    pub fn add_legs(&mut self, legs: &[Leg]) -> Result<(), Reason> {
        let kept = if self.transient.has_new_plan { &self.plan.0[..] } else { &[] };
        if kept.len() + legs.len() > MOST_LEGS {
            return Err(reason!("stored.too_many", most = MOST_LEGS, what = "legs"));
        }
        self.plan = Plan([kept, legs].concat());
        self.transient.has_new_plan = true;
        Ok(())
    }

    pub fn make_plan_regardless(&mut self) {
        for leg in &mut self.plan.0 {
            leg.is_regardless = true;
        }
    }

    pub fn start_plan(&mut self, state: &GameState, seat: Seat, is_seen: bool) -> Result<(), Reason> {
        if self.plan.0.is_empty() {
            return Err(reason!("stored.no_plan"));
        }
        self.known_threats = Some(ids(threatened(state, seat)));
        for notes in [&mut self.transient.notes, &mut self.untold] {
            notes.retain(|note| !matches!(note, StoredOrderNote::Halted(_)));
        }
        self.transient.is_seen = is_seen;
        self.transient.may_have_order_due = true;
        Ok(())
    }

    pub fn cancel(&mut self, which: Cancel) -> Result<(), Reason> {
        if let Cancel::Number(number) = which
            && self.numbered().iter().all(|(known, _)| *known != number)
        {
            return Err(reason!("stored.no_such_number", at = number.to_string()));
        }
        let spares = |number: u32, kind| ![Cancel::All, kind, Cancel::Number(number)].contains(&which);
        self.lines.retain(|(number, _)| spares(*number, Cancel::Conditionals));
        self.standing.retain(|(number, _)| spares(*number, Cancel::Standing));
        if matches!(which, Cancel::All | Cancel::Plan) {
            self.plan.0.clear();
        }
        Ok(())
    }

    /// Takes note of any order of his but a standing one.
    pub fn note_own_order(&mut self, side: &str, story: &StepStory) {
        let losses = Forces::of(&story.before, side).losses_until(Forces::of(&story.after, side));
        self.drop_decided_lines();
        for (_, line) in &mut self.lines {
            line.note_own_order(losses);
        }
        self.losses = Some(losses);
        self.transient.is_seen = false;
    }

    /// `own_order` made the step, if it was his and no standing one.
    pub fn keep_plan_up(&mut self, side: &str, own_order: Option<(Seat, &str)>, story: &StepStory) {
        if self.plan.0.is_empty() {
            return;
        }
        let fallen = self.plan.keep_up(&story.before, &story.after, side, own_order);
        if fallen.is_empty() && self.plan.0.is_empty() {
            self.transient.notes.push(StoredOrderNote::PlanDone);
        }
        self.transient.notes.extend(fallen.into_iter().map(StoredOrderNote::Dropped));
    }

    pub fn note_reply(&mut self, seat: Seat, order: &str, story: &StepStory) {
        for (_, line) in &mut self.lines {
            line.note_reply(|written| story.before.is_same(seat, written, order));
        }
    }

    /// His own standing volley is no surprise to him, and a shot that missed has changed nothing.
    pub fn note_new_position(&mut self, story: &StepStory, is_own_standing_order: bool) {
        self.transient.may_have_order_due = true;
        let is_fighting =
            |deed: &Deed| matches!(deed, Deed::Blow(blow) if blow.manner != Manner::Missile || blow.tells());
        if !is_own_standing_order && !self.plan.is_regardless() && story.deeds.iter().any(is_fighting) {
            self.halt_plan(reason!("stored.fighting"));
        }
    }

    /// It is his move. `obstacle` is why nothing may be played, if that is so. With `None`, he is to be asked.
    pub fn choose(&mut self, ledger: &Ledger, seat: Seat, obstacle: Option<Reason>) -> Option<DueOrder> {
        let check = |written: &str| {
            if let Some(obstacle) = &obstacle {
                return Err(StoredRefusal::Illegal(obstacle.clone()));
            }
            let order = ledger.check_stored_order(seat, written)?;
            let spelt = order.to_string();
            if has_become_an_attack(written, &spelt) {
                return Err(StoredRefusal::Illegal(reason!("stored.now_an_attack", order = spelt)));
            }
            Ok(order)
        };
        let due = self.find_due_order(ledger.state(), seat, check);
        match &due {
            Some(due) => self.transient.notes.push(StoredOrderNote::Played(due.order.to_string())),
            None => {
                self.drop_decided_lines();
                self.losses = None;
                self.transient.may_have_order_due = false;
            }
        }
        due
    }

    /// A standing order goes first, unless that would spoil the conditional one. The plan comes last.
    fn find_due_order(
        &mut self,
        state: &GameState,
        seat: Seat,
        check: impl Fn(&str) -> Result<OpenOrder, StoredRefusal>,
    ) -> Option<DueOrder> {
        let conditional = self.met_conditional().map(|met| (met.clone(), check(&met.order)));
        let spoils_conditional = |standing: &str| {
            let Some((_, Ok(order))) = &conditional else { return false };
            let after = state.copy_after(seat, standing, &mut TableDice::new(&[]));
            after.turn() != Turn::Open(seat) || after.check_order(seat, &order.to_string()).is_err()
        };
        // Between a turn's several moves, a standing order could only throw away those that the plan wants.
        let is_plan_moving = state.judged().is_some_and(JudgedGame::is_between_moves)
            && self.known_threats.is_some()
            && self.plan.due_leg(state, seat).is_some();
        for (_, written) in self.standing.iter().filter(|_| !is_plan_moving) {
            match check(written) {
                Ok(order) if !spoils_conditional(written) => return Some(DueOrder { order, is_standing: true }),
                Err(why @ StoredRefusal::NeedsLinks) if !spoils_conditional(written) => {
                    self.note_not_played(written.clone(), why);
                    return None;
                }
                _ => {}
            }
        }
        let order = match conditional {
            Some((met, Ok(order))) => {
                self.take_branch(&met);
                order
            }
            Some((met, Err(why))) => {
                self.lines.retain(|(_, line)| line.next() != Some(&met));
                self.note_not_played(met.order, why);
                return None;
            }
            None => self.next_leg(state, seat, check)?,
        };
        Some(DueOrder { order, is_standing: false })
    }

    /// One that names a reply or a result goes before one that answers anything.
    fn met_conditional(&self) -> Option<&Conditional> {
        let met = self.lines.iter().filter(|(_, line)| line.verdict() == ConditionStatus::Met);
        met.filter_map(|(_, line)| line.next()).min_by_key(|next| next.condition == Condition::Any)
    }

    fn note_not_played(&mut self, order: String, why: StoredRefusal) {
        self.transient.notes.push(StoredOrderNote::NotPlayed(order, SavedReason::of(&why.into())));
        self.halt_plan(reason!("stored.other_order_first"));
    }

    /// The game is over, so only the notes of what was played are worth keeping.
    pub fn clear_at_game_end(&mut self) {
        self.transient.notes.retain(|note| matches!(note, StoredOrderNote::Played(_)));
        *self = Self { transient: std::mem::take(&mut self.transient), ..Self::default() };
    }

    fn next_leg(
        &mut self,
        state: &GameState,
        seat: Seat,
        check: impl Fn(&str) -> Result<OpenOrder, StoredRefusal>,
    ) -> Option<OpenOrder> {
        let known_threats = self.known_threats.as_ref()?;
        let checked = self.plan.next(state, seat)?.and_then(|written| {
            let order =
                check(&written).map_err(|why| reason!("stored.cannot_play", order = written).because(why.into()))?;
            let threats = self.check_leg_is_safe(state, seat, &order, known_threats)?;
            Ok((order, threats))
        });
        match checked {
            Ok((order, threats)) => {
                self.known_threats = Some(threats);
                Some(order)
            }
            Err(why) => {
                self.halt_plan(why);
                None
            }
        }
    }

    /// A plan goes on only while it meets no danger that he has not seen. Gives the threats that will then be known.
    fn check_leg_is_safe(
        &self,
        state: &GameState,
        seat: Seat,
        order: &OpenOrder,
        known: &[String],
    ) -> Result<Vec<String>, Reason> {
        let mut dice = TableDice::new(&[]);
        let after = play_on_a_copy(state, order, &mut dice);
        let throws_dice = !dice.fallen().is_empty();
        let leg = self.plan.due_leg(state, seat);
        if throws_dice && leg.is_some_and(|leg| matches!(leg.task, Task::March { .. })) {
            return Err(reason!("stored.march_would_fight", order = order.to_string()));
        }
        let is_accepted = self.transient.is_seen || leg.is_some_and(|leg| leg.is_regardless);
        let unseen = |threatened: &[RollCallEntry]| -> Vec<String> {
            let unseen = threatened.iter().filter(|unit| !is_accepted && !known.contains(&unit.actor.id));
            unseen.map(|unit| unit.at.clone()).collect()
        };
        let threatened_now = threatened(state, seat);
        let pieces = unseen(&threatened_now);
        if !pieces.is_empty() {
            return Err(reason!("stored.threat", pieces));
        }
        // What follows from made-up dice says nothing.
        if throws_dice {
            return Ok(ids(threatened_now));
        }
        let threatened_next = threatened(&after, seat);
        let pieces = unseen(&threatened_next);
        if !pieces.is_empty() {
            return Err(reason!("stored.into_danger", order = order.to_string(), pieces));
        }
        Ok(ids(threatened_next))
    }

    /// The lines that lead through this conditional go on, and those that it was a rival to are done with.
    fn take_branch(&mut self, due: &Conditional) {
        self.lines.retain_mut(|(_, line)| {
            if line.verdict() == ConditionStatus::Met && line.next() == Some(due) {
                line.advance();
            }
            line.verdict() == ConditionStatus::Open
        });
    }

    fn drop_decided_lines(&mut self) {
        let before = self.lines.len();
        self.lines.retain(|(_, line)| line.verdict() == ConditionStatus::Open);
        if self.lines.len() < before {
            self.transient.notes.push(StoredOrderNote::Lapsed(before - self.lines.len()));
        }
    }

    fn halt_plan(&mut self, why: Reason) {
        if self.known_threats.take().is_some() && !self.plan.0.is_empty() {
            self.transient.notes.push(StoredOrderNote::Halted(SavedReason::of(&why)));
        }
    }

    /// No number is used twice, so an old list never cancels the wrong line.
    fn next_number(&mut self) -> u32 {
        self.last_number += 1;
        self.transient.may_have_order_due = true;
        self.last_number
    }
}

fn threatened(state: &GameState, seat: Seat) -> Vec<RollCallEntry> {
    state.judged().map(|game| game.threatened(seat)).unwrap_or_default()
}

/// A copy of the game after an order, with dice that are not the game's.
fn play_on_a_copy(state: &GameState, order: &OpenOrder, dice: &mut TableDice) -> GameState {
    let mut copy = state.clone();
    copy.play_order(order.clone(), dice, &mut StepLog::new(Detail::Nothing));
    copy
}

fn ids(units: Vec<RollCallEntry>) -> Vec<String> {
    units.into_iter().map(|unit| unit.actor.id).collect()
}
