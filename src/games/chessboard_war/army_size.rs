//! The size of an army: how many men it has of each kind.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::piece_stats::{Figures, Kind, KindFacts, MAX_KINDS, Troop};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strength([u16; MAX_KINDS]);

impl Strength {
    pub fn full(figures: &Figures) -> Self {
        Self::from_table(figures, |troop| troop.in_full_army)
    }

    pub fn skirmish(figures: &Figures) -> Self {
        Self::from_table(figures, |troop| troop.in_skirmish)
    }

    fn from_table(figures: &Figures, count: impl Fn(&Troop) -> u16) -> Self {
        let mut strength = Self::default();
        for kind in figures.kinds() {
            strength[kind] = count(&figures[kind]);
        }
        strength
    }

    pub fn total(self) -> usize {
        self.0.into_iter().map(usize::from).sum()
    }

    /// With no more of any kind than `limit` has.
    pub fn within(self, limit: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].min(limit.0[index])))
    }

    /// The first kind of which there are more than `limit` allows.
    pub fn excess_over(self, limit: Self, figures: &Figures) -> Option<Kind> {
        figures.kinds().find(|kind| self[*kind] > limit[*kind])
    }

    pub fn by_name(self, figures: &Figures) -> StrengthByName {
        let other = |kind: Kind| Count { count: self[kind], kind: figures.facts_of(kind) };
        StrengthByName {
            horse: self[Kind::HORSE],
            foot: self[Kind::FOOT],
            archer: self[Kind::ARCHER],
            others: figures.kinds().filter(|kind| !kind.is_usual()).map(other).collect(),
        }
    }
}

impl FromIterator<Kind> for Strength {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        let mut strength = Self::default();
        for kind in kinds {
            strength[kind] = strength[kind].saturating_add(1);
        }
        strength
    }
}

impl Index<Kind> for Strength {
    type Output = u16;

    fn index(&self, kind: Kind) -> &u16 {
        &self.0[kind.index()]
    }
}

impl IndexMut<Kind> for Strength {
    fn index_mut(&mut self, kind: Kind) -> &mut u16 {
        &mut self.0[kind.index()]
    }
}

/// For events and templates.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StrengthByName {
    horse: u16,
    foot: u16,
    archer: u16,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Count>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Count {
    count: u16,
    #[serde(flatten)]
    kind: KindFacts,
}
