//! Looking ahead, in the ways that the games share. All of it is bounded by a count of work and
//! reckoned in whole numbers, so that one position and one whim give one order on any machine.

use std::cmp::Reverse;

use super::{Advisor, Reporter, Seat, Turn};
use crate::dice::{Dice, Digest, Stream};

/// Beyond any position's value.
pub const INFINITY: i32 = 1_000_000;
const DEEPEST: u8 = 16;
/// With more pieces than this each order is dearer to imagine, so there are fewer trials.
const USUAL_PIECES: u32 = 8;

/// How long to think. Each rule set says what that comes to.
#[derive(Clone, Copy)]
pub enum Effort {
    Brief,
    Full,
}

/// The positions that may still be looked at.
pub struct Work(pub u32);

impl Effort {
    pub fn of(self, brief: u32, full: u32) -> u32 {
        match self {
            Self::Brief => brief,
            Self::Full => full,
        }
    }
}

impl Work {
    /// `None` when it has run out.
    pub fn spend(&mut self) -> Option<()> {
        self.0.checked_sub(1).map(|left| self.0 = left)
    }
}

/// Looks one order deeper each time, until the work runs out. Each move comes with a bias, which is added
/// to its value. `value` is given a depth, and a floor at or below which it need not be exact.
pub fn deepen<M>(
    mut moves: Vec<(M, i32)>,
    mut work: Work,
    mut value: impl FnMut(&M, u8, i32, &mut Work) -> Option<i32>,
) -> Option<M> {
    moves.sort_by_key(|(_, bias)| Reverse(*bias));
    'deeper: for depth in (0..DEEPEST).take(if moves.len() > 1 { usize::MAX } else { 0 }) {
        let mut best = -INFINITY;
        // The best so far is kept in front, so a pass that is cut short still counts.
        for index in 0..moves.len() {
            let (made, bias) = &moves[index];
            let Some(score) = value(made, depth, best - bias, &mut work).map(|value| value + bias) else {
                break 'deeper;
            };
            if score > best {
                best = score;
                moves[..=index].rotate_right(1);
            }
        }
    }
    moves.into_iter().next().map(|(made, _)| made)
}

/// For a game with too many outcomes to list: each order is played on many times, with imagined dice.
pub struct Trials {
    pub rounds: u32,
    /// How many further orders each trial plays, by [`Rules::advise`].
    pub horizon: u32,
}

impl Trials {
    /// The first of `orders` stands unless another does better by more than luck would explain.
    pub fn choose<R: Advisor + Reporter>(
        self,
        game: &R,
        seat: Seat,
        orders: Vec<R::Order>,
        whim: &mut dyn Dice,
    ) -> Option<R::Order> {
        let posts = game.roll_call();
        // To win is worth both armies.
        let victory = posts.iter().map(|post| i64::from(post.worth)).sum::<i64>();
        let rounds = self.rounds * USUAL_PIECES / USUAL_PIECES.max(posts.len() as u32);
        // For each order, the sum of its gains over the first, and of their squares.
        let mut gains = vec![(0, 0); orders.len()];
        for _ in 0..if orders.len() > 1 { rounds } else { 0 } {
            // Every order meets the same luck.
            let luck = Digest(std::array::from_fn(|_| (whim.roll(256) - 1) as u8));
            let results: Vec<_> = orders.iter().map(|order| self.run(game, seat, order, luck, victory)).collect();
            for ((sum, squares), result) in gains.iter_mut().zip(&results) {
                let gain = result.zip(results[0]).map_or(0, |(this, first)| i128::from(this - first));
                (*sum, *squares) = (*sum + gain, *squares + gain * gain);
            }
        }
        let is_proved = |(sum, squares): (i128, i128)| sum > 0 && sum * sum > 2 * squares;
        let best = (0..orders.len()).filter(|index| is_proved(gains[*index])).max_by_key(|index| gains[*index].0);
        orders.into_iter().nth(best.unwrap_or(0))
    }

    fn run<R: Advisor + Reporter>(
        &self,
        game: &R,
        seat: Seat,
        order: &R::Order,
        luck: Digest,
        victory: i64,
    ) -> Option<i64> {
        let (mut game, mut dice, mut whim) = (game.clone(), Stream::new(luck), Stream::new(luck.previous_link()));
        game.apply(game.check(seat, order).ok()?, &mut dice, &mut Vec::new());
        for _ in 0..self.horizon {
            let next = match game.turn() {
                Turn::Open(seat) => Some(seat),
                Turn::Sealed(seats) => seats.first(),
                Turn::Over(_) => None,
            };
            let Some(next) = next else { break };
            game.apply(game.check(next, &game.advise(next, &mut whim)?).ok()?, &mut dice, &mut Vec::new());
        }
        let ours = &game.seats()[usize::from(seat.0)].side;
        let signed = |side: &str, worth: i64| if side == ours { worth } else { -worth };
        let result = match game.turn() {
            Turn::Over(outcome) => outcome.winner.map_or(0, |winner| signed(&winner, victory)),
            _ => 0,
        };
        Some(result + game.roll_call().iter().map(|post| signed(post.actor.side, post.worth.into())).sum::<i64>())
    }
}

/// Any one of them.
pub fn at_random<T>(items: Vec<T>, whim: &mut dyn Dice) -> Option<T> {
    let number = (0..3).fold(0, |number, _| number * 256 + usize::from(whim.roll(256) - 1));
    let index = number.checked_rem(items.len())?;
    items.into_iter().nth(index)
}
