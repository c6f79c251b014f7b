//! A game by mail: its public ledger together with its private state, and what can be asked of the two.

use super::clock::Clock;
use super::game_player::Absence;
use super::private_state::{PrivateState, Requests};
use super::reply_codes::{CODE_BYTES, Token};
use super::stored_orders::StoredOrders;
use super::time_zone::Zone;
use crate::engine::JudgedGame;
use crate::judge::operator_settings::Policy;
use crate::notation::{Address, GameId, Timing};
use crate::reason::Reason;
use crate::record::{DiceMode, Ledger, Pending, Phase, PlayerId, SealedOrder, SigningKey};
use crate::rules::View;
use crate::time::{MONTH, Timestamp};

pub struct Game {
    pub private: PrivateState,
    pub ledger: Ledger,
}

/// The players.
impl Game {
    pub fn id(&self) -> &GameId {
        &self.ledger.opening().game
    }

    pub fn players(&self) -> impl DoubleEndedIterator<Item = PlayerId> + ExactSizeIterator + Clone + use<> {
        PlayerId::all(self.private.players.len())
    }

    pub fn address(&self, player: PlayerId) -> &Address {
        &self.private.players[player].address
    }

    pub fn player_with(&self, address: &Address) -> Option<PlayerId> {
        let spelt_otherwise = || self.players().find(|player| self.address(*player).same_mailbox(address));
        self.players().find(|player| self.address(*player) == address).or_else(spelt_otherwise)
    }

    /// What one player is told of another's address. Strangers who met by a seek are told none.
    pub fn address_shown(&self, player: PlayerId, reader: PlayerId) -> Option<&Address> {
        let is_hidden = self.private.is_from_seek && player != reader;
        let address = self.address(player);
        if is_hidden || address.is_nobody() { None } else { Some(address) }
    }

    /// Whether the game is any business of this player's yet.
    pub fn concerns(&self, player: PlayerId) -> bool {
        player == PlayerId::CHALLENGER || !self.private.awaits_proof
    }

    pub fn absence(&self, player: PlayerId) -> Option<Absence> {
        self.private.players[player].absence
    }

    /// Whether a letter to him has come back, and another is to follow.
    pub fn will_resend(&self, player: PlayerId) -> bool {
        self.private.players[player].resend_at.is_some()
    }

    pub fn is_umpire(&self, player: PlayerId) -> bool {
        self.ledger.state().rules().has_umpire() && player == PlayerId::CHALLENGER
    }

    /// Whether he plays under an umpire. Such a game goes on without him when his time runs out.
    pub(in crate::judge) fn is_under_umpire(&self, player: PlayerId) -> bool {
        self.is_umpire(PlayerId::CHALLENGER) && player != PlayerId::CHALLENGER
    }

    /// Whether the operator has a seat in it, or once had.
    pub fn is_operators(&self, policy: &Policy) -> bool {
        let seated = self.players().map(|player| self.address(player));
        seated
            .chain(self.private.former.iter().map(|former| &former.address))
            .any(|address| policy.is_operator(address))
    }

    /// Whether it has dice that the operator, who holds the judge's chain, could foresee.
    pub fn has_foreseeable_dice(&self) -> bool {
        self.ledger.state().rules().has_dice && self.ledger.opening().dice == DiceMode::Judge
    }

    /// Whether this player must say that he trusts the operator, or else have the dice sealed.
    pub fn must_choose_dice(&self, player: PlayerId, policy: &Policy) -> bool {
        self.ledger.phase() == Phase::Inviting
            && !self.ledger.has_accepted(player)
            && self.has_foreseeable_dice()
            && self.is_operators(policy)
            && !policy.is_operator(self.address(player))
    }

    pub fn is_in_a_tournament(&self) -> bool {
        self.private.rating.tournament.is_some()
    }

    /// When the offer of another's seat may be taken up.
    pub fn offer_opens(&self) -> Option<Timestamp> {
        self.private.requests.offer.as_ref()?.opens
    }

    /// The position as a player sees it, his own sealed order included. `judged` is this game's own.
    pub fn view(&self, judged: &JudgedGame, player: PlayerId) -> View {
        match self.sealed_order(player) {
            Some(sealed) => judged.view_with_sealed(sealed.seat, &sealed.order),
            None => judged.view(self.ledger.seat_of(player)),
        }
    }

