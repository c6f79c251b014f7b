//! A fair choice among orders that are past counting.

use super::gunnery::Sight;
use super::order::{self, Mount, Order, Step};
use super::passage::Passage;
use super::sea::Sea;
use super::ship::{LEAST_MOVE, Part, Preference, Ship, ShipId, Weapon};
use super::{Naval, check};
use crate::rules::geometry::{Hand, Inches, Pose};
use crate::rules::seat::Colour;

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
        let mut distances = vec![LEAST_MOVE, ship.class.speed().half().min(full), full];
        distances.dedup();
        let courses = |distance: Inches| {
            let turns = [distance.half(), distance].into_iter().flat_map(|at| Hand::BOTH.map(|hand| Some((at, hand))));
            [None].into_iter().chain(turns).map(move |turn| Self { distance, turn })
        };
        distances.into_iter().flat_map(courses).collect()
    }

    fn steps(self) -> Vec<Step> {
        let ahead = |distance| (distance > Inches::ZERO).then_some(Step::Ahead(distance));
        let before = self.turn.map_or(self.distance, |(at, _)| at);
        let turn = self.turn.map(|(_, hand)| Step::Turn(hand));
        [ahead(before), turn, ahead(self.distance - before)].into_iter().flatten().collect()
    }
}

/// A course, sailed in the mind.
pub struct Plan<'a> {
    sea: &'a Sea,
    ship: ShipId,
    steps: Vec<Step>,
    /// Where she could fire from: before each step and after the last, for as long as she is there.
    posts: Vec<Pose>,
    pub passage: Passage,
}

/// One weapon's shot from one of a plan's posts.
#[derive(Clone, Copy)]
pub struct Shot {
    post: usize,
    pub target: ShipId,
    pub weapon: Weapon,
    pub needs: u16,
}

impl<'a> Plan<'a> {
    pub fn new(sea: &'a Sea, ship: ShipId, course: Course) -> Self {
        let (steps, mut passage) = (course.steps(), Passage::new(sea, ship));
        let mut posts = vec![passage.pose()];
        for step in &steps {
            match step {
                Step::Ahead(distance) => passage.advance(sea, *distance),
                Step::Turn(hand) => passage.turn(*hand),
                _ => {}
            }
            posts.extend((!passage.is_her_last(sea, course.distance)).then(|| passage.pose()));
        }
        Self { sea, ship, steps, posts, passage }
    }

    /// For each weapon, the shot that `worth` rates highest; among equals, that of the fullest broadside.
    pub fn best_shots(&self, worth: impl Fn(&Shot) -> Option<i64>) -> Vec<Shot> {
        let (sea, ship) = (self.sea, &self.sea[self.ship]);
        let mut rated = Vec::new();
        for (post, pose) in self.posts.iter().enumerate() {
            for (target, _) in sea.fleet(!ship.side) {
                let sight = Sight::new(sea, self.ship, *pose, target);
                let shot = |weapon| Some(Shot { post, target, weapon, needs: sight.needs(weapon).ok()? });
                let shots: Vec<_> = ship.weapons().filter_map(shot).collect();
                rated.extend(shots.iter().filter_map(|shot| Some(((worth(shot)?, shots.len()), *shot))));
            }
        }
        let best = |weapon| rated.iter().filter(|(_, shot)| shot.weapon == weapon).max_by_key(|(rating, _)| *rating);
        ship.weapons().filter_map(best).map(|(_, shot)| *shot).collect()
    }

    /// `shots` are in the order of the weapons.
    pub fn order(&self, shots: &[Shot]) -> Order {
        let is_together = |a: &Shot, b: &Shot| (a.post, a.target) == (b.post, b.target) && b.weapon != Weapon::Tube;
        let salvos: Vec<_> = shots.chunk_by(is_together).collect();
        // A lone salvo is of every turret that bears there, so they need no naming.
        let is_divided = salvos.iter().filter(|salvo| salvo[0].weapon != Weapon::Tube).count() > 1;
        let mut steps = Vec::new();
        for post in 0..=self.steps.len() {
            for salvo in salvos.iter().filter(|salvo| salvo[0].post == post) {
                let target = self.sea[salvo[0].target].name.clone();
                let mounts = salvo.iter().filter(|_| is_divided).map(|shot| Mount::Turret(shot.weapon)).collect();
                steps.push(if salvo[0].weapon == Weapon::Tube {
                    Step::Torpedo(target)
                } else {
                    Step::Fire { target, mounts }
                });
            }
            steps.extend(self.steps.get(post).cloned());
        }
        Order::Activate { ship: self.sea[self.ship].name.clone(), steps }
    }

