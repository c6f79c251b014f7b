//! Chooses a plan, and then each unit's part in it, by playing the next few turns with imagined dice.
//! It is bounded by a count of turns, so that one position and one seed give one order on any machine.

use std::cmp::Reverse;

use super::appraisal::appraise;
use super::opening;
use super::plan::{Duty, Plan};
use super::tactics::{Tactics, Tasks};
use crate::dice::Dice;
use crate::games::tabletop::check::{Commands, Effect, Legal};
use crate::games::tabletop::commanders::Commander;
use crate::games::tabletop::legal_orders::clause;
use crate::games::tabletop::order::{Command, Order, Task};
use crate::games::tabletop::position::{Battle, STAND_OFF};
use crate::games::tabletop::terrain::Going;
use crate::games::tabletop::troops::Arm;
use crate::games::tabletop::unit::{Object, State, UnitId};
use crate::rules::Events;
use crate::rules::search::Effort;

/// With more units than this each turn costs more, so fewer are played.
const USUAL_UNITS: usize = 8;
/// The same, of the points at which a way across country may turn.
const USUAL_WAYS: usize = 20;
const FEWEST_UNITS: usize = 5;
/// In the terms of an appraisal.
const HEAD_START: i64 = 5;

/// A plan, and the units that are to depart from it for this one turn.
#[derive(Clone)]
struct Scheme {
    plan: Plan,
    departures: Vec<(UnitId, Tasks)>,
}

struct Search {
    /// As the commander sees it.
    battle: Battle,
    commander: Commander,
    /// How many turns each trial plays.
    horizon: u32,
    seed: u64,
}

pub fn search(battle: &Battle, commander: Commander, effort: Effort, random: &mut dyn Dice) -> Order {
    if battle.deployment.is_some() {
        return opening::deploy(battle, commander, random);
    }
    let side = commander.side;
    let turns_left = battle.last_turn + 1 - battle.turn;
    // Where only losses count, the first few turns say little of the last.
    let horizon = if turns_left <= 4 || battle.objectives.is_empty() { turns_left.min(6) } else { 3 };
    let seed = (0..8).fold(0, |seed, _| seed << 8 | u64::from(random.roll(256) - 1));
    let mut search = Search { battle: battle.as_seen_by(side), commander, horizon, seed };

    let own: Vec<_> = battle.force(side).filter(|(_, unit)| unit.commander() == commander).map(|(id, _)| id).collect();
    let units = battle.units.iter().filter(|unit| unit.remaining() > 0).count().max(FEWEST_UNITS);
    let turns = effort.pick(80, 1600) as usize * USUAL_UNITS.pow(2) / units.pow(2);
    let trials = turns / horizon as usize / (1 + ways(battle).pow(2) / USUAL_WAYS.pow(2));

    let plans = Plan::shortlist(&search.battle, side).into_iter().map(|plan| Scheme { plan, departures: Vec::new() });
    let has_time_for_units = matches!(effort, Effort::Full);
    let mut scheme = search.best_of(plans.collect(), if has_time_for_units { trials / 4 } else { trials });
    for &id in own.iter().filter(|id| has_time_for_units && battle.restraint(**id).is_none()) {
        scheme = search.best_of(search.variations(&scheme, id), trials * 3 / 4 / own.len());
    }

    let commands = commands(&search.battle, commander, &scheme.plan, &scheme.departures);
    let is_new = |id: UnitId, commands: &[Command<Object>], command: &Command<Object>| match command {
        _ if !battle.are_orders_known => true,
        Command::Aim(aim) => *aim != battle.units[id].aim,
        _ => !commands.iter().filter_map(Command::task).eq(&battle.units[id].tasks),
    };
    let changes = commands.iter().map(|(id, all)| {
        let new = all.iter().filter(|command| is_new(*id, all, command));
        (*id, new.map(|command| as_allowed(battle, command)).collect::<Vec<_>>())
    });
    Order(changes.filter(|(_, new)| !new.is_empty()).map(|(id, new)| clause(battle, id, &new)).collect())
}

fn ways(battle: &Battle) -> usize {
    let guns = Going { arm: Arm::Gun, is_marching: false };
    let features =
        battle.ground.features.iter().filter(|feature| feature.kind.layer() > 0 || feature.paces.of(guns) == 0);
    features.map(|feature| feature.outline.points().len()).sum()
}

/// A game that began under version 1 has only its commands, and no game has one to close to an inch.
fn as_allowed(battle: &Battle, command: &Command<Object>) -> Command<Object> {
    let is_too_new = command.task().is_some_and(|task| task.since() > battle.version);
    match command.task() {
        Some(Task::Close(distance, goal)) if is_too_new || *distance <= STAND_OFF => {
            Command::Task(Task::Advance(*goal))
        }
        Some(Task::Edge(_, place)) if is_too_new => Command::Task(Task::Advance(Some(*place))),
        _ => command.clone(),
    }
}

