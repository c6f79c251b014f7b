//! A beginner's naval game: battleships, cruisers and destroyers, on a sea measured in inches.
//!
//! `docs/rules/naval.md` has the rules, and the reason for each ruling.

mod chart;
mod check;
mod choices;
mod deeds;
mod event;
mod gunnery;
mod name;
mod order;
mod passage;
mod picture;
mod play;
mod player;
mod reading;
mod scenario;
mod sea;
mod ship;
#[cfg(test)]
mod tests;
mod view;
mod wakes;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::check::Legal;
use self::event::Event;
use self::order::Order;
use self::sea::Sea;
use self::ship::Preference;
use crate::dice::Dice;
use crate::notation::{Break, Header, InputError, Reading, Roster};
use crate::reason::Reason;
use crate::rules::search::{Effort, Trials};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{
    Advisor, Deed, HeaderError, Loss, Outcome, Reporter, RollCallEntry, Rules, Seat, SeatName, Turn, View,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Naval {
    sea: Sea,
    turn: u32,
    last_turn: u32,
    preference: ByColour<Preference>,
    stage: Stage,
    wakes: wakes::Wakes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Stage {
    /// `first` is `None` where it is left to the toss.
    Unbegun {
        first: Option<Colour>,
    },
    /// A preference costs no activation, so only one is allowed before each: the game must end.
    Acting {
        side: Colour,
        has_set_repairs: bool,
    },
    Over(Outcome),
}

impl Rules for Naval {
    const NAME: &'static str = "naval";
    const VERSION: u32 = 1;
    const MANUAL: &'static str = include_str!("../../../docs/rules/naval.md");
    const HEADERS: &'static [&'static str] = &["Scenario", "Turns", "First", "Ship", "Shoal", "Land"];
    const SAMPLE_OPTIONS: &'static [&'static str] = &["", "narrows, 4 turns", "raider, 6 turns"];

    type Order = Order;
    type Legal = Legal;
    type Event = Event;

    fn read(text: &str) -> Reading<Order> {
        reading::read(text)
    }

    fn continues(order: &str, next: &str, between: Break) -> bool {
        reading::continues(order, next, between)
    }

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        scenario::terms(options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        scenario::set_up(headers)
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn roster(&self, seat: Seat) -> Roster {
        let ships = self.sea.ships.iter().zip(chart::letters(&self.sea));
        let own = ships.filter(|(ship, _)| ship.side == Colour::of(seat));
        let (names, labels) = own.map(|(ship, letter)| (ship.name.to_string(), letter.to_string())).unzip();
        Roster { names, labels }
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.join_action(dice, events);
    }

    fn turn(&self) -> Turn {
        match &self.stage {
            Stage::Unbegun { first } => Turn::Open(first.unwrap_or(Colour::White).seat()),
            Stage::Acting { side, .. } => Turn::Open(side.seat()),
            Stage::Over(outcome) => Turn::Over(outcome.clone()),
        }
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        check::check(self, Colour::of(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.obey(order, dice, events);
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        choices::all(self, Colour::of(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(self, viewer.map(Colour::of))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(self)
    }
}

impl Advisor for Naval {
    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        choices::nearest(self, Colour::of(seat), refused)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        let fleet = self.sea.fleet(Colour::of(seat));
        fleet.filter(|(id, _)| gunnery::is_under_guns(&self.sea, *id)).map(|(_, ship)| ship.name.to_string()).collect()
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        choices::example(&self.sea, Colour::of(seat))
    }

    fn advise(&self, seat: Seat, whim: &mut dyn Dice) -> Option<Order> {
        player::advise(&self.sea, Colour::of(seat), whim)
    }

    fn search(&self, seat: Seat, effort: Effort, whim: &mut dyn Dice) -> Option<Order> {
        let orders = player::shortlist(&self.sea, Colour::of(seat), whim);
        Trials { rounds: effort.of(4, 32), horizon: effort.of(4, 8) }.choose(self, seat, orders, whim)
    }
}

impl Reporter for Naval {
    fn losses(&self) -> Vec<Loss> {
        view::losses(&self.sea)
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        deeds::roll_call(&self.sea)
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        deeds::deeds(event)
    }
}
