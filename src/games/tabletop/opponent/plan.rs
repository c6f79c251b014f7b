//! A side's plan: for each unit a duty, an objective, and perhaps an enemy to concentrate on.

use crate::games::tabletop::position::Battle;
use crate::games::tabletop::troops::Arm;
use crate::games::tabletop::unit::UnitId;
use crate::rules::seat::Colour;

#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    /// Make for its objective, and fight where the odds are good.
    Advance,
    /// The same, but charge at even odds.
    Assault,
    /// The same, but trust to fire, and go in only when time is short.
    Bombard,
    /// Stay where it is, for as long as time allows.
    Stand,
    /// Keep out of the enemy's reach, for as long as time allows.
    Reserve,
    Outflank,
    /// Go to its objective and stay there, or with none go for the nearest enemy, whatever the odds.
    Dogged,
}

#[derive(Clone, PartialEq)]
pub struct Plan {
    /// For every unit of the battle; the enemy's are not used.
    pub duties: Vec<Duty>,
    /// The place that each is bound for.
    pub objectives: Vec<Option<usize>>,
    /// The enemy that each is to go for before any other.
    pub marks: Vec<Option<UnitId>>,
}

impl Plan {
    /// Everybody has one duty. Each objective gets the nearest unit that is free, and the rest go to the `chief` one.
    pub fn new(battle: &Battle, side: Colour, duty: Duty, chief: Option<usize>) -> Self {
        let contested = battle.objectives.iter().find(|objective| objective.holder != Some(side));
        let chief = chief.or(contested.or(battle.objectives.first()).map(|objective| objective.place));
        let mut objectives = vec![chief; battle.units.len()];
        let mut free: Vec<_> =
            battle.force(side).filter(|(_, unit)| unit.tag.arm != Arm::Gun).map(|(id, _)| id).collect();
        for objective in battle.objectives.iter().filter(|objective| Some(objective.place) != chief) {
            let outline = &battle.ground.features[objective.place].outline;
            let is_defended = battle.occupier(objective.place) == Some(!side);
            let nearest = (0..free.len()).min_by_key(|index| outline.range_from(battle.units[free[*index]].place()));
            if let Some(index) = nearest.filter(|_| free.len() > 1 && !is_defended) {
                objectives[free.remove(index)] = Some(objective.place);
            }
        }
        Self { duties: vec![duty; battle.units.len()], objectives, marks: vec![None; battle.units.len()] }
    }

    /// The usual plan first.
    pub fn shortlist(battle: &Battle, side: Colour) -> Vec<Self> {
        let duties = [Duty::Advance, Duty::Assault, Duty::Bombard, Duty::Stand, Duty::Reserve];
        let mut plans: Vec<_> = duties.into_iter().map(|duty| Self::new(battle, side, duty, None)).collect();
        for objective in battle.objectives.iter().take(3) {
            let plan = Self::new(battle, side, Duty::Advance, Some(objective.place));
            if !plans.contains(&plan) {
                plans.push(plan);
            }
        }
        let mut enemies: Vec<_> = battle.force(!side).map(|(enemy, _)| enemy).collect();
        enemies.sort_by_cached_key(|enemy| battle.force(side).map(|(id, _)| battle.clearance(id, *enemy)).min());
        for enemy in enemies.into_iter().take(3) {
            let marked =
                |duty| Self { marks: vec![Some(enemy); battle.units.len()], ..Self::new(battle, side, duty, None) };
            plans.extend([Duty::Assault, Duty::Bombard].map(marked));
        }
        plans
    }

    pub fn with(&self, id: UnitId, duty: Duty, mark: Option<UnitId>) -> Self {
        let mut plan = self.clone();
        (plan.duties[id], plan.marks[id]) = (duty, mark);
        plan
    }
}
