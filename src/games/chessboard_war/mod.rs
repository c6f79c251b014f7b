//! Chessboard War, by Tony Bath (The War Game Digest, September 1961).
//!
//! `docs/rules/chessboard-war.md` has the rules, and the reason for each ruling.

mod army;
mod check;
mod combat;
mod deeds;
mod diagram;
mod event;
mod field;
mod march;
mod order;
mod picture;
mod play;
mod player;
mod search;
mod setup;
#[cfg(test)]
mod tests;
mod view;

use serde::{Deserialize, Serialize};

use self::army::Strength;
use self::check::Legal;
use self::event::Event;
use self::field::Field;
use self::order::Order;
use crate::dice::Dice;
use crate::notation::{Break, Header, InputError, Reading, Square};
use crate::reason::Reason;
use crate::rules::grid::{Pieces, Tracks};
use crate::rules::search::Effort;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{
    Advisor, Deed, HeaderError, Loss, Outcome, Reporter, RollCallEntry, Rules, Seat, SeatName, Turn, View,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChessboardWar {
    field: Field,
    /// The most that either side may deploy.
    army: Strength,
    /// Who moves first, where that is not left to the toss.
    first: Option<Colour>,
    stage: Stage,
    /// Turns that each side has still to lose for its General.
    leaderless: ByColour<u8>,
    /// Turns in a row without a casualty, not counting this one.
    lull: u16,
    blood_this_turn: bool,
    losses: ByColour<Strength>,
    tracks: Tracks,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stage {
    Deploying {
        deployed: ByColour<bool>,
    },
    /// The position was given, and play has not begun.
    Placed,
    Turn {
        side: Colour,
        step: Step,
    },
    KingSlain {
        by: Colour,
    },
    Drawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Step {
    VolleyOrMove,
    Move,
    /// Earned by the soldier on this square, who may be of either side.
    ExtraMove(Square),
}

impl ChessboardWar {
    /// The side that must give an order in the battle proper.
    fn acting(&self) -> Option<Colour> {
        match self.stage {
            Stage::Turn { step: Step::ExtraMove(square), .. } => self.field.soldier(square).map(|soldier| soldier.side),
            Stage::Turn { side, .. } => Some(side),
            _ => None,
        }
    }
}

impl Rules for ChessboardWar {
    const NAME: &'static str = "chessboard-war";
    const VERSION: u32 = 1;
    const MANUAL: &'static str = include_str!("../../../docs/rules/chessboard-war.md");
    const HEADERS: &'static [&'static str] = &["Army", "First", "Place"];
    const SAMPLE_OPTIONS: &'static [&'static str] = &["", "skirmish", "army 2 horse, 1 archer"];

    type Order = Order;
    type Legal = Legal;
    type Event = Event;

    fn read(text: &str) -> Reading<Order> {
        Order::read(text)
    }

    fn continues(order: &str, next: &str, between: Break) -> bool {
        order::continues(order, next, between)
    }

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        setup::terms(options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(headers)
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        if self.stage == Stage::Placed {
            self.join_battle(dice, events);
        }
    }

    fn turn(&self) -> Turn {
        match (self.stage, self.acting()) {
            (_, Some(side)) => Turn::Open(side.seat()),
            (Stage::KingSlain { by }, _) => Turn::Over(Outcome::won(by, "king-slain")),
            (Stage::Drawn, _) => Turn::Over(Outcome::drawn("lull")),
            _ => Turn::Sealed(Colour::BOTH.into_iter().map(Colour::seat).collect()),
        }
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        self.check_order(Colour::of(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.carry_out(order, dice, events);
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        self.legal_orders(Colour::of(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(self, viewer.map_or(Colour::White, Colour::of))
    }

    fn pieces(&self) -> Option<Pieces> {
        Some(view::pieces(self))
    }
}

impl Advisor for ChessboardWar {
    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        self.orders_near(Colour::of(seat), refused)
    }

    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        march::next_square(&self.field, Colour::of(seat), from, to)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        march::threatened(&self.field, Colour::of(seat))
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        player::example(self, Colour::of(seat))
    }

    fn advise(&self, seat: Seat, whim: &mut dyn Dice) -> Option<Order> {
        player::advise(self, Colour::of(seat), whim)
    }

    fn search(&self, seat: Seat, effort: Effort, whim: &mut dyn Dice) -> Option<Order> {
        search::search(self, Colour::of(seat), effort, whim)
    }
}

impl Reporter for ChessboardWar {
    fn losses(&self) -> Vec<Loss> {
        view::losses(self)
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        deeds::roll_call(self)
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        deeds::deeds(event)
    }
}
