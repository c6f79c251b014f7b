//! What one unit does this turn under a plan. It looks no further ahead than the odds of its next blow.

use super::odds;
use super::plan::{Duty, Plan};
use crate::games::tabletop::order::{Aim, Course, Task};
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::terrain::Feature;
use crate::games::tabletop::troops::{Arm, Formation};
use crate::games::tabletop::unit::{Object, State, Unit, UnitId};
use crate::rules::geometry::{Heading, Inches, Quarter};

pub type Tasks = Vec<Task<Object>>;

pub struct Tactics<'a> {
    battle: &'a Battle,
    id: UnitId,
    unit: &'a Unit,
    duty: Duty,
    objective: Option<usize>,
    mark: Option<UnitId>,
    /// The enemy that it would hurt most by fire as things stand, and by how much.
    best_shot: Option<(i64, UnitId)>,
}

impl<'a> Tactics<'a> {
    pub fn new(battle: &'a Battle, id: UnitId, plan: &Plan) -> Self {
        let unit = &battle.units[id];
        let mark = plan.marks[id].filter(|mark| battle.units[*mark].is_in_the_field());
        let reach = unit.troops.reach().filter(|_| unit.is_in_the_field());
        let near =
            battle.enemies_of(id).filter(|(enemy, _)| reach.is_some_and(|reach| battle.clearance(id, *enemy) <= reach));
        let shots = near.filter_map(|(enemy, _)| battle.sight(id, enemy).ok());
        let gains = shots.map(|shot| (odds::volley(battle, id, shot), shot.target));
        let best_shot = gains.max_by_key(|(gain, enemy)| (Some(*enemy) == mark, *gain));
        Self { battle, id, unit, duty: plan.duties[id], objective: plan.objectives[id], mark, best_shot }
    }

    pub fn aim(&self) -> Aim<Object> {
        self.best_shot.map_or(Aim::AtWill, |(_, enemy)| Aim::At(Object::Unit(enemy)))
    }

    pub fn tasks(&self) -> Tasks {
        let battle = self.battle;
        if self.unit.is_general() {
            return self.general_tasks();
        }
        if self.unit.state != State::Present || battle.is_engaged(self.id) || battle.is_rallying(self.id) {
            return Vec::new();
        }
        let Some(nearest) = battle.nearest_enemy(self.id) else { return self.march_on_objective(true) };
        let enemy = self.mark.unwrap_or(nearest);
        if self.duty == Duty::Dogged {
            return self.dogged_tasks(nearest);
        }
        if let Some(target) = self.worth_charging() {
            return vec![Task::Charge(Some(Object::Unit(target)))];
        }
        if self.must_go_in() {
            return self.march_on_objective(self.turns_to_objective(self.unit.drill.pace) > self.turns_left());
        }
        if odds::fears_horse(battle, self.id) {
            return self.form(Formation::Square).into_iter().collect();
        }
        match self.duty {
            Duty::Reserve if self.is_in_danger(nearest) && !self.is_at_objective() => self.fall_back(nearest),
            Duty::Reserve | Duty::Stand => self.stand(nearest),
            Duty::Outflank if self.unit.tag.arm.can_charge() => vec![Task::Flank(Object::Unit(enemy))],
            _ if self.unit.tag.arm == Arm::Gun => self.gun_tasks(enemy, nearest),
            _ if self.is_at_objective() => self.stand(nearest),
            _ if self.unit.troops.bands.is_empty() => self.melee_tasks(nearest),
            _ => self.shooter_tasks(enemy, nearest),
        }
    }

    fn gap(&self, enemy: UnitId) -> Inches {
        self.battle.clearance(self.id, enemy)
    }

