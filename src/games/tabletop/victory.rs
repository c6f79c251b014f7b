//! Who holds each objective, and who has won.

use std::cmp::Ordering;

use super::position::{Battle, Margin};
use crate::rules::Outcome;
use crate::rules::seat::{ByColour, Colour};

impl Battle {
    /// The side with the greater worth in a place.
    pub fn occupier(&self, place: usize) -> Option<Colour> {
        let feature = &self.ground.features[place];
        let worth = ByColour::new(|side| {
            let inside = self.force(side).filter(|(_, unit)| feature.holds(unit.place()));
            inside.map(|(_, unit)| i64::from(unit.worth())).sum::<i64>()
        });
        leader(worth.white - worth.black)
    }

    /// Passes each objective to its occupier. Gives the places that have changed hands, and to whom.
    pub fn take_objectives(&mut self) -> Vec<(usize, Colour)> {
        let mut taken = Vec::new();
        for index in 0..self.objectives.len() {
            let objective = self.objectives[index];
            if let Some(side) = self.occupier(objective.place).filter(|side| objective.holder != Some(*side)) {
                self.objectives[index].holder = Some(side);
                taken.push((objective.place, side));
            }
        }
        taken
    }

    pub fn points(&self, side: Colour) -> u32 {
        self.objectives
            .iter()
            .filter(|objective| objective.holder == Some(side))
            .map(|objective| objective.points)
            .sum()
    }

    /// `None` while both sides have troops.
    pub fn outcome_by_ruin(&self) -> Option<Outcome> {
        let left = ByColour::new(|side| i64::from(self.worth(side).0));
        (left.white == 0 || left.black == 0).then(|| decided(leader(left.white - left.black), "swept", "ruin"))
    }

    pub fn outcome_at_nightfall(&self) -> Outcome {
        let (share_lead, one_percent) = self.lead_in_shares();
        let point_lead = i64::from(self.points(Colour::White)) - i64::from(self.points(Colour::Black));
        let (lead, unit, how) = match self.objectives.len() {
            0 => (share_lead, one_percent, "outlasted"),
            1 => (point_lead, 1, "held"),
            _ => (point_lead, 1, "outscored"),
        };
        match self.margin {
            Some(Margin { side: Some(side), lead: needed }) => {
                let own_lead = if side == Colour::White { lead } else { -lead };
                match own_lead {
                    _ if own_lead >= i64::from(needed) * unit => Outcome::won(side, how),
                    ..0 => Outcome::won(!side, how),
                    _ => Outcome::won(!side, "denied"),
                }
            }
            Some(Margin { side: None, lead: needed }) => {
                decided(leader(lead).filter(|_| lead.abs() >= i64::from(needed) * unit), how, "narrow")
            }
            None if self.objectives.is_empty() => decided(leader(lead), how, "level"),
            None if self.objectives.iter().all(|objective| objective.holder.is_none()) => Outcome::drawn("unheld"),
            None if lead == 0 => decided(leader(share_lead), "outlasted", "level"),
            None => decided(leader(lead), how, "level"),
        }
    }

    /// By how much White's share of its army is greater than Black's, and what one in a hundred is in the same units.
    pub fn lead_in_shares(&self) -> (i64, i64) {
        let [(white, all_white), (black, all_black)] =
            Colour::BOTH.map(|side| self.worth(side)).map(|(left, all)| (i64::from(left), i64::from(all)));
        (100 * (white * all_black - black * all_white), all_white * all_black)
    }
}

fn decided(winner: Option<Colour>, how: &'static str, drawn: &'static str) -> Outcome {
    winner.map_or(Outcome::drawn(drawn), |side| Outcome::won(side, how))
}

fn leader(whites_lead: i64) -> Option<Colour> {
    match whites_lead.cmp(&0) {
        Ordering::Greater => Some(Colour::White),
        Ordering::Less => Some(Colour::Black),
        Ordering::Equal => None,
    }
}
