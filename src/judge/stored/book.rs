//! All that one player has stored, and which of it is to be played next.

use serde::{Deserialize, Serialize};

use super::{Forces, Line, Plan, Upshot, Verdict, has_become_an_attack};
use crate::dice::TableDice;
use crate::engine::GameState;
use crate::notation::{Cancel, Condition, Conditional, Leg, StoredCommand};
use crate::reason::{Reason, reason};
use crate::record::Ledger;
use crate::rules::{Deed, RollCallEntry, Seat, StepStory, Turn};

const MOST_LINES: usize = 40;
const MOST_LEGS: usize = 100;
const MOST_HABITS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct StoredOrders {
    /// Each has a number, by which it can be cancelled.
    lines: Vec<(u32, Line)>,
    habits: Vec<(u32, String)>,
    numbered: u32,
    plan: Plan,
    /// While the plan runs, the IDs of the pieces that he knows to be threatened. `None` if it has halted.
    dangers: Option<Vec<String>>,
    /// Of his last order, unless he has been asked for another since.
    upshot: Option<Upshot>,
    #[serde(skip)]
    today: Today,
}

/// What lasts only while one mail is dealt with.
#[derive(Default)]
struct Today {
    /// Whether the position or the book has changed, so that there may be something to play.
    is_stirred: bool,
    has_new_plan: bool,
    /// Whether he set the plan going with this very position before him.
    is_seen: bool,
    notes: Vec<Note>,
}

/// For the owner alone.
pub enum Note {
    Played(String),
    /// So many lines were passed by.
    Lapsed(usize),
    /// A conditional order whose condition was met, and why it was not played.
    Balked(String, Reason),
    Halted(Reason),
    PlanDone,
}

/// An order to be played, in canonical spelling.
pub(super) struct Choice {
    pub order: String,
    pub is_habit: bool,
}

impl StoredOrders {
    /// Each conditional line and standing order, with its number.
    pub fn numbered(&self) -> Vec<(u32, StoredCommand)> {
        let lines = self.lines.iter().map(|(number, line)| (*number, StoredCommand::If(line.provisos.clone())));
        let habits = self.habits.iter().map(|(number, order)| (*number, StoredCommand::Always(order.clone())));
        let mut all: Vec<_> = lines.chain(habits).collect();
        all.sort_by_key(|(number, _)| *number);
        all
    }

    /// What is left of it, and whether it is running.
    pub fn plan(&self) -> Option<(StoredCommand, bool)> {
        (!self.plan.0.is_empty()).then(|| (StoredCommand::Plan(self.plan.0.clone()), self.dangers.is_some()))
    }

    /// What has become of his stored orders in the course of this mail.
    pub fn notes(&self) -> &[Note] {
        &self.today.notes
    }

    pub(super) fn has_new_plan(&self) -> bool {
        self.today.has_new_plan
    }

    pub(super) fn is_stirred(&self) -> bool {
        self.today.is_stirred
    }

    pub(super) fn add_line(&mut self, provisos: &[Conditional]) -> Result<(), Reason> {
        for (number, line) in &self.lines {
            match line.provisos.iter().zip(provisos).find(|(old, new)| old != new) {
                Some((old, new)) if old.condition == new.condition => {
                    return Err(reason!("stored.answered_already", number, order = old.order));
                }
                None if line.provisos.len() >= provisos.len() => return Ok(()),
                _ => {}
            }
        }
        if self.lines.len() == MOST_LINES {
            return Err(reason!("stored.too_many", most = MOST_LINES, what = "lines"));
        }
        let number = self.number();
        self.lines.push((number, Line::new(provisos, self.upshot)));
        Ok(())
    }

    pub(super) fn add_habit(&mut self, order: &str) -> Result<(), Reason> {
        if self.habits.iter().any(|(_, habit)| habit == order) {
            return Ok(());
        } else if self.habits.len() == MOST_HABITS {
            return Err(reason!("stored.too_many", most = MOST_HABITS, what = "habits"));
        }
        let number = self.number();
        self.habits.push((number, order.to_owned()));
        Ok(())
    }

