//! The ways of looking ahead that the games' bots share. All are bounded by a count of positions and
//! worked in whole numbers, so that one position and one seed give one order on any machine.

use std::cmp::Reverse;

use super::{Advisor, Events, Reporter, Seat, Turn};
use crate::dice::{Dice, Digest, Stream};

/// Beyond any position's value.
pub const INFINITY: i32 = 1_000_000;
const MAX_DEPTH: u8 = 16;
/// With more pieces than this each rollout costs more, so there are fewer.
const USUAL_PIECES: u32 = 8;

/// How long to think. Each rule set says what that comes to.
#[derive(Clone, Copy)]
pub enum Effort {
    Brief,
    Full,
}

impl Effort {
    pub fn pick(self, brief: u32, full: u32) -> u32 {
        match self {
            Self::Brief => brief,
            Self::Full => full,
        }
    }
}

/// How many positions may still be looked at.
pub struct Budget(pub u32);

impl Budget {
    /// `None` when it has run out.
    pub fn spend(&mut self) -> Option<()> {
        self.0 = self.0.checked_sub(1)?;
        Some(())
    }
}

/// Looks one order deeper each time, until the budget runs out. Each move comes with a bias, which is added
/// to its value. `evaluate` is given a depth, and a floor at or below which it need not be exact.
pub fn iterative_deepening<M>(
    mut moves: Vec<(M, i32)>,
    mut budget: Budget,
    mut evaluate: impl FnMut(&M, u8, i32, &mut Budget) -> Option<i32>,
) -> Option<M> {
    moves.sort_by_key(|(_, bias)| Reverse(*bias));
    if moves.len() > 1 {
        'deepening: for depth in 0..MAX_DEPTH {
            let mut best = -INFINITY;
            for index in 0..moves.len() {
                let (candidate, bias) = &moves[index];
                let Some(value) = evaluate(candidate, depth, best - bias, &mut budget) else { break 'deepening };
                if value + bias > best {
                    best = value + bias;
                    // The best so far is kept in front, so a pass that is cut short still counts.
                    moves[..=index].rotate_right(1);
                }
            }
        }
    }
    moves.into_iter().next().map(|(best, _)| best)
}

/// For a game with too many outcomes to list: each order is played on many times, with imagined dice.
pub struct Rollouts {
    pub rounds: u32,
    /// How many further orders each rollout plays, by [`Advisor::advise`].
    pub horizon: u32,
}

impl Rollouts {
    /// The first of `orders` stands unless another does better by more than luck would explain.
    pub fn choose<R: Advisor + Reporter>(
        self,
        game: &R,
        seat: Seat,
        mut orders: Vec<R::Order>,
        random: &mut dyn Dice,
    ) -> Option<R::Order> {
        if orders.len() <= 1 {
            return orders.pop();
        }
        let pieces = game.roll_call();
        // To win is worth both armies.
        let victory = pieces.iter().map(|piece| i64::from(piece.worth)).sum::<i64>();
        let rounds = self.rounds * USUAL_PIECES / USUAL_PIECES.max(pieces.len() as u32);
        let mut gains = vec![Gains::default(); orders.len()];
        for _ in 0..rounds {
            // Every order meets the same luck.
            let seed = seed(random);
            let scores: Vec<_> = orders.iter().map(|order| self.roll_out(game, seat, order, seed, victory)).collect();
            for (gains, score) in gains.iter_mut().zip(&scores) {
                if let (Some(score), Some(first)) = (score, scores[0]) {
                    gains.add(score - first);
                }
            }
        }
        let best =
            (0..orders.len()).filter(|index| gains[*index].is_significant()).max_by_key(|index| gains[*index].sum);
        orders.into_iter().nth(best.unwrap_or(0))
    }

    /// The seat's score after the order and those that follow it.
    fn roll_out<R: Advisor + Reporter>(
        &self,
        game: &R,
        seat: Seat,
        order: &R::Order,
        seed: Digest,
        victory: i64,
    ) -> Option<i64> {
        let mut game = game.clone();
        let mut dice = Stream::new(seed);
        let mut random = Stream::new(seed.previous_link());
        game.apply(game.check(seat, order).ok()?, &mut dice, &mut Events::unwanted());
        for _ in 0..self.horizon {
            let next = match game.turn() {
                Turn::Open(seat) => Some(seat),
                Turn::Sealed(seats) => seats.first(),
                Turn::Over(_) => None,
            };
            let Some(next) = next else { break };
            let order = game.advise(next, &mut random)?;
            game.apply(game.check(next, &order).ok()?, &mut dice, &mut Events::unwanted());
        }
        let ours = &game.seats()[usize::from(seat.0)].side;
        let signed = |side: &str, worth: i64| if side == ours { worth } else { -worth };
        let result = match game.turn() {
            Turn::Over(outcome) => outcome.winner.map_or(0, |winner| signed(&winner, victory)),
            _ => 0,
        };
        Some(result + game.roll_call().iter().map(|piece| signed(piece.actor.side, piece.worth.into())).sum::<i64>())
    }
}

/// How much better one order has scored than the first, over the rounds so far.
#[derive(Clone, Copy, Default)]
struct Gains {
    sum: i128,
    sum_of_squares: i128,
}

impl Gains {
    fn add(&mut self, gain: i64) {
        self.sum += i128::from(gain);
        self.sum_of_squares += i128::from(gain).pow(2);
    }

    fn is_significant(self) -> bool {
        self.sum > 0 && self.sum.pow(2) > 2 * self.sum_of_squares
    }
}

/// For a stream of imagined dice that can be thrown more than once.
pub fn seed(random: &mut dyn Dice) -> Digest {
    Digest(std::array::from_fn(|_| (random.roll(256) - 1) as u8))
}

/// Any one of them.
pub fn pick_at_random<T>(items: Vec<T>, random: &mut dyn Dice) -> Option<T> {
    let number = (0..3).fold(0, |number, _| number * 256 + usize::from(random.roll(256) - 1));
    let index = number.checked_rem(items.len())?;
    items.into_iter().nth(index)
}
