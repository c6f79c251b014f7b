//! The easy level. It chooses for each unit by rules of thumb, and looks at no enemy's orders.

use crate::dice::Dice;
use crate::games::tabletop::commanders::Commander;
use crate::games::tabletop::legal_orders::clause;
use crate::games::tabletop::order::{Aim, Command, Course, Order, Task};
use crate::games::tabletop::position::{Battle, Objective};
use crate::games::tabletop::troops::{Arm, Formation};
use crate::games::tabletop::unit::{Object, State, Unit, UnitId};
use crate::games::tabletop::variant::Variant;
use crate::rules::geometry::{Inches, Quarter};

/// Only what is new: the rest stands.
pub fn advise(battle: &Battle, commander: Commander, tie_breaker: &mut dyn Dice) -> Order {
    if battle.deployment.is_some() {
        return Order::default();
    }
    let own = battle
        .units
        .iter()
        .enumerate()
        .filter(|(_, unit)| unit.commander() == commander && unit.state == State::Present);
    let changed = own.filter_map(|(id, unit)| {
        let bot = UnitBot { battle, id, unit };
        let tasks = bot.tasks(tie_breaker);
        let aim = bot.aim();
        let mut commands = Vec::new();
        if tasks != unit.tasks || !battle.are_orders_known {
            if tasks.is_empty() {
                commands.push(Command::Hold);
            }
            commands.extend(tasks.into_iter().map(Command::Task));
        }
        if aim != unit.aim || (!battle.are_orders_known && !unit.troops.bands.is_empty()) {
            commands.push(Command::Aim(aim));
        }
        (!commands.is_empty()).then(|| clause(battle, id, &commands))
    });
    Order(changed.collect())
}

/// Chooses one unit's orders.
struct UnitBot<'a> {
    battle: &'a Battle,
    id: UnitId,
    unit: &'a Unit,
}

