//! What each ship is worth to the built-in player, and what a hit on her would cost, under the rules in force.

use super::candidate_courses::Shot;
use super::class::Weapon;
use super::sea::{Ground, Sea};
use super::ship::{Ship, ShipId};
use super::tables::Harm;
use crate::rules::geometry::{Hand, Inches, Point, Pose, Segment};

/// All of a ship.
pub const WHOLE: i64 = 1_000;

/// What a point of value, a tube and a turret are worth in a ship that one hole sinks.
const POINT: i64 = 450;
const TUBE: i64 = 540;
const TURRET: i64 = 190;
/// In hundredths of her worth.
const BRIDGE_HIT: i64 = 15;

pub struct Appraisal(Vec<Appraised>);

struct Appraised {
    worth: i64,
    hole: i64,
    /// The average cost of a shell and of a torpedo that hit her, from each ship.
    hits: Vec<(i64, i64)>,
}

impl Appraisal {
    pub fn of(sea: &Sea) -> Self {
        let appraise = |ship: &Ship| {
            let worth = worth(ship).max(1);
            let hole = cost(ship, Harm::Waterline);
            let die = sea.damage.0.iter().map(|harm| cost(ship, *harm)).sum::<i64>() / 6;
            let and_a_die = |so_far: i64, _| so_far + (worth - so_far) * die / worth;
            let hit = |firer: &Ship| {
                let dice = 0..firer.class.dice_against(&ship.class);
                (dice.clone().fold(0, and_a_die), dice.fold(hole, and_a_die))
            };
            Appraised { worth, hole, hits: sea.ships.iter().map(hit).collect() }
        };
        Self(sea.ships.iter().map(appraise).collect())
    }

    pub fn worth(&self, id: ShipId) -> i64 {
        self.0[id].worth
    }

    pub fn hole(&self, id: ShipId) -> i64 {
        self.0[id].hole
    }

    /// What a shot costs its target on average.
    pub fn toll(&self, firer: ShipId, shot: &Shot) -> i64 {
        self.toll_of(firer, shot.weapon, shot.target, shot.needs)
    }

    fn toll_of(&self, firer: ShipId, weapon: Weapon, target: ShipId, needs: u16) -> i64 {
        let (shell, torpedo) = self.0[target].hits[firer];
        i64::from(7 - needs) * if weapon == Weapon::Tube { torpedo } else { shell } / 6
    }

    /// On a target at this place, with each weapon fired from the best of these points.
    pub fn best_toll(&self, sea: &Sea, firer: ShipId, points: &[Pose], target: ShipId, place: Point) -> i64 {
        let ship = &sea[firer];
        let is_masked = |from: &Pose| {
            sea.areas.iter().any(|area| area.ground == Ground::Land && area.outline.meets(Segment(from.place, place)))
        };
        let mut best = [None; Weapon::TURRETS.len() + 1];
        for from in points {
            let range = from.place.range_to(place);
            let mut is_clear = None;
            for weapon in ship.weapons() {
                let so_far = &mut best[weapon as usize];
                if let Some(needs) = ship.class.ranges(weapon).needs(range)
                    && so_far.is_none_or(|so_far| needs < so_far)
                    && weapon.arcs().iter().any(|quarter| from.has_in(*quarter, place))
                    && *is_clear.get_or_insert_with(|| !is_masked(from))
                {
                    *so_far = Some(needs);
                }
            }
        }
        let worth = self.worth(target);
        let tolls =
            ship.weapons().filter_map(|weapon| Some(self.toll_of(firer, weapon, target, best[weapon as usize]?)));
        tolls.fold(0, |so_far, toll| so_far + (worth - so_far) * toll / worth)
    }
}

/// A fair sample of where she could fire from in one move, taking no account of what is in her way.
pub fn firing_points(ship: &Ship, start: Pose) -> Vec<Pose> {
    let most = ship.longest_move();
    if most == Inches::ZERO {
        return vec![start];
    }
    let turns = |hand| {
        let turned_after = |run| start.advanced(run).turned(hand);
        [turned_after(most), turned_after(most.half()).advanced(most.half()), turned_after(ship.least_move().half())]
    };
    [start.advanced(most), start].into_iter().chain(Hand::BOTH.into_iter().flat_map(turns)).collect()
}

/// Her value towards the result, and her power to fight, each by how hard she is to sink.
fn worth(ship: &Ship) -> i64 {
    let class = &ship.class;
    let holes = i64::from(ship.holes_left());
    let value = POINT * i64::from(class.value) * (holes + i64::from(class.sinks_at)) / (2 * i64::from(class.sinks_at));
    let arms: i64 = ship.weapons().map(|weapon| if weapon == Weapon::Tube { TUBE } else { TURRET }).sum();
    let way = 50 + 50 * ship.speed().hundredths() / class.speed.hundredths();
    value + arms * (1 + holes) / 2 * way / 100
}

fn cost(ship: &Ship, harm: Harm) -> i64 {
    let after = |hurt: &dyn Fn(&mut Ship)| {
        let mut ship = ship.clone();
        hurt(&mut ship);
        if ship.is_on_table() { worth(&ship) } else { 0 }
    };
    let whole = worth(ship);
    match harm {
        Harm::Waterline => whole - after(&Ship::hole),
        Harm::Engine => whole - after(&|ship| ship.damage.engine += 1),
        Harm::Turret => {
            let costs = ship.weapons().map(|weapon| whole - after(&|ship| ship.damage.lose(weapon)));
            costs.sum::<i64>() / ship.weapons().count().max(1) as i64
        }
        Harm::Bridge => whole * BRIDGE_HIT / 100,
        Harm::Magazine => whole,
        Harm::Nothing => 0,
    }
}
