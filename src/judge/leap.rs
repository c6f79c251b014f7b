//! The judge's clock has been set. Whatever was waiting for a time still has as long to wait.

use serde::{Deserialize, Serialize};

use super::correspondent::{DAY, MONTH};
use super::{Cabinet, Decision, Desk, Game};
use crate::record::Minutes;
use crate::rules::Detail;

/// The moment that was called `from` is now called `to`, in seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leap {
    pub from: u64,
    pub to: u64,
}

impl Leap {
    /// For a time that has passed. One after `from` was read from a clock that was wrong.
    pub fn past(self, time: u64) -> u64 {
        self.to.saturating_sub(self.from.saturating_sub(time))
    }

    /// For a time that may be still to come, but by no more than `longest`.
    pub(super) fn future(self, time: u64, longest: u64) -> u64 {
        self.past(time) + time.saturating_sub(self.from).min(longest)
    }
}

impl Desk<'_> {
    pub fn follow(&self, leap: Leap, mut game: Game) -> Decision {
        let dossier = &mut game.dossier;
        for seat in &mut dossier.players {
            seat.clock.follow(leap);
            seat.heard = leap.past(seat.heard);
            seat.resend_at = seat.resend_at.map(|at| leap.future(at, DAY));
        }
        if let Some(due) = &mut dossier.due {
            due.at = leap.future(due.at, u64::from(due.days) * DAY);
        }
        if let Some(offer) = &mut dossier.favours.offer {
            offer.opens = offer.opens.map(|opens| leap.future(opens, MONTH));
        }
        Decision::about(game, Minutes::new(Detail::Story), Vec::new())
    }

    /// For the open challenges, and the tournaments that are taking entries.
    pub fn follow_with_the_rest<C: Cabinet>(&self, leap: Leap, cabinet: &C) -> Result<Decision, C::Error> {
        let mut seeks = cabinet.seeks()?;
        seeks.iter_mut().for_each(|posting| posting.follow(leap));
        let mut decision = Decision { seeks: Some(seeks), ..Decision::default() };
        decision.contests.follow_the_leap(leap, cabinet)?;
        Ok(decision)
    }
}
