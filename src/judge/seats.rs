//! A seat that changes hands: its offer, and the substitute who takes it.

use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::correspondent::{DAY, MONTH};
use super::free::Recital;
use super::game::FormerPlayer;
use super::porter::{Heard, Porter};
use super::sitting::Sitting;
use super::{AccountNotice, Effects, Game, GameNotice, Storage, Topic, TurnReport};
use crate::notation::{Address, GameId, Timing, Whom};
use crate::reason::{Reason, reason};
use crate::record::Invited;

/// How long a player has to come back, when another has offered his seat.
const NOTICE: u64 = 7 * DAY;
/// How long the other side then waits for the substitute whom it has named.
const FOR_A_SUBSTITUTE: u64 = 7 * DAY;

/// Stored as it stands, so a field that is added needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Offer {
    pub player: usize,
    pub to: Address,
    /// When the notice is up. A player's offer of his own seat needs none.
    pub opens: Option<u64>,
}

impl Game {
    /// Whether a substitute would be passing for somebody else who is, or was, in the game.
    pub(super) fn is_anothers_name(&self, player: usize, name: &str) -> bool {
        let former = &self.private.former;
        let seated = self.players().filter(|other| *other != player).filter_map(|other| self.ledger.name(other));
        let mut others = seated.chain(former.iter().filter_map(|former| former.name.as_deref()));
        let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        former.iter().any(|former| former.player == player) && others.any(|other| letters(other) == letters(name))
    }

    /// When the offer of another's seat may be taken up.
    pub fn offer_opens(&self) -> Option<u64> {
        self.private.favours.offer.as_ref()?.opens
    }

    /// Whose seat `asker` may offer to `new`: his own, or that of a player who has gone.
    /// No flag falls in a replay, so there the offer is let stand; a hold then voids any that was not taken up.
    fn seat_to_offer(
        &self,
        asker: usize,
        old: &Whom,
        new: &Address,
        now: u64,
        is_replay: bool,
    ) -> Result<usize, Reason> {
        self.ledger.allow_replacement()?;
        let opponents = self.players().filter(|player| self.ledger.are_opposed(asker, *player));
        let player = match old {
            Whom::Me => asker,
            Whom::Opponent => opponents
                .min_by_key(|player| (!self.has_gone(*player, now), !self.ledger.waits_for(*player)))
                .unwrap_or(asker),
            // The answer must not tell a good guess from a bad one.
            Whom::Player(at) => self
                .player_with(at)
                .filter(|_| !self.private.is_from_seek)
                .ok_or_else(|| reason!("mending.not_a_player", at))?,
        };
        if self.players().any(|player| self.address(player).same_mailbox(new)) {
            Err(reason!("judge.address_in_game", at = new, id = self.id()))
        } else if player == asker {
            Ok(player)
        } else if self.private.stakes.is_in_a_tournament() {
            Err(reason!("seat.in_a_tournament"))
        } else if self.can_do_without(asker) {
            // His friend would be shown that seat's secrets.
            Err(reason!("free.umpire_replaces"))
        } else if !is_replay && !self.has_gone(player, now) {
            Err(reason!("seat.not_gone"))
        } else if self.clock(player).is_in_grace() && !self.ledger.are_opposed(asker, player) {
            // The notice is longer than his grace, and only the side that stands to win on time can give more.
            Err(reason!("seat.not_your_time"))
        } else {
            Ok(player)
        }
    }

    fn has_gone(&self, player: usize, now: u64) -> bool {
        let seat = &self.private.players[player];
        let is_out_of_time = match self.ledger.opening().timing {
            Timing::None => seat.clock.has_waited(MONTH, now) && seat.heard + MONTH <= now,
            _ => seat.clock.is_in_grace() || seat.was_late,
        };
        is_out_of_time && seat.clock.leave_until <= now && !self.is_paused()
    }
}