    fn feature(&self) -> Option<&'a Feature> {
        self.objective.map(|index| &self.battle.ground.features[index])
    }

    fn is_at_objective(&self) -> bool {
        self.feature().is_some_and(|feature| feature.holds(self.unit.place()))
    }

    /// Counting this one.
    fn turns_left(&self) -> i64 {
        i64::from(self.battle.last_turn + 1 - self.battle.turn)
    }

    fn turns_to_objective(&self, pace: Inches) -> i64 {
        let distance = self.feature().map_or(Inches::ZERO, |it| it.outline.range_from(self.unit.place()).rounded_up());
        distance.hundredths() / pace.hundredths() + 1
    }

    /// With a turn in hand, for a wheel or a crowd.
    fn must_go_in(&self) -> bool {
        let fastest = self.unit.troops.drills.iter().map(|drill| drill.pace).max().unwrap_or(self.unit.drill.pace);
        let needed = self.turns_to_objective(self.unit.drill.pace).min(self.turns_to_objective(fastest) + 1);
        self.objective.is_some() && !self.is_at_objective() && needed + 1 >= self.turns_left()
    }

    fn is_in_danger(&self, enemy: UnitId) -> bool {
        let foe = &self.battle.units[enemy];
        self.gap(enemy) <= foe.drill.pace + foe.troops.reach().unwrap_or_default().min(Inches::whole(6))
    }

    fn form(&self, formation: Formation) -> Option<Task<Object>> {
        (formation != self.unit.formation()).then_some(Task::Form(formation))
    }

    fn deploy(&self) -> Option<Task<Object>> {
        self.form(self.unit.troops.fighting_drill().formation)
    }

    fn form_for_the_march(&self) -> Option<Task<Object>> {
        let mut formations = self.unit.troops.drills.iter().map(|drill| drill.formation);
        formations.find(|formation| formation.is_of_march()).map_or(self.deploy(), |formation| self.form(formation))
    }

    fn march_on_objective(&self, is_in_haste: bool) -> Tasks {
        let Some(index) = self.objective.filter(|_| !self.is_at_objective()) else { return Vec::new() };
        let leave_square = self.deploy().filter(|_| self.unit.formation() == Formation::Square);
        let drill = if is_in_haste { self.form_for_the_march() } else { leave_square };
        drill.into_iter().chain([Task::Advance(Some(Object::Place(index)))]).collect()
    }

    fn stand(&self, enemy: UnitId) -> Tasks {
        let is_facing =
            self.best_shot.is_some() || self.unit.pose.has_in(Quarter::Front, self.battle.units[enemy].place());
        let face = (!is_facing).then_some(Task::Face(Object::Unit(enemy)));
        face.into_iter().chain(self.deploy()).collect()
    }

    /// Backwards if it can shoot meanwhile, and otherwise at a run.
    fn fall_back(&self, enemy: UnitId) -> Tasks {
        let pace = self.unit.drill.pace;
        match Heading::between(self.battle.units[enemy].place(), self.unit.place()) {
            Some(away) if self.best_shot.is_none() => vec![Task::March(Course::Compass(away), Some(pace))],
            _ => vec![Task::March(
                Course::Back,
                Some(Inches::from_hundredths(pace.hundredths() * self.unit.troops.shoots.max(50) / 200)),
            )],
        }
    }

    /// The enemy within reach whom it would gain more by charging than by firing.
    fn worth_charging(&self) -> Option<UnitId> {
        let battle = self.battle;
        if !self.unit.tag.arm.can_charge() || self.unit.formation() == Formation::Square {
            return None;
        }
        let share = battle.ground.under(self.unit.place()).map(|feature| feature.paces.of(self.unit.going())).min();
        let reach = Inches::from_hundredths(self.unit.drill.pace.hundredths() * share.unwrap_or(100) / 100);
        let gain = |(enemy, foe): (UnitId, &Unit)| {
            let prospect = odds::charge(battle, self.id, enemy);
            // To turn him out of the objective matters more as night comes on.
            let is_in_the_way = self.feature().is_some_and(|feature| feature.holds(foe.place()));
            let ground = if is_in_the_way {
                prospect.rout * odds::value_after(battle, enemy, 0) / 100 / (1 + self.turns_left())
            } else {
                0
            };
            let leaves_its_post = self.is_at_objective() && !is_in_the_way;
            let risk =
                if leaves_its_post { odds::value_after(battle, self.id, 0) / (1 + self.turns_left()) } else { 0 };
            let zeal = match self.duty {
                Duty::Assault if self.mark.is_none_or(|mark| mark == enemy) => 60,
                Duty::Bombard | Duty::Reserve => -30,
                _ => 0,
            };
            (prospect.gain + ground - risk + zeal, enemy)
        };
        let (gain, enemy) =
            battle.enemies_of(self.id).filter(|(enemy, _)| self.gap(*enemy) <= reach).map(gain).max()?;
        let volley = self.best_shot.filter(|_| battle.can_fire(self.id).is_ok()).map_or(0, |(gain, _)| gain);
        (gain > volley).then_some(enemy)
    }

    fn dogged_tasks(&self, nearest: UnitId) -> Tasks {
        let enemy = Some(Object::Unit(nearest));
        let has_weapon = !self.unit.troops.bands.is_empty();
        if self.is_at_objective()
            || (self.best_shot.is_some() && (self.objective.is_none() || self.unit.tag.arm == Arm::Gun))
        {
            self.deploy().into_iter().collect()
        } else if self.objective.is_some() && self.unit.tag.arm != Arm::Gun {
            self.march_on_objective(false)
        } else if has_weapon {
            vec![Task::Advance(enemy)]
        } else {
            vec![Task::Charge(enemy)]
        }
    }

    /// A gun that can be moved and fired creeps up to canister range, while it is safe to.
    fn gun_tasks(&self, enemy: UnitId, nearest: UnitId) -> Tasks {
        let reach = self.unit.troops.reach().unwrap_or_default();
        let working_range = reach.min(Inches::whole(12));
        let target = Object::Unit(enemy);
        if self.unit.formation().is_of_march() {
            if self.gap(nearest) <= working_range + Inches::whole(2) || self.is_at_objective() {
                return self.stand(nearest);
            }
            return vec![
                Task::Close(working_range, Some(target)),
                Task::Form(self.unit.troops.fighting_drill().formation),
            ];
        }
        let fires_on_the_move = self.unit.troops.shoots >= 100;
        let canister = Inches::whole(8);
        match self.best_shot {
            Some((_, shot)) if fires_on_the_move && self.gap(nearest) > canister && !self.is_at_objective() => {
                vec![Task::Close(canister, Some(Object::Unit(shot)))]
            }
            Some(_) => Vec::new(),
            None if self.is_at_objective() || self.gap(nearest) <= Inches::whole(3) => self.stand(nearest),
            None => vec![Task::Advance(Some(target))],
        }
    }

    /// It goes for whoever it would beat, the nearer the better; and if it would beat nobody, keeps away.
    fn melee_tasks(&self, nearest: UnitId) -> Tasks {
        let battle = self.battle;
        let promise = |(enemy, _): (UnitId, &Unit)| {
            let moves = self.gap(enemy).hundredths() / self.unit.drill.pace.hundredths();
            (Some(enemy) == self.mark, odds::charge(battle, self.id, enemy).gain / (1 + moves), enemy)
        };
        match battle.enemies_of(self.id).map(promise).max() {
            Some((is_marked, gain, enemy)) if is_marked || gain > 0 || self.duty == Duty::Assault => {
                vec![Task::Charge(Some(Object::Unit(enemy)))]
            }
            _ if self.objective.is_some() => self.march_on_objective(false),
            _ if self.is_in_danger(nearest) => self.stand(nearest),
            _ => vec![Task::Advance(Some(Object::Unit(nearest)))],
        }
    }

    fn shooter_tasks(&self, enemy: UnitId, nearest: UnitId) -> Tasks {
        let unit = self.unit;
        let reach = unit.troops.reach().unwrap_or_default();
        let is_defended = self
            .feature()
            .is_some_and(|feature| self.battle.enemies_of(self.id).any(|(_, foe)| feature.holds(foe.place())));
        let is_far = self.gap(nearest) > reach + unit.drill.pace.max(self.battle.units[nearest].drill.pace);
        let wins_the_race =
            !is_defended && unit.formation().is_of_march() && self.turns_to_objective(unit.drill.pace) == 1;
        if self.objective.is_some() && (is_far || wins_the_race) {
            return self.march_on_objective(self.gap(nearest) > reach * 3);
        }
        let closest_band = unit.troops.bands.first().map_or(reach, |band| band.reach);
        let fires_on_the_move = unit.troops.shoots >= 100;
        let task = match self.best_shot {
            _ if self.objective.is_some() && !is_defended && self.duty != Duty::Bombard => {
                self.objective.map(|index| Task::Advance(Some(Object::Place(index))))
            }
            Some((_, target)) if fires_on_the_move && self.gap(target) > closest_band => {
                Some(Task::Close(closest_band, Some(Object::Unit(target))))
            }
            Some(_) => None,
            None if unit.formation().is_of_march() => {
                return [Task::Close(reach + Inches::whole(1), Some(Object::Unit(enemy)))]
                    .into_iter()
                    .chain(self.deploy())
                    .collect();
            }
            None => Some(Task::Advance(Some(Object::Unit(enemy)))),
        };
        self.deploy().into_iter().chain(task).collect()
    }

    /// He stays with his unit, unless a much stronger one could use him.
    fn general_tasks(&self) -> Tasks {
        let battle = self.battle;
        let rank = |(id, unit): &(UnitId, &Unit)| {
            (unit.tag.arm.can_charge(), unit.strength + unit.troops.melee, self.unit.escort == Some(*id))
        };
        let is_content =
            |best: &Unit| self.unit.escort.is_some_and(|escort| 4 * battle.units[escort].strength >= 3 * best.strength);
        let best = battle.force(self.unit.side()).max_by_key(rank).filter(|_| self.unit.state == State::Present);
        best.filter(|(_, best)| !is_content(best)).map(|(id, _)| Task::Join(Object::Unit(id))).into_iter().collect()
    }

    /// Other things that it might do this turn, for a search to try.
    pub fn alternatives(&self) -> Vec<Tasks> {
        let (battle, unit) = (self.battle, self.unit);
        let Some(nearest) = battle.nearest_enemy(self.id).filter(|_| unit.is_in_the_field()) else { return Vec::new() };
        if battle.restraint(self.id).is_some() {
            return Vec::new();
        }
        let pace = unit.drill.pace;
        let mut options =
            vec![Vec::new(), self.stand(nearest), self.fall_back(nearest), self.march_on_objective(false)];
        options.push(self.march_on_objective(true));
        let mut enemies: Vec<_> = battle.enemies_of(self.id).map(|(enemy, _)| (self.gap(enemy), enemy)).collect();
        enemies.sort();
        for (gap, enemy) in enemies.into_iter().take(3).map(|(gap, enemy)| (gap, Object::Unit(enemy))) {
            if unit.tag.arm.can_charge() && gap <= pace + pace.half() {
                options.extend([vec![Task::Charge(Some(enemy))], vec![Task::Flank(enemy)]]);
            }
            if unit.troops.reach().is_some_and(|reach| gap <= reach + pace) {
                options.push(self.deploy().into_iter().chain([Task::Advance(Some(enemy))]).collect());
            }
        }
        if let Some(index) = self.objective.filter(|_| self.turns_to_objective(pace) <= 2) {
            let front = battle.fronts[unit.side()];
            let sides = Heading::ALL.into_iter().filter(|side| side.turns_to(front) % 2 == 0);
            options.extend(sides.map(|side| vec![Task::Edge(side, Object::Place(index))]));
        }
        let ways = Heading::ALL.into_iter().filter(|heading| heading.turns_to(unit.pose.heading) <= 1);
        options.extend(ways.map(|heading| vec![Task::March(Course::Compass(heading), Some(pace))]));
        options.push(vec![Task::March(Course::Ahead, Some(pace.half()))]);
        let mut distinct = Vec::new();
        for option in options {
            if !distinct.contains(&option) {
                distinct.push(option);
            }
        }
        distinct
    }
}
