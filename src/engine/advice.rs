//! What a seat could do, or should: for help, for plans and for the built-in player. Nothing here changes the table.

use super::GameState;
use crate::dice::Dice;
use crate::notation::{Level, Square};
use crate::reason::Reason;
use crate::rules::position::{Position, Rehearsal};
use crate::rules::search::{Effort, at_random};
use crate::rules::{Detail, RollCallEntry, Seat, StepLog, Turn};

impl GameState {
    /// In spelling order; empty unless it is this seat's turn.
    pub fn legal(&self, seat: Seat) -> Vec<String> {
        let mut orders = self.if_waiting(seat).map(|position| position.legal(seat)).unwrap_or_default();
        orders.sort_unstable();
        orders
    }

    /// The legal orders most like a line that could not be read.
    pub fn spelt_like(&self, seat: Seat, text: &str) -> Vec<String> {
        self.if_waiting(seat).map(|position| position.spelt_like(seat, text)).unwrap_or_default()
    }

    /// The next square on a piece's way to a distant one.
    pub fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        self.position.march(seat, from, to)
    }

    /// The seat's pieces that the enemy could strike with his next order.
    pub fn threatened(&self, seat: Seat) -> Vec<RollCallEntry> {
        let places = self.position.threatened(seat);
        let mut posts = self.position.roll_call();
        posts.retain(|post| post.actor.side == self.side(seat) && places.contains(&post.at));
        posts
    }

    /// A copy of the table after an open order, played with dice that are not the game's.
    pub fn rehearse(&self, seat: Seat, order: &str, dice: &mut dyn Dice) -> Self {
        let mut table = self.clone();
        // A refused order leaves it as it was.
        let _ = table.play(seat, order, dice, &mut StepLog::new(Detail::Nothing));
        table
    }

    /// For an open order that has been checked. `None` for a resignation or a draw.
    pub fn rehearsal(&self, seat: Seat, order: &str) -> Option<Rehearsal<'_>> {
        self.if_waiting(seat)?.rehearsal(seat, order)
    }

    pub fn example(&self, seat: Seat) -> Option<String> {
        self.if_waiting(seat)?.example(seat)
    }

    pub fn advise(&self, seat: Seat, whim: &mut dyn Dice) -> Option<String> {
        self.if_waiting(seat)?.advise(seat, whim)
    }

    /// Any legal order, each as likely as the next.
    pub fn at_random(&self, seat: Seat, whim: &mut dyn Dice) -> Option<String> {
        at_random(self.legal(seat), whim)
    }

    /// The built-in opponent's order. A table holds no die to come and no sealed order, so it can use neither.
    pub fn think(&self, seat: Seat, level: Level, whim: &mut dyn Dice) -> Option<String> {
        let position = self.if_waiting(seat)?;
        match level {
            // A secret order is too weighty to be left to a lapse.
            Level::Easy if self.turn() == Turn::Open(seat) && whim.roll(3) == 1 => self.at_random(seat, whim),
            Level::Easy => position.advise(seat, whim),
            Level::Medium => position.search(seat, Effort::Brief, whim),
            Level::Hard => position.search(seat, Effort::Full, whim),
        }
    }

    fn if_waiting(&self, seat: Seat) -> Option<&dyn Position> {
        self.waiting().contains(seat).then_some(&*self.position)
    }
}
