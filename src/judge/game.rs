//! A game by mail: its public ledger, and the dossier that only the judge sees.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::automaton::Practice;
use super::clock::Clock;
use super::contest::Stakes;
use super::correspondent::MONTH;
use super::deadline::Due;
use super::notice::Origin;
use super::token::CODE_BYTES;
use super::{Invitation, Policy, StoredOrders, Token, Topic, TurnReport, Zone};
use crate::dice::{Chain, Digest};
use crate::notation::{Address, GameId};
use crate::reason::{Reason, reason};
use crate::record::{DiceMode, Ledger, Pending, Phase, SealedOrder, SigningKey};
use crate::rules::View;

pub struct Game {
    pub private: PrivateState,
    pub ledger: Ledger,
}

/// All that cannot be rebuilt from the record. It is stored as it stands, so a field that is added
/// needs a default.
#[derive(Serialize, Deserialize)]
pub struct PrivateState {
    /// In the invitation's order.
    pub(super) players: Vec<Player>,
    /// The key of this game's tokens, blinds and nonces.
    pub(super) secret: Digest,
    pub(super) chain: Chain,
    pub(super) sealed: Vec<SealedOrder>,
    #[serde(default)]
    pub(super) screen: Option<super::free::Screen>,
    #[serde(default)]
    pub gallery: super::company::Gallery,
    /// Its players are strangers, and are not told each other's addresses.
    #[serde(default)]
    pub is_from_seek: bool,
    /// So that two players who both ask for one get one. Of a game that never began, the one in its place.
    pub(super) rematch: Option<GameId>,
    pub(super) due: Option<Due>,
    pub origin: Origin,
    #[serde(default)]
    pub(super) stakes: Stakes,
    /// It has no spectators and names nobody on a ladder, and no standing consent publishes it.
    pub is_private: bool,
    /// Only the challenger has been invited, for his mail may have been forged.
    #[serde(default)]
    pub(super) awaits_proof: bool,
    /// How many entries the record had when play began, if that made new tokens.
    #[serde(default)]
    pub(super) begun_at: u64,
    /// When it ended. A game that ended under 0.1.0 has none.
    #[serde(default)]
    pub(super) ended: Option<u64>,
    /// Those who have given up a seat, in order.
    #[serde(default)]
    pub(super) former: Vec<FormerPlayer>,
    /// The player whose mail last added to the record.
    #[serde(default)]
    pub(super) last_heard: Option<usize>,
    pub hold: Option<Hold>,
    #[serde(default)]
    pub(super) practice: Practice,
    pub(super) favours: super::favours::Favours,
    /// The time under which the store has it listed to be looked at.
    #[serde(skip)]
    pub listed_for: Option<u64>,
}

/// No order is taken, because the store has been put back from a backup.
#[derive(Default, Serialize, Deserialize)]
pub struct Hold {
    /// The number of entries that a player has proved the record once had.
    pub behind: Option<u64>,
    /// The players who say that nothing is missing.
    pub(super) agreed: Vec<usize>,
}

impl Hold {
    pub(super) fn reason(&self) -> Reason {
        reason!("judge.held", is_behind = self.behind.is_some())
    }
}

/// Why a player is not hearing from the judge.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Absence {
    /// His invitation is kept back until he answers an earlier one.
    Uninvited,
    Stopped,
    Bounced,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Player {
    pub address: Address,
    /// Rises when his own mail moves the game on, and when the position changes. It is then the number
    /// of entries in the record, so an audit can tell which position a mail answered.
    pub prompt: u64,
    /// How many of the record's last entries no mail has yet carried to him.
    #[serde(deserialize_with = "count")]
    pub untold: usize,
    /// Rises when the seat changes its address, or its tokens have lapsed or are spent. That kills them all.
    pub tenancy: u32,
    /// When his tokens were last made afresh.
    #[serde(default)]
    pub renewed: u64,
    /// When a mail of his last added to the record.
    #[serde(default)]
    pub heard: u64,
    /// In an umpired game: a turn went on without him, and he has not been heard since.
    #[serde(default)]
    pub was_late: bool,
    /// He has agreed that this game be published.
    #[serde(default)]
    pub publishes: bool,
    pub absence: Option<Absence>,
    /// When he is to be written to again, for a letter that came back; and how often he has been.
    #[serde(default)]
    pub resend_at: Option<u64>,
    #[serde(default)]
    pub resends: u32,
    /// How many have held the seat before him.
    pub succession: u32,
    pub clock: Clock,
    /// Looked up for each letter.
    #[serde(skip)]
    pub zone: Zone,
    /// The orders that he has left with the judge.
    #[serde(default)]
    pub book: StoredOrders,
}

/// Database format 1 has the entries themselves.
fn count<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    Ok(match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Array(entries) => entries.len(),
        number => number.as_u64().unwrap_or_default() as usize,
    })
}

#[derive(Serialize, Deserialize)]
pub(super) struct FormerPlayer {
    pub player: usize,
    pub address: Address,
    pub name: Option<String>,
    pub publishes: bool,
}

impl PrivateState {
    /// Made from the game's own secret, so that a backup from before a renewal can follow it.
    pub(super) fn renew_chain(&mut self, round: u32) {
        self.chain = Chain::new(self.keyed_hash(format_args!("chain {round}")));
    }

    pub(super) fn keyed_hash(&self, text: fmt::Arguments) -> Digest {
        self.secret.keyed_hash(text)
    }

