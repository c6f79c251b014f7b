//! Charges: the last of the distance, and the tests that each variant puts in the way.

use crate::dice::Dice;
use crate::games::tabletop::event::{Charge, ChargeResult, Event, Roll};
use crate::games::tabletop::movement::pathfinding::{Pathfinder, Stride};
use crate::games::tabletop::position::{Battle, CONTACT};
use crate::games::tabletop::troops::{Arm, Formation};
use crate::games::tabletop::unit::{MOVE, UnitId};
use crate::games::tabletop::variant::{Variant, Version};
use crate::rules::Events;
use crate::rules::geometry::{Heading, Inches, Segment};

impl Battle {
    /// The shortest go in first. One who has been caught meanwhile, or driven back, makes no charge.
    pub fn make_charges(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        let chargers = self.units.iter().enumerate().filter_map(|(id, unit)| Some((id, unit.this_turn.quarry?)));
        let mut chargers: Vec<_> = chargers.collect();
        chargers.sort_by_cached_key(|(id, target)| self.clearance(*id, *target));
        for (id, target) in chargers {
            let is_fit = |id: UnitId| self.units[id].is_in_the_field() && !self.is_broken(id);
            if self.foes(id).any(|foe| foe == target) {
                self.finish_task(id);
            } else if is_fit(id) && is_fit(target) && !self.is_engaged(id) && !self.units[id].this_turn.has_retired {
                events.push(Event::Charged(self.charge(id, target, dice).into()));
            }
        }
    }

    /// One who has charged in support of a friend goes on supporting it.
    fn finish_task(&mut self, id: UnitId) {
        let tasks = &mut self.units[id].tasks;
        if tasks.first().is_some_and(|task| task.is_charge()) {
            tasks.remove(0);
        }
    }

    fn charge(&mut self, id: UnitId, target: UnitId, dice: &mut dyn Dice) -> Charge {
        let unit = &self.units[id];
        let enemy = &self.units[target];
        let mut charge = Charge {
            unit: unit.tag.clone(),
            target: enemy.tag.clone(),
            result: ChargeResult::Short,
            gap: unit.block().range_to(enemy.block()),
            nerve: None,
            canister: None,
            stand: None,
            retreat: None,
            is_in_flank: false,
            to: unit.pose,
        };
        let Some(contact_point) = self.contact_point(id, target) else { return charge };
        let faces_standing_foot = enemy.tag.arm.is_on_foot() && enemy.this_turn.quarry != Some(id);
        charge.nerve = match self.variant {
            Variant::JuniorGeneral => Some(self.test(id, "charge", dice)),
            Variant::HundredYears if unit.tag.arm == Arm::Horse && faces_standing_foot => {
                Some(Roll::between(self.figures.home, 6, &unit.tag, "charge", dice))
            }
            Variant::Charge | Variant::HundredYears => None,
        };
        if charge.nerve.is_some_and(|roll| !roll.passed) {
            return Charge { result: ChargeResult::Balked, ..charge };
        }
        // One who is in melee already can neither fire nor flinch, and a square has no fear of horse.
        let is_square_to_horse = unit.tag.arm == Arm::Horse && enemy.formation() == Formation::Square;
        let may_answer = self.variant == Variant::JuniorGeneral && !self.is_engaged(target) && !is_square_to_horse;
        if may_answer
            && enemy.tag.arm == Arm::Gun
            && let Ok(shot) = self.can_fire(target).and_then(|()| self.shot_at(target, enemy.block(), id))
        {
            charge.canister = Some(self.apply_volley(target, id, self.volley(target, shot, dice)));
            if self.units[id].is_gone() {
                return Charge { result: ChargeResult::ShotDown, ..charge };
            }
        }
        let unit = &mut self.units[id];
        if !self.traces.moves.iter().any(|(moved, _)| *moved == id) {
            self.traces.moves.push((id, unit.place()));
        }
        unit.pose.place = contact_point.place;
        unit.this_turn.spent += contact_point.cost;
        if self.version >= Version::Two
            && let Some(pose) = self.squared_up(id, target)
        {
            self.units[id].pose = pose;
        }
        self.finish_task(id);
        charge.is_in_flank = self.outflanks(id, target);
        charge.stand = may_answer.then(|| self.test(target, "stand", dice));
        if charge.stand.is_some_and(|roll| !roll.passed) {
            charge.retreat = Some(self.retire(target, &[id]));
        }
        Charge { result: ChargeResult::Home, to: self.units[id].pose, ..charge }
    }

    /// Where the charger makes contact, if what is left of its move will take it there.
    pub fn contact_point(&self, id: UnitId, target: UnitId) -> Option<Stride> {
        let unit = &self.units[id];
        let pathfinder = Pathfinder::new(self, id);
        let block = unit.block();
        let enemy = self.units[target].block().outline();
        let reach = unit.reach_left();
        if block.outline().clearance(&enemy) > reach + CONTACT {
            return None;
        }
        let maze = pathfinder.maze(block, Inches::ZERO, |other, _| other == target);
        let headings = Heading::ALL.into_iter().filter(|heading| heading.turns_to(block.pose.heading) <= 2);
        let straight = headings.map(|heading| maze.straight(pathfinder.straight_on(block, heading, reach).0));
        let routes = straight.chain([pathfinder.route_to(block, target, Inches::ZERO, unit.drill, unit.drill.pace)]);
        let ends = routes.filter_map(|route| {
            pathfinder.strides_of(block, &route, unit.drill, unit.drill.pace, MOVE - unit.this_turn.spent).pop()
        });
        // Nobody fights across a river, or into ground that he could not enter.
        let is_open =
            |end: &Stride| self.ground.bar_on(Segment(end.place, self.units[target].place()), unit.going()).is_none();
        let touches = |end: &Stride| block.at(end.place).outline().clearance(&enemy) <= CONTACT && is_open(end);
        ends.filter(touches).min_by_key(|end| (end.cost, self.ground.middle().range_to(end.place)))
    }
}
