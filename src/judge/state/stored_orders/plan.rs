//! A plan: a queue of orders and marches.

use serde::{Deserialize, Serialize};

use super::square_move::parse_square_move;
use crate::engine::{GameState, JudgedGame};
use crate::notation::{Leg, Square, Task};
use crate::reason::Reason;
use crate::rules::{Scene, Seat};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan(pub Vec<Leg>);

impl Plan {
    /// The order that it calls for now, which may not be legal.
    pub fn next(&self, state: &GameState, seat: Seat) -> Option<Result<String, Reason>> {
        self.due_leg(state, seat).map(|leg| order_for(leg, state, seat))
    }

    /// The first. But between a turn's several moves a leg that cannot go on waits, and marches go side by side.
    pub fn due_leg(&self, state: &GameState, seat: Seat) -> Option<&Leg> {
        if !state.judged().is_some_and(JudgedGame::is_between_moves) {
            return self.0.first();
        }
        let can_go_on = |leg: &&Leg| order_for(leg, state, seat).is_ok_and(|order| state.spell(seat, &order).is_ok());
        let mut goals = Vec::new();
        for leg in &self.0 {
            let Task::March { from, to } = leg.task else { break };
            // One that begins where an earlier one ends is the same piece's.
            if !goals.contains(&from) && can_go_on(&leg) {
                return Some(leg);
            }
            goals.push(to);
        }
        self.0.first().filter(can_go_on)
    }

    /// Whether what it calls for now is to be done whatever the enemy does.
    pub fn is_regardless(&self) -> bool {
        self.0.first().is_some_and(|leg| leg.is_regardless)
    }

    /// Keeps up with one step of the game. `own_order` made that step, if it was the owner's, from this plan or not.
    /// Gives the pieces that have fallen with orders still to come, which are dropped.
    pub fn keep_up(
        &mut self,
        before: &Scene,
        after: &Scene,
        side: &str,
        own_order: Option<(Seat, &str)>,
    ) -> Vec<String> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let survivors = after.roll_call();
        let mut fallen = Vec::new();
        let mut moved = Vec::new();
        for piece in before.roll_call().into_iter().filter(|piece| piece.actor.side == side) {
            let now = survivors.iter().find(|other| other.actor.id == piece.actor.id);
            match now.filter(|now| now.figures > 0 || piece.figures == 0) {
                None => fallen.push((self.legs_of(&piece.at), piece.at)),
                Some(now) if now.at != piece.at => moved.push((piece.at, &now.at)),
                Some(_) => {}
            }
        }
        let is_first_done = own_order.is_some_and(|(seat, order)| self.follow(before, seat, order));
        fallen.retain(|(legs, _)| legs.iter().any(|leg| *leg > 0 || !is_first_done));
        let mut places = 0..;
        self.0.retain(|_| {
            let place = places.next().unwrap_or_default();
            !(is_first_done && place == 0) && fallen.iter().all(|(legs, _)| !legs.contains(&place))
        });
        for (old_place, new_place) in moved {
            self.march_on_from(&old_place, new_place);
        }
        fallen.into_iter().map(|(_, at)| at).collect()
    }

    /// Says whether the order was the whole of the first leg.
    fn follow(&mut self, before: &Scene, seat: Seat, order: &str) -> bool {
        match (self.0.first_mut().map(|leg| &mut leg.task), parse_square_move(order)) {
            (Some(Task::Order(next)), _) => before.is_same(seat, next, order),
            (Some(Task::March { from, to }), Some((left, reached, is_attack)))
                if left == *from && (!is_attack || reached == *to) =>
            {
                *from = reached;
                from == to
            }
            _ => false,
        }
    }

    /// A marcher who has been driven back, or moved by another order, is still the one who marches.
    fn march_on_from(&mut self, old_place: &str, new_place: &str) {
        let Some(&first) = self.legs_of(old_place).first() else { return };
        if let (Task::March { from, to }, Ok((_, square))) = (&mut self.0[first].task, Square::parse(new_place)) {
            *from = square;
            if from == to {
                self.0.remove(first);
            }
        }
    }

    /// The places in the queue of those legs that are for the piece which is now on this square, or has this name.
    fn legs_of(&self, piece: &str) -> Vec<usize> {
        let mut piece = piece.to_owned();
        let mut legs = Vec::new();
        for (place, leg) in self.0.iter().enumerate() {
            let Some((from, to)) = piece_before_and_after(&leg.task) else { continue };
            if from.eq_ignore_ascii_case(&piece) {
                legs.push(place);
                piece = to;
            } else if to.eq_ignore_ascii_case(&piece) {
                // From here on, that square is another piece's.
                break;
            }
        }
        legs
    }
}

fn order_for(leg: &Leg, state: &GameState, seat: Seat) -> Result<String, Reason> {
    match leg.task {
        Task::Order(ref order) => Ok(order.clone()),
        Task::March { from, to } => {
            let next = state.require_judged().and_then(|game| game.march(seat, from, to));
            next.map(|next| format!("{from}-{next}"))
        }
    }
}

/// What the task's one piece is called before it and after it: two squares, or its name twice.
fn piece_before_and_after(task: &Task) -> Option<(String, String)> {
    match task {
        Task::March { from, to } => Some((from.to_string(), to.to_string())),
        Task::Order(order) => match (parse_square_move(order), order.split_once(':')) {
            (Some((from, to, _)), _) => Some((from.to_string(), to.to_string())),
            (None, Some((name, rest))) if !rest.contains(':') => Some((name.to_owned(), name.to_owned())),
            _ => None,
        },
    }
}
