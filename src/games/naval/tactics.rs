//! The built-in player's tactics: shoot first, stay out of the enemy's reach, and keep a lead until nightfall.
//!
//! The dice would drown the difference between two courses, so none is thrown. Each shot takes its average toll
//! instead, and what a ship does afterwards counts for as much of her as is left.

use std::cmp::Reverse;

use super::appraisal::{self, Appraisal, WHOLE};
use super::bot;
use super::candidate_courses::{Course, Plot, Shot};
use super::movement::{Mishap, Movement};
use super::order::Order;
use super::position::Naval;
use super::sea::Sea;
use super::ship::{ShipId, State};
use crate::dice::{Dice, Stream};
use crate::rules::geometry::{Hand, Inches};
use crate::rules::search::{Effort, seed};
use crate::rules::seat::{ByColour, Colour};

/// How many of the ships nearest the enemy are considered.
const MOST_SHIPS: usize = 4;
/// A full search follows so many courses of each ship, for so many turns after this one, or so many activations.
const SHORTLIST: usize = 4;
const FURTHER_TURNS: u32 = 2;
const MOST_ACTIVATIONS: usize = 14;
/// How often it follows each, times the number of ships.
const SHIP_TRIALS: usize = 32;
/// Measuring the range from ahead of her rewards a turn before it has paid.
const LOOK_AHEAD: Inches = Inches::whole(3);

// The weights were found by play against the rules of thumb. Those with no unit are percentages.

/// What a side gives to avoid a loss: with a lead, without one, and as it supposes of the enemy.
const CAUTION_AHEAD: i64 = 115;
const CAUTION_OTHERWISE: i64 = 80;
const ENEMY_CAUTION: i64 = 30;
/// Without a lead, caution dwindles to nothing over so many last turns.
const LAST_TURNS: i64 = 10;
/// How much less a threat counts if a consort is under it too; and what is left of it if the enemy has acted.
const SHARED_THREAT: i64 = 45;
const SPENT_THREAT: i64 = 85;
/// What makes a ship the one to act: her shots, the danger where she is, and the danger where she would go.
const URGE_TO_FIRE: i64 = 70;
const URGE_TO_FLEE: i64 = 35;
const URGE_TO_WAIT: i64 = 70;
/// What her next shot counts for, and how much of his move its target is expected to make.
const NEXT_SHOT: i64 = 45;
const ENEMY_RUN: i64 = 70;
/// Without a lead, what it costs to be ten inches further from the enemy.
const PULL: i64 = 25;
/// Of her worth: for ramming without a lead, and for each kind of bad seamanship.
const RAM_BONUS: i64 = 20;
const MISHAP: i64 = 30;
const BLIND_MISHAP: i64 = 5;
const NO_SEA_ROOM: i64 = 65;
/// In a full search, what a course's own score still counts for.
const FIRST_IMPRESSION: i64 = 50;
/// How far the enemy may misjudge a course, on the scale of a ship's worth.
const ENEMY_ERROR: i64 = 200;

/// One ship's course, with her best shots from it.
#[derive(Clone)]
struct Choice {
    ship: ShipId,
    course: Course,
    shots: Vec<Shot>,
    score: i64,
    /// How much is lost if another ship acts before her.
    urgency: i64,
}

pub fn choose(game: &Naval, side: Colour, effort: Effort, tie_breaker: &mut dyn Dice) -> Option<Order> {
    let appraisal = Appraisal::of(&game.sea);
    let action = Action::new(game, &appraisal, side);
    let mut lists: Vec<_> =
        action.nearest_first(side).into_iter().take(MOST_SHIPS).map(|id| action.choices(id)).collect();
    for choices in &mut lists {
        for choice in choices.iter_mut() {
            choice.score += i64::from(tie_breaker.roll(4));
        }
        choices.sort_by_key(|choice| Reverse(choice.score));
    }
    lists.sort_by_key(|choices| Reverse(choices[0].urgency));
    let best = match effort {
        Effort::Brief => lists.first()?.first()?,
        Effort::Full => {
            let shortlist = lists.iter().flat_map(|choices| {
                choices.iter().take(SHORTLIST).map(|choice| (choice, choices[0].score - choice.score))
            });
            let seeds: Vec<_> =
                (0..SHIP_TRIALS / game.sea.present().count().max(4)).map(|_| seed(tie_breaker)).collect();
            let merit = |(choice, shortfall): &(&Choice, i64)| {
                let outcomes = seeds.iter().map(|seed| action.clone().played_on(choice, &mut Stream::new(*seed)));
                outcomes.sum::<i64>() / seeds.len() as i64 - shortfall * FIRST_IMPRESSION / 100
            };
            shortlist.max_by_key(merit)?.0
        }
    };
    Some(Plot::new(&game.sea, best.ship, best.course).order(&best.shots))
}