    /// Hides a player's address in the record; see [`crate::record::Invited`].
    pub fn blind(&self, player: usize) -> String {
        self.blind_of(player, self.players[player].succession)
    }

    pub(super) fn blind_of(&self, player: usize, succession: u32) -> String {
        hex::encode(&self.keyed_hash(format_args!("blind {player} {succession}")).0[..8])
    }
}

impl Game {
    pub fn id(&self) -> &GameId {
        &self.ledger.opening().game
    }

    pub fn players(&self) -> std::ops::Range<usize> {
        0..self.private.players.len()
    }

    pub fn address(&self, player: usize) -> &Address {
        &self.private.players[player].address
    }

    pub fn player_with(&self, address: &Address) -> Option<usize> {
        let spelt_otherwise = || self.players().find(|player| self.address(*player).same_mailbox(address));
        self.players().find(|player| self.address(*player) == address).or_else(spelt_otherwise)
    }

    /// Whether the game is any business of this player's yet.
    pub fn concerns(&self, player: usize) -> bool {
        player == 0 || !self.private.awaits_proof
    }

    /// Whether the operator has a seat in it, or once had.
    pub fn is_operators(&self, policy: &Policy) -> bool {
        let seated = self.players().map(|player| self.address(player));
        seated.chain(self.private.former.iter().map(|former| &former.address)).any(|it| policy.is_operator(it))
    }

    /// Whether it has dice that the operator, who holds the judge's chain, could foresee.
    pub fn has_foreseeable_dice(&self) -> bool {
        self.ledger.state().rules().has_dice && self.ledger.opening().dice == DiceMode::Judge
    }

    /// Whether this player must say that he trusts the operator, or else have the dice sealed.
    pub fn must_choose_dice(&self, player: usize, policy: &Policy) -> bool {
        self.ledger.phase() == Phase::Inviting
            && !self.ledger.has_accepted(player)
            && self.has_foreseeable_dice()
            && self.is_operators(policy)
            && !policy.is_operator(self.address(player))
    }

    pub fn is_in_a_tournament(&self) -> bool {
        self.private.stakes.is_in_a_tournament()
    }

    pub fn absence(&self, player: usize) -> Option<Absence> {
        self.private.players[player].absence
    }

    /// Somebody who never answered the invitation hears no more of it.
    pub(super) fn tell_the_willing(&self, matter: impl Fn() -> Topic) -> Vec<(usize, Topic)> {
        let willing = self.players().filter(|player| *player == 0 || self.ledger.has_accepted(*player));
        willing.map(|player| (player, matter())).collect()
    }

    /// What to send a player who needs the game again.
    pub(super) fn as_it_stands(&self) -> Topic {
        match self.ledger.phase() {
            Phase::Inviting => Topic::Invitation(Invitation::Again),
            Phase::Declined => Topic::Declined,
            _ => Topic::Report(TurnReport::default()),
        }
    }

    pub fn clock(&self, player: usize) -> &Clock {
        &self.private.players[player].clock
    }

    pub fn zone(&self, player: usize) -> &Zone {
        &self.private.players[player].zone
    }

    pub fn current_token(&self, player: usize) -> Token {
        self.token(player, self.private.players[player].prompt)
    }

    /// The token of his invitation.
    pub fn first_token(&self, player: usize) -> Token {
        self.token(player, 0)
    }

    /// A month after the game ends, or after he was last given a fresh one.
    pub(super) fn have_tokens_lapsed(&self, player: usize, now: u64) -> bool {
        let since = self.private.ended.unwrap_or_default().max(self.private.players[player].renewed);
        self.ledger.is_finished() && now >= since + MONTH
    }

    pub(super) fn renew_tokens(&mut self, player: usize, now: u64) {
        let seat = &mut self.private.players[player];
        (seat.tenancy, seat.renewed) = (seat.tenancy + 1, now);
    }

    /// The player to whom this token was sent, now or earlier.
    pub(super) fn owner_of(&self, token: &Token) -> Option<usize> {
        self.players().find(|player| self.token(*player, token.prompt) == *token)
    }

    /// As [`Self::owner_of`], unless the token has lapsed.
    pub(super) fn owner_of_live(&self, token: &Token, now: u64) -> Option<usize> {
        self.owner_of(token).filter(|player| !self.have_tokens_lapsed(*player, now))
    }

    /// If the game has just ended, every secret is opened first.
    pub(super) fn sign(&mut self, key: &SigningKey, minutes: &mut Pending) {
        self.open_the_secrets(minutes);
        self.ledger.sign(key, minutes);
    }

    /// The position as a player sees it, his own sealed order included.
    pub fn view(&self, player: usize) -> View {
        let table = self.ledger.state();
        match self.private.sealed.iter().find(|secret| self.ledger.player_at(secret.seat) == Some(player)) {
            Some(secret) => table.view_with_secret(secret.seat, &secret.order),
            None => table.view(self.ledger.seat_of(player)),
        }
    }

    fn token(&self, player: usize, prompt: u64) -> Token {
        let tenancy = self.private.players[player].tenancy;
        let hash = self.private.keyed_hash(format_args!("token {} {player} {tenancy} {prompt}", self.id()));
        Token { game: self.id().clone(), prompt, code: std::array::from_fn::<_, CODE_BYTES, _>(|at| hash.0[at]) }
    }
}
