//! What is put right by consent: an order that was a mistake, and a player who has gone.

use std::collections::VecDeque;

use serde_json::json;

use super::{Ledger, Pending, Phase};
use crate::dice::Digest;
use crate::engine::GameState;
use crate::notation::ResignOrDraw;
use crate::reason::{Reason, reason};
use crate::record::{DiceMode, Entry};
use crate::rules::{Seat, StepLog};

/// How far back an order can be taken.
const MOST_UNDONE: usize = 8;

/// The latest orders since the last throw or secret: whose turn each used, if anybody's, and the table before it.
pub(super) type History = VecDeque<(Option<usize>, GameState)>;

impl Ledger {
    /// From now on. It costs a copy of the table for each order.
    pub(in crate::record) fn keep_history(&mut self) {
        self.history = Some(History::new());
    }

    /// Just before an open order is carried out.
    pub(super) fn note_order(&mut self, seat: Seat, order: &str) {
        let player = ResignOrDraw::read(order).is_none().then(|| self.note_turn(seat)).flatten();
        if let Some(history) = &mut self.history {
            history.push_back((player, self.table.clone()));
            history.drain(..history.len().saturating_sub(MOST_UNDONE));
        }
    }

    pub(super) fn note_turn(&mut self, seat: Seat) -> Option<usize> {
        self.player_at(seat).inspect(|player| self.tally.turns[*player] += 1)
    }

    /// Something has been learnt that cannot be unlearnt.
    pub(super) fn forget_history(&mut self) {
        self.history.iter_mut().for_each(History::clear);
    }

    pub fn turns(&self, player: usize) -> u32 {
        self.tally.turns[player]
    }

    pub fn takebacks(&self) -> u32 {
        self.tally.takebacks
    }

    /// Each player whose place has changed hands, once for each time.
    pub fn replaced(&self) -> &[usize] {
        &self.tally.replaced
    }

    pub fn are_opposed(&self, one: usize, other: usize) -> bool {
        let side = |player: usize| self.table.side(Seat(player as u8));
        if self.table.rules().is_free() {
            side(one) != side(other)
        } else {
            self.opening.invited[one].camp != self.opening.invited[other].camp
        }
    }

    /// How many orders would be undone. The ledger must have kept its history.
    pub fn allow_takeback(&self, asker: usize) -> Result<usize, Reason> {
        self.require_player(asker)?;
        self.require_begun()?;
        let history = self.history.iter().flatten().rev();
        match history.into_iter().position(|(player, _)| *player == Some(asker)) {
            _ if self.is_finished() => Err(reason!("mending.over")),
            _ if self.table.rules().is_free() => Err(reason!("free.not_judged", rules = self.opening.rules)),
            Some(later) if self.phase() == Phase::Playing => Ok(later + 1),
            _ => Err(reason!("mending.too_late", most = MOST_UNDONE)),
        }
    }

    /// Whose turn each of the last so many orders used. The ledger must have kept its history.
    pub fn latest_movers(&self, orders: usize) -> Vec<usize> {
        self.history.iter().flatten().rev().take(orders).filter_map(|(player, _)| *player).collect()
    }

    /// Gives how many orders are undone.
    pub fn take_back(&mut self, asker: usize, granter: usize, minutes: &mut Pending) -> Result<usize, Reason> {
        let orders = self.allow_takeback(asker)?;
        self.require_player(granter)?;
        if !self.are_opposed(asker, granter) {
            return Err(reason!("mending.own_side"));
        }
        let earlier = self.history.as_mut().and_then(|history| history.split_off(history.len() - orders).pop_front());
        earlier.into_iter().for_each(|(_, table)| self.table.rewind(table));
        self.tally.takebacks += 1;
        self.write(&Entry::Takeback { asker, granter }, minutes);
        let mut log = StepLog::new(minutes.detail);
        log.tell(|| json!({"what": "took_back", "side": self.seat_of(asker).map(|seat| self.table.side(seat)), "orders": orders}));
        self.conclude(log, None, minutes);
        Ok(orders)
    }

    pub fn allow_replacement(&self) -> Result<(), Reason> {
        self.require_begun()?;
        match self.opening.dice {
            _ if self.is_finished() => Err(reason!("mending.over")),
            DiceMode::Sealed => Err(reason!("mending.chain_is_his")),
            DiceMode::Judge => Ok(()),
        }
    }

    pub fn replace(
        &mut self,
        player: usize,
        mark: Digest,
        name: Option<String>,
        minutes: &mut Pending,
    ) -> Result<(), Reason> {
        self.require_player(player)?;
        self.allow_replacement()?;
        self.write(&Entry::Replaced { player, mark, name: name.clone() }, minutes);
        self.tally.names[player] = name;
        self.tally.replaced.push(player);
        Ok(())
    }
}
