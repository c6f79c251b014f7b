//! Moves one ship until her move ends, or she rams, strikes ground or leaves the table.

use super::sea::{self, Ground, Sea};
use super::ship::ShipId;
use crate::rules::geometry::{Hand, Inches, Pose, Segment};

/// What ends a move before its time.
#[derive(Clone, Debug, PartialEq)]
pub enum Mishap {
    /// More than one, if she meets them at the same instant.
    Rams(Vec<ShipId>),
    Strikes(Ground),
    Leaves,
}

/// A move in progress. The check rehearses it, and the play repeats it.
pub struct Movement {
    ship: ShipId,
    /// Where this straight leg began. Measuring from it, a pause to fire adds no rounding.
    leg: Pose,
    run: Inches,
    pub sailed: Inches,
    pub mishap: Option<Mishap>,
}

impl Movement {
    pub fn new(sea: &Sea, ship: ShipId) -> Self {
        Self::starting_at(sea[ship].pose, ship)
    }

    pub fn starting_at(leg: Pose, ship: ShipId) -> Self {
        Self { ship, leg, run: Inches::ZERO, sailed: Inches::ZERO, mishap: None }
    }

    pub fn pose(&self) -> Pose {
        self.leg.advanced(self.run)
    }

    pub fn turn(&mut self, hand: Hand) {
        if self.mishap.is_none() {
            self.leg = self.pose().turned(hand);
            self.run = Inches::ZERO;
        }
    }

    /// `sea` must still have the ship where her activation began.
    pub fn advance(&mut self, sea: &Sea, distance: Inches) {
        if self.mishap.is_some() {
            return;
        }
        let end = self.run + distance;
        let wake = |run| Segment(self.leg.place, self.leg.advanced(run).place);
        // Ships that begin in contact scrape past: a rammed ship could not otherwise get clear.
        let others = || {
            let apart = sea.present().filter(|(_, other)| !sea::contact_zone(other).holds(sea[self.ship].pose.place));
            apart.map(|(id, other)| (id, sea::contact_zone(other)))
        };
        let rams = others()
            .filter_map(|(_, contact_zone)| end.first_where(|run| contact_zone.meets(wake(run))))
            .min()
            .map(|run| {
                (
                    run,
                    Mishap::Rams(
                        others().filter(|(_, contact_zone)| contact_zone.meets(wake(run))).map(|(id, _)| id).collect(),
                    ),
                )
            });
        // She stops a hair short, so that a beached ship is not hidden by her own beach.
        let strikes = sea.areas.iter().filter_map(|area| {
            Some((end.first_where(|run| area.outline.meets(wake(run)))? - Inches::HAIR, Mishap::Strikes(area.ground)))
        });
        let leaves = end.first_where(|run| !sea.holds(wake(run).1)).map(|run| (run - Inches::HAIR, Mishap::Leaves));

        let first = rams.into_iter().chain(strikes).chain(leaves).min_by_key(|(run, _)| *run);
        let stop = first.as_ref().map_or(end, |(run, _)| *run);
        self.sailed = self.sailed + stop - self.run;
        self.run = stop;
        self.mishap = first.map(|(_, mishap)| mishap);
    }

    /// Whether the mishap, on a move of this length, takes her off the table or to the bottom.
    pub fn removes_ship(&self, sea: &Sea, ordered: Inches) -> bool {
        let ship = &sea[self.ship];
        match &self.mishap {
            None => false,
            Some(Mishap::Rams(others)) => others.len() >= usize::from(ship.holes_left()),
            Some(Mishap::Strikes(_)) => ship.would_be_wrecked(ordered),
            Some(Mishap::Leaves) => true,
        }
    }
}
