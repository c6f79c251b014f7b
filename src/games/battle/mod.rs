//! Battle, published by Brooks & Co. of Birmingham.
//!
//! `docs/rules/battle.md` has the rules, and the reason for each ruling.

mod check;
mod deeds;
mod event;
mod field;
mod march;
mod order;
mod picture;
mod piece;
mod play;
mod player;
mod rota;
mod search;
mod setup;
mod squares;
#[cfg(test)]
mod tests;
mod view;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::check::Legal;
use self::event::Event;
use self::field::Field;
use self::order::Order;
use self::piece::Kind;
use self::rota::{Command, Variant};
use self::squares::Board;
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
pub struct Battle {
    variant: Variant,
    field: Field,
    stage: Stage,
    /// Moves in a row with no capture.
    lull: u8,
    /// Moves that each side's last cavalry has made towards a draw.
    retreat: ByColour<u8>,
    /// For each piece, the square where it began the battle.
    posts: Board,
    /// In the order of [`Kind::ALL`].
    losses: ByColour<[u8; Kind::ALL.len()]>,
    last_to_move: Option<Command>,
    tracks: Tracks,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stage {
    Turn(Command),
    Over(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Ending {
    GeneralTaken {
        by: Colour,
    },
    /// Every fighting piece of the other side is lost, paralysed or retired.
    Disarmed {
        by: Colour,
    },
    RetreatCovered,
    Deadlock,
    Lull,
}

impl Ending {
    fn outcome(self) -> Outcome {
        match self {
            Self::GeneralTaken { by } => Outcome::won(by, "general-taken"),
            Self::Disarmed { by } => Outcome::won(by, "disarmed"),
            Self::RetreatCovered => Outcome::drawn("retreat-covered"),
            Self::Deadlock => Outcome::drawn("deadlock"),
            Self::Lull => Outcome::drawn("lull"),
        }
    }
}

impl Rules for Battle {
    const NAME: &'static str = "battle";
    const VERSION: u32 = 1;
    const MANUAL: &'static str = include_str!("../../../docs/rules/battle.md");
    const HAS_DICE: bool = false;
    const HEADERS: &'static [&'static str] = &["Variant", "First", "Place"];
    const SAMPLE_OPTIONS: &'static [&'static str] = &["", "double"];

    type Order = Order;
    type Legal = Legal;
    type Event = Event;

    fn read(text: &str) -> Reading<Order> {
        Order::read(text)
    }

    fn continues(order: &str, next: &str, between: Break) -> bool {
        between == Break::Mail && order::continues(order, next)
    }

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        setup::terms(options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(headers)
    }

    fn seats(&self) -> &[SeatName] {
        self.variant.seats()
    }

    fn begin(&mut self, _dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.join_battle(events);
    }

    fn turn(&self) -> Turn {
        match self.stage {
            Stage::Turn(command) => Turn::Open(command.seat()),
            Stage::Over(ending) => Turn::Over(ending.outcome()),
        }
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        check::check(&self.field, self.variant.command(seat), order)
    }

    fn apply(&mut self, order: Legal, _dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.carry_out(order, events);
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        self.variant.command(seat).moves(&self.field).map(Order::from).collect()
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(self, viewer.map_or(Colour::White, |seat| self.variant.command(seat).side))
    }

    fn pieces(&self) -> Option<Pieces> {
        Some(view::pieces(self))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(self)
    }
}

impl Advisor for Battle {
    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        let mut orders = self.legal(seat);
        orders.sort_by_key(|order| order.unlikeness(refused));
        orders
    }

    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        march::next_square(&self.field, self.variant.command(seat).side, from, to)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        march::threatened(&self.field, self.variant.command(seat).side)
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        player::example(&self.field, self.variant.command(seat)).map(Order::from)
    }

    fn advise(&self, seat: Seat, whim: &mut dyn Dice) -> Option<Order> {
        player::advise(self, self.variant.command(seat), whim).map(Order::from)
    }

    fn search(&self, seat: Seat, effort: Effort, whim: &mut dyn Dice) -> Option<Order> {
        search::search(self, self.variant.command(seat), effort, whim).map(Order::from)
    }
}

impl Reporter for Battle {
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
