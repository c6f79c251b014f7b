//! The ways of looking ahead that the games' bots share. All are bounded by a count of positions and
//! worked in whole numbers, so that one position and one seed give one order on any machine.

use std::cmp::Reverse;

use crate::dice::{Dice, Digest};

/// Beyond any position's value.
pub const INFINITY: i32 = 1_000_000;
const MAX_DEPTH: u8 = 16;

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