    /// His own, for the turn that has yet to be played.
    pub fn sealed_order(&self, player: PlayerId) -> Option<&SealedOrder> {
        self.private.sealed.iter().find(|sealed| self.ledger.player_at(sealed.seat) == Some(player))
    }

    pub fn early_deployment(&self, player: PlayerId) -> Option<&str> {
        self.private.players[player].early_deployment.as_deref()
    }

    pub fn stored_orders(&self, player: PlayerId) -> &StoredOrders {
        &self.private.players[player].stored_orders
    }

    /// For when the position or the players have changed otherwise than by play.
    pub(in crate::judge) fn clear_stored_orders(&mut self) {
        for player in &mut self.private.players {
            player.stored_orders = StoredOrders::default();
        }
    }

    /// If the game has just ended, every secret is opened first.
    pub(in crate::judge) fn sign(&mut self, key: &SigningKey, pending: &mut Pending) {
        if let Some(secrets) = &mut self.private.secrets {
            // Each was checked when it was entered.
            let _ = secrets.open_if_due(&mut self.ledger, pending);
        }
        self.ledger.sign(key, pending);
    }
}

/// The bot.
impl Game {
    pub fn is_against_bot(&self) -> bool {
        self.ledger.opening().bot.is_some()
    }

    /// The bot has no mailbox and no clock.
    pub fn is_bot(&self, player: PlayerId) -> bool {
        self.ledger.opening().is_bot(player)
    }

    /// The players but for the bot.
    pub(in crate::judge) fn humans(&self) -> impl Iterator<Item = PlayerId> {
        self.players().filter(|player| !self.is_bot(*player))
    }

    /// Whether it has a scenario that is not built in, or began elsewhere. Its invitation then shows the board.
    pub fn has_its_own_start(&self) -> bool {
        let origin = &self.private.origin;
        !origin.given.is_empty() || origin.club_scenario.is_some() || self.ledger.opening().prologue.is_some()
    }

    pub fn has_hints(&self) -> bool {
        self.private.bot.hints.is_some()
    }

    /// Whether an order or a hint must be found before the players hear any more.
    pub fn needs_bot_move(&self) -> bool {
        self.takes_orders() && (self.awaited_bot().is_some() || self.private.bot.deferred_report.is_some())
    }

    pub(in crate::judge) fn awaited_bot(&self) -> Option<PlayerId> {
        self.players().find(|player| self.is_bot(*player) && self.ledger.waits_for(*player))
    }
}

/// Time, pauses and holds.
impl Game {
    pub fn clock(&self, player: PlayerId) -> &Clock {
        &self.private.players[player].clock
    }

    pub fn zone(&self, player: PlayerId) -> &Zone {
        &self.private.players[player].zone
    }

    /// When the judge must next check this game even if nobody writes.
    pub fn next_check(&self) -> Option<Timestamp> {
        if !self.is_time_running() {
            return None;
        }
        let players = &self.private.players;
        let mut times: Vec<_> = players.iter().filter_map(|player| player.resend_at).collect();
        times.extend(self.private.answer_deadline.map(|deadline| deadline.at));
        if self.is_timed() {
            times.extend(players.iter().filter_map(|player| player.clock.next_check()));
        }
        times.into_iter().min()
    }

    /// How many days were last allowed for an answer or a link.
    pub fn days_allowed(&self) -> Option<u32> {
        self.private.answer_deadline.map(|deadline| deadline.days)
    }

    /// When a player's time runs out, as a letter to `reader` words it.
    pub fn deadline_shown(&self, player: PlayerId, reader: PlayerId) -> Option<String> {
        if !self.is_timed() {
            return None;
        }
        Some(self.zone(reader).show(self.clock(player).deadline()?))
    }

    fn is_timed(&self) -> bool {
        self.ledger.opening().timing != Timing::None
    }

    pub(in crate::judge) fn is_time_running(&self) -> bool {
        !self.ledger.is_finished() && self.private.hold.is_none() && !self.is_paused()
    }

    pub(in crate::judge) fn takes_orders(&self) -> bool {
        self.ledger.phase() == Phase::Playing && self.private.hold.is_none()
    }

