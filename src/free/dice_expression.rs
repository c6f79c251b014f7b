//! The dice of one roll, and its modifier: `3d6+2`, `2d6+d4-1`.

use serde::{Deserialize, Serialize};

use super::dice_term::{D66, DieKind, MOST_DICE, Scoring, Term};
use super::roll_result::RollResult;
use crate::dice::Dice;
use crate::reason::{Reason, reason};

const MOST_TERMS: usize = 10;
pub const LARGEST_MODIFIER: u32 = 10_000;
/// What the most dice can make. Stakes are checked total by total, so multiplying may go no further.
const LARGEST_SCORE: i64 = 128_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiceExpression {
    terms: Vec<Term>,
    modifier: i32,
}

impl DiceExpression {
    pub fn new(terms: Vec<Term>, modifier: i32) -> Result<Self, Reason> {
        if !(1..=MOST_TERMS).contains(&terms.len()) || modifier.unsigned_abs() > LARGEST_MODIFIER {
            return Err(too_long());
        }
        terms.iter().try_for_each(Term::check)?;
        let size = |term: &Term| term.bounds().0.abs().max(term.bounds().1.abs());
        if terms.iter().map(|term| u32::from(term.count)).sum::<u32>() > MOST_DICE {
            Err(reason!("roll.how_many", most = MOST_DICE))
        } else if terms.iter().any(|term| term.die == D66) && terms != [Term::new(1, D66)] {
            Err(reason!("roll.d66_alone"))
        } else if terms.iter().map(Term::most_dice).sum::<u32>() > MOST_DICE {
            Err(reason!("roll.how_many_thrown", most = MOST_DICE))
        } else if terms.iter().map(size).sum::<i64>() > LARGEST_SCORE {
            Err(reason!("roll.too_large", most = LARGEST_SCORE))
        } else {
            Ok(Self { terms, modifier })
        }
    }

    pub fn die(sides: u16) -> Self {
        Self { terms: vec![Term::new(1, DieKind::Sided(sides))], modifier: 0 }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn modifier(&self) -> i32 {
        self.modifier
    }

    /// `more` is added to the modifier.
    pub fn throw(&self, dice: &mut dyn Dice, more: i32) -> RollResult {
        RollResult::new(self.terms.iter().map(|term| term.throw(dice)).collect(), self.modifier + more)
    }

    /// The lowest total and the highest.
    pub fn bounds(&self) -> (i32, i32) {
        let bounds = self.terms.iter().map(Term::bounds);
        let (least, most) = bounds.fold((0, 0), |(least, most), (low, high)| (least + low, most + high));
        (least as i32 + self.modifier, most as i32 + self.modifier)
    }

    /// Every total that an outcome may be given for, lowest first.
    pub fn totals(&self) -> Vec<i32> {
        let (least, most) = self.bounds();
        (least..=most).filter(|total| !self.has_d66() || (1..=6).contains(&((total - self.modifier) % 10))).collect()
    }

    /// Whether the dice pass over a total: `2d6x10` never makes 25, nor `d6!` 6.
    pub fn skips(&self, total: i32) -> bool {
        let score = total - self.modifier;
        let [term] = self.terms[..] else { return false };
        let factor = i32::from(term.factor);
        let sides = term.die.sides();
        let is_one_exploding = term.count == 1 && term.scoring == Scoring::Sum && term.explodes_from == Some(sides);
        score % factor != 0 || (is_one_exploding && score / factor % i32::from(sides) == 0 && total < self.bounds().1)
    }

    pub fn is_in_version_1(&self) -> bool {
        self.terms.iter().all(Term::is_in_version_1)
    }

    pub fn has_d66(&self) -> bool {
        self.terms.iter().any(|term| term.die == D66)
    }
}

pub fn too_long() -> Reason {
    reason!("roll.too_long", terms = MOST_TERMS, most = LARGEST_MODIFIER)
}
