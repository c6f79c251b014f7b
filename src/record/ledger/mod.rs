//! Turns what players do into entries. Each act is checked in full before anything is written.

mod mending;
mod names;
mod play;
mod round;
mod screen;
mod state;

use serde::{Deserialize, Serialize};

pub use self::play::{Request, SealedOrder, VOID};
#[cfg(test)]
pub use self::round::THROWS_IN_A_ROUND;
pub use self::round::{Acceptance, Round};
pub use self::screen::{Backstage, SecretEntry};
pub use self::state::Phase;
use super::entry::Entry;
use super::{Camp, Luck, Opening, Receipt, SigningKey, Step, lines};
use crate::dice::{Digest, SCHEME};
use crate::engine;
use crate::engine::GameState;
use crate::reason::{Reason, reason};
use crate::rules::{Conduct, Detail, Seat};

pub struct Ledger {
    opening: Opening,
    table: GameState,
    tally: Tally,
    /// Kept only where a takeback may need it.
    history: Option<mending::History>,
}

/// Gives the judge's link N. It is called once for each throw, when every other link is in.
pub type Links<'a> = &'a mut dyn FnMut(u32) -> Digest;

#[derive(Clone, Serialize, Deserialize)]
struct Tally {
    entries: u64,
    head: Digest,
    receipt: Option<Receipt>,
    names: Vec<Option<String>>,
    /// Each player's name for his army, until he has a side.
    armies: Vec<Option<String>>,
    names_given: Vec<usize>,
    /// Settled when the game begins, by choice or by lot.
    challenger_side: Option<String>,
    /// Who ended it before it began.
    declined_by: Option<usize>,
    forfeited_by: Vec<usize>,
    /// Why the operator ended it.
    adjudged: Option<String>,
    /// How many orders each player has given.
    turns: Vec<u32>,
    takebacks: u32,
    replaced: Vec<usize>,
    round: Round,
    seals: Vec<(Seat, Digest)>,
    request: Option<Request>,
    luck: Luck,
    screen: Option<screen::Screen>,
}

/// A cache of a ledger, good only for the build that made it.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    opening: Opening,
    table: engine::StateSnapshot,
    tally: Tally,
}

/// What some acts added to a record.
pub struct Pending {
    detail: Detail,
    /// Unfolded, as they are hashed.
    pub entries: Vec<String>,
    pub steps: Vec<Step>,
    /// How many of the steps the players' stored orders have taken into account.
    pub heeded: usize,
}

impl Pending {
    pub fn new(detail: Detail) -> Self {
        Self { detail: detail.max(Detail::Rulings), entries: Vec::new(), steps: Vec::new(), heeded: 0 }
    }

    /// The entries as they stand in the file.
    pub fn page(&self) -> String {
        lines::fold(&self.entries)
    }
}

pub fn first_head() -> Digest {
    Digest::of_text(format_args!("{SCHEME} record"))
}

pub fn next_head(head: Digest, entry: &str) -> Digest {
    Digest::of_text(format_args!("{head} {entry}"))
}

impl Ledger {
    pub fn open(opening: Opening, minutes: &mut Pending) -> Result<Self, Reason> {
        let rules = opening.rule_set()?;
        if let Some(term) = opening.terms.iter().find(|term| !rules.headers.contains(&&*term.key)) {
            return Err(reason!("audit.unknown_term", at = term.key));
        }
        let table = GameState::set_up(rules, &opening.terms).map_err(|refused| refused.fault.reason)?;
        let sides = table.sides();
        if let Some(at) = opening.challenger_side.as_deref().filter(|side| !sides.contains(side)) {
            return Err(reason!("judge.unknown_side", at, sides));
        }
        let most = table.seats().count() / sides.len();
        let strength = |camp| opening.invited.iter().filter(|player| player.camp == camp).count();
        if opening.screen.is_some() != (rules.conduct == Conduct::Umpire) {
            return Err(reason!("audit.out_of_place"));
        } else if rules.is_free() {
            let is_seated = opening.invited.len() == table.seats().count() && opening.automaton.is_none();
            if !is_seated || opening.challenger_side.as_deref() != sides.first().copied() {
                return Err(reason!("audit.out_of_place"));
            }
        } else if [Camp::Challenger, Camp::Opponent].into_iter().any(|camp| !(1..=most).contains(&strength(camp))) {
            return Err(reason!("judge.too_many_players", most, rules = rules.name));
        }
        opening.automaton.map_or(Ok(()), |automaton| automaton.check(&opening))?;

        let entries = opening.entries();
        let tally = Tally {
            entries: 0,
            head: first_head(),
            receipt: None,
            names: vec![None; opening.invited.len()],
            armies: vec![None; opening.invited.len()],
            names_given: vec![0; opening.invited.len()],
            challenger_side: None,
            declined_by: None,
            forfeited_by: Vec::new(),
            adjudged: None,
            turns: vec![0; opening.invited.len()],
            takebacks: 0,
            replaced: Vec::new(),
            round: Round::new(&opening, 1, opening.commitment, entries.len() as u64),
            seals: Vec::new(),
            request: None,
            luck: Luck::default(),
            screen: opening.screen.map(|_| screen::Screen::default()),
        };
        let mut ledger = Self { opening, table, tally, history: None };
        entries.iter().for_each(|entry| ledger.write(entry, minutes));
        Ok(ledger)
    }

    pub fn sign(&mut self, key: &SigningKey, minutes: &mut Pending) {
        self.enter_receipt(key.sign(&self.opening.game, self.tally.entries, self.tally.head), minutes);
    }

    pub(super) fn enter_receipt(&mut self, receipt: Receipt, minutes: &mut Pending) {
        self.write(&Entry::Signed { head: receipt.head, signature: receipt.signature }, minutes);
        self.tally.receipt = Some(receipt);
    }

    /// An answer may be taken only to a question that the judge is already bound to.
    fn require_signed(&self, entries: u64) -> Result<(), Reason> {
        let is_signed = self.tally.receipt.is_some_and(|receipt| receipt.entries >= entries);
        if is_signed { Ok(()) } else { Err(reason!("audit.answer_before_question")) }
    }

    fn require_player(&self, player: usize) -> Result<(), Reason> {
        if player < self.opening.invited.len() {
            Ok(())
        } else {
            Err(reason!("audit.unknown_player", player = player + 1))
        }
    }

    fn write(&mut self, entry: &Entry, minutes: &mut Pending) {
        let text = entry.to_string();
        self.tally.head = next_head(self.tally.head, &text);
        self.tally.entries += 1;
        minutes.entries.push(text);
    }
}
