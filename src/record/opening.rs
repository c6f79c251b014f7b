//! Everything that is fixed, and signed, before any salt is seen.

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::{BotSeat, Camp, DiceMode, PublicKey};
use crate::dice::{Digest, SCHEME};
use crate::engine::RuleSet;
use crate::notation::{Address, GameId, Header, Timing};
use crate::reason::{Reason, reason};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub game: GameId,
    pub key: PublicKey,
    pub rules: String,
    pub version: u32,
    pub terms: Vec<Header>,
    pub dice: DiceMode,
    /// The challenger first. Salts enter the genesis in this order.
    pub invited: Vec<Invited>,
    pub automaton: Option<BotSeat>,
    /// `None` if sides go by lot.
    pub challenger_side: Option<String>,
    pub timing: Timing,
    pub commitment: Digest,
    /// Under an umpire, the commitment for his secret throws.
    pub screen: Option<Digest>,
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

impl Opening {
    pub fn rule_set(&self) -> Result<&'static RuleSet, Reason> {
        RuleSet::named(&self.rules)?.in_version(self.version)
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        let mut entries = vec![
            Entry::Record(SCHEME.to_owned()),
            Entry::Game(self.game.clone()),
            Entry::Key(self.key),
            Entry::Rules(self.rules.clone()),
            Entry::Version(self.version),
        ];
        entries.extend(self.terms.iter().cloned().map(Entry::Term));
        entries.push(Entry::Dice(self.dice));
        let invited = self.invited.iter().enumerate();
        entries.extend(invited.map(|(player, &Invited { camp, mark })| Entry::Invited { player, camp, mark }));
        entries.extend(self.automaton.map(Entry::Automaton));
        entries.push(Entry::Challenger(self.challenger_side.clone()));
        entries.extend((self.timing != Timing::None).then_some(Entry::Clock(self.timing)));
        entries.push(Entry::Commitment(self.commitment));
        entries.extend(self.screen.map(Entry::Screen));
        entries
    }

    /// Reads what [`Opening::entries`] writes. An error gives the index of the entry at fault.
    pub(super) fn read(entries: impl Iterator<Item = Option<Entry>>) -> Result<Self, (usize, Reason)> {
        let mut entries = entries.chain([None]).enumerate().peekable();
        macro_rules! next {
            ($expected:literal, $entry:pat => $value:expr) => {
                match entries.next() {
                    Some((_, Some($entry))) => $value,
                    other => return Err((other.map_or(0, |(at, _)| at), reason!("audit.expected", key = $expected))),
                }
            };
        }
        let format = next!("Record", Entry::Record(format) => format);
        if format != SCHEME {
            return Err((0, reason!("audit.unknown_format", at = format, known = SCHEME)));
        }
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
        let automaton = match entries.next_if(|next| matches!(next.1, Some(Entry::Automaton(_)))) {
            Some((_, Some(Entry::Automaton(automaton)))) => Some(automaton),
            _ => None,
        };
        let challenger_side = next!("Challenger", Entry::Challenger(side) => side);
        let timing = match entries.next_if(|next| matches!(next.1, Some(Entry::Clock(_)))) {
            Some((_, Some(Entry::Clock(timing)))) => timing,
            _ => Timing::None,
        };
        let commitment = next!("Commitment", Entry::Commitment(link) => link);
        let screen = match entries.next() {
            Some((_, Some(Entry::Screen(link)))) => Some(link),
            _ => None,
        };
        Ok(Self {
            game,
            key,
            rules,
            version,
            terms,
            dice,
            invited,
            automaton,
            challenger_side,
            timing,
            commitment,
            screen,
        })
    }
}
