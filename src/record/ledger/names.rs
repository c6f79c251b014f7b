//! What the players choose to call their commanders, armies and pieces.

use super::{Ledger, Pending};
use crate::notation::{NameTarget, Naming};
use crate::reason::{Reason, reason};
use crate::record::Entry;

/// For each player in a game, so that names cannot swell a record.
const MOST_NAMES: usize = 30;

impl Ledger {
    /// It is no order, and needs no turn.
    pub fn christen(&mut self, player: usize, naming: &Naming, minutes: &mut Pending) -> Result<(), Reason> {
        self.require_player(player)?;
        match &naming.bearer {
            _ if self.is_finished() => return Err(reason!("judge.too_late_to_name")),
            _ if !self.has_accepted(player) => return Err(reason!("judge.accept_before_naming")),
            _ if self.tally.names_given[player] == MOST_NAMES => {
                return Err(reason!("judge.too_many_names", most = MOST_NAMES));
            }
            NameTarget::Commander => self.tally.names[player] = Some(naming.name.clone()),
            NameTarget::Army => self.tally.armies[player] = Some(naming.name.clone()),
            NameTarget::Piece(at) => {
                let seat = self.seat_of(player).ok_or_else(|| self.why_not_begun())?;
                self.table.name_piece(Some(seat), at, &naming.name)?;
            }
        }
        self.tally.names_given[player] += 1;
        self.write(&Entry::Named { player, naming: naming.clone() }, minutes);
        self.name_the_armies();
        Ok(())
    }

    /// An army may be named before the lot has said which side it is.
    pub(super) fn name_the_armies(&mut self) {
        for player in 0..self.tally.armies.len() {
            if let Some((seat, name)) =
                self.seat_of(player).zip(self.tally.armies[player].take_if(|_| self.tally.challenger_side.is_some()))
            {
                self.table.name_army(seat, &name);
            }
        }
    }
}
