//! Deployment: the default places of both sides, and the check of those that a player orders.

use super::ground::{BEFORE_WORKS, Figures, Zone};
use super::order::Posting;
use super::position::RangeBands;
use super::unit::Arm;
use crate::reason::{Reason, reason};
use crate::rules::seat::Colour;

/// The order in which the zones are filled for a side that does not choose.
const DEALING: [Zone; 4] = [Zone::Centre, Zone::Left, Zone::Right, Zone::Rear];

impl RangeBands {
    /// Puts both sides where they will stand unless they choose otherwise.
    pub(super) fn deploy_by_default(&mut self) {
        let zones = &DEALING[..self.ground.zones.len()];
        let defender = self.defender;
        let start = self.ground.start;
        let attackers = self.units.iter_mut().filter(|unit| unit.side() != defender);
        for (unit, zone) in attackers.zip(zones.iter().cycle()) {
            unit.figures[*zone] = unit.started;
            unit.band = start;
            // An ambush at melee range is a charge that has already come home.
            unit.inside = start < BEFORE_WORKS;
            unit.this_turn.charging = unit.inside;
        }

        let (mut whole, mut divided): (Vec<_>, Vec<_>) = (0..self.units.len())
            .filter(|index| self.units[*index].side() == defender)
            .partition(|index| self.units[*index].tag.arm != Arm::Gun);
        divided.extend(whole.split_off(whole.len() - whole.len() % zones.len()));
        for (index, zone) in whole.into_iter().zip(zones.iter().cycle()) {
            self.units[index].figures[*zone] = self.units[index].started;
        }
        for index in divided {
            for _ in 0..self.units[index].started {
                let weakest = zones.iter().copied().min_by_key(|zone| self.figures_in(defender, *zone));
                self.units[index].figures[weakest.unwrap_or(Zone::Centre)] += 1;
            }
        }
    }

    pub(super) fn check_deployment(&self, side: Colour, postings: &[Posting]) -> Result<Vec<(usize, Figures)>, Reason> {
        let mut posted: Vec<(usize, Figures)> = Vec::new();
        for posting in postings {
            let index = self.unit_named(&posting.unit, Some(side))?;
            if posted.iter().any(|(earlier, _)| *earlier == index) {
                return Err(reason!("range-bands.posted_twice", at = posting.unit));
            }
            posted.push((index, self.figures_posted(index, posting)?));
        }
        let forgotten = self.force(side).filter(|(index, _)| !posted.iter().any(|(named, _)| named == index));
        let forgotten: Vec<_> = forgotten.map(|(_, unit)| &unit.tag.name).collect();
        if !forgotten.is_empty() {
            return Err(reason!("range-bands.not_posted", forgotten));
        }

        let units_in = |zone: Zone| posted.iter().filter(|(_, figures)| figures[zone] > 0).count();
        let zones = &self.ground.zones;
        if side == self.defender {
            let figures: usize = posted.iter().map(|(_, figures)| usize::from(figures.total())).sum();
            if let Some(zone) = zones.iter().find(|zone| units_in(**zone) == 0 && figures >= zones.len()) {
                return Err(reason!("range-bands.empty_zone", zone));
            }
        } else {
            let least = posted.len() / zones.len();
            let most = posted.len().div_ceil(zones.len());
            if let Some(zone) = zones.iter().find(|zone| !(least..=most).contains(&units_in(**zone))) {
                return Err(reason!("range-bands.uneven", zone, has = units_in(*zone), least, most));
            }
        }
        Ok(posted)
    }

    pub(super) fn figures_posted(&self, index: usize, posting: &Posting) -> Result<Figures, Reason> {
        let unit = &self.units[index];
        let at = &posting.unit;
        let count = |figures: Option<u8>| figures.unwrap_or(unit.started);
        let posted: usize = posting.places.iter().map(|(figures, _)| usize::from(count(*figures))).sum();
        if !self.defends(unit) && posting.places.len() > 1 {
            return Err(reason!("range-bands.attackers_never_split", at, unit = unit.tag.name));
        }
        if posted != usize::from(unit.started) {
            return Err(reason!("range-bands.wrong_count", at, unit = unit.tag.name, posted, has = unit.started));
        }
        let mut figures = Figures::default();
        for (number, zone) in &posting.places {
            self.ground.require_zone(*zone)?;
            figures[*zone] += count(*number);
        }
        Ok(figures)
    }

    /// One unit with a figure for each zone can deploy in only one way.
    pub(super) fn has_choice_of_deployment(&self) -> bool {
        let strengths: Vec<_> = self.force(self.defender).map(|(_, unit)| usize::from(unit.strength())).collect();
        strengths != [self.ground.zones.len()]
    }

    /// A side's present places, as it would write them.
    pub(super) fn postings(&self, side: Colour) -> Vec<Posting> {
        let posting = |name: &str, figures: Figures| {
            let is_split = figures.zones().count() > 1;
            let places = figures.zones().map(|zone| (is_split.then_some(figures[zone]), zone)).collect();
            Posting { unit: name.to_ascii_lowercase(), places }
        };
        self.force(side).map(|(_, unit)| posting(&unit.tag.name, unit.figures)).collect()
    }
}
