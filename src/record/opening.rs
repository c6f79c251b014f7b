//! Everything that is fixed, and signed, before any salt is seen.

use serde::{Deserialize, Serialize};

use super::bot_seat::BotSeat;
use super::entry::{Camp, DiceMode, Entry};
use super::player::PlayerId;
use super::prologue::Prologue;
use super::signature::PublicKey;
use crate::dice::{Digest, SCHEME};
use crate::engine::{GameKind, GameState, registry};
use crate::notation::{Address, GameId, Header, Timing};
use crate::reason::{Reason, reason};
use crate::rules::RuleSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub format: Format,
    pub game: GameId,
    pub key: PublicKey,
    pub rules: String,
    pub version: u32,
    pub terms: Vec<Header>,
    pub dice: DiceMode,
    /// The challenger first. Salts enter the genesis in this order.
    pub invited: Vec<Invited>,
    #[serde(rename = "automaton")]
    pub bot: Option<BotSeat>,
    /// `None` if sides go by lot.
    pub challenger_side: Option<String>,
    pub timing: Timing,
    /// In a game that began elsewhere.
    pub prologue: Option<Prologue>,
    pub commitment: Digest,
    /// In a game with secrets, link 0 of the chain for secret throws.
    #[serde(rename = "screen")]
    pub secret_commitment: Option<Digest>,
}

/// Which entries a record may have. The dice and every hash are the same in all.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Format {
    First,
    /// Adds changed seals, corrections and moved games.
    Second,
}

impl Format {
    pub const NEWEST: Self = Self::Second;

