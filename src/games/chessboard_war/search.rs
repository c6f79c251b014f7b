//! The built-in opponent: expectimax over the likeliest moves, with every fight and challenge weighed
//! at its exact odds. Arrows are not followed one by one; a man within bowshot is just worth less.

use std::cmp::Reverse;

use super::check::{Legal, Stride};
use super::combat::{Contest, SIX};
use super::field::{Kind, Soldier, in_contact};
use super::order::Order;
use super::player::{self, Routes, TURN};
use super::{ChessboardWar, Stage, Step};
use crate::dice::{Dice, TableDice};
use crate::notation::Square;
use crate::rules::grid::Direction;
use crate::rules::search::{Effort, Work, deepen};
use crate::rules::seat::{ByColour, Colour};

/// Values are in hundredths of a knight.
const VICTORY: i32 = 3_000;
/// For each unit of a route's cost, to the man who is nearest the enemy King and to the next.
const PRESSURE: [i32; 2] = [3, 1];
/// A route that costs more is as good as none.
const FURTHEST: u32 = 25 * TURN;
/// How many orders are tried now, and how many at each later step.
const CHOICES: usize = 12;
const REPLIES: usize = 4;
/// The chances of an order's outcomes add up to this.
const CERTAIN: i32 = 6 * 1_296;
/// An outcome as unlikely as this is valued as it stands.
const REMOTE: i32 = CERTAIN / 40;

pub fn search(game: &ChessboardWar, side: Colour, effort: Effort, whim: &mut dyn Dice) -> Option<Order> {
    match game.stage {
        Stage::Turn { step, .. } if step != Step::VolleyOrMove || !game.field.can_shoot(side) => {}
        _ => return player::advise(game, side, whim),
    }
    let routes = ByColour::new(|side| [Kind::Horse, Kind::Foot].map(|kind| Routes::new(&game.field, side, kind)));
    let mut survey = Survey { side, routes, start: 0 };
    survey.start = survey.standing(game);
    // The longer nothing falls, the more it just presses on, for a lull ends in a draw.
    let impatience = 1 + i32::from(game.lull) / 4;
    let bias = |order: &Legal| impatience * survey.promise(order) / 16;
    let orders = survey.likeliest(game, side, CHOICES).into_iter();
    let orders = orders.map(|order| (bias(&order) + i32::from(whim.roll(6)), order)).map(|(bias, order)| (order, bias));
    let work = Work(effort.of(300, 3_000));
    Some(match deepen(orders.collect(), work, |order, depth, _, work| survey.expected(game, order, depth, work))? {
        Legal::Move(Stride { from, to, .. }) => Order::Move { from, to, attack: game.field.holder(to).is_some() },
        _ => Order::Hold,
    })
}

/// The field as it is before the search. Routes are dear to find, and a few moves change them little.
struct Survey<'a> {
    side: Colour,
    /// For horse, and for men on foot.
    routes: ByColour<[Routes<'a>; 2]>,
    /// Values are gains on this, so that a victory is worth as much to the stronger side.
    start: i32,
}