    /// With every weapon that can be brought to bear on one enemy, each at its best.
    fn order_against(&self, target: Option<ShipId>) -> Order {
        self.order(&self.best_shots(|shot| (Some(shot.target) == target).then_some(-i64::from(shot.needs))))
    }
}

/// Each ship's courses, each against a different enemy in turn; and each repair that could come first.
pub fn all(game: &Naval, side: Colour) -> Vec<Order> {
    let mut orders: Vec<_> = game.sea.ready(side).flat_map(|(id, _)| for_ship(&game.sea, id)).collect();
    let is_wanted = |part: &Part| game.sea.fleet(side).any(|(_, ship)| ship.damage.has(*part));
    let parts = game.preference[side].parts().into_iter().skip(1).filter(is_wanted);
    let repairs = parts.map(|part| Order::Repair(Preference::starting_with(&[part])));
    orders.extend(repairs.filter(|order| check::check(game, side, order).is_ok()));
    orders
}

fn for_ship(sea: &Sea, id: ShipId) -> Vec<Order> {
    let courses = Course::all(&sea[id]);
    let targets: Vec<_> = sea.fleet(!sea[id].side).map(|(enemy, _)| Some(enemy)).chain([None]).collect();
    // A ship with few courses takes each more than once, so that no target is left out.
    let pairs = courses.iter().cycle().zip(targets.iter().cycle()).take(courses.len().max(targets.len()));
    let mut orders = Vec::new();
    for order in pairs.map(|(course, target)| Plan::new(sea, id, *course).order_against(*target)) {
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}

/// The same ship against the same enemy, on the safe courses most like the one written.
pub fn nearest(game: &Naval, side: Colour, refused: &Order) -> Vec<Order> {
    let sea = &game.sea;
    let Order::Activate { ship, steps } = refused else { return example(sea, side).into_iter().collect() };
    let Some((id, ship)) = sea.ready(side).find(|(_, ready)| ready.name == *ship) else {
        return sea.ready(side).filter_map(|(id, _)| quiet_order(sea, id)).collect();
    };
    let target = steps.iter().find_map(|step| match step {
        Step::Fire { target, .. } | Step::Torpedo(target) => sea.named(target),
        _ => None,
    });
    let turn = steps.iter().enumerate().find_map(|(index, step)| match step {
        Step::Turn(hand) => Some((order::distance(&steps[..index]), *hand)),
        _ => None,
    });
    let distance = order::distance(steps).max(LEAST_MOVE).min(ship.longest_move());
    let turn = turn
        .filter(|_| distance > Inches::ZERO)
        .map(|(at, hand)| (at.max(distance - distance.half()).min(distance), hand));
    let mended = Course { distance, turn };

    let mut courses = Course::all(ship);
    courses.retain(|course| *course != mended);
    let hand = |course: &Course| course.turn.map(|(_, hand)| hand);
    courses.sort_by_key(|course| (hand(course) != hand(&mended), (course.distance - distance).hundredths().abs()));
    let plans = [mended].into_iter().chain(courses).map(|course| Plan::new(sea, id, course));
    plans.filter(|plan| plan.passage.mishap.is_none()).take(3).map(|plan| plan.order_against(target)).collect()
}

pub fn example(sea: &Sea, side: Colour) -> Option<Order> {
    quiet_order(sea, sea.ready(side).min_by_key(|(_, ship)| ship.longest_move() == Inches::ZERO)?.0)
}

/// With no shots, and if it can be, at half speed and into nothing.
fn quiet_order(sea: &Sea, id: ShipId) -> Option<Order> {
    let half = sea[id].class.speed().half();
    let plans = Course::all(&sea[id]).into_iter().map(|course| (course, Plan::new(sea, id, course)));
    let awkwardness = |(course, plan): &(Course, Plan)| {
        (plan.passage.mishap.is_some(), plan.passage.is_her_last(sea, course.distance), course.distance != half)
    };
    plans.min_by_key(awkwardness).map(|(_, plan)| plan.order(&[]))
}
