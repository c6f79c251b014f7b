//! What the judge offers a player: an example, orders like a refused one, and the built-in opponent.

use serde_json::json;

use super::candidate_courses::{Course, Plot};
use super::check::{self, Action, Legal};
use super::movement::{Mishap, Movement};
use super::order::{self, Order, Step};
use super::position::Naval;
use super::sea::Sea;
use super::ship::{LEAST_MOVE, ShipId};
use super::{bot, gunnery, tactics};
use crate::dice::Dice;
use crate::reason::{Reason, reason};
use crate::rules::geometry::Inches;
use crate::rules::search::Effort;
use crate::rules::seat::Colour;
use crate::rules::{Advisor, Seat};

impl Advisor for Naval {
    /// A ship always needs a course.
    fn ready_orders(&self, _seat: Seat) -> Vec<Order> {
        Vec::new()
    }

    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        nearest(self, Colour::of(seat), refused)
    }

    fn warnings(&self, seat: Seat, order: &Order) -> Vec<Reason> {
        Vec::from_iter(mishap(self, Colour::of(seat), order))
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        let fleet = self.sea.fleet(Colour::of(seat));
        fleet.filter(|(id, _)| gunnery::is_under_guns(&self.sea, *id)).map(|(_, ship)| ship.name.to_string()).collect()
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        example(&self.sea, Colour::of(seat))
    }

    fn advise(&self, seat: Seat, tie_breaker: &mut dyn Dice) -> Option<Order> {
        bot::advise(&self.sea, Colour::of(seat), tie_breaker)
    }

    fn search(&self, seat: Seat, effort: Effort, tie_breaker: &mut dyn Dice) -> Option<Order> {
        tactics::choose(self, Colour::of(seat), effort, tie_breaker)
    }
}

/// What would halt her, if every shot missed.
fn mishap(game: &Naval, side: Colour, order: &Order) -> Option<Reason> {
    let sea = &game.sea;
    let Ok(Legal::Activate { activation, .. }) = check::check(game, side, order) else { return None };
    let mut movement = Movement::new(sea, activation.ship);
    for action in &activation.actions {
        match action {
            Action::Ahead(distance) => movement.advance(sea, *distance),
            Action::Turn(hand) => movement.turn(*hand),
            Action::Shoot(..) => {}
        }
    }
    let reason = match movement.mishap.as_ref()? {
        Mishap::Rams(others) => {
            let rammed = |id: &ShipId| {
                let other = &sea[*id];
                let is_own = other.side == side;
                json!({"name": other.name, "class": other.class.name, "is_own": is_own, "sinks": other.holes_left() == 1})
            };
            reason!("naval.would_ram", others = others.iter().map(rammed).collect::<Vec<_>>())
        }
        Mishap::Strikes(ground) => reason!("naval.would_strike", ground),
        Mishap::Leaves => reason!("naval.would_leave"),
    };
    let is_lost = movement.removes_ship(sea, activation.ordered);
    Some(reason.with("ship", &sea[activation.ship].name).with("run", movement.sailed).with("is_lost", is_lost))
}

/// The same ship against the same enemy, on the safe courses most like the one written.
fn nearest(game: &Naval, side: Colour, refused: &Order) -> Vec<Order> {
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
    // The turn is moved into the second half of the move.
    let turn = match turn {
        Some((at, hand)) if distance > Inches::ZERO => Some((at.max(distance - distance.half()).min(distance), hand)),
        _ => None,
    };
    let corrected = Course { distance, turn };

    let mut courses = Course::all(ship);
    courses.retain(|course| *course != corrected);
    let hand = |course: &Course| course.turn.map(|(_, hand)| hand);
    courses.sort_by_key(|course| (hand(course) != hand(&corrected), (course.distance - distance).hundredths().abs()));
    let plots = [corrected].into_iter().chain(courses).map(|course| Plot::new(sea, id, course));
    plots.filter(|plot| plot.movement.mishap.is_none()).take(3).map(|plot| plot.order_against(target)).collect()
}

fn example(sea: &Sea, side: Colour) -> Option<Order> {
    quiet_order(sea, sea.ready(side).min_by_key(|(_, ship)| ship.longest_move() == Inches::ZERO)?.0)
}

/// With no shots, and if it can be, at half speed and into nothing.
fn quiet_order(sea: &Sea, id: ShipId) -> Option<Order> {
    let half = sea[id].class.speed.half();
    let plots = Course::all(&sea[id]).into_iter().map(|course| (course, Plot::new(sea, id, course)));
    let awkwardness = |(course, plot): &(Course, Plot)| {
        (plot.movement.mishap.is_some(), plot.movement.removes_ship(sea, course.distance), course.distance != half)
    };
    plots.min_by_key(awkwardness).map(|(_, plot)| plot.order(&[]))
}