/// The action as it is expected to go.
#[derive(Clone)]
struct Action<'a> {
    sea: Sea,
    appraisal: &'a Appraisal,
    /// How much is left of each ship, out of [`WHOLE`].
    left: Vec<i64>,
    turns_left: u32,
    /// What a side gives to avoid a loss of 100.
    caution: ByColour<i64>,
}

impl<'a> Action<'a> {
    fn new(game: &Naval, appraisal: &'a Appraisal, side: Colour) -> Self {
        let sea = game.sea.clone();
        let turns_left = game.last_turn - game.turn;
        let caution = if sea.value(side) > sea.value(!side) {
            CAUTION_AHEAD
        } else {
            // Without a lead it must fight before night falls.
            CAUTION_OTHERWISE * i64::from(turns_left).min(LAST_TURNS) / LAST_TURNS
        };
        Self { left: vec![WHOLE; sea.ships.len()], sea, appraisal, turns_left, caution: ByColour::new(|_| caution) }
    }

    fn nearest_first(&self, side: Colour) -> Vec<ShipId> {
        let mut ships: Vec<_> = self.sea.ready(side).map(|(id, _)| id).collect();
        ships.sort_by_key(|id| self.sea.range_to_enemy(side, self.sea[*id].pose.place));
        ships
    }

    fn choices(&self, id: ShipId) -> Vec<Choice> {
        let sea = &self.sea;
        let ship = &sea[id];
        let enemies = sea.fleet(!ship.side).filter(|(_, enemy)| enemy.damage.bridge == 0);
        // Each enemy, where he could fire from, and the best that he could do to one of her consorts.
        let threats: Vec<_> = enemies
            .map(|(enemy, his)| {
                let reach = appraisal::firing_points(his, his.pose);
                let consorts = sea.fleet(ship.side).filter(|(other, _)| *other != id);
                let tolls = consorts.map(|(other, hers)| {
                    self.appraisal.best_toll(sea, enemy, &reach, other, hers.pose.place) * self.left[other] / WHOLE
                });
                let elsewhere = tolls.max().unwrap_or(0);
                (enemy, reach, elsewhere)
            })
            .collect();
        let danger = |place, left: &[i64]| {
            let from_each = threats.iter().map(|(enemy, reach, elsewhere)| {
                let toll = self.appraisal.best_toll(sea, *enemy, reach, id, place) * left[id] / WHOLE;
                // He can fire on only one of them, but her consort may yet move away.
                let added = toll - toll.min(*elsewhere) * SHARED_THREAT / 100;
                added * left[*enemy] / WHOLE * if sea[*enemy].has_acted { SPENT_THREAT } else { 100 } / 100
            });
            from_each.sum::<i64>()
        };
        let danger_now = danger(ship.pose.place, &self.left);
        let choice = |course: Course| {
            let plot = Plot::new(sea, id, course);
            let shots = plot.best_shots(|shot| Some(self.appraisal.toll(id, shot) * self.left[shot.target]));
            let mut left = self.left.clone();
            self.fire(id, &shots, &mut left);
            self.suffer(id, &plot.movement, course.distance, &mut left);
            let gain = self.lead(ship.side, &left) - self.lead(ship.side, &self.left);
            let danger = danger(plot.movement.pose().place, &left);
            let outlook = self.outlook(id, &plot.movement, course.distance) * left[id] / WHOLE;
            let score = gain - danger * self.caution[ship.side] / 100 + outlook;
            let urgency = gain * URGE_TO_FIRE / 100 + danger_now * URGE_TO_FLEE / 100 - danger * URGE_TO_WAIT / 100;
            Choice { ship: id, course, shots, score, urgency }
        };
        Course::all(ship).into_iter().map(choice).collect()
    }

    fn lead(&self, side: Colour, left: &[i64]) -> i64 {
        let signed = |(id, left): (ShipId, &i64)| {
            self.appraisal.worth(id) * left / WHOLE * if self.sea[id].side == side { 1 } else { -1 }
        };
        left.iter().enumerate().map(signed).sum()
    }

    fn fire(&self, id: ShipId, shots: &[Shot], left: &mut [i64]) {
        for shot in shots {
            let toll = self.appraisal.toll(id, shot) * left[id] / WHOLE;
            left[shot.target] -= left[shot.target] * toll / self.appraisal.worth(shot.target);
        }
    }

