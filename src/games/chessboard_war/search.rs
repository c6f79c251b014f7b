//! The bot's look-ahead: expectimax over the most promising moves, with every fight and challenge weighed
//! at its exact odds. Arrows are not followed one by one; a man within bowshot is just worth less.

use std::cmp::Reverse;

use super::battlefield::{Battlefield, Soldier};
use super::bot_routes::{Routes, RoutesByKind, TURN_COST};
use super::melee::ALL_THROWS;
use super::order::{Legal, LegalMove, Order};
use super::position::{ChessboardWar, Phase, Stage};
use super::regions::touches_enemy_king;
use super::{bot, legal_orders, play};
use crate::dice::{Dice, TableDice};
use crate::notation::Square;
use crate::rules::Events;
use crate::rules::search::{Budget, Effort, iterative_deepening};
use crate::rules::seat::{ByColour, Colour};

/// Values are in hundredths of a knight.
const VICTORY: i32 = 3_000;
/// Added to a General's own worth.
const WORTH_OF_COMMAND: i32 = 200;
/// For each unit of a route's cost, to the man who is nearest the enemy King and to the next.
const LEADER_WEIGHT: i32 = 3;
const FOLLOWER_WEIGHT: i32 = 1;
/// A route that costs more is as good as none.
const MAX_ROUTE_COST: u32 = 25 * TURN_COST;
/// How many orders are tried now, and how many at each later step.
const FIRST_ORDERS: usize = 12;
const LATER_ORDERS: usize = 4;
/// The chances of an order's outcomes add up to this: a fight's four dice, and a challenge's one.
const CERTAIN: i32 = 6 * ALL_THROWS as i32;
/// An outcome as unlikely as this is valued as it stands.
const UNLIKELY: i32 = CERTAIN / 40;

pub fn choose(game: &ChessboardWar, side: Colour, effort: Effort, random: &mut dyn Dice) -> Option<Order> {
    let is_choice_of_move = match game.phase() {
        None => false,
        Some(Phase::VolleyOrMove) => !game.field.can_shoot(side),
        Some(Phase::Move | Phase::ExtraMove(_)) => true,
    };
    if !is_choice_of_move {
        return bot::choose(game, side, random);
    }
    let search = Search::new(game, side);
    // The longer nothing falls, the more it just presses on, for a lull ends in a draw.
    let impatience = 1 + i32::from(game.lull) / 4;
    let mut candidates = Vec::new();
    for order in search.promising_orders(game, side, FIRST_ORDERS) {
        let bias = impatience * search.estimate(&order) / 16 + i32::from(random.roll(6));
        candidates.push((order, bias));
    }
    let budget = Budget(effort.pick(300, 3_000));
    let best = iterative_deepening(candidates, budget, |order, depth, _, budget| {
        search.expected_value(game, order, depth, budget)
    })?;
    Some(Order::from(&best))
}

struct Search<'a> {
    side: Colour,
    /// As it is before the search.
    field: &'a Battlefield,
    /// Found once, since that is slow and a few moves change them little.
    routes: ByColour<RoutesByKind<'a>>,
    /// Values are gains on this, so that a victory is worth as much to the stronger side.
    starting_value: i32,
}

impl<'a> Search<'a> {
    fn new(game: &'a ChessboardWar, side: Colour) -> Self {
        let field = &game.field;
        let routes = ByColour::new(|side| RoutesByKind::new(field, side));
        let mut search = Self { side, field, routes, starting_value: 0 };
        search.starting_value = search.static_value(game);
        search
    }

    /// `None` if the budget runs out.
    fn expected_value(&self, game: &ChessboardWar, order: &Legal, depth: u8, budget: &mut Budget) -> Option<i32> {
        let mut sum = 0;
        for (chance, faces) in outcomes(self.field, order) {
            budget.spend()?;
            let mut after = game.clone();
            play::apply(&mut after, order.clone(), &mut TableDice::new(&faces), &mut Events::unwanted());
            let depth = if chance > UNLIKELY { depth } else { 0 };
            sum += chance * self.value(&after, depth, budget)?;
        }
        Some(sum / CERTAIN)
    }

    fn value(&self, game: &ChessboardWar, depth: u8, budget: &mut Budget) -> Option<i32> {
        let now = self.static_value(game);
        let Some(mover) = game.side_to_act().filter(|_| depth > 0) else { return Some(now) };
        let sign = self.sign(mover);
        let mut best = None;
        for order in self.promising_orders(game, mover, LATER_ORDERS) {
            best = best.max(Some(sign * self.expected_value(game, &order, depth - 1, budget)?));
        }
        // What comes later counts for less, or it would put off for ever what it could as well do next turn.
        Some(best.map_or(now, |best| now + (sign * best - now) * 7 / 8))
    }

    fn static_value(&self, game: &ChessboardWar) -> i32 {
        if let Stage::KingSlain { by } = game.stage {
            return self.sign(by) * VICTORY;
        }
        self.army_value(game, self.side) - self.army_value(game, !self.side) - self.starting_value
    }