    pub(in crate::judge) fn require_not_held(&self) -> Result<(), Reason> {
        match &self.private.hold {
            Some(hold) => Err(hold.reason()),
            None => Ok(()),
        }
    }

    pub fn is_paused(&self) -> bool {
        let requests = &self.private.requests;
        requests.as_of == self.human_turns() && self.humans().all(|player| requests.pause.contains(&player))
    }

    /// Those that still wait for somebody's consent, each with the players who have given theirs.
    pub fn corrections_asked(&self) -> &[(String, Vec<PlayerId>)] {
        let requests = &self.private.requests;
        if requests.as_of == self.human_turns() { &requests.corrections } else { &[] }
    }

    /// The players' requests, less those that an order has since refused.
    pub(in crate::judge) fn live_requests(&mut self) -> &mut Requests {
        let as_of = self.human_turns();
        let requests = &mut self.private.requests;
        if requests.as_of != as_of {
            *requests = Requests { as_of, offer: requests.offer.take(), ..Requests::default() };
        }
        requests
    }

    /// The bot refuses nothing by playing on.
    fn human_turns(&self) -> u32 {
        self.humans().map(|player| self.ledger.turns(player)).sum()
    }
}

/// Publication. A game goes into the archive only when everybody who is named in it has agreed.
impl Game {
    pub fn is_published(&self) -> bool {
        // What 0.1.0 put in the archive stays there.
        let was_filed_unasked = self.private.ended.is_none() && !self.private.is_private;
        self.ledger.has_begun() && self.ledger.is_finished() && (was_filed_unasked || self.is_agreed_public())
    }

    pub fn is_agreed_public(&self) -> bool {
        self.players().all(|player| self.publishes(player)) && !self.names_somebody_gone()
    }

    /// Whether it names somebody who has left it, or has been forgotten, without agreeing.
    pub fn names_somebody_gone(&self) -> bool {
        let former = &self.private.former;
        former.len() < self.ledger.replaced().len()
            || former.iter().any(|former| !former.publishes)
            || self.players().any(|player| self.address(player).is_nobody())
    }

    pub fn publishes(&self, player: PlayerId) -> bool {
        self.private.players[player].publishes || self.is_bot(player)
    }
}

/// Reply tokens.
impl Game {
    pub fn current_token(&self, player: PlayerId) -> Token {
        self.token(player, self.private.players[player].prompt)
    }

    /// The token of his invitation.
    pub fn first_token(&self, player: PlayerId) -> Token {
        self.token(player, 0)
    }

    pub fn has_issued(&self, token: &Token) -> bool {
        self.owner_of(token).is_some()
    }

    /// A month after the game ends, or after he was last given a fresh one.
    pub(in crate::judge) fn have_tokens_lapsed(&self, player: PlayerId, now: Timestamp) -> bool {
        let since = self.private.ended.unwrap_or_default().max(self.private.players[player].tokens_renewed_at);
        self.ledger.is_finished() && now >= since + MONTH
    }

    pub(in crate::judge) fn renew_tokens(&mut self, player: PlayerId, now: Timestamp) {
        let seat = &mut self.private.players[player];
        seat.token_generation += 1;
        seat.tokens_renewed_at = now;
    }

    /// The player to whom this token was sent, now or earlier.
    pub(in crate::judge) fn owner_of(&self, token: &Token) -> Option<PlayerId> {
        self.players().find(|player| self.token(*player, token.prompt) == *token)
    }

    /// As [`Self::owner_of`], unless the token has lapsed.
    pub(in crate::judge) fn owner_of_live(&self, token: &Token, now: Timestamp) -> Option<PlayerId> {
        self.owner_of(token).filter(|player| !self.have_tokens_lapsed(*player, now))
    }

    fn token(&self, player: PlayerId, prompt: u64) -> Token {
        let token_generation = self.private.players[player].token_generation;
        let hash =
            self.private.keyed_hash(format_args!("token {} {} {token_generation} {prompt}", self.id(), player.index()));
        Token { game: self.id().clone(), prompt, code: std::array::from_fn::<_, CODE_BYTES, _>(|at| hash.0[at]) }
    }
}
