//! The built-in player. It gives each unit the order of a sensible colonel, and looks at no enemy's orders.

use super::battle::Battle;
use super::choices::clause;
use super::order::{Aim, Command, Course, Order, Task};
use super::set::Set;
use super::troops::{Arm, Formation};
use super::unit::{Object, State, Unit, UnitId};
use crate::dice::Dice;
use crate::rules::geometry::{Inches, Quarter};
use crate::rules::seat::Colour;

#[derive(Clone, Copy, PartialEq)]
enum Temper {
    Steady,
    /// Charges whatever it can reach.
    Rash,
    /// Stands, and shoots.
    Wary,
    /// Sends everybody who cannot shoot against this one enemy.
    Massed(UnitId),
}

pub fn advise(battle: &Battle, side: Colour, whim: &mut dyn Dice) -> Order {
    orders(battle, side, Temper::Steady, whim)
}

/// The advice first, and then what is worth trying against it.
pub fn shortlist(battle: &Battle, side: Colour, whim: &mut dyn Dice) -> Vec<Order> {
    let mut shortlist = Vec::new();
    let has_men_at_arms = battle.force(side).any(|(_, unit)| unit.troops.bands.is_empty());
    let massed = battle.force(!side).map(|(enemy, _)| Temper::Massed(enemy)).take(if has_men_at_arms { 3 } else { 0 });
    for temper in [Temper::Steady, Temper::Rash, Temper::Wary, Temper::Steady].into_iter().chain(massed) {
        let order = orders(battle, side, temper, whim);
        shortlist.extend((!shortlist.contains(&order)).then_some(order));
    }
    shortlist
}

/// Only what is new: the rest stands.
fn orders(battle: &Battle, side: Colour, temper: Temper, whim: &mut dyn Dice) -> Order {
    let own = battle.units.iter().enumerate().filter(|(_, it)| it.side() == side && it.state == State::Present);
    let changed = own.filter_map(|(id, unit)| {
        let colonel = Colonel { battle, id, unit, temper };
        let (tasks, aim) = (colonel.tasks(whim), colonel.aim());
        let mut commands = Vec::new();
        if tasks != unit.tasks {
            commands.extend(
                tasks.is_empty().then_some(Command::Hold).into_iter().chain(tasks.into_iter().map(Command::Task)),
            );
        }
        commands.extend((aim != unit.aim).then_some(Command::Aim(aim)));
        (!commands.is_empty()).then(|| clause(battle, id, &commands))
    });
    Order(changed.collect())
}

struct Colonel<'a> {
    battle: &'a Battle,
    id: UnitId,
    unit: &'a Unit,
    temper: Temper,
}

