//! What a ledger knows: where the game stands, and who sits where.

use super::{Ledger, Snapshot, Stage};
use crate::dice::Digest;
use crate::record::{Camp, Opening, Receipt};
use crate::rules::{Seat, Table};

impl Ledger {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { opening: self.opening.clone(), table: self.table.snapshot(), tally: self.tally.clone() }
    }

    pub fn restore(Snapshot { opening, table, tally }: Snapshot) -> Option<Self> {
        Some(Self { table: Table::restore(opening.rule_set().ok()?, table)?, opening, tally })
    }

    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn into_table(self) -> Table {
        self.table
    }

    /// How many entries there are, and their hash.
    pub fn head(&self) -> (u64, Digest) {
        (self.tally.entries, self.tally.head)
    }

    /// The latest signature.
    pub fn receipt(&self) -> Option<Receipt> {
        self.tally.receipt
    }

    pub fn throws(&self) -> u32 {
        self.tally.throws
    }

    pub fn salts(&self) -> Vec<Digest> {
        self.tally.salts.iter().flatten().copied().collect()
    }

    pub fn genesis(&self) -> Option<Digest> {
        match self.tally.stage {
            Stage::Playing { genesis, .. } => Some(genesis),
            _ => None,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.genesis().is_some()
    }

    pub fn declined_by(&self) -> Option<usize> {
        match self.tally.stage {
            Stage::Declined { by } => Some(by),
            _ => None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.declined_by().is_some() || (self.has_begun() && self.table.outcome().is_some())
    }

    pub fn has_accepted(&self, player: usize) -> bool {
        self.tally.salts[player].is_some()
    }

    pub fn name(&self, player: usize) -> Option<&str> {
        self.tally.names[player].as_deref()
    }

    /// A side's seats are dealt round its camp, so a lone player has them all. `None` until the game begins.
    pub fn player_at(&self, seat: Seat) -> Option<usize> {
        let Stage::Playing { challenger_side, .. } = &self.tally.stage else { return None };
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
        match self.tally.stage {
            Stage::Inviting => !self.has_accepted(player),
            _ => self.table.waiting().iter().any(|seat| self.player_at(seat) == Some(player)),
        }
    }

    /// Each side, with the names of those of its players who gave one.
    pub fn commanders(&self) -> Vec<(String, Vec<String>)> {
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
