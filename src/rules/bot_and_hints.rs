//! What a game may add to help its players, and to play against them.

use super::search::{Effort, pick_at_random};
use super::{Events, Rules, Seat};
use crate::dice::Dice;
use crate::notation::Square;
use crate::reason::{Reason, reason};

/// Hints, previews, plans and the built-in opponent. With `impl Advisor for Mine {}` the opponent plays at random.
pub trait Advisor: Rules {
    /// Whether the game implements [`Advisor::march`].
    const HAS_MARCHES: bool = false;

    /// The built-in player's order. `random` breaks its ties, and has nothing to do with the game's dice.
    fn advise(&self, seat: Seat, random: &mut dyn Dice) -> Option<Self::Order> {
        pick_at_random(self.legal(seat), random)
    }

    /// A better order than [`Advisor::advise`] gives, found by looking ahead with the tools in [`super::search`].
    fn search(&self, seat: Seat, _effort: Effort, random: &mut dyn Dice) -> Option<Self::Order> {
        self.advise(seat, random)
    }

    /// The order of a player who gives one sensible order and then only continues. `spar` measures the built-in
    /// player against him. `None` in a game that cannot be played so.
    fn steady(&self, _seat: Seat) -> Option<Self::Order> {
        None
    }

    /// The opponent's secret deployment, at any level, if the game wants one now. Unlike a hint it may be long, and
    /// must be hard to foresee.
    fn own_deployment(&self, _seat: Seat, _random: &mut dyn Dice) -> Option<Self::Order> {
        None
    }

    /// A legal order to show the notation by. It should be harmless, and no hint.
    fn example(&self, seat: Seat) -> Option<Self::Order> {
        self.legal(seat).into_iter().next()
    }

    /// The orders that have a button in a letter; any that is not legal is left out. A game whose legal orders are
    /// only a sample should not offer those.
    fn ready_orders(&self, seat: Seat) -> Vec<Self::Order> {
        if_few(self.legal(seat))
    }

    /// The legal orders most like a refused one, best first. If none, they are chosen by spelling.
    fn nearest(&self, _seat: Seat, _refused: &Self::Order) -> Vec<Self::Order> {
        Vec::new()
    }

    /// What a preview should say of a legal order besides its odds, such as that a ship would run aground. Each is
    /// worded as a sentence, and must follow from what the seat can see.
    fn warnings(&self, _seat: Seat, _order: &Self::Order) -> Vec<Reason> {
        Vec::new()
    }

    /// For an order that is to be played out many times. A rule set that has slow work to do before the first
    /// die does it once.
    fn rehearsal(&self, seat: Seat, order: Self::Order) -> impl Fn(&mut dyn Dice) -> Self {
        move |dice| {
            let mut game = self.clone();
            self.check(seat, &order).into_iter().for_each(|legal| game.apply(legal, dice, &mut Events::unwanted()));
            game
        }
    }

    /// How many times an order can be played out in a tenth of a second.
    fn most_rehearsals(&self) -> u32 {
        10_000
    }

    /// Where the seat's piece on `from` should go next, on its shortest way to `to` that strikes no blow
    /// before the last step. It may be asked out of turn.
    fn march(&self, _seat: Seat, _from: Square, _to: Square) -> Result<Square, Reason> {
        Err(reason!("stored.no_marches"))
    }

    /// Whether the side to act has made some of a turn's several moves. A step of a plan that it cannot take now
    /// then waits for its next turn.
    fn is_between_moves(&self) -> bool {
        false
    }

    /// The seat's pieces that the enemy could strike with his next order, by [`RollCallEntry::at`]. A plan halts
    /// for a new one, so it must follow from what the seat can see.
    fn threatened(&self, _seat: Seat) -> Vec<String> {
        Vec::new()
    }
}

/// All of them if they fit on a phone as buttons, and otherwise none.
pub fn if_few<T>(orders: Vec<T>) -> Vec<T> {
    if orders.len() <= 12 { orders } else { Vec::new() }
}
