//! A person's leave and time zone, which hold in all his games.

use super::correspondent::DAY;
use super::porter::{Heard, Porter};
use super::{AccountNotice, ChangedGame, Effects, GameNotice, Notice, Storage, Topic, Zone};
use crate::notation::{Address, Diagnostic};
use crate::reason::{Reason, reason};

const DAYS_OF_LEAVE: u32 = 30;
const YEAR: u64 = 365 * DAY;

impl Effects {
    pub(super) fn refuse(&mut self, reason: Option<Reason>) {
        self.notices.extend(reason.map(|reason| Notice::ToSender(Topic::refusal(Diagnostic::general(reason)))));
    }

    /// A player who is away has not seen a game that opens meanwhile.
    pub(super) fn carry_leave_into_new_games<C: Storage>(&mut self, cabinet: &C, now: u64) -> Result<(), C::Error> {
        let is_new = |touched: &&mut ChangedGame| touched.minutes.entries.len() as u64 == touched.game.ledger.head().0;
        for seat in self.games.iter_mut().filter(is_new).flat_map(|touched| &mut touched.game.private.players) {
            let leave = match self.people.get(&seat.address.mailbox()) {
                Some(person) => person.leaves.last().copied(),
                None => cabinet.correspondent(&seat.address)?.leaves.last().copied(),
            };
            let until = leave.map_or(0, |(from, days)| from.min(now) + u64::from(days) * DAY);
            if until > now {
                seat.clock.take_leave(until, now);
            }
        }
        Ok(())
    }
}

impl<C: Storage> Porter<'_, C> {
    /// From now; with no days, it ends. Whole days that he does not use are his again.
    pub fn leave(&self, decision: &mut Effects, owner: &Address, days: u32) -> Heard<C::Error> {
        let (now, person) = (self.desk.now, decision.person(owner, self.cabinet)?);
        person.leaves.retain(|(from, _)| now < from + YEAR);
        let unused = |(from, days): (u64, u32)| ((from + u64::from(days) * DAY).saturating_sub(now) / DAY) as u32;
        let current = person.leaves.last().copied().filter(|(from, days)| now < from + u64::from(*days) * DAY);
        let taken: u32 = person.leaves.iter().map(|(_, days)| days).sum();
        let left = (DAYS_OF_LEAVE + current.map_or(0, unused)).saturating_sub(taken);
        if days > left || (days == 0 && current.is_none()) {
            return Ok(Some(if days == 0 {
                reason!("clock.not_on_leave")
            } else {
                reason!("clock.no_leave", left, most = DAYS_OF_LEAVE)
            }));
        }
        if let Some(current) = current {
            person.leaves.pop();
            person.leaves.push((current.0, current.1 - unused(current)));
        }
        // Even with no days, so that what is left of today is not taken for leave.
        person.leaves.push((now, days));
        let until = now + u64::from(days) * DAY;
        let word = AccountNotice::Leave { until: (days > 0).then(|| person.zone().show(until)), left: left - days };
        for (index, player) in self.seats(decision, owner, false)? {
            let game = &mut decision.games[index].game;
            game.private.players[player].clock.take_leave(until, now);
            let mut tidings = game.announce(if days > 0 { GameNotice::Leave } else { GameNotice::Back }, player);
            tidings.retain(|(reader, _)| *reader != player && game.ledger.has_begun());
            decision.tell(index, tidings);
        }
        self.write(decision, owner, word).map(|()| None)
    }

    pub fn set_zone(&self, decision: &mut Effects, owner: &Address, name: &str) -> Heard<C::Error> {
        let zone = match Zone::named(name) {
            Ok(zone) => zone,
            Err(reason) => return Ok(Some(reason)),
        };
        let word = AccountNotice::Zone { now: zone.show(self.desk.now), zone: zone.clone() };
        decision.person(owner, self.cabinet)?.zone = Some(zone);
        self.write(decision, owner, word).map(|()| None)
    }
}
