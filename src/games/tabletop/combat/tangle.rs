//! Who fights whom. All who touch, or touch somebody who does, are in one tangle, which may be several combats.

use std::cmp::Reverse;

use crate::games::tabletop::position::Battle;
use crate::games::tabletop::unit::UnitId;
use crate::games::tabletop::variant::{Variant, Version};
use crate::rules::seat::{ByColour, Colour};

/// Two units that each have more than so many bases against the other fight a combat of their own.
const FEW_BASES: u16 = 2;

/// A unit, and how many of its men are in the combat.
#[derive(Clone, Copy)]
pub struct Party {
    pub id: UnitId,
    pub men: u16,
}

/// The strongest of each side first.
pub type Combat = ByColour<Vec<Party>>;
/// Two units that touch.
type Front = ByColour<Party>;

impl Battle {
    pub fn combats(&self) -> Vec<Combat> {
        if self.variant == Variant::HundredYears && self.version >= Version::Two {
            return self.separate_combats();
        }
        let mut tangles = Vec::new();
        let mut seen = Vec::new();
        for id in 0..self.units.len() {
            if seen.contains(&id) || !self.is_engaged(id) {
                continue;
            }
            let mut all = vec![id];
            let mut next = 0;
            while let Some(&one) = all.get(next) {
                let fresh: Vec<_> = self.foes(one).filter(|foe| !all.contains(foe)).collect();
                all.extend(fresh);
                next += 1;
            }
            tangles.push(self.in_order(all.iter().map(|&id| Party { id, men: self.units[id].strength }).collect()));
            seen.extend(all);
        }
        tangles
    }

    /// The men that each of two units sets against the other.
    pub fn front(&self, white: UnitId, black: UnitId) -> Front {
        let party = |id: UnitId, foe: UnitId| Party {
            id,
            men: self.men_against(id).into_iter().find(|(other, _)| *other == foe).map_or(0, |(_, men)| men),
        };
        ByColour { white: party(white, black), black: party(black, white) }
    }

    /// Each broad front is a combat. The narrow ones fight together wherever they share a unit.
    fn separate_combats(&self) -> Vec<Combat> {
        let touching =
            self.force(Colour::White).flat_map(|(white, _)| self.foes(white).map(move |black| (white, black)));
        let is_broad = |party: Party| party.men > FEW_BASES * self.units[party.id].troops.base;
        let fronts = touching.map(|(white, black)| self.front(white, black));
        let (broad, mut narrow): (Vec<_>, Vec<_>) =
            fronts.partition(|front| is_broad(front.white) && is_broad(front.black));
        let mut combats: Vec<_> =
            broad.into_iter().map(|front| self.in_order(vec![front.white, front.black])).collect();
        while !narrow.is_empty() {
            let first = narrow.remove(0);
            let mut parties = vec![first.white, first.black];
            let shares_a_unit = |front: &Front, parties: &[Party]| {
                parties.iter().any(|party| party.id == front.white.id || party.id == front.black.id)
            };
            while let Some(index) = narrow.iter().position(|front| shares_a_unit(front, &parties)) {
                let front = narrow.remove(index);
                for more in [front.white, front.black] {
                    match parties.iter_mut().find(|party| party.id == more.id) {
                        Some(party) => party.men += more.men,
                        None => parties.push(more),
                    }
                }
            }
            combats.push(self.in_order(parties));
        }
        combats.retain(|combat| !combat.white.is_empty() && !combat.black.is_empty());
        combats
    }

    fn in_order(&self, mut parties: Vec<Party>) -> Combat {
        parties.retain(|party| party.men > 0);
        parties
            .sort_by_key(|party| (Reverse(u32::from(party.men) * u32::from(self.units[party.id].tag.worth)), party.id));
        ByColour::new(|side| parties.iter().copied().filter(|party| self.units[party.id].side() == side).collect())
    }
}