impl Survey<'_> {
    fn expected(&self, game: &ChessboardWar, order: &Legal, depth: u8, work: &mut Work) -> Option<i32> {
        let mut sum = 0;
        for (chance, faces) in outcomes(order) {
            work.spend()?;
            let mut after = game.clone();
            after.carry_out(order.clone(), &mut TableDice::new(&faces), &mut Vec::new());
            sum += chance * self.value(&after, if chance > REMOTE { depth } else { 0 }, work)?;
        }
        Some(sum / CERTAIN)
    }

    fn value(&self, game: &ChessboardWar, depth: u8, work: &mut Work) -> Option<i32> {
        let standing = self.standing(game);
        let Some(acting) = game.acting().filter(|_| depth > 0) else { return Some(standing) };
        let sign = self.sign(acting);
        let mut best = None;
        for order in self.likeliest(game, acting, REPLIES) {
            best = best.max(Some(sign * self.expected(game, &order, depth - 1, work)?));
        }
        // What comes later counts for less, or it would put off for ever what it could as well do next turn.
        Some(best.map_or(standing, |best| standing + (sign * best - standing) * 7 / 8))
    }

    fn standing(&self, game: &ChessboardWar) -> i32 {
        if let Stage::KingSlain { by } = game.stage {
            return self.sign(by) * VICTORY;
        }
        let army = |side: Colour| {
            let (mut men, mut nearest) = (0, [FURTHEST; 2]);
            for (square, soldier) in game.field.soldiers(side) {
                men += self.worth_at(soldier, square);
                let cost = self.route(soldier).onward(square);
                nearest = [nearest[0].min(cost), nearest[1].min(cost.max(nearest[0]))];
            }
            men - PRESSURE[0] * nearest[0] as i32 - PRESSURE[1] * nearest[1] as i32
        };
        army(self.side) - army(!self.side) - self.start
    }

    /// The most promising moves, and the chance to decline an extra one.
    fn likeliest(&self, game: &ChessboardWar, side: Colour, most: usize) -> Vec<Legal> {
        let extra = match game.stage {
            Stage::Turn { step: Step::ExtraMove(square), .. } => game.field.soldier(square).map(|man| (square, man)),
            _ => None,
        };
        let mut orders = Vec::new();
        for (from, soldier) in extra.map_or_else(|| game.field.soldiers(side).collect(), |man| vec![man]) {
            orders.extend(Direction::ALL.into_iter().filter_map(|direction| {
                let to = game.field.stride(soldier, from, direction)?;
                Some(Legal::Move(Stride { soldier, from, to, direction, defender: game.field.soldier(to) }))
            }));
        }
        orders.sort_by_cached_key(|order| Reverse(self.promise(order)));
        orders.truncate(most);
        orders.extend(extra.map(|(square, man)| Legal::Hold(square, man)));
        orders
    }

    /// A rough guess, from how near it brings a challenge and whom it may kill.
    fn promise(&self, order: &Legal) -> i32 {
        let nearness = |cost: u32| -PRESSURE[0] * cost as i32;
        match *order {
            Legal::Move(Stride { soldier, to, defender, .. }) => {
                let prize = defender.map_or(0, |defender| {
                    let odds = Contest::between(soldier.kind, defender.kind).odds();
                    let danger = FURTHEST.saturating_sub(2 * self.route(defender).onward(to));
                    (worth(defender) - nearness(danger)) * i32::from(odds.kills) / 1_296
                });
                prize + nearness(self.route(soldier).by_way_of(to))
            }
            Legal::Hold(square, man) => nearness(self.route(man).onward(square) + 2 * TURN),
            _ => 0,
        }
    }

    /// Each archer who can reach him kills one time in six.
    fn worth_at(&self, soldier: Soldier, square: Square) -> i32 {
        (0..self.route(soldier).bows(square)).fold(worth(soldier), |worth, _| worth * 5 / 6)
    }

    fn route(&self, soldier: Soldier) -> &Routes<'_> {
        &self.routes[soldier.side][usize::from(soldier.kind != Kind::Horse)]
    }

    fn sign(&self, side: Colour) -> i32 {
        if side == self.side { 1 } else { -1 }
    }
}

fn worth(soldier: Soldier) -> i32 {
    let man = match soldier.kind {
        Kind::Horse => 100,
        Kind::Archer => 70,
        Kind::Foot => 50,
    };
    man + if soldier.general { 200 } else { 0 }
}

/// Each way that an order can fall out: its chance, and faces that bring it about.
fn outcomes(order: &Legal) -> Vec<(i32, Vec<u16>)> {
    let Legal::Move(Stride { soldier, to, defender, .. }) = *order else { return vec![(CERTAIN, Vec::new())] };
    let fights = match defender.map(|defender| Contest::between(soldier.kind, defender.kind).odds()) {
        Some(odds) => vec![
            (odds.kills, vec![SIX, SIX], true),
            (odds.is_slain, vec![1, 1, SIX, SIX], false),
            (odds.drives_back, vec![1, 1, 1, 1], true),
        ],
        None => vec![(1_296, Vec::new(), true)],
    };
    let mut outcomes = Vec::new();
    for (chance, faces, arrives) in fights {
        let chance = i32::from(chance);
        if arrives && in_contact(soldier.side, to) {
            outcomes.extend([(chance, [&faces[..], &[SIX]].concat()), (5 * chance, [&faces[..], &[1]].concat())]);
        } else {
            outcomes.push((6 * chance, faces));
        }
    }
    outcomes
}

#[cfg(test)]
mod tests {
    use crate::notation::Level;
    use crate::rules::Seat;
    use crate::tests::{Luck, play};

    fn choice(white: &str, black: &str) -> String {
        let file = format!("Rules: chessboard-war\nFirst: white\nPlace: white {white}\nPlace: black {black}\n");
        play(&file).state.think(Seat(0), Level::Hard, &mut Luck::new("search").0).unwrap()
    }

    #[test]
    fn it_takes_the_fight_with_the_better_odds() {
        assert_eq!(choice("horse i9", "horse g11, foot k11"), "i9xk11");
    }

    #[test]
    fn it_rides_down_a_man_who_is_about_to_challenge() {
        assert_eq!(choice("horse j5 i10", "foot j3"), "j5xj3");
    }

    #[test]
    fn it_challenges_when_it_can() {
        let order = choice("horse i15 a2 b2", "foot a17");
        assert!(order.starts_with("i15") && order.ends_with("17"), "{order}");
    }
}
