//! The part of a game that only the judge sees: its secrets, its players' addresses, and whatever is pending.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::game_player::{FormerPlayer, Player};
use super::rating_status::RatingStatus;
use crate::dice::{Chain, Digest};
use crate::notation::{Address, GameId, Header};
use crate::reason::{Reason, reason};
use crate::record::{Ledger, PlayerId, SaltSource, SealedOrder, SecretStore};
use crate::rules::HouseRules;
use crate::time::Timestamp;

/// All that cannot be rebuilt from the record.
#[derive(Serialize, Deserialize)]
pub struct PrivateState {
    /// In the invitation's order.
    pub(in crate::judge) players: Vec<Player>,
    /// The key of this game's tokens, blinds and nonces.
    secret: Digest,
    pub(in crate::judge) chain: Chain,
    pub(in crate::judge) sealed: Vec<SealedOrder>,
    /// Those that the record hides until the game ends.
    #[serde(default)]
    pub hidden_orders: Vec<SealedOrder>,
    /// In a game that has secret orders, such as an umpired one.
    #[serde(default, rename = "screen")]
    pub(in crate::judge) secrets: Option<SecretStore>,
    #[serde(default)]
    pub gallery: Gallery,
    /// Its players are strangers, and are not told each other's addresses.
    #[serde(default)]
    pub is_from_seek: bool,
    /// So that two players who both ask for one get one. Of a game that never began, the one in its place.
    pub(in crate::judge) rematch: Option<GameId>,
    #[serde(rename = "due")]
    pub(in crate::judge) answer_deadline: Option<AnswerDeadline>,
    pub origin: Origin,
    #[serde(default, rename = "stakes")]
    pub(in crate::judge) rating: RatingStatus,
    /// It has no spectators and names nobody on a ladder, and no standing consent publishes it.
    pub is_private: bool,
    /// Only the challenger has been invited, for his mail may have been forged.
    #[serde(default)]
    pub(in crate::judge) awaits_proof: bool,
    /// How many entries the record had when play began, if that made new tokens.
    #[serde(default)]
    pub(in crate::judge) begun_at: u64,
    /// When it ended. A game that ended under 0.1.0 has none.
    #[serde(default)]
    pub(in crate::judge) ended: Option<Timestamp>,
    /// Those who have given up a seat, in order.
    #[serde(default)]
    pub(in crate::judge) former: Vec<FormerPlayer>,
    /// The player whose mail last added to the record.
    #[serde(default)]
    pub(in crate::judge) last_heard: Option<PlayerId>,
    pub hold: Option<Hold>,
    #[serde(default, rename = "practice")]
    pub(in crate::judge) bot: BotState,
    #[serde(rename = "favours")]
    pub(in crate::judge) requests: Requests,
    /// The time under which the store has it listed to be checked.
    #[serde(skip)]
    pub listed_for: Option<Timestamp>,
}

impl PrivateState {
    pub(in crate::judge) fn new(players: Vec<Player>, secret: Digest, last_link: Digest) -> Self {
        Self {
            players,
            secret,
            chain: Chain::new(last_link),
            sealed: Vec::new(),
            hidden_orders: Vec::new(),
            secrets: None,
            gallery: Gallery::default(),
            is_from_seek: false,
            rematch: None,
            answer_deadline: None,
            origin: Origin::default(),
            rating: RatingStatus::default(),
            is_private: false,
            awaits_proof: false,
            begun_at: 0,
            ended: None,
            former: Vec::new(),
            last_heard: None,
            hold: None,
            bot: BotState::default(),
            requests: Requests::default(),
            listed_for: None,
        }
    }

    /// Made from the game's own secret, so that a backup from before a renewal can follow it.
    pub(in crate::judge) fn renew_chain(&mut self, round: u32) {
        self.chain = Chain::new(self.keyed_hash(format_args!("chain {round}")));
    }

    pub(in crate::judge) fn keyed_hash(&self, text: fmt::Arguments) -> Digest {
        self.secret.keyed_hash(text)
    }

    /// For the bot's sealed order at this head of the record. It tells nothing of the dice, and a replay after a
    /// restore finds it again.
    pub fn bot_seed(&self, head: Digest) -> Digest {
        self.keyed_hash(format_args!("bot {head}"))
    }

    /// Hides a player's address in the record; see [`crate::record::Invited`].
    /// For the order that is to be the ledger's next entry.
    pub(in crate::judge) fn nonce(&self, ledger: &Ledger) -> Digest {
        self.keyed_hash(format_args!("nonce {}", ledger.head().0))
    }