/// Every command for a commander's units, new or not.
fn commands(battle: &Battle, commander: Commander, plan: &Plan, departures: &[(UnitId, Tasks)]) -> Commands {
    let own = battle
        .units
        .iter()
        .enumerate()
        .filter(|(_, unit)| unit.commander() == commander && unit.state == State::Present);
    let for_unit = |id: UnitId| {
        let tactics = Tactics::new(battle, id, plan);
        let departure = departures.iter().find(|(other, _)| *other == id);
        let tasks = departure.map_or_else(|| tactics.tasks(), |(_, tasks)| tasks.clone());
        let hold = tasks.is_empty().then_some(Command::Hold);
        let aim = battle.units[id].troops.reach().map(|_| Command::Aim(tactics.aim()));
        (id, hold.into_iter().chain(tasks.into_iter().map(Command::Task)).chain(aim).collect())
    };
    own.map(|(id, _)| for_unit(id)).collect()
}

impl Search {
    /// The scheme itself, and then with one unit given another duty or other orders.
    fn variations(&self, scheme: &Scheme, id: UnitId) -> Vec<Scheme> {
        let tactics = Tactics::new(&self.battle, id, &scheme.plan);
        let usual = tactics.tasks();
        let duties = [Duty::Advance, Duty::Assault, Duty::Bombard, Duty::Stand, Duty::Reserve, Duty::Outflank];
        let mut enemies: Vec<_> = self.battle.enemies_of(id).map(|(enemy, _)| enemy).collect();
        enemies.sort_by_key(|enemy| self.battle.clearance(id, *enemy));
        let hunts = enemies.into_iter().take(3).map(|enemy| scheme.plan.with(id, Duty::Assault, Some(enemy)));
        let plans = duties.into_iter().map(|duty| scheme.plan.with(id, duty, scheme.plan.marks[id])).chain(hunts);
        let by_duty = plans.filter(|plan| *plan != scheme.plan).map(|plan| Scheme { plan, ..scheme.clone() });
        let by_orders = tactics.alternatives().into_iter().filter(|tasks| *tasks != usual).map(|tasks| {
            let mut scheme = scheme.clone();
            scheme.departures.push((id, tasks));
            scheme
        });
        [scheme.clone()].into_iter().chain(by_duty).chain(by_orders).collect()
    }

    /// Tries each a few times, drops the worse half, and so on. The first runs to the end, and has a start, so that a
    /// unit is not sent to and fro by the luck of a few trials.
    fn best_of(&mut self, schemes: Vec<Scheme>, trials: usize) -> Scheme {
        let mut scores = vec![0; schemes.len()];
        let mut running: Vec<_> = (0..schemes.len()).collect();
        let heats = schemes.len().next_power_of_two().ilog2().max(1) as usize;
        let mut trials_left = trials;
        while running.len() > 1 && trials_left >= running.len() {
            let rounds = (trials / heats / running.len()).max(2).min(trials_left / running.len());
            trials_left -= rounds * running.len();
            for _ in 0..rounds {
                // Every scheme meets the same luck, and the same enemy.
                self.seed = self.seed.wrapping_add(1);
                running.iter().for_each(|index| scores[*index] += self.trial(&schemes[*index]));
                scores[0] += HEAD_START;
            }
            running.sort_by_key(|index| (Reverse(scores[*index]), *index));
            running.truncate(running.len().div_ceil(2));
            if running.len() > 1 && !running.contains(&0) {
                running.pop();
                running.push(0);
            }
        }
        schemes[running[0]].clone()
    }

    /// The enemy's orders are not known, so he is taken by turns to be artful and to be dogged.
    fn trial(&self, scheme: &Scheme) -> i64 {
        let side = self.commander.side;
        let mut battle = self.battle.clone();
        let mut dice = EvenDice::new(self.seed);
        let enemys =
            Plan::new(&battle, !side, if self.seed.is_multiple_of(2) { Duty::Advance } else { Duty::Dogged }, None);
        let mut departures = &scheme.departures[..];
        while battle.turn < self.battle.turn + self.horizon
            && let awaited = battle.waiting().waiting()
            && let Some(seat) = awaited.first()
        {
            let commander = battle.commanders.at(seat);
            let plan = if commander.side == side { &scheme.plan } else { &enemys };
            let order = Legal {
                commander,
                effect: Effect::Commands(commands(&battle, commander, plan, departures)),
                spelt: String::new(),
            };
            battle.play_order(order, &mut dice, &mut Events::unwanted());
            if commander == self.commander {
                departures = &[];
            }
        }
        appraise(&battle, side)
    }
}

/// Imagined dice that deal the six faces twice over in a random order, and then again. A handful of them comes near its
/// average, so that few trials are needed.
struct EvenDice {
    state: u64,
    undealt: Vec<u16>,
}

impl EvenDice {
    fn new(seed: u64) -> Self {
        Self { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), undealt: Vec::new() }
    }
}

impl Dice for EvenDice {
    fn roll(&mut self, sides: u16) -> u16 {
        if self.undealt.is_empty() {
            self.undealt.extend((1..=sides).chain(1..=sides));
        }
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        self.undealt.swap_remove((self.state >> 33) as usize % self.undealt.len())
    }
}