impl UnitBot<'_> {
    fn tasks(&self, tie_breaker: &mut dyn Dice) -> Vec<Task<Object>> {
        let enemy = self.battle.nearest_enemy(self.id);
        match (self.unit.tag.arm, enemy) {
            (Arm::General, _) => self.general_tasks(),
            _ if self.battle.is_engaged(self.id) || self.battle.is_rallying(self.id) => self.unit.tasks.clone(),
            (_, None) => self.wanted_objective().map(|target| Task::Advance(Some(target))).into_iter().collect(),
            (Arm::Gun, Some(enemy)) => self.gun_tasks(enemy),
            (_, Some(enemy)) if self.unit.troops.bands.is_empty() => self.melee_tasks(enemy, tie_breaker),
            (Arm::Bows, Some(enemy)) => self.bow_tasks(enemy, tie_breaker),
            (_, Some(enemy)) => self.musket_tasks(enemy, tie_breaker),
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
            let target = &battle.units[shot.target];
            let shelter = if shot.is_covered { shot.band.shelter } else { 100 };
            let effect = shot.band.share
                * shelter
                * i64::from((7 - battle.needs(self.id, **shot)) * (target.troops.save - 1) * target.tag.worth);
            (-effect, shot.range)
        });
        let nearest = shots.iter().min_by_key(|shot| shot.range).map(|shot| shot.target);
        best.map(|shot| shot.target)
            .filter(|best| Some(*best) != nearest)
            .map_or(Aim::AtWill, |target| Aim::At(Object::Unit(target)))
    }

    /// The nearest.
    fn objective(&self) -> Option<Objective> {
        let range =
            |objective: &Objective| self.battle.ground.features[objective.place].outline.range_from(self.unit.place());
        self.battle.objectives.iter().copied().min_by_key(range)
    }

    fn is_objective_held(&self) -> bool {
        self.objective().is_some_and(|objective| objective.holder == Some(self.unit.side()))
    }

    /// The objective, if this unit is not in it.
    fn wanted_objective(&self) -> Option<Object> {
        let place = self.objective().map(|objective| objective.place);
        place.filter(|index| !self.battle.ground.features[*index].holds(self.unit.place())).map(Object::Place)
    }

    fn form(&self, is_of_march: bool) -> Option<Task<Object>> {
        let formations = self.unit.troops.drills.iter().map(|drill| drill.formation);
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

    fn general_tasks(&self) -> Vec<Task<Object>> {
        let battle = self.battle;
        let rank =
            |(id, unit): &(UnitId, &Unit)| (unit.tag.arm.can_charge(), unit.strength, self.unit.escort == Some(*id));
        let best = battle.force(self.unit.side()).max_by_key(rank);
        let is_content =
            |best: &Unit| self.unit.escort.is_some_and(|escort| battle.units[escort].strength + 2 >= best.strength);
        best.filter(|(_, best)| !is_content(best)).map(|(id, _)| Task::Join(Object::Unit(id))).into_iter().collect()
    }

    fn gun_tasks(&self, enemy: UnitId) -> Vec<Task<Object>> {
        let reach = self.unit.troops.reach().unwrap_or_default();
        let is_at_work = self.has_a_shot() && (self.gap(enemy) * 2 <= reach || self.gap(enemy) <= Inches::whole(16));
        let is_garrison = self.objective().is_some() && self.wanted_objective().is_none();
        let tasks = if is_at_work || is_garrison || self.gap(enemy) <= Inches::whole(6) {
            [self.form(false), self.facing(enemy)]
        } else if !self.has_a_shot() {
            let limber = if self.gap(enemy) > reach.half() { self.form(true) } else { None };
            [limber, Some(Task::Advance(Some(Object::Unit(enemy))))]
        } else if self.unit.formation().is_of_march() {
            [Some(Task::March(Course::Ahead, Some(self.unit.drill.pace))), None]
        } else {
            [None, None]
        };
        tasks.into_iter().flatten().collect()
    }

    fn musket_tasks(&self, enemy: UnitId, tie_breaker: &mut dyn Dice) -> Vec<Task<Object>> {
        let battle = self.battle;
        let unit = self.unit;
        let foe = &self.battle.units[enemy];
        let gap = self.gap(enemy);
        let line = unit.troops.fighting_drill().pace;
        let reach = unit.troops.reach().unwrap_or_default();
        let objective = self.wanted_objective();
        let is_garrison = self.objective().is_some() && objective.is_none();
        let is_late = battle.last_turn - battle.turn < 3 && !self.is_objective_held();
        if gap > reach + unit.drill.pace + Inches::whole(tie_breaker.roll(4).into()) && !is_garrison {
            let goal = Task::Advance(Some(objective.unwrap_or(Object::Unit(enemy))));
            let column = if gap > reach * 3 { self.form(true) } else { None };
            return [column, Some(goal)].into_iter().flatten().collect();
        }
        // Under Charge! a fresh line shoots any frontal charge to pieces.
        let is_helpless =
            battle.can_fire(enemy).is_err() || battle.is_rallying(enemy) || battle.outflanks(self.id, enemy);
        let is_inviting = match battle.variant {
            Variant::Charge => {
                is_helpless || foe.tag.arm == Arm::Gun || foe.strength + 2 * tie_breaker.roll(6) <= unit.strength
            }
            _ => {
                // Cover and open order are better met with the bayonet than with fire.
                let is_hard_to_hit =
                    battle.shot_at(self.id, unit.block(), enemy).is_ok_and(|shot| battle.needs(self.id, shot) == 6);
                let bonus = tie_breaker.roll(3) + u16::from(is_hard_to_hit) + unit.troops.melee + foe.troops.handicap;
                unit.strength + bonus >= foe.strength + 2 + 3 * unit.troops.handicap
            }
        };
        let is_eager = (is_inviting && (!is_garrison || gap <= line.half()))
            || (is_late && !is_garrison && tie_breaker.roll(2) == 1);
        let is_committed = matches!(unit.tasks.first(), Some(Task::Charge(_))) && gap <= line.half();
        let wants_to_charge = is_eager || is_committed;
        let task = if wants_to_charge && gap <= line && !unit.formation().is_of_march() {
            Some(Task::Charge(Some(Object::Unit(enemy))))
        } else if is_garrison {
            self.facing(enemy)
        } else if objective.is_some()
            && !self.is_objective_held()
            && (is_late || !self.has_a_shot() || tie_breaker.roll(2) == 1)
        {
            Some(Task::Advance(objective))
        } else if self.has_a_shot() {
            None
        } else {
            let empty_objective =
                if self.objective().is_none_or(|it| battle.occupier(it.place).is_none()) { objective } else { None };
            Some(Task::Advance(Some(empty_objective.unwrap_or(Object::Unit(enemy)))))
        };
        [self.form(false), task].into_iter().flatten().collect()
    }

    fn bow_tasks(&self, enemy: UnitId, tie_breaker: &mut dyn Dice) -> Vec<Task<Object>> {
        let half = Some(self.unit.drill.pace.half());
        let is_far = self.gap(enemy) > Inches::whole(12 + 2 * i64::from(tie_breaker.roll(6)));
        let task = if self.has_a_shot() {
            (is_far && self.unit.troops.standing == 1).then_some(Task::March(Course::Ahead, half))
        } else if self.facing(enemy).is_none() && is_far && tie_breaker.roll(2) == 1 {
            Some(Task::March(Course::Ahead, half))
        } else {
            Some(Task::Advance(Some(Object::Unit(enemy))))
        };
        task.into_iter().collect()
    }

    /// It goes for whoever is near and weak.
    fn melee_tasks(&self, nearest: UnitId, tie_breaker: &mut dyn Dice) -> Vec<Task<Object>> {
        let battle = self.battle;
        let might = |unit: &Unit| unit.troops.points * i64::from(unit.strength) * 100 / i64::from(unit.troops.save);
        let is_near = self.gap(nearest) <= self.unit.drill.pace;
        if !is_near && tie_breaker.roll(6) == 1 {
            return self.facing(nearest).into_iter().collect();
        }
        if !is_near
            && !self.is_objective_held()
            && let Some(objective) = self.wanted_objective()
        {
            return vec![Task::Advance(Some(objective))];
        }
        let ranked = battle.enemies_of(self.id).map(|(enemy, unit)| {
            let odds = 600 * might(unit) / might(self.unit).max(1);
            (self.gap(enemy).hundredths() + odds.min(1500) + 100 * i64::from(tie_breaker.roll(8)), enemy)
        });
        let target = ranked.min().map_or(nearest, |(_, best)| best);
        vec![Task::Charge(Some(Object::Unit(target)))]
    }
}
