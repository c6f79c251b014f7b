//! The ways to end a game that are no rule set's own.

use serde_json::json;

use super::GameState;
use crate::notation::ResignOrDraw;
use crate::reason::{Reason, reason};
use crate::rules::{Conduct, Outcome, Seat, StepLog};

impl GameState {
    /// Ends the game against these seats' sides, or if that is every side, as a draw.
    pub fn forfeit(&mut self, seats: &[Seat], log: &mut StepLog) {
        let losers = self.sides_of(seats.iter().copied());
        let winner = self.sides().into_iter().find(|side| !losers.contains(side)).map(|side| side.to_owned().into());
        log.tell(|| json!({"what": "forfeited", "sides": losers}));
        // An umpire's game has no winner but by his word, and among several nobody is the one.
        if self.rules.conduct == Conduct::Umpire || self.sides().len() > losers.len() + 1 {
            self.customs.ended = Some(Outcome::drawn("abandoned"));
            return;
        }
        self.customs.ended = Some(Outcome { winner, how: "forfeit".into() });
    }

    /// Ends the game on the operator's word; with no winner, as a draw.
    pub fn adjudge(&mut self, winner: Option<&str>) {
        let winner = winner.map(|side| side.to_owned().into());
        self.customs.ended = Some(Outcome { winner, how: "adjudication".into() });
    }

    pub fn void(&mut self) {
        self.customs.ended = Some(Outcome::drawn("void"));
    }

    pub fn is_void(&self) -> bool {
        self.customs.ended.as_ref().is_some_and(|outcome| outcome.how == "void")
    }

    pub(super) fn allow_gesture(&self, seat: Seat, gesture: ResignOrDraw) -> Result<(), Reason> {
        match (gesture, self.customs.draw_offered_by) {
            _ if self.outcome().is_some() => Err(self.not_waiting_for(seat)),
            (ResignOrDraw::Draw, Some(offerer)) if self.side(offerer) == self.side(seat) => {
                Err(reason!("table.offer_stands"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn make_gesture(&mut self, seat: Seat, gesture: ResignOrDraw, log: &mut StepLog) {
        let what = match (gesture, self.customs.draw_offered_by) {
            (ResignOrDraw::Resign, _) => {
                let winner = self.sides().into_iter().find(|side| *side != self.side(seat));
                let winner = winner.map(|side| side.to_owned().into());
                self.customs.ended = Some(Outcome { winner, how: "resignation".into() });
                "resigned"
            }
            (ResignOrDraw::Draw, Some(_)) => {
                self.customs.ended = Some(Outcome::drawn("agreement"));
                "accepted_draw"
            }
            (ResignOrDraw::Draw, None) => {
                self.customs.draw_offered_by = Some(seat);
                "offered_draw"
            }
        };
        log.tell(|| json!({"what": what, "side": self.side(seat)}));
    }
}
