//! The play that a game brings with it when it is moved to a judge. Its dice are unproved, and are never shown.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::ledger::Action;
use super::step::{StandIns, Step};
use crate::dice::TableDice;
use crate::engine::{CheckedOrder, GameState, StepLog};
use crate::notation::{Correction, GameId, Reading, lex};
use crate::reason::{Reason, reason};
use crate::rules::{Detail, Seat};

/// Stand in an entry where an order has its seat.
const OPENING: &str = "opening";
const CORRECTION: &str = "correct";
/// Follows faces that are made up to fit a unit's losses.
const FROM_LOSSES: &str = " fitted";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prologue {
    /// The game whose record it came from, if it was no plain orders file.
    pub from: Option<GameId>,
    pub steps: Vec<EarlierStep>,
}

/// The opening, an order or a correction. The faces of a sealed turn are with its last order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierStep {
    who: String,
    what: String,
    faces: Vec<u16>,
    are_hits_made_up: bool,
}

impl Prologue {
    /// `steps` are those that led to `state`, in full detail.
    pub fn of(from: Option<GameId>, steps: &[Step], state: &GameState) -> Self {
        let mut earlier: Vec<EarlierStep> = Vec::new();
        for step in steps {
            let new = |who: &str, what: String| EarlierStep {
                who: who.to_owned(),
                what,
                faces: Vec::new(),
                are_hits_made_up: false,
            };
            match (step.correction(), &step.given[..]) {
                (Some(correction), _) => earlier.push(new(CORRECTION, correction.to_string())),
                (None, []) if step.story.is_some() => earlier.push(new(OPENING, String::new())),
                (None, []) => continue,
                (None, given) => earlier.extend(given.iter().map(|it| new(state.name(it.seat), it.text.clone()))),
            }
            let Some(last) = earlier.last_mut() else { continue };
            last.faces.extend(step.throw.iter().flat_map(|throw| &throw.dice).map(|die| die.face));
            if let Some(stand_ins) = &step.stand_ins {
                last.faces.clone_from(&stand_ins.faces);
                last.are_hits_made_up = stand_ins.are_hits_made_up;
            }
        }
        Self { from, steps: earlier }
    }

    /// Plays it on a game that has just been set up, and must be left in play.
    pub fn replay(&self, state: &mut GameState, detail: Detail) -> Result<Vec<Step>, Reason> {
        state.require_judged()?;
        let mut steps = Vec::new();
        let mut sealed = Vec::new();
        for (place, earlier) in self.steps.iter().enumerate() {
            let mut log = StepLog::new(detail);
            let action = match (place, earlier.who.as_str(), state.seat_named(&earlier.who)) {
                (0, OPENING, _) => Some(Action::Begin),
                (1.., CORRECTION, _) => {
                    let Reading::Order(correction) = lex::read(&earlier.what, Correction::parse_bare) else {
                        return Err(reason!("audit.unreadable"));
                    };
                    state.correct(&correction, &mut log)?;
                    None
                }
                (1.., _, Some(seat)) => match earlier.check(seat, state)? {
                    CheckedOrder::Open(order) => Some(Action::Order(order)),
                    CheckedOrder::Sealed(order) => {
                        state.seal(seat, &mut StepLog::new(Detail::Nothing))?;
                        sealed.push(order);
                        state.is_ready_to_open().then(|| Action::SealedTurn(std::mem::take(&mut sealed)))
                    }
                    CheckedOrder::Secret(_) => return Err(reason!("audit.out_of_place")),
                },
                _ => return Err(reason!("audit.out_of_place")),
            };
            steps.push(earlier.play(action, state, log)?);
        }
        if self.steps.is_empty() || !sealed.is_empty() {
            return Err(reason!("moving.mid_turn"));
        }
        if state.outcome().is_some() { Err(reason!("moving.over")) } else { Ok(steps) }
    }
}

impl EarlierStep {
    /// `white c3xc4 [4 2 1 3]`
    pub(super) fn parse(text: &str) -> Option<Self> {
        let bare = text.strip_suffix(FROM_LOSSES).filter(|bare| bare.ends_with(']'));
        let (words, faces) = match bare.unwrap_or(text).strip_suffix(']').and_then(|text| text.rsplit_once(" [")) {
            Some((words, faces)) => (words, faces.split(' ').map(|face| face.parse().ok()).collect::<Option<_>>()?),
            None => (text, Vec::new()),
        };
        let (who, what) = words.split_once(' ').unwrap_or((words, ""));
        Some(Self { who: who.to_owned(), what: what.to_owned(), faces, are_hits_made_up: bare.is_some() })
    }

    /// Of a game that hid its orders, only what they were seen to do is known.
    fn check(&self, seat: Seat, state: &GameState) -> Result<CheckedOrder, Reason> {
        match state.judged().and_then(|game| game.check_outward(seat, &self.what)) {
            Some(outward) => Ok(outward),
            None => state.check_order(seat, &self.what).map_err(|error| error.reason),
        }
    }

    fn play(&self, action: Option<Action>, state: &mut GameState, mut log: StepLog) -> Result<Step, Reason> {
        let mut dice = TableDice::new(&self.faces);
        let mut given = Vec::new();
        if let Some(action) = action {
            let saved = action.saved();
            action.perform(state, &mut dice, &mut log);
            given = saved.into_numbered_orders(state.orders());
        }
        if !dice.fallen().iter().map(|die| die.face).eq(self.faces.iter().copied()) {
            return Err(reason!("moving.other_dice", step = self.to_string()));
        }
        let mut step = Step { given, ..Step::new(state.orders(), log) };
        if !self.faces.is_empty() {
            step.stand_in(StandIns { faces: self.faces.clone(), are_hits_made_up: self.are_hits_made_up });
        }
        Ok(step)
    }
}

impl fmt::Display for EarlierStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{} {}", self.who, self.what).trim_end())?;
        if !self.faces.is_empty() {
            let faces: Vec<_> = self.faces.iter().map(u16::to_string).collect();
            write!(f, " [{}]{}", faces.join(" "), if self.are_hits_made_up { FROM_LOSSES } else { "" })?;
        }
        Ok(())
    }
}
