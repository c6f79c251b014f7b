//! What a ledger knows: where the game stands, and who sits where.

use serde::Serialize;

use super::{Ledger, Request, Round, Snapshot};
use crate::dice::Digest;
use crate::engine::GameState;
use crate::reason::{Reason, reason};
use crate::record::{Camp, DiceMode, Luck, Opening, Receipt};
use crate::rules::Seat;

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Inviting,
    Declined,
    Playing,
    /// The players' links.
    Requesting,
    /// The judge's next commitment, which it makes at once.
    Spent,
    /// The players' next salts.
    Renewing,
    Over,
}

impl Ledger {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { opening: self.opening.clone(), table: self.table.snapshot(), tally: self.tally.clone() }
    }

    pub fn restore(Snapshot { opening, table, tally }: Snapshot) -> Option<Self> {
        Some(Self { table: GameState::restore(opening.rule_set().ok()?, table)?, opening, tally, history: None })
    }

    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    pub fn state(&self) -> &GameState {
        &self.table
    }

    /// How many entries there are, and their hash.
    pub fn head(&self) -> (u64, Digest) {
        (self.tally.entries, self.tally.head)
    }

    /// The latest signature.
    pub fn receipt(&self) -> Option<Receipt> {
        self.tally.receipt
    }

    pub fn round(&self) -> &Round {
        &self.tally.round
    }

    pub fn request(&self) -> Option<&Request> {
        self.tally.request.as_ref()
    }

    pub fn luck(&self) -> &Luck {
        &self.tally.luck
    }

    pub fn phase(&self) -> Phase {
        let round = &self.tally.round;
        match round.genesis {
            _ if self.tally.declined_by.is_some() => Phase::Declined,
            _ if self.tally.adjudged.is_some() && !self.has_begun() => Phase::Declined,
            _ if self.tally.request.is_some() => Phase::Requesting,
            _ if !self.has_begun() => Phase::Inviting,
            _ if self.table.outcome().is_some() => Phase::Over,
            None => Phase::Renewing,
            Some(_) if round.throws_left() == 0 => Phase::Spent,
            Some(_) => Phase::Playing,
        }
    }

    /// Whether sides are settled.
    pub fn has_begun(&self) -> bool {
        self.tally.challenger_side.is_some()
    }

    pub fn require_begun(&self) -> Result<(), Reason> {
        if self.has_begun() { Ok(()) } else { Err(self.why_not_begun()) }
    }

    pub(super) fn why_not_begun(&self) -> Reason {
        match self.phase() {
            Phase::Declined => reason!("judge.was_declined"),
            Phase::Requesting => reason!("judge.awaiting_links"),
            _ => reason!("judge.not_begun"),
        }
    }

    pub fn declined_by(&self) -> Option<usize> {
        self.tally.declined_by
    }

    pub fn forfeited_by(&self) -> &[usize] {
        &self.tally.forfeited_by
    }

    /// Why the operator ended the game, if he did.
    pub fn adjudged(&self) -> Option<&str> {
        self.tally.adjudged.as_deref()
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase(), Phase::Declined | Phase::Over)
    }

    /// Whether a player who stays silent now is keeping back a throw, and so may forfeit.
    pub fn is_owed_for_dice(&self) -> bool {
        self.opening.dice == DiceMode::Sealed && matches!(self.phase(), Phase::Requesting | Phase::Renewing)
    }

    pub fn has_accepted(&self, player: usize) -> bool {
        self.has_begun() || !self.tally.round.wants_salt(player)
    }

    pub fn name(&self, player: usize) -> Option<&str> {
        self.tally.names[player].as_deref()
    }

    /// A side's seats are dealt round its camp, so a lone player has them all. `None` until the game begins.
    pub fn player_at(&self, seat: Seat) -> Option<usize> {
        let challenger_side = self.tally.challenger_side.as_ref()?;
        if self.table.rules().is_free() {
            return Some(seat.0.into());
        }
        let side = self.table.side(seat);
        let camp = if side == challenger_side { Camp::Challenger } else { Camp::Opponent };
        let place = self.table.seats().filter(|other| *other < seat && self.table.side(*other) == side).count();
        let players = self.opening.invited.iter().enumerate().filter(|(_, player)| player.camp == camp);
        players.map(|(player, _)| player).cycle().nth(place)
    }

    /// The player's seat that is waited for, or else his first.
    pub fn seat_of(&self, player: usize) -> Option<Seat> {
        self.table.waiting().iter().chain(self.table.seats()).find(|seat| self.player_at(*seat) == Some(player))
    }

    pub fn waits_for(&self, player: usize) -> bool {
        let round = &self.tally.round;
        match (self.phase(), &self.tally.request) {
            (_, Some(request)) => request.links[player].is_none(),
            (Phase::Declined, _) => false,
            (Phase::Inviting | Phase::Renewing, _) => round.wants_salt(player) || round.wants_pledge(player),
            _ => self.table.waiting().iter().any(|seat| self.player_at(seat) == Some(player)),
        }
    }

    /// Each side, with the names of those of its players who gave one.
    pub fn commanders(&self) -> Vec<(String, Vec<String>)> {
        if let Some(affair) = self.table.affair() {
            return affair.called(|seat| self.name(seat.0.into()));
        }
        let names = |side: &str| {
            let is_on_side = |player: &usize| self.seat_of(*player).is_some_and(|seat| self.table.side(seat) == side);
            (0..self.tally.names.len())
                .filter(is_on_side)
                .filter_map(|player| self.tally.names[player].clone())
                .collect()
        };
        self.table.sides().into_iter().map(|side| (side.to_owned(), names(side))).collect()
    }
}