    /// The plans of one mail add up, and replace any earlier one.
    pub(super) fn add_legs(&mut self, legs: &[Leg]) -> Result<(), Reason> {
        let kept = if self.today.has_new_plan { &self.plan.0[..] } else { &[] };
        if kept.len() + legs.len() > MOST_LEGS {
            return Err(reason!("stored.too_many", most = MOST_LEGS, what = "legs"));
        }
        (self.plan, self.today.has_new_plan) = (Plan([kept, legs].concat()), true);
        Ok(())
    }

    pub(super) fn start_plan(&mut self, table: &GameState, seat: Seat, is_seen: bool) -> Result<(), Reason> {
        if self.plan.0.is_empty() {
            return Err(reason!("stored.no_plan"));
        }
        self.dangers = Some(ids(table.threatened(seat)));
        self.today.notes.retain(|note| !matches!(note, Note::Halted(_)));
        (self.today.is_seen, self.today.is_stirred) = (is_seen, true);
        Ok(())
    }

    pub(super) fn cancel(&mut self, which: Cancel) -> Result<(), Reason> {
        if let Cancel::Number(number) = which
            && self.numbered().iter().all(|(known, _)| *known != number)
        {
            return Err(reason!("stored.no_such_number", at = number.to_string()));
        }
        let spares = |number: u32, kind| ![Cancel::All, kind, Cancel::Number(number)].contains(&which);
        self.lines.retain(|(number, _)| spares(*number, Cancel::Conditionals));
        self.habits.retain(|(number, _)| spares(*number, Cancel::Standing));
        if matches!(which, Cancel::All | Cancel::Plan) {
            self.plan.0.clear();
        }
        Ok(())
    }

    /// Takes note of any order of his but a standing one.
    pub(super) fn hear_own(&mut self, side: &str, (seat, order): (Seat, &str), tale: &StepStory) {
        let upshot = Forces::of(&tale.before, side).upshot(Forces::of(&tale.after, side));
        self.lapse();
        self.lines.iter_mut().for_each(|(_, line)| line.hear_own(upshot));
        (self.upshot, self.today.is_seen) = (Some(upshot), false);
        if !self.plan.0.is_empty() {
            self.plan.follow(&tale.before, seat, order);
            self.today.notes.extend(self.plan.0.is_empty().then_some(Note::PlanDone));
        }
    }

    pub(super) fn hear_reply(&mut self, (seat, order): (Seat, &str), tale: &StepStory) {
        let is_it = |written: &str| tale.before.is_same(seat, written, order);
        self.lines.iter_mut().for_each(|(_, line)| line.hear_reply(is_it));
    }

    /// The position has changed. His own standing volley is no surprise to him, but any other blow is.
    pub(super) fn watch(&mut self, tale: &StepStory, is_own_habit: bool) {
        self.today.is_stirred = true;
        if !is_own_habit && tale.deeds.iter().any(|deed| matches!(deed, Deed::Blow(_))) {
            self.halt(reason!("stored.fighting"));
        }
    }

    /// It is his move. `bar` is why nothing may be played, if that is so. With `None`, he is to be asked.
    pub(super) fn choose(&mut self, ledger: &Ledger, seat: Seat, bar: Option<Reason>) -> Option<Choice> {
        let check = |written: &str| match (&bar, ledger.check_stored(seat, written)) {
            (Some(bar), _) => Err(bar.clone()),
            (_, Ok(order)) if has_become_an_attack(written, &order) => Err(reason!("stored.now_an_attack", order)),
            (_, checked) => checked,
        };
        let met = self.lines.iter().filter(|(_, line)| line.verdict() == Verdict::Met);
        let due = met.filter_map(|(_, line)| line.next()).min_by_key(|next| next.condition == Condition::Any).cloned();
        let answer = due.as_ref().map(|due| check(&due.order));

        let table = ledger.state();
        // A standing order goes first, unless that would spoil the conditional one.
        let spoils = |habit: &str| {
            let Some(Ok(answer)) = &answer else { return false };
            let after = table.rehearse(seat, habit, &mut TableDice::new(&[]));
            after.turn() != Turn::Open(seat) || after.check(seat, answer).is_err()
        };
        let mut habits = self.habits.iter().map(|(_, habit)| (habit, check(habit)));
        let is_live = |checked: &Result<_, Reason>| checked.as_ref().is_err_and(|why| why.key == "stored.needs_links");
        let habit = habits.find(|(habit, checked)| (checked.is_ok() || is_live(checked)) && !spoils(habit));
        let chosen = match (habit, due.zip(answer)) {
            (Some((_, Ok(order))), _) => return Some(self.played(order, true)),
            (Some((habit, Err(why))), _) => Err((habit.clone(), why)),
            (None, Some((due, Ok(order)))) => {
                self.take_branch(&due);
                return Some(self.played(order, false));
            }
            (None, Some((due, Err(why)))) => {
                self.lines.retain(|(_, line)| line.next() != Some(&due));
                Err((due.order, why))
            }
            (None, None) => Ok(self.next_leg(table, seat, check)),
        };
        match chosen {
            Ok(Some(order)) => return Some(self.played(order, false)),
            Ok(None) => {}
            Err((order, why)) => {
                self.today.notes.push(Note::Balked(order, why));
                self.halt(reason!("stored.other_order_first"));
            }
        }
        self.lapse();
        (self.upshot, self.today.is_stirred) = (None, false);
        None
    }

