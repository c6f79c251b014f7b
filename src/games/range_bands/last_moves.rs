//! Remembers where the units stood, so that the picture can show moves and losses. No rule looks at it.

use super::position::RangeBands;
use super::unit::Unit;
use crate::rules::seat::Colour;

impl RangeBands {
    /// Before an order is carried out.
    pub(super) fn start_traces(&mut self) {
        self.turns.clear();
        for unit in &mut self.units {
            unit.trace = self.deployed[unit.side()].then(|| unit.as_trace());
        }
    }

    /// The same order may go on to fight the whole battle, so what follows is measured from here.
    pub(super) fn trace_deployment(&mut self, side: Colour) {
        for unit in self.units.iter_mut().filter(|unit| unit.side() == side) {
            unit.trace = Some(unit.as_trace());
        }
        if self.deployed[!side] {
            self.turns.push((0, self.units.iter().map(Unit::as_trace).collect()));
        }
    }

    pub(super) fn trace_turn(&mut self) {
        self.turns.push((self.turn.into(), self.units.iter().map(Unit::as_trace).collect()));
    }
}
