//! Some dice of one kind, and what is done with them: `4d6kh3`, `12d6>=5`, `3d6!`, `2d6x10`.

use serde::{Deserialize, Serialize};

use super::roll_result::Handful;
use crate::dice::Dice;
use crate::reason::{Reason, reason};

pub const MOST_DICE: u32 = 500;
/// A face comes from one byte.
const MOST_SIDES: u16 = 256;
/// How often a die may explode, or be thrown again until it shows another face.
const MOST_ROUNDS: u16 = 9;
/// Wargamers mean by it two six-sided dice, read as tens and units.
pub const D66: DieKind = DieKind::Sided(66);
const AVERAGE_FACES: [i32; 6] = [2, 3, 3, 4, 4, 5];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub is_subtracted: bool,
    pub count: u16,
    pub die: DieKind,
    pub scoring: Scoring,
    pub reroll: Option<Reroll>,
    /// A die that shows this face or more adds another die.
    pub explodes_from: Option<u16>,
    pub factor: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DieKind {
    Sided(u16),
    /// A d3, read as -1, 0 and +1.
    Fudge,
    /// A d6, read as 2, 3, 3, 4, 4 and 5.
    Average,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scoring {
    Sum,
    Highest(u16),
    Lowest(u16),
    /// The number of dice that show such a face.
    Count(Faces),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Faces {
    AtLeast(u16),
    AtMost(u16),
    Exactly(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reroll {
    pub faces: Faces,
    pub is_once: bool,
}

impl Faces {
    pub fn has(self, face: u16) -> bool {
        match self {
            Self::AtLeast(least) => face >= least,
            Self::AtMost(most) => face <= most,
            Self::Exactly(only) => face == only,
        }
    }

    fn how_many_on(self, sides: u16) -> u16 {
        (1..=sides).map(|face| u16::from(self.has(face))).sum()
    }
}

impl DieKind {
    /// Of the die that is really thrown.
    pub fn sides(self) -> u16 {
        match self {
            D66 | Self::Average => 6,
            Self::Sided(sides) => sides,
            Self::Fudge => 3,
        }
    }

    fn worth(self, face: u16) -> i32 {
        match self {
            Self::Sided(_) => face.into(),
            Self::Fudge => i32::from(face) - 2,
            Self::Average => AVERAGE_FACES[usize::from(face) - 1],
        }
    }
}

impl Term {
    pub fn new(count: u16, die: DieKind) -> Self {
        Self { is_subtracted: false, count, die, scoring: Scoring::Sum, reroll: None, explodes_from: None, factor: 1 }
    }

    pub fn is_in_version_1(&self) -> bool {
        matches!(self.die, DieKind::Sided(_))
            && self.reroll.is_none()
            && self.explodes_from.is_none()
            && self.factor == 1
    }

    pub fn check(&self) -> Result<(), Reason> {
        let sides = self.die.sides();
        if !(1..=MOST_DICE).contains(&self.count.into()) {
            return Err(reason!("roll.how_many", most = MOST_DICE));
        }
        if !(2..=MOST_SIDES).contains(&sides) {
            return Err(reason!("roll.how_many_sides", most = MOST_SIDES));
        }
        let looks_at_faces =
            self.reroll.is_some() || self.explodes_from.is_some() || matches!(self.scoring, Scoring::Count(_));
        if looks_at_faces && !matches!(self.die, DieKind::Sided(_)) {
            return Err(reason!("roll.odd_dice"));
        }
        match self.scoring {
            Scoring::Highest(kept) | Scoring::Lowest(kept) if !(1..=self.count).contains(&kept) => {
                return Err(reason!("roll.how_many_kept", count = self.count));
            }
            Scoring::Highest(_) | Scoring::Lowest(_) if self.explodes_from.is_some() => {
                return Err(reason!("roll.exploding_and_kept"));
            }
            Scoring::Count(faces) if !(1..sides).contains(&faces.how_many_on(sides)) => {
                return Err(reason!("roll.no_chance", sides));
            }
            _ => {}
        }
        // With more than half of the faces, the limit on rounds would often be reached.
        if let Some(Reroll { faces, is_once }) = self.reroll {
            let most = if is_once { sides - 1 } else { sides / 2 };
            if !(1..=most).contains(&faces.how_many_on(sides)) {
                return Err(reason!("roll.which_rerolled", sides, most));
            }
        }
        match self.explodes_from {
            Some(face) if !(1..=sides / 2).contains(&Faces::AtLeast(face).how_many_on(sides)) => {
                Err(reason!("roll.which_explode", sides, most = sides / 2))
            }
            _ if self.factor == 0 => Err(reason!("roll.malformed")),
            _ => Ok(()),
        }
    }

    /// If every die is thrown again, and explodes, as often as it may.
    pub fn most_dice(&self) -> u32 {
        u32::from(self.count) * u32::from(1 + self.rounds_of_rerolls() + self.rounds_of_explosions())
    }

    fn rounds_of_rerolls(&self) -> u16 {
        self.reroll.map_or(0, |reroll| if reroll.is_once { 1 } else { MOST_ROUNDS })
    }

    fn rounds_of_explosions(&self) -> u16 {
        if self.explodes_from.is_some() { MOST_ROUNDS } else { 0 }
    }

    /// The least and the most that it can add to a total.
    pub fn bounds(&self) -> (i64, i64) {
        let count = i64::from(self.count);
        let most_dice = count * i64::from(1 + self.rounds_of_explosions());
        let lowest = i64::from(self.die.worth(1));
        let highest = i64::from(self.die.worth(self.die.sides()));
        let (low, high) = match self.scoring {
            _ if self.die == D66 => (11, 66),
            Scoring::Sum => (count * lowest, most_dice * highest),
            Scoring::Highest(kept) | Scoring::Lowest(kept) => (i64::from(kept) * lowest, i64::from(kept) * highest),
            Scoring::Count(_) => (0, most_dice),
        };
        let factor = i64::from(self.factor);
        if self.is_subtracted { (-high * factor, -low * factor) } else { (low * factor, high * factor) }
    }

    /// As at a real table: all the dice, then each round of re-rolls, then each round of explosions.
    pub fn throw(&self, dice: &mut dyn Dice) -> Handful {
        let sides = self.die.sides();
        let count = if self.die == D66 { 2 } else { self.count };
        let first: Vec<_> = (0..count).map(|_| dice.roll(sides)).collect();
        let mut standing = first.clone();
        let mut rerolls = Vec::new();
        for _ in 0..self.rounds_of_rerolls() {
            for face in standing.iter_mut().filter(|face| self.reroll.is_some_and(|it| it.faces.has(**face))) {
                let again = dice.roll(sides);
                rerolls.push((*face, again));
                *face = again;
            }
        }
        let mut round_start = 0;
        for _ in 0..self.rounds_of_explosions() {
            let explosions = standing[round_start..].iter().filter(|face| Some(**face) >= self.explodes_from).count();
            round_start = standing.len();
            standing.extend((0..explosions).map(|_| dice.roll(sides)));
        }

        let worths = |faces: &[u16]| faces.iter().map(|face| self.die.worth(*face)).collect::<Vec<_>>();
        let added = &standing[first.len()..];
        let thrown = first.iter().chain(rerolls.iter().map(|(_, again)| again)).chain(added).copied().collect();
        let mut sorted = worths(&standing);
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        let (best, successes) = match self.scoring {
            Scoring::Sum => (None, None),
            Scoring::Highest(kept) => (Some(sorted[..kept.into()].to_vec()), None),
            Scoring::Lowest(kept) => (Some(sorted[usize::from(count - kept)..].to_vec()), None),
            Scoring::Count(faces) => (None, Some(standing.iter().copied().filter(|face| faces.has(*face)).collect())),
        };
        Handful {
            is_subtracted: self.is_subtracted,
            sides,
            thrown,
            first: worths(&first),
            rerolls,
            added: added.to_vec(),
            standing: worths(&standing),
            chosen: best,
            successes,
            is_tens_and_units: self.die == D66,
            factor: self.factor,
        }
    }
}
