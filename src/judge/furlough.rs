//! A person's leave and time zone, which hold in all his games, and a seat that he takes over.

use super::clock::Clock;
use super::correspondent::DAY;
use super::free::Recital;
use super::porter::Porter;
use super::sitting::Sitting;
use super::{Bulletin, Cabinet, Decision, Matter, News, Notice, Word, Zone};
use crate::notation::{Address, GameId, Slip, Whom};
use crate::reason::{Reason, reason};
use crate::record::Invited;

const DAYS_OF_LEAVE: u32 = 30;
const YEAR: u64 = 365 * DAY;

type Answer<C> = Result<Option<Reason>, <C as Cabinet>::Error>;

impl Decision {
    pub(super) fn refuse(&mut self, reason: Option<Reason>) {
        self.notices.extend(reason.map(|reason| Notice::ToSender(Matter::refusal(Slip::general(reason)))));
    }
}

impl<C: Cabinet> Porter<'_, C> {
    /// From now; with no days, it ends. Whole days that he does not use are his again.
    pub fn leave(&self, decision: &mut Decision, owner: &Address, days: u32) -> Answer<C> {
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
        let word = Word::Leave { until: (days > 0).then(|| person.zone().show(until)), left: left - days };
        for (index, player) in self.seats(decision, owner, false)? {
            let game = &mut decision.games[index].game;
            game.dossier.players[player].clock.take_leave(until, now);
            let mut tidings = game.announce(if days > 0 { Bulletin::Leave } else { Bulletin::Back }, player);
            tidings.retain(|(reader, _)| *reader != player && game.ledger.has_begun());
            decision.tell(index, tidings);
        }
        self.write(decision, owner, word).map(|()| None)
    }

    pub fn set_zone(&self, decision: &mut Decision, owner: &Address, name: &str) -> Answer<C> {
        let zone = match Zone::named(name) {
            Ok(zone) => zone,
            Err(reason) => return Ok(Some(reason)),
        };
        let word = Word::Zone { now: zone.show(self.desk.now), zone: zone.clone() };
        decision.person(owner, self.cabinet)?.zone = Some(zone);
        self.write(decision, owner, word).map(|()| None)
    }

    pub fn offer_seat(&self, decision: &mut Decision, sitting: &mut Sitting, old: &Whom, new: &Address) -> Answer<C> {
        let (game, asker, now) = (&mut sitting.game, sitting.player, self.desk.now);
        let player = match game.seat_to_offer(asker, old, new, now) {
            Ok(_) if new.same_mailbox(self.desk.address) => {
                return Ok(Some(reason!("judge.address_is_mine", at = new)));
            }
            Ok(_) if !self.may_approach(decision, new)? => {
                return Ok(Some(reason!("mending.unapproachable", at = new)));
            }
            Ok(player) => player,
            Err(reason) => return Ok(Some(reason)),
        };
        game.offer_seat(asker, player, new.clone(), now);
        let word = Word::SeatOffered {
            id: game.id().clone(),
            rules: game.ledger.opening().rules.clone(),
            by: game.address(asker).clone(),
        };
        sitting.announce(Bulletin::SeatOffered, player);
        self.write(decision, new, word).map(|()| None)
    }

    /// The old player's tokens die, and so does his blind.
    pub fn take_over(&self, decision: &mut Decision, owner: &Address, id: &GameId) -> Answer<C> {
        let unoffered = || Ok(Some(reason!("mending.not_offered", id)));
        let Some(index) = decision.take_up(id, self.cabinet)? else { return unoffered() };
        let touched = &mut decision.games[index];
        let game = &mut touched.game;
        let vacancy = game.dossier.favours.vacancy.clone().filter(|(_, new)| new.same_mailbox(owner));
        let Some(((player, _), key)) = vacancy.zip(self.desk.key_of(game)) else {
            return unoffered();
        };
        if let Some(hold) = &game.dossier.hold {
            return Ok(Some(hold.reason()));
        }
        let blind = game.dossier.blind_of(player, game.dossier.players[player].succession + 1);
        if let Err(reason) =
            game.ledger.replace(player, Invited::mark(&blind, owner), self.post.name.clone(), &mut touched.minutes)
        {
            return Ok(Some(reason));
        }
        game.ledger.sign(key, &mut touched.minutes);
        let (seat, timing) = (&mut game.dossier.players[player], game.ledger.opening().timing);
        let old = std::mem::replace(&mut seat.address, owner.clone());
        (seat.tenancy, seat.succession, seat.absence) = (seat.tenancy + 1, seat.succession + 1, None);
        seat.clock = Clock::after(timing, game.ledger.turns(player));
        // The newcomer is neither bound by them nor shown them.
        seat.book = Default::default();
        game.dossier.favours = Default::default();
        self.desk.start_the_clock(game);

        let mut tidings = game.announce(Bulletin::Replaced, player);
        let history = game.recite(player, Recital::History);
        tidings
            .extend(history.map(|packet| (player, Matter::Report(News { packet: Some(packet), ..News::default() }))));
        tidings.push((player, Matter::Record));
        decision.tell(index, tidings);
        decision.vacated.push((old.clone(), id.clone()));
        self.welcome(decision, owner)?;
        if !decision.person(&old, self.cabinet)?.has_stopped {
            self.write(decision, &old, Word::Replaced { id: id.clone() })?;
        }
        Ok(None)
    }
}
