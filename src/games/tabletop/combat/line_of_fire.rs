//! Who can shoot, and at whom.

use crate::games::tabletop::event::Hindrance;
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::terrain::Terrain;
use crate::games::tabletop::troops::{Band, Formation};
use crate::games::tabletop::unit::{Object, UnitId, of_a_move};
use crate::rules::geometry::{Block, Heading, Inches, Point, Pose, Range, Segment};

#[derive(Clone, Copy)]
pub struct Shot {
    pub target: UnitId,
    pub range: Range,
    pub band: Band,
    pub is_covered: bool,
}

impl Battle {
    /// Those parts of a target that are within a block's arc: its middle, its corners, and whatever is straight ahead.
    pub fn marks_on(&self, block: Block, target: Block) -> impl Iterator<Item = Point> + use<> {
        let from = block.pose.place;
        let far = block.pose.advanced(Inches::whole(100)).place;
        let ahead = target.outline().entry(Segment(from, far));
        let ahead = ahead.map(|(part, whole)| from.towards(far, Inches::from_hundredths(10_000 * part / whole)));
        let marks = [target.pose.place].into_iter().chain(target.corners());
        marks.filter(move |mark| block.has_before_it(*mark)).chain(ahead)
    }

    /// The band of range alone.
    pub fn shot_at(&self, id: UnitId, block: Block, target: UnitId) -> Result<Shot, Hindrance> {
        let bands = &self.units[id].troops.bands;
        let enemy = self.units[target].block();
        let range = block.range_to(enemy);
        let band = bands.iter().find(|band| range.is_within(band.reach));
        let band = *band.ok_or(if bands.is_empty() { Hindrance::Unarmed } else { Hindrance::Range })?;
        Ok(Shot { target, range, band, is_covered: self.ground.covers(Segment(block.pose.place, enemy.pose.place)) })
    }

    /// Range, arc and sight, were the unit to stand as `block` does. From a hill it sees over other units.
    pub fn line_of_fire(&self, id: UnitId, block: Block, target: UnitId) -> Result<Shot, Hindrance> {
        let shot = self.shot_at(id, block, target)?;
        let from = block.pose.place;
        let is_raised = self.ground.under(from).any(|feature| feature.kind == Terrain::Hill);
        let others = if is_raised { Vec::new() } else { self.others(id) };
        // A square faces every way.
        let block = match Heading::between(from, self.units[target].place()) {
            Some(heading) if self.units[id].formation() == Formation::Square => {
                Block { pose: Pose { heading, ..block.pose }, ..block }
            }
            _ => block,
        };
        let mut hindrance = Hindrance::Arc;
        for mark in self.marks_on(block, self.units[target].block()) {
            let line = Segment(from, mark);
            let mask = others.iter().find(|(other, body)| *other != target && body.entry(line).is_some());
            let screen = self.ground.screen(line, self.units[target].place()).map(Object::Place);
            match screen.or(mask.map(|(other, _)| Object::Unit(*other))) {
                None => return Ok(shot),
                Some(screen) if hindrance == Hindrance::Arc => hindrance = Hindrance::Screened(self.named(screen)),
                Some(_) => {}
            }
        }
        Err(hindrance)
    }

    /// As things stand. Nobody shoots into a melee.
    pub fn sight(&self, id: UnitId, target: UnitId) -> Result<Shot, Hindrance> {
        if !self.units[target].is_in_the_field() {
            return Err(Hindrance::TargetAbsent);
        }
        let shot = self.line_of_fire(id, self.units[id].block(), target)?;
        if self.is_engaged(target) { Err(Hindrance::TargetEngaged) } else { Ok(shot) }
    }

    /// Whether it has a weapon, the men to serve it and the formation to use it in.
    pub fn can_fire(&self, id: UnitId) -> Result<(), Hindrance> {
        let unit = &self.units[id];
        if unit.troops.bands.is_empty() {
            return Err(Hindrance::Unarmed);
        }
        if unit.formation().is_of_march() {
            return Err(Hindrance::Formation(unit.formation()));
        }
        if unit.strength < unit.troops.crew || self.dice_to_fire(id) == (0, false) {
            return Err(Hindrance::TooFew);
        }
        if unit.this_turn.has_unlimbered {
            return Err(Hindrance::Unlimbering);
        }
        Ok(())
    }

    /// Whether it may fire in this turn's exchange.
    pub fn readiness(&self, id: UnitId) -> Result<(), Hindrance> {
        let unit = &self.units[id];
        self.can_fire(id)?;
        if self.is_engaged(id) {
            return Err(Hindrance::Engaged);
        }
        if self.is_rallying(id) {
            return Err(Hindrance::Rallying);
        }
        if unit.this_turn.is_charging {
            return Err(Hindrance::Charging);
        }
        // A hundredth of a move is allowed for the rounding of strides.
        if unit.this_turn.spent > of_a_move(unit.troops.shoots + unit.troops.shoots.signum()) {
            return Err(Hindrance::Moved);
        }
        Ok(())
    }

    /// Whether an enemy could shoot at it as he stands, or is near enough to charge it.
    pub fn is_threatened(&self, id: UnitId) -> bool {
        self.enemies_of(id).any(|(enemy, unit)| {
            (unit.tag.arm.can_charge() && self.clearance(id, enemy) <= unit.drill.pace)
                || (self.can_fire(enemy).is_ok() && self.sight(enemy, id).is_ok())
        })
    }
}