    /// What its men are worth, less for the way that its two foremost have still to go.
    fn army_value(&self, game: &ChessboardWar, side: Colour) -> i32 {
        let mut worth = 0;
        let mut leader = MAX_ROUTE_COST;
        let mut follower = MAX_ROUTE_COST;
        for (square, soldier) in game.field.soldiers(side) {
            worth += self.worth_at(soldier, square);
            let cost = self.routes(soldier).cost_from(square);
            follower = follower.min(cost.max(leader));
            leader = leader.min(cost);
        }
        worth - LEADER_WEIGHT * leader as i32 - FOLLOWER_WEIGHT * follower as i32
    }

    /// The best moves by [`Search::estimate`], and the chance to decline an extra or a spare one.
    fn promising_orders(&self, game: &ChessboardWar, side: Colour, most: usize) -> Vec<Legal> {
        let mut moves = legal_orders::moves(game, side);
        moves.sort_by_cached_key(|made| Reverse(self.estimate_move(made)));
        let mut orders: Vec<_> = moves.into_iter().take(most).map(Legal::Move).collect();
        if let Some(Phase::ExtraMove(square)) = game.phase()
            && let Some(soldier) = game.field.soldier(square)
        {
            orders.push(Legal::Hold(square, soldier));
        }
        orders.extend(game.has_moves_to_spare().then_some(Legal::Pass(side)));
        orders
    }

    /// A rough guess at an order's value, with no looking ahead.
    fn estimate(&self, order: &Legal) -> i32 {
        match order {
            Legal::Move(made) => self.estimate_move(made),
            Legal::Hold(square, soldier) => -weighted(self.routes(*soldier).cost_from(*square) + 2 * TURN_COST),
            Legal::Pass(_) => -weighted(MAX_ROUTE_COST),
            _ => 0,
        }
    }

    /// From how near it brings a challenge, and whom it may kill.
    fn estimate_move(&self, &LegalMove { soldier, to, defender, .. }: &LegalMove) -> i32 {
        let prize = defender.map_or(0, |defender| {
            let odds = self.field.attack(soldier, defender, to).odds();
            let danger = MAX_ROUTE_COST.saturating_sub(2 * self.routes(defender).cost_from(to));
            (self.worth(defender) + weighted(danger)) * i32::from(odds.kills) / i32::from(ALL_THROWS)
        });
        prize - weighted(self.routes(soldier).cost_through(to))
    }

    /// Each face with which an archer could kill him costs a sixth.
    fn worth_at(&self, soldier: Soldier, square: Square) -> i32 {
        (0..self.routes(soldier).archers_covering(square)).fold(self.worth(soldier), |worth, _| worth * 5 / 6)
    }

    fn worth(&self, soldier: Soldier) -> i32 {
        let worth = self.field.troop(soldier).worth_to_bot();
        if soldier.is_general { worth + WORTH_OF_COMMAND } else { worth }
    }

    fn routes(&self, soldier: Soldier) -> &Routes<'a> {
        &self.routes[soldier.side][soldier.kind]
    }

    fn sign(&self, side: Colour) -> i32 {
        if side == self.side { 1 } else { -1 }
    }
}

/// A route's cost on the scale of values.
fn weighted(cost: u32) -> i32 {
    LEADER_WEIGHT * cost as i32
}

/// Each way that an order can fall out: its chance, and faces that bring it about.
fn outcomes(field: &Battlefield, order: &Legal) -> Vec<(i32, Vec<u16>)> {
    let Legal::Move(LegalMove { soldier, to, defender, .. }) = *order else { return vec![(CERTAIN, Vec::new())] };
    let fights = match defender.map(|defender| field.attack(soldier, defender, to).odds()) {
        Some(odds) => vec![
            (odds.kills, vec![6, 6], true),
            (odds.is_slain, vec![1, 1, 6, 6], false),
            (odds.drives_back, vec![1, 1, 1, 1], true),
        ],
        None => vec![(ALL_THROWS, Vec::new(), true)],
    };
    let losing_faces = i32::from(field.figures().score_to_slay_king) - 1;
    let mut outcomes = Vec::new();
    for (chance, faces, arrives) in fights {
        let chance = i32::from(chance);
        if arrives && touches_enemy_king(field.board(), soldier.side, to) {
            outcomes.push(((6 - losing_faces) * chance, [&faces[..], &[6]].concat()));
            outcomes.push((losing_faces * chance, [&faces[..], &[1]].concat()));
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
    use crate::tests::{SeededRng, play};

    fn choice(white: &str, black: &str) -> String {
        let file = format!("Rules: chessboard-war\nFirst: white\nPlace: white {white}\nPlace: black {black}\n");
        play(&file).state.judged().unwrap().think(Seat(0), Level::Hard, &mut SeededRng::new("search").0).unwrap()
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
