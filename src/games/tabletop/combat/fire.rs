//! The exchange of fire. Both sides throw at the strength that they had before it.

use super::line_of_fire::Shot;
use crate::dice::{Dice, Role};
use crate::games::tabletop::event::{DiceRoll, Event, Harm, Hindrance, Silence, Volley};
use crate::games::tabletop::order::Aim;
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::troops::{Arm, Formation};
use crate::games::tabletop::unit::{Object, UnitId};
use crate::games::tabletop::variant::{Variant, Version};
use crate::rules::Events;

impl Battle {
    pub fn exchange_fire(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        let mut thrown = Vec::new();
        let mut silences = Vec::new();
        for (id, unit) in self.units.iter().enumerate().filter(|(_, unit)| unit.is_in_the_field()) {
            // A unit with tasks is still on its way.
            if let Aim::At(Object::Unit(target)) = unit.aim
                && unit.tasks.is_empty()
                && let Err(hindrance) = self.readiness(id).and_then(|()| self.sight(id, target))
                && !matches!(hindrance, Hindrance::Engaged | Hindrance::Charging)
            {
                silences.push(Silence { unit: unit.tag.clone(), target: self.units[target].tag.clone(), hindrance });
            }
            if let Some(shot) = self.shot_of(id) {
                thrown.push((id, shot.target, self.volley(id, shot, dice)));
            }
        }
        let volleys: Vec<_> =
            thrown.into_iter().map(|(id, target, volley)| self.apply_volley(id, target, volley)).collect();
        if !volleys.is_empty() || !silences.is_empty() {
            events.push(Event::Fired { volleys, silences });
        }
    }

    /// At its named target if it can, and otherwise at the nearest enemy.
    pub fn shot_of(&self, id: UnitId) -> Option<Shot> {
        let unit = &self.units[id];
        if !unit.is_in_the_field() || unit.aim == Aim::Withheld || self.readiness(id).is_err() {
            return None;
        }
        let named = if let Aim::At(Object::Unit(target)) = unit.aim { self.sight(id, target).ok() } else { None };
        named.or_else(|| {
            self.enemies_of(id).filter_map(|(enemy, _)| self.sight(id, enemy).ok()).min_by_key(|shot| shot.range)
        })
    }

    /// So many whole dice, and perhaps a half. A gun under Charge! has one shot, whatever its crew.
    pub fn dice_to_fire(&self, id: UnitId) -> (u32, bool) {
        let unit = &self.units[id];
        let troops = &self.units[id].troops;
        let (whole, has_half) = match self.variant {
            Variant::JuniorGeneral => (unit.strength * troops.dice, false),
            Variant::Charge if troops.arm == Arm::Gun => (1, false),
            Variant::Charge if self.version >= Version::Two => (unit.strength.div_ceil(troops.men), false),
            Variant::Charge => (unit.strength / troops.men, 2 * (unit.strength % troops.men) >= troops.men),
            Variant::HundredYears => {
                (unit.strength / troops.men * if unit.this_turn.spent == 0 { troops.standing } else { 1 }, false)
            }
        };
        ((u32::from(whole) * unit.drill.fire as u32).div_ceil(100), has_half)
    }

    /// Quality and a dense target shift it, but never to where a die cannot hit, or cannot miss.
    pub fn needs(&self, id: UnitId, Shot { target, band, is_covered, .. }: Shot) -> u16 {
        let (unit, target) = (&self.units[id], &self.units[target]);
        let at_skirmishers = if target.tag.arm == Arm::Light { band.at_skirmishers } else { 1 };
        let needs = band.needs.max(at_skirmishers).max(if is_covered { band.at_cover } else { 1 });
        let is_dense = unit.tag.arm == Arm::Gun && target.formation() == Formation::Square;
        let shift = unit.quality.fire + if is_dense { self.figures.dense.into() } else { 0 };
        if needs == 1 { 1 } else { (i32::from(needs) - shift).clamp(2, 6) as u16 }
    }

