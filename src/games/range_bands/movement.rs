//! One side's move: shifts between zones, then a band forward or back.

use super::check::Shift;
use super::event::{Move, Roll, Step};
use super::ground::{BEFORE_WORKS, Band, Figures, MELEE_RANGE, OUTERMOST, Zone};
use super::position::RangeBands;
use super::standing_orders::Intent;
use super::table_reader::MoraleTest;
use super::unit::Unit;
use crate::dice::Dice;
use crate::rules::seat::Colour;

/// A withdrawing unit moves on this face or less.
const IN_THE_CLEAR: u8 = 4;
const IN_THE_ROUGH: u8 = 2;

impl RangeBands {
    /// Which way along the bands a unit faces.
    pub(super) fn forward(&self, unit: &Unit) -> Band {
        if self.defends(unit) { 1 } else { -1 }
    }

    pub(super) fn can_advance(&self, unit: &Unit) -> bool {
        !unit.pinned && self.range(unit) != Some(MELEE_RANGE) && self.has_room(unit, self.forward(unit))
    }

    pub(super) fn can_retreat(&self, unit: &Unit) -> bool {
        self.has_room(unit, -self.forward(unit)) || (self.defends(unit) && self.ground.allows_escape())
    }

    fn has_room(&self, unit: &Unit, way: Band) -> bool {
        self.ground.bands(self.defends(unit)).contains(&(unit.band + way))
    }

    pub(super) fn manoeuvre(&mut self, side: Colour, ordered: Vec<Shift>, dice: &mut dyn Dice) -> Vec<Move> {
        let shifts = self.with_own_shifts(side, ordered);
        // An attacking unit's shift is its move. All decide before any stirs.
        let is_free = |index: usize| side == self.defender || !shifts.iter().any(|shift| shift.unit == index);
        let intents =
            self.force(side).filter(|(index, _)| is_free(*index)).map(|(index, unit)| (index, self.intent(unit)));
        let intents: Vec<_> = intents.collect();

        let mut moves: Vec<_> = shifts.into_iter().map(|shift| self.shift(shift)).collect();
        for (index, intent) in intents {
            let unit = &self.units[index];
            let advancing = match intent {
                Intent::Advance if self.can_advance(unit) => true,
                Intent::Retreat if self.can_retreat(unit) => false,
                _ => continue,
            };
            let withdrawal = self.withdrawal_die(unit, dice);
            let (step, close) = if withdrawal.is_some_and(|roll| !roll.passed) {
                (Step::Delayed, None)
            } else if advancing {
                self.advance(index, dice)
            } else {
                (self.retreat(index), None)
            };
            moves.push(Move { withdrawal, close, ..self.moved(index, step) });
        }
        moves
    }

    fn moved(&self, index: usize, step: Step) -> Move {
        let unit = &self.units[index];
        Move { unit: unit.tag.clone(), step, band: unit.band, range: self.range(unit), withdrawal: None, close: None }
    }

    fn shift(&mut self, Shift { unit: index, from, to }: Shift) -> Move {
        let front = self.force_in(self.defender, to).map(|(_, defender)| defender.band).max();
        let defends = self.defends(&self.units[index]);
        let unit = &mut self.units[index];
        let figures = if defends { 1 } else { unit.figures[from] };
        unit.figures[from] -= figures;
        unit.figures[to] += figures;
        if defends {
            return self.moved(index, Step::SentFigure { from, to });
        }
        // Defenders who have come forward must not be passed, or reached without a charge.
        unit.band = (unit.band + 1).max(front.map_or(Band::MIN, |front| front + 2)).min(OUTERMOST);
        unit.this_turn.charging = false;
        self.moved(index, Step::Shifted { from, to })
    }

    fn withdrawal_die(&self, unit: &Unit, dice: &mut dyn Dice) -> Option<Roll> {
        let is_rough = unit.figures.zones().any(|zone| self.ground.is_rough(zone, unit.band));
        let must_throw = self.defends(unit) && self.ground.withdrawal.is_some();
        must_throw.then(|| {
            Roll::at_or_under(if is_rough { IN_THE_ROUGH } else { IN_THE_CLEAR }, &unit.tag, "withdrawal", dice)
        })
    }

    fn advance(&mut self, index: usize, dice: &mut dyn Dice) -> (Step, Option<Roll>) {
        let unit = &self.units[index];
        let side = unit.side();
        let forward = self.forward(unit);
        let attacks = !self.defends(unit);
        let faces_works = unit.figures.zones().any(|zone| self.ground.works.contains(&zone)) && !self.ground.low_works;
        if attacks && faces_works && unit.band == BEFORE_WORKS && !unit.inside {
            self.units[index].inside = true;
            self.units[index].this_turn.advanced = true;
            return (Step::Crossed, None);
        }

        let reached: Vec<Zone> =
            unit.figures.zones().filter(|zone| self.range_in(unit, *zone) == Some(MELEE_RANGE + 1)).collect();
        let close = (!reached.is_empty()).then(|| self.test(unit, MoraleTest::Close, dice));
        if close.is_some_and(|roll| !roll.passed) {
            return (Step::Balked, close);
        }
        for zone in reached {
            if self.engaged(side, zone).is_empty() {
                self.assailants[zone as usize] = Some(side);
            }
        }
        let unit = &mut self.units[index];
        unit.band += forward;
        unit.inside |= attacks && unit.band < BEFORE_WORKS;
        unit.this_turn.advanced = true;
        unit.this_turn.charging = close.is_some();
        (if close.is_some() { Step::Charged } else { Step::Advanced }, close)
    }

    fn retreat(&mut self, index: usize) -> Step {
        let back = -self.forward(&self.units[index]);
        let has_room = self.has_room(&self.units[index], back);
        let unit = &mut self.units[index];
        unit.this_turn.charging = false;
        if has_room {
            unit.band += back;
            return Step::Retired;
        }
        unit.escaped = unit.strength();
        unit.figures = Figures::default();
        Step::Escaped
    }
}