    /// The game is over, so only the notes of what was played are worth keeping.
    pub(super) fn close(&mut self) {
        self.today.notes.retain(|note| matches!(note, Note::Played(_)));
        *self = Self { today: std::mem::take(&mut self.today), ..Self::default() };
    }

    fn next_leg(
        &mut self,
        table: &GameState,
        seat: Seat,
        check: impl Fn(&str) -> Result<String, Reason>,
    ) -> Option<String> {
        let known = self.dangers.clone()?;
        let weigh = |written: String| {
            let order = check(&written).map_err(|why| reason!("stored.cannot_play", order = written).because(why))?;
            let mut dice = TableDice::new(&[]);
            let after = table.rehearse(seat, &order, &mut dice);
            let throws = !dice.fallen().is_empty();
            // What follows from made-up dice says nothing.
            let (now, next) = (table.threatened(seat), if throws { Vec::new() } else { after.threatened(seat) });
            let fresh = |posts: &[RollCallEntry]| -> Vec<String> {
                let unknown = posts.iter().filter(|post| !self.today.is_seen && !known.contains(&post.actor.id));
                unknown.map(|post| post.at.clone()).collect()
            };
            match (fresh(&now), fresh(&next)) {
                _ if throws && matches!(self.plan.0.first(), Some(Leg::March { .. })) => {
                    Err(reason!("stored.march_would_fight", order))
                }
                (pieces, _) if !pieces.is_empty() => Err(reason!("stored.threat", pieces)),
                (_, pieces) if !pieces.is_empty() => Err(reason!("stored.into_danger", order, pieces)),
                _ => Ok((order, ids(if throws { now } else { next }))),
            }
        };
        match self.plan.next(table, seat)?.and_then(weigh) {
            Ok((order, dangers)) => {
                self.dangers = Some(dangers);
                Some(order)
            }
            Err(why) => {
                self.halt(why);
                None
            }
        }
    }

    /// The lines that lead through this proviso go on, and those that it was a rival to are done with.
    fn take_branch(&mut self, due: &Conditional) {
        self.lines.retain_mut(|(_, line)| {
            if line.verdict() == Verdict::Met && line.next() == Some(due) {
                line.advance();
            }
            line.verdict() == Verdict::Open
        });
    }

    fn lapse(&mut self) {
        let before = self.lines.len();
        self.lines.retain(|(_, line)| line.verdict() == Verdict::Open);
        self.today.notes.extend((self.lines.len() < before).then_some(Note::Lapsed(before - self.lines.len())));
    }

    fn halt(&mut self, why: Reason) {
        if self.dangers.take().is_some() && !self.plan.0.is_empty() {
            self.today.notes.push(Note::Halted(why));
        }
    }

    fn played(&mut self, order: String, is_habit: bool) -> Choice {
        self.today.notes.push(Note::Played(order.clone()));
        Choice { order, is_habit }
    }

    /// No number is used twice, so an old list never cancels the wrong line.
    fn number(&mut self) -> u32 {
        self.numbered += 1;
        self.today.is_stirred = true;
        self.numbered
    }
}

fn ids(posts: Vec<RollCallEntry>) -> Vec<String> {
    posts.into_iter().map(|post| post.actor.id).collect()
}