    /// After any order has been played, since the record alone could not give it back.
    pub(in crate::judge) fn keep_hidden_orders(&mut self, ledger: &Ledger) {
        self.hidden_orders.clone_from(&ledger.hidden_orders().known);
    }

    pub fn blind(&self, player: PlayerId) -> String {
        self.blind_of(player, self.players[player].predecessors)
    }

    pub(in crate::judge) fn blind_of(&self, player: PlayerId, predecessors: u32) -> String {
        hex::encode(&self.keyed_hash(format_args!("blind {} {predecessors}", player.index())).0[..8])
    }
}

/// Gives the ledger each link that it asks for. It asks for none of a spent chain.
pub fn chain_links(chain: &Chain) -> impl FnMut(u32) -> Digest {
    |n| chain.link(n).unwrap_or_default()
}

/// Where the terms of a game came from, beyond its options.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    pub rematch_of: Option<GameId>,
    /// The same game with ordinary dice, which a player would not accept.
    #[serde(default)]
    pub in_place_of: Option<GameId>,
    /// The challenger's own headers, which the others must see before they accept. None are kept if they change nothing.
    pub given: Vec<Header>,
    #[serde(default)]
    pub club_scenario: Option<String>,
    /// How those two make the game differ from the usual one, if they do.
    #[serde(default)]
    pub house_rules: Option<HouseRules>,
}

/// No order is taken, because the store has been put back from a backup.
#[derive(Default, Serialize, Deserialize)]
pub struct Hold {
    /// The number of entries that a player has proved the record once had.
    pub behind: Option<u64>,
    /// The players who say that nothing is missing.
    pub agreed: Vec<PlayerId>,
}

impl Hold {
    pub fn reason(&self) -> Reason {
        reason!("judge.held", is_behind = self.behind.is_some())
    }
}

/// The one deadline for all who owe an answer to the invitation, or a link.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct AnswerDeadline {
    /// When to check again.
    pub at: Timestamp,
    pub is_warned: bool,
    /// As the players were last told it.
    pub days: u32,
    /// The judge was down as it ran out, and has given a day more for mail that was held up.
    #[serde(default)]
    pub is_reprieved: bool,
}

/// What players have asked of each other. An order is the way to refuse, and ends a pause too.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Requests {
    /// How many orders the players had given in all.
    pub as_of: u32,
    pub pause: Vec<PlayerId>,
    pub takeback: Option<PlayerId>,
    /// Each in the record's spelling, with those who have sent it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<(String, Vec<PlayerId>)>,
    pub offer: Option<SeatOffer>,
}

/// A player's seat has been offered to a substitute.
#[derive(Clone, Serialize, Deserialize)]
pub struct SeatOffer {
    pub player: PlayerId,
    pub to: Address,
    /// When the notice is up. A player's offer of his own seat needs none.
    pub opens: Option<Timestamp>,
}

/// A game's spectators.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gallery {
    pub(in crate::judge) watchers: Vec<Address>,
    /// It stays shut until each of these players has opened it.
    pub shut_by: Vec<PlayerId>,
    /// Of the position that they were last sent.
    pub seen: Digest,
}

impl Gallery {
    pub fn size(&self) -> usize {
        self.watchers.len()
    }

    pub fn has(&self, address: &Address) -> bool {
        self.watchers.iter().any(|watcher| watcher.same_mailbox(address))
    }
}

/// For a game against the bot.
#[derive(Default, Serialize, Deserialize)]
pub struct BotState {
    /// How many hints have been given, if the game has them.
    pub hints: Option<u32>,
    #[serde(rename = "owed")]
    pub deferred_report: Option<DeferredReport>,
}

/// A report that is kept back until the bot has found its move or a hint.
#[derive(Default, Serialize, Deserialize)]
pub struct DeferredReport {
    /// How many of the record's last steps it tells of.
    pub steps: usize,
    pub has_just_begun: bool,
    pub has_genesis: bool,
    pub speaker: PlayerId,
    pub said: Vec<String>,
    pub understood: Vec<String>,
    #[serde(rename = "salting")]
    pub salt: Option<SaltReceipt>,
    /// The Message-ID of the speaker's mail.
    pub answers: Option<String>,
}

/// Tells a player how his salt was made.
#[derive(Clone, Serialize, Deserialize)]
pub struct SaltReceipt {
    pub source: SaltSource,
    /// What was hashed, unless that was the whole mail.
    pub text: Option<String>,
    pub salt: Digest,
}
