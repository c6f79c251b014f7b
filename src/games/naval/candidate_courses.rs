//! The courses that a ship might steer, and the best shots from each. The bot and the hints build orders from them.

use super::class::Weapon;
use super::gunnery::Sight;
use super::movement::Movement;
use super::order::{Mount, Order, Step};
use super::sea::Sea;
use super::ship::{Ship, ShipId};
use crate::rules::geometry::{Hand, Inches, Pose};

/// A move, with no shots yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    pub distance: Inches,
    /// How far she goes before turning, and which way.
    pub turn: Option<(Inches, Hand)>,
}

impl Course {
    /// Dead slow, half speed and full speed; straight on, or turning as early or as late as she may.
    pub fn all(ship: &Ship) -> Vec<Self> {
        let full = ship.longest_move();
        if full == Inches::ZERO {
            return vec![Self { distance: full, turn: None }];
        }
        let mut distances = vec![ship.least_move(), ship.class.speed.half().min(full), full];
        distances.dedup();
        let courses = |distance: Inches| {
            let turns = [distance.half(), distance].into_iter().flat_map(|at| Hand::BOTH.map(|hand| Some((at, hand))));
            [None].into_iter().chain(turns).map(move |turn| Self { distance, turn })
        };
        distances.into_iter().flat_map(courses).collect()
    }

    pub fn steps(self) -> Vec<Step> {
        let before_turn = self.turn.map_or(self.distance, |(at, _)| at);
        let mut steps = Vec::new();
        if before_turn > Inches::ZERO {
            steps.push(Step::Ahead(before_turn));
        }
        if let Some((_, hand)) = self.turn {
            steps.push(Step::Turn(hand));
        }
        if self.distance > before_turn {
            steps.push(Step::Ahead(self.distance - before_turn));
        }
        steps
    }
}

/// A course as it would be sailed, with the points from which the ship could fire.
pub struct Plot<'a> {
    sea: &'a Sea,
    ship: ShipId,
    steps: Vec<Step>,
    /// Where she could fire from: before each step and after the last, for as long as she is there.
    firing_points: Vec<Pose>,
    pub movement: Movement,
}

/// One weapon's shot from one of the firing points of a [`Plot`].
#[derive(Clone, Copy)]
pub struct Shot {
    point: usize,
    pub target: ShipId,
    pub weapon: Weapon,
    pub needs: u16,
}

impl<'a> Plot<'a> {
    pub fn new(sea: &'a Sea, ship: ShipId, course: Course) -> Self {
        let steps = course.steps();
        let mut movement = Movement::new(sea, ship);
        let mut firing_points = vec![movement.pose()];
        for step in &steps {
            match step {
                Step::Ahead(distance) => movement.advance(sea, *distance),
                Step::Turn(hand) => movement.turn(*hand),
                _ => {}
            }
            if !movement.removes_ship(sea, course.distance) {
                firing_points.push(movement.pose());
            }
        }
        Self { sea, ship, steps, firing_points, movement }
    }

    /// For each weapon, the shot that `worth` rates highest; among equals, that of the fullest broadside.
    pub fn best_shots(&self, worth: impl Fn(&Shot) -> Option<i64>) -> Vec<Shot> {
        let sea = self.sea;
        let ship = &self.sea[self.ship];
        let mut rated = Vec::new();
        for (point, pose) in self.firing_points.iter().enumerate() {
            for (target, _) in sea.fleet(!ship.side) {
                let sight = Sight::new(sea, self.ship, *pose, target);
                let shot = |weapon| Some(Shot { point, target, weapon, needs: sight.needs(weapon).ok()? });
                let shots: Vec<_> = ship.weapons().filter_map(shot).collect();
                rated.extend(shots.iter().filter_map(|shot| Some(((worth(shot)?, shots.len()), *shot))));
            }
        }
        let best = |weapon| rated.iter().filter(|(_, shot)| shot.weapon == weapon).max_by_key(|(rating, _)| *rating);
        ship.weapons().filter_map(best).map(|(_, shot)| *shot).collect()
    }

    /// `shots` are in the order of the weapons.
    pub fn order(&self, shots: &[Shot]) -> Order {
        let is_together = |a: &Shot, b: &Shot| (a.point, a.target) == (b.point, b.target) && b.weapon != Weapon::Tube;
        let salvos: Vec<_> = shots.chunk_by(is_together).collect();
        // A lone salvo is of every turret that bears there, so they need no naming.
        let is_divided = salvos.iter().filter(|salvo| salvo[0].weapon != Weapon::Tube).count() > 1;
        let mut steps = Vec::new();
        for point in 0..=self.steps.len() {
            for salvo in salvos.iter().filter(|salvo| salvo[0].point == point) {
                let target = self.sea[salvo[0].target].name.clone();
                let mounts =
                    if is_divided { salvo.iter().map(|shot| Mount::Turret(shot.weapon)).collect() } else { Vec::new() };
                steps.push(if salvo[0].weapon == Weapon::Tube {
                    Step::Torpedo(target)
                } else {
                    Step::Fire { target, mounts }
                });
            }
            steps.extend(self.steps.get(point).cloned());
        }
        Order::Activate { ship: self.sea[self.ship].name.clone(), steps }
    }

    /// With every weapon that can be brought to bear on one enemy, each at its best.
    pub fn order_against(&self, target: Option<ShipId>) -> Order {
        self.order(&self.best_shots(|shot| (Some(shot.target) == target).then_some(-i64::from(shot.needs))))
    }
}
