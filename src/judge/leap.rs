//! The judge's clock has been set. Whatever was waiting for a time still has as long to wait.

use serde::{Deserialize, Serialize};

use super::correspondent::{DAY, MONTH};
use super::{Context, Effects, Game, Storage};
use crate::record::Pending;
use crate::rules::Detail;

/// The moment that was called `from` is now called `to`, in seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockJump {
    pub from: u64,
    pub to: u64,
}

impl ClockJump {
    /// For a time that has passed. One after `from` was read from a clock that was wrong.
    pub fn past(self, time: u64) -> u64 {
        self.to.saturating_sub(self.from.saturating_sub(time))
    }

    /// For a time that may be still to come, but by no more than `longest`.
    pub(super) fn future(self, time: u64, longest: u64) -> u64 {
        self.past(time) + time.saturating_sub(self.from).min(longest)
    }
}

impl Context<'_> {
    pub fn follow(&self, leap: ClockJump, mut game: Game) -> Effects {
        let dossier = &mut game.private;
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
        Effects::about(game, Pending::new(Detail::Story), Vec::new())
    }

    /// For the open challenges, and the tournaments that are taking entries.
    pub fn follow_with_the_rest<C: Storage>(&self, leap: ClockJump, cabinet: &C) -> Result<Effects, C::Error> {
        let mut seeks = cabinet.seeks()?;
        seeks.iter_mut().for_each(|posting| posting.follow(leap));
        let mut decision = Effects { seeks: Some(seeks), ..Effects::default() };
        decision.contests.follow_the_leap(leap, cabinet)?;
        Ok(decision)
    }
}