    /// Whether each die that succeeds is one hit. Otherwise it is thrown again, and its pips are counted.
    pub fn hits_once_a_die(&self, id: UnitId) -> bool {
        match self.variant {
            Variant::JuniorGeneral => true,
            Variant::Charge => self.version >= Version::Two && self.units[id].tag.arm != Arm::Gun,
            Variant::HundredYears => false,
        }
    }

    /// Throws it, but takes nobody off.
    pub fn volley(&self, id: UnitId, shot: Shot, dice: &mut dyn Dice) -> Volley {
        let (count, has_half_die) = self.dice_to_fire(id);
        let needs = self.needs(id, shot);
        let share = shot.band.share;
        let shelter = if shot.is_covered { shot.band.shelter } else { 100 };
        let is_aimed = self.variant == Variant::JuniorGeneral || (needs > 1 && self.variant == Variant::Charge);
        let call = |purpose| self.units[id].tag.call(purpose, Role::Shot).against([&self.units[shot.target].tag.name]);
        let aim = if is_aimed {
            DiceRoll::with_half_die(count, has_half_die, &|| call("shot").needing(needs..=6), dice)
        } else {
            DiceRoll::default()
        };
        let telling = if is_aimed { aim.at_least(needs) } else { count + u32::from(has_half_die) };
        let has_half_die = has_half_die && (!is_aimed || aim.faces.last().is_some_and(|face| *face >= needs));
        let effect = if self.hits_once_a_die(id) {
            DiceRoll::default()
        } else {
            DiceRoll::with_half_die(
                telling - u32::from(has_half_die),
                has_half_die,
                &|| call("fire").for_the_total(),
                dice,
            )
        };
        let halved = match effect.faces.last() {
            Some(face) if has_half_die => i64::from(*face),
            _ => 0,
        };
        // Fractions are kept to the end, and dropped once.
        let by_pips = (2 * i64::from(effect.pips) - halved) * share * shelter / 20_000;
        let by_dice = i64::from(telling) * share * shelter / 10_000;
        let hits = if self.hits_once_a_die(id) { by_dice } else { by_pips } as u32;
        let target = &self.units[shot.target];
        Volley {
            unit: self.units[id].tag.clone(),
            target: target.tag.clone(),
            range: shot.range,
            is_covered: shot.is_covered,
            aim,
            needs,
            effect,
            has_half_die,
            share,
            shelter,
            harm: self.save(shot.target, hits, dice),
            place: self.part_at(target.place()),
        }
    }

    /// A die for each hit, for troops who have armour.
    pub fn save(&self, id: UnitId, hits: u32, dice: &mut dyn Dice) -> Harm {
        let saves_on = self.units[id].troops.save;
        let call = || self.units[id].tag.call("save", Role::Save).needing(saves_on..=6);
        let saves = DiceRoll::throw(if saves_on <= 6 { hits } else { 0 }, &call, dice);
        Harm { hits, saved: saves.at_least(saves_on), saves, saves_on, ..Harm::default() }
    }

    /// No more can fall than the men who are `exposed`.
    pub fn inflict(&mut self, id: UnitId, harm: Harm, exposed: u16) -> Harm {
        let fallen = self.units[id].suffer((harm.hits - harm.saved).min(exposed.into()));
        if fallen > 0 && !self.traces.fallen.contains(&id) {
            self.traces.fallen.push(id);
        }
        Harm { fallen, is_destroyed: fallen > 0 && self.units[id].is_gone(), ..harm }
    }

    pub fn apply_volley(&mut self, id: UnitId, target: UnitId, volley: Volley) -> Volley {
        self.traces.shots.push((self.units[id].place(), self.units[target].place()));
        Volley { harm: self.inflict(target, volley.harm, self.units[target].strength), ..volley }
    }
}