    fn suffer(&self, id: ShipId, movement: &Movement, ordered: Inches, left: &mut [i64]) {
        match &movement.mishap {
            None => {}
            Some(Mishap::Rams(others)) => {
                let rammer = left[id];
                for &other in others {
                    for (holed, by) in [(other, rammer), (id, left[other])] {
                        left[holed] -=
                            left[holed] * by / WHOLE * self.appraisal.hole(holed) / self.appraisal.worth(holed);
                    }
                }
            }
            Some(Mishap::Strikes(_)) if !movement.removes_ship(&self.sea, ordered) => left[id] /= 3,
            Some(_) => left[id] = 0,
        }
    }

    /// How well she lies for her next move.
    fn outlook(&self, id: ShipId, movement: &Movement, speed: Inches) -> i64 {
        let sea = &self.sea;
        let ship = &sea[id];
        let worth = self.appraisal.worth(id);
        let has_lead = sea.value(ship.side) > sea.value(!ship.side);
        match &movement.mishap {
            // Guns alone seldom settle a level fight.
            Some(Mishap::Rams(others)) if !has_lead && others.iter().all(|other| sea[*other].side != ship.side) => {
                return worth * RAM_BONUS / 100;
            }
            Some(_) => return -worth * MISHAP / 100,
            None => {}
        }
        let pose = movement.pose();
        let reach = appraisal::firing_points(ship, pose);
        let next_shot = sea.fleet(!ship.side).map(|(enemy, his)| {
            let expected =
                his.pose.advanced(Inches::from_hundredths(his.longest_move().hundredths() * ENEMY_RUN / 100));
            self.appraisal.best_toll(sea, id, &reach, enemy, expected.place) * self.left[enemy] / WHOLE
        });
        let mut score = next_shot.max().unwrap_or(0) * NEXT_SHOT / 100;

        let ahead = pose.advanced(LOOK_AHEAD).place;
        let range = sea.range_to_enemy(ship.side, ahead).map_or(Inches::ZERO, |range| range.rounded_up());
        if !has_lead {
            score -= range.hundredths() * PULL / 1000;
        }

        // Where a hit on the bridge would take her.
        let mut blind = Movement::starting_at(pose, id);
        blind.advance(sea, speed);
        if blind.mishap.is_some() {
            score -= worth * BLIND_MISHAP / 100;
        }
        if !Hand::BOTH.into_iter().any(|hand| bot::can_come_about(sea, id, pose, hand)) {
            score -= worth * NO_SEA_ROOM / 100;
        }
        score
    }

    /// The lead of the side that makes this choice, when the next turns have been played.
    fn played_on(mut self, first: &Choice, whim: &mut dyn Dice) -> i64 {
        let ours = self.sea[first.ship].side;
        self.caution[!ours] = ENEMY_CAUTION;
        self.play(first);
        let mut side = !ours;
        let mut turns = self.turns_left.min(FURTHER_TURNS);
        for _ in 0..MOST_ACTIVATIONS {
            if self.sea.present().all(|(_, ship)| ship.has_acted) {
                let Some(fewer) = turns.checked_sub(1) else { break };
                turns = fewer;
                for ship in &mut self.sea.ships {
                    ship.has_acted = false;
                }
            }
            if self.sea.unmoved(side).next().is_none() {
                side = !side;
            }
            self.play_best(side, if side == ours { 0 } else { ENEMY_ERROR }, whim);
            side = !side;
        }
        self.lead(ours, &self.left)
    }

    /// Each course is misjudged by up to `error`.
    fn play_best(&mut self, side: Colour, error: i64, whim: &mut dyn Dice) {
        let mut judged = |choice: &Choice| choice.score + error * i64::from(whim.roll(100)) / 100;
        let best_of = |id| self.choices(id).into_iter().max_by_key(&mut judged);
        let best = self.nearest_first(side).into_iter().take(2).filter_map(best_of).max_by_key(|choice| choice.urgency);
        let out_of_control = self.sea.unmoved(side).next().map(|(id, _)| id);
        if let Some(choice) = best {
            self.play(&choice);
        } else if let Some(ship) = out_of_control {
            let course = Course { distance: self.sea[ship].blind_run(), turn: None };
            self.play(&Choice { ship, course, shots: Vec::new(), score: 0, urgency: 0 });
            self.sea[ship].damage.bridge -= 1;
        }
    }

    fn play(&mut self, Choice { ship: id, course, shots, .. }: &Choice) {
        let movement = Plot::new(&self.sea, *id, *course).movement;
        let mut left = std::mem::take(&mut self.left);
        self.fire(*id, shots, &mut left);
        self.suffer(*id, &movement, course.distance, &mut left);
        let ship = &mut self.sea[*id];
        ship.pose = movement.pose();
        ship.has_acted = true;
        if left[*id] == 0 {
            ship.state = State::Sunk;
        } else if matches!(movement.mishap, Some(Mishap::Strikes(_))) {
            ship.state = State::Aground;
        }
        self.left = left;
    }
}