impl Colonel<'_> {
    fn tasks(&self, whim: &mut dyn Dice) -> Vec<Task<Object>> {
        let enemy = self.battle.nearest_enemy(self.id);
        match (self.unit.tag.arm, enemy) {
            (Arm::General, _) => self.general(),
            _ if self.battle.is_engaged(self.id) || self.battle.is_rallying(self.id) => self.unit.tasks.clone(),
            (_, None) => self.wanted_objective().map(|it| Task::Advance(Some(it))).into_iter().collect(),
            (Arm::Gun, Some(enemy)) => self.gunner(enemy),
            (_, Some(enemy)) if self.unit.troops.bands.is_empty() => self.man_at_arms(enemy, whim),
            (Arm::Bows, Some(enemy)) => self.bowman(enemy, whim),
            (_, Some(enemy)) => self.musketeer(enemy, whim),
        }
    }

    fn gap(&self, enemy: UnitId) -> Inches {
        self.battle.clearance(self.id, enemy)
    }

    /// Whoever it would hurt most, if that is not the nearest, at whom it fires unasked.
    fn aim(&self) -> Aim<Object> {
        let battle = self.battle;
        let shots: Vec<_> =
            battle.enemies_of(self.id).filter_map(|(enemy, _)| battle.sight(self.id, enemy).ok()).collect();
        let best = shots.iter().min_by_key(|shot| {
            let (target, shelter) = (&battle.units[shot.target], if shot.is_covered { shot.band.shelter } else { 100 });
            let effect = shot.band.share
                * shelter
                * i64::from((7 - battle.needs(**shot)) * (target.troops.save - 1) * target.tag.worth);
            (-effect, shot.range)
        });
        let nearest = shots.iter().min_by_key(|shot| shot.range).map(|shot| shot.target);
        best.map(|shot| shot.target)
            .filter(|best| Some(*best) != nearest)
            .map_or(Aim::AtWill, |it| Aim::At(Object::Unit(it)))
    }

    /// The objective, if this unit is not in it.
    fn wanted_objective(&self) -> Option<Object> {
        self.battle.objective.filter(|it| !self.battle.ground.features[*it].holds(self.unit.place())).map(Object::Place)
    }

    fn form(&self, is_of_march: bool) -> Option<Task<Object>> {
        let formations = self.unit.troops.drills().iter().map(|drill| drill.formation);
        let wanted: Option<Formation> = formations.clone().find(|formation| formation.is_of_march() == is_of_march);
        wanted.filter(|wanted| *wanted != self.unit.formation()).map(Task::Form)
    }

    fn has_a_shot(&self) -> bool {
        self.battle.enemies_of(self.id).any(|(enemy, _)| self.battle.sight(self.id, enemy).is_ok())
    }

    fn facing(&self, enemy: UnitId) -> Option<Task<Object>> {
        let is_before_it = self.unit.pose.has_in(Quarter::Front, self.battle.units[enemy].place());
        (!is_before_it && !self.has_a_shot()).then_some(Task::Face(Object::Unit(enemy)))
    }

    fn general(&self) -> Vec<Task<Object>> {
        let battle = self.battle;
        let rank =
            |(id, unit): &(UnitId, &Unit)| (unit.tag.arm.can_charge(), unit.strength, self.unit.escort == Some(*id));
        let best = battle.force(self.unit.side()).max_by_key(rank);
        let is_content =
            |best: &Unit| self.unit.escort.is_some_and(|it| battle.units[it].strength + 2 >= best.strength);
        best.filter(|(_, best)| !is_content(best)).map(|(id, _)| Task::Join(Object::Unit(id))).into_iter().collect()
    }

    fn gunner(&self, enemy: UnitId) -> Vec<Task<Object>> {
        let reach = self.unit.troops.reach().unwrap_or_default();
        let is_at_work = self.has_a_shot() && (self.gap(enemy) * 2 <= reach || self.gap(enemy) <= Inches::whole(16));
        let is_garrison = self.battle.objective.is_some() && self.wanted_objective().is_none();
        let tasks = match () {
            () if is_at_work || is_garrison || self.gap(enemy) <= Inches::whole(6) => {
                [self.form(false), self.facing(enemy)]
            }
            () if self.has_a_shot() && self.unit.formation().is_of_march() => {
                [Some(Task::March(Course::Ahead, Some(self.unit.drill.pace))), None]
            }
            () if self.has_a_shot() => [None, None],
            () => [
                self.form(true).filter(|_| self.gap(enemy) > reach.half()),
                Some(Task::Advance(Some(Object::Unit(enemy)))),
            ],
        };
        tasks.into_iter().flatten().collect()
    }

    fn musketeer(&self, enemy: UnitId, whim: &mut dyn Dice) -> Vec<Task<Object>> {
        let (battle, unit, foe) = (self.battle, self.unit, &self.battle.units[enemy]);
        let (gap, line, reach) =
            (self.gap(enemy), unit.troops.fighting_drill().pace, unit.troops.reach().unwrap_or_default());
        let objective = self.wanted_objective();
        let is_garrison = battle.objective.is_some() && objective.is_none();
        let is_late = battle.last_turn - battle.turn < 3 && battle.holder != Some(unit.side());
        if gap > reach + unit.drill.pace + Inches::whole(whim.roll(4).into()) && !is_garrison {
            let goal = Task::Advance(Some(objective.unwrap_or(Object::Unit(enemy))));
            return [self.form(true).filter(|_| gap > reach * 3), Some(goal)].into_iter().flatten().collect();
        }
        // Under Charge! a fresh line shoots any frontal charge to pieces.
        let is_helpless =
            battle.can_fire(enemy).is_err() || battle.is_rallying(enemy) || battle.outflanks(self.id, enemy);
        let is_inviting = match battle.set {
            Set::Charge => is_helpless || foe.tag.arm == Arm::Gun || foe.strength + 2 * whim.roll(6) <= unit.strength,
            _ => {
                // Cover and open order are better met with the bayonet than with fire.
                let is_hard_to_hit =
                    battle.shot_at(self.id, unit.block(), enemy).is_ok_and(|shot| battle.needs(shot) == 6);
                let spur = whim.roll(3) + u16::from(is_hard_to_hit) + unit.troops.melee + foe.troops.handicap;
                unit.strength + spur >= foe.strength + 2 + 3 * unit.troops.handicap
            }
        };
        let is_eager = match self.temper {
            Temper::Steady | Temper::Massed(_) => {
                (is_inviting && (!is_garrison || gap <= line.half())) || (is_late && !is_garrison && whim.roll(2) == 1)
            }
            Temper::Rash => true,
            Temper::Wary => false,
        };
        let is_committed = matches!(unit.tasks.first(), Some(Task::Charge(_))) && gap <= line.half();
        let task = match () {
            () if (is_eager || (is_committed && self.temper != Temper::Wary))
                && gap <= line
                && !unit.formation().is_of_march() =>
            {
                Some(Task::Charge(Some(Object::Unit(enemy))))
            }
            () if is_garrison || self.temper == Temper::Wary => self.facing(enemy),
            () if objective.is_some()
                && (battle.holder != Some(unit.side()))
                && (is_late || !self.has_a_shot() || whim.roll(2) == 1) =>
            {
                objective.map(|it| Task::Advance(Some(it)))
            }
            () if self.has_a_shot() => None,
            () => Some(Task::Advance(Some(
                objective.filter(|_| battle.occupier().is_none()).unwrap_or(Object::Unit(enemy)),
            ))),
        };
        [self.form(false), task].into_iter().flatten().collect()
    }

    fn bowman(&self, enemy: UnitId, whim: &mut dyn Dice) -> Vec<Task<Object>> {
        let half = Some(self.unit.drill.pace.half());
        let is_far = self.gap(enemy) > Inches::whole(12 + 2 * i64::from(whim.roll(6)));
        let task = match self.has_a_shot() {
            true if self.temper == Temper::Rash && self.gap(enemy) <= self.unit.drill.pace => {
                Some(Task::Charge(Some(Object::Unit(enemy))))
            }
            true if is_far && self.unit.troops.standing == 1 && self.temper != Temper::Wary => {
                Some(Task::March(Course::Ahead, half))
            }
            true => None,
            false if self.temper == Temper::Wary => self.facing(enemy),
            false if self.facing(enemy).is_none() && is_far && whim.roll(2) == 1 => {
                Some(Task::March(Course::Ahead, half))
            }
            false => Some(Task::Advance(Some(Object::Unit(enemy)))),
        };
        task.into_iter().collect()
    }

    /// It goes for whoever is near and weak.
    fn man_at_arms(&self, nearest: UnitId, whim: &mut dyn Dice) -> Vec<Task<Object>> {
        let battle = self.battle;
        if let Temper::Massed(target) = self.temper {
            return vec![Task::Charge(Some(Object::Unit(target)))];
        }
        let might = |unit: &Unit| unit.troops.points * i64::from(unit.strength) * 100 / i64::from(unit.troops.save);
        let is_near = self.gap(nearest) <= self.unit.drill.pace;
        if self.temper == Temper::Wary || (self.temper == Temper::Steady && !is_near && whim.roll(6) == 1) {
            return self.facing(nearest).into_iter().collect();
        }
        if let Some(objective) = self.wanted_objective().filter(|_| !is_near && battle.holder != Some(self.unit.side()))
        {
            return vec![Task::Advance(Some(objective))];
        }
        let ranked = battle.enemies_of(self.id).map(|(enemy, unit)| {
            let odds = 600 * might(unit) / might(self.unit).max(1);
            (self.gap(enemy).hundredths() + odds.min(1500) + 100 * i64::from(whim.roll(8)), enemy)
        });
        let target = ranked.min().filter(|_| self.temper == Temper::Steady).map_or(nearest, |(_, enemy)| enemy);
        vec![Task::Charge(Some(Object::Unit(target)))]
    }
}