impl<C: Storage> Porter<'_, C> {
    pub fn offer_seat(
        &self,
        decision: &mut Effects,
        sitting: &mut Sitting,
        old: &Whom,
        new: &Address,
    ) -> Heard<C::Error> {
        let (game, asker, now) = (&mut sitting.game, sitting.player, self.desk.now);
        let player = match game.seat_to_offer(asker, old, new, now, self.post.is_replay) {
            Ok(_) if new.same_mailbox(self.desk.address) => {
                return Ok(Some(reason!("judge.address_is_mine", at = new)));
            }
            // The others have had no choice of dice.
            Ok(_) if self.desk.policy.is_operator(new) && game.has_foreseeable_dice() => {
                return Ok(Some(reason!("seat.operator", at = new)));
            }
            Ok(_) if !self.may_approach(decision, new)? => {
                return Ok(Some(reason!("mending.unapproachable", at = new)));
            }
            Ok(player) => player,
            Err(reason) => return Ok(Some(reason)),
        };
        let opens = (player != asker).then_some(self.time() + NOTICE);
        if opens.is_some() && game.clock(player).is_in_grace() {
            game.private.players[player].clock.grant(NOTICE + FOR_A_SUBSTITUTE, now);
        }
        game.private.favours.offer = Some(Offer { player, to: new.clone(), opens });
        let zone = decision.person(new, self.cabinet)?.zone();
        let word = AccountNotice::SeatOffered {
            id: game.id().clone(),
            rules: game.ledger.opening().rules.clone(),
            by: game.address(asker).clone(),
            opens: opens.map(|opens| zone.show(opens)),
            is_operators: game.has_foreseeable_dice() && game.is_operators(self.desk.policy),
        };
        sitting.announce(GameNotice::SeatOffered, player);
        self.write(decision, new, word).map(|()| None)
    }

    /// The old player's tokens die, and so does his blind.
    pub fn take_over(&self, decision: &mut Effects, owner: &Address, id: &GameId) -> Heard<C::Error> {
        let unoffered = || Ok(Some(reason!("mending.not_offered", id)));
        let Some(index) = decision.take_up(id, self.cabinet)? else { return unoffered() };
        let touched = &mut decision.games[index];
        let game = &mut touched.game;
        let offer = game.private.favours.offer.clone().filter(|offer| offer.to.same_mailbox(owner));
        let Some((Offer { player, opens, .. }, key)) = offer.zip(self.desk.key_of(game)) else {
            return unoffered();
        };
        if let Some(hold) = &game.private.hold {
            return Ok(Some(hold.reason()));
        }
        let opens = opens.map(|opens| opens.max(game.clock(player).leave_until));
        if let Some(opens) = opens.filter(|opens| self.time() < *opens) {
            let opens = self.cabinet.correspondent(owner)?.zone().show(opens);
            return Ok(Some(reason!("seat.not_yet", id, opens)));
        }
        let seat = &game.private.players[player];
        let blind = game.private.blind_of(player, seat.succession + 1);
        let (old, name) = (seat.address.clone(), game.ledger.name(player).map(str::to_owned));
        game.private.former.push(FormerPlayer { player, address: old.clone(), name, publishes: seat.publishes });
        let name = self.post.name.clone().filter(|name| !game.is_anothers_name(player, name));
        if let Err(reason) = game.ledger.replace(player, Invited::mark(&blind, owner), name, &mut touched.minutes) {
            game.private.former.pop();
            return Ok(Some(reason));
        }
        game.ledger.sign(key, &mut touched.minutes);
        let (seat, timing) = (&mut game.private.players[player], game.ledger.opening().timing);
        (seat.address, seat.tenancy, seat.succession) = (owner.clone(), seat.tenancy + 1, seat.succession + 1);
        (seat.absence, seat.was_late, seat.publishes) = (None, false, false);
        seat.clock = Clock::after(timing, game.ledger.turns(player));
        // The newcomer is neither bound by them nor shown them.
        seat.book = Default::default();
        game.private.favours = Default::default();
        self.desk.start_the_clock(game);

        let mut tidings = game.announce(GameNotice::Replaced, player);
        let history = game.recite(player, Recital::History);
        tidings.extend(
            history.map(|packet| (player, Topic::Report(TurnReport { packet: Some(packet), ..TurnReport::default() }))),
        );
        tidings.push((player, Topic::Record));
        decision.tell(index, tidings);
        decision.vacated.push((old.clone(), id.clone()));
        self.welcome(decision, owner)?;
        if !old.is_nobody() && !decision.person(&old, self.cabinet)?.has_stopped {
            self.write(decision, &old, AccountNotice::Replaced { id: id.clone() })?;
        }
        Ok(None)
    }
}
