//! The size of an army: how many men it has of each kind.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize, Serializer};

use super::piece_stats::{Figures, Kind, KindName, MAX_KINDS, Troop};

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

    /// The first kind of which there are more than `limit` allows.
    pub fn excess_over(self, limit: Self, figures: &Figures) -> Option<Kind> {
        figures.kinds().find(|kind| self[*kind] > limit[*kind])
    }

    pub fn by_name(self, figures: &Figures) -> StrengthByName {
        StrengthByName(figures.kinds().map(|kind| (figures[kind].name.clone(), self[kind])).collect())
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

/// For events and templates, which see `{"horse": 12, "foot": 4, "archer": 3}`.
#[derive(Clone, Debug, PartialEq)]
pub struct StrengthByName(Vec<(KindName, u16)>);

impl Serialize for StrengthByName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, count)| (name, count)))
    }
}