    pub fn name(self) -> &'static str {
        match self {
            Self::First => "galloper/1",
            Self::Second => "galloper/2",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invited {
    pub camp: Camp,
    pub mark: Digest,
}

impl Invited {
    /// Ties a place in the order to an address without publishing it. Only its owner is told the `blind`.
    pub fn new(camp: Camp, blind: &str, address: &Address) -> Self {
        Self { camp, mark: Self::mark(blind, address) }
    }

    pub fn mark(blind: &str, address: &Address) -> Digest {
        Digest::of_text(format_args!("{SCHEME} invited {blind} {address}"))
    }
}

pub(super) enum OpeningError {
    UnknownFormat(String),
    /// The entry with this index should have had this key.
    Expected {
        at: usize,
        key: &'static str,
    },
}

impl Opening {
    pub fn rule_set(&self) -> Result<&'static RuleSet, Reason> {
        registry::in_version(registry::named(&self.rules)?, self.version)
    }

    pub fn is_bot(&self, player: PlayerId) -> bool {
        self.bot.is_some_and(|bot| bot.player == player)
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + Clone + use<> {
        PlayerId::all(self.invited.len())
    }

    pub(super) fn players_in(&self, camp: Camp) -> impl Iterator<Item = PlayerId> + Clone {
        self.players().filter(move |player| self.invited[*player].camp == camp)
    }

    /// The game at its start, if everything here agrees with its rules.
    pub(super) fn set_up(&self) -> Result<GameState, Reason> {
        let rules = self.rule_set()?;
        if let Some(term) = self.terms.iter().find(|term| !rules.headers.contains(&&*term.key)) {
            return Err(reason!("audit.unknown_term", at = term.key));
        }
        let state = GameState::set_up(rules, &self.terms).map_err(|refused| refused.error.reason)?;
        let sides = state.sides();
        if let Some(at) = self.challenger_side.as_deref().filter(|side| !sides.contains(side)) {
            return Err(reason!("judge.unknown_side", at, sides));
        }
        let may_be_moved = self.format >= Format::Second && self.challenger_side.is_some() && !rules.has_secrets;
        if self.secret_commitment.is_some() != rules.has_secrets || (self.prologue.is_some() && !may_be_moved) {
            return Err(reason!("audit.out_of_place"));
        }
        match state.kind() {
            GameKind::Free(_) => {
                let has_a_player_in_each_seat = self.invited.len() == state.seats().count() && self.bot.is_none();
                if !has_a_player_in_each_seat || self.challenger_side.as_deref() != sides.first().copied() {
                    return Err(reason!("audit.out_of_place"));
                }
            }
            GameKind::Judged(_) => {
                let most = state.seats().count() / sides.len();
                for camp in [Camp::Challenger, Camp::Opponent] {
                    if !(1..=most).contains(&self.players_in(camp).count()) {
                        return Err(reason!("judge.too_many_players", most, rules = rules.name));
                    }
                }
            }
        }
        self.check_bot()?;
        Ok(state)
    }

    /// The built-in opponent has a camp to itself, and no chain: the judge would hold that as well as its own.
    fn check_bot(&self) -> Result<(), Reason> {
        let Some(bot) = self.bot else { return Ok(()) };
        if !self.players_in(Camp::Opponent).eq([bot.player]) {
            return Err(reason!("automaton.misplaced"));
        }
        match self.dice {
            DiceMode::Sealed => Err(reason!("automaton.sealed")),
            DiceMode::Judge => Ok(()),
        }
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        let mut entries = vec![
            Entry::Record(self.format.name().to_owned()),
            Entry::Game(self.game.clone()),
            Entry::Key(self.key),
            Entry::Rules(self.rules.clone()),
            Entry::Version(self.version),
        ];
        entries.extend(self.terms.iter().cloned().map(Entry::Term));
        entries.push(Entry::Dice(self.dice));
        let invited = PlayerId::enumerate(&self.invited);
        entries.extend(invited.map(|(player, &Invited { camp, mark })| Entry::Invited { player, camp, mark }));
        entries.extend(self.bot.map(Entry::Bot));
        entries.push(Entry::Challenger(self.challenger_side.clone()));
        entries.extend((self.timing != Timing::None).then_some(Entry::Clock(self.timing)));
        if let Some(Prologue { from, steps }) = &self.prologue {
            entries.push(Entry::Moved(from.clone()));
            entries.extend(steps.iter().cloned().map(Entry::Before));
        }
        entries.push(Entry::Commitment(self.commitment));
        entries.extend(self.secret_commitment.map(Entry::SecretCommitment));
        entries
    }

    /// Reads what [`Opening::entries`] writes.
    pub(super) fn read(entries: impl Iterator<Item = Option<Entry>>) -> Result<Self, OpeningError> {
        let mut entries = entries.chain([None]).enumerate().peekable();
        macro_rules! next {
            ($expected:literal, $entry:pat => $value:expr) => {
                match entries.next() {
                    Some((_, Some($entry))) => $value,
                    other => return Err(OpeningError::Expected { at: other.map_or(0, |(at, _)| at), key: $expected }),
                }
            };
        }
        let name = next!("Record", Entry::Record(name) => name);
        let Some(format) = [Format::First, Format::Second].into_iter().find(|format| format.name() == name) else {
            return Err(OpeningError::UnknownFormat(name));
        };
        let game = next!("Game", Entry::Game(game) => game);
        let key = next!("Key", Entry::Key(key) => key);
        let rules = next!("Rules", Entry::Rules(rules) => rules);
        let version = next!("Version", Entry::Version(version) => version);
        let mut terms = Vec::new();
        while let Some((_, Some(Entry::Term(term)))) = entries.next_if(|next| matches!(next.1, Some(Entry::Term(_)))) {
            terms.push(term);
        }
        let dice = next!("Dice", Entry::Dice(dice) => dice);
        let mut invited = Vec::new();
        while invited.len() < 2 || matches!(entries.peek(), Some((_, Some(Entry::Invited { .. })))) {
            invited.push(next!("Invited", Entry::Invited { camp, mark, .. } => Invited { camp, mark }));
        }
        let bot = match entries.next_if(|next| matches!(next.1, Some(Entry::Bot(_)))) {
            Some((_, Some(Entry::Bot(bot)))) => Some(bot),
            _ => None,
        };
        let challenger_side = next!("Challenger", Entry::Challenger(side) => side);
        let timing = match entries.next_if(|next| matches!(next.1, Some(Entry::Clock(_)))) {
            Some((_, Some(Entry::Clock(timing)))) => timing,
            _ => Timing::None,
        };
        let mut prologue = match entries.next_if(|next| matches!(next.1, Some(Entry::Moved(_)))) {
            Some((_, Some(Entry::Moved(from)))) => Some(Prologue { from, steps: Vec::new() }),
            _ => None,
        };
        while let Some(prologue) = &mut prologue
            && let Some((_, Some(Entry::Before(step)))) =
                entries.next_if(|next| matches!(next.1, Some(Entry::Before(_))))
        {
            prologue.steps.push(step);
        }
        let commitment = next!("Commitment", Entry::Commitment(link) => link);
        let secret_commitment = match entries.next() {
            Some((_, Some(Entry::SecretCommitment(link)))) => Some(link),
            _ => None,
        };
        Ok(Self {
            format,
            prologue,
            game,
            key,
            rules,
            version,
            terms,
            dice,
            invited,
            bot,
            challenger_side,
            timing,
            commitment,
            secret_commitment,
        })
    }
}
