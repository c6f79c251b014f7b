//! Battle, published by Brooks & Co. of Birmingham.
//!
//! `docs/rules/battle.md` has the rules, and the reason for each ruling.

mod battlefield;
mod bot;
mod bot_and_hints;
mod check;
mod correction;
mod evaluation;
mod event;
mod house_rules;
mod order;
mod picture;
mod piece;
mod piece_stats;
mod play;
mod position;
mod reader;
mod record_spelling;
mod regions;
mod report_facts;
mod search;
mod setup;
mod square_set;
#[cfg(test)]
mod tests;
mod turn_order;
mod view;

use serde_json::{Map, Value};

use self::event::Event;
use self::house_rules::{HouseRules, are_usual, usual_figures};
use self::order::{Legal, Order};
pub use self::position::Battle;
use self::position::Stage;
use crate::dice::Dice;
use crate::notation::{Break, Correction, Dialect, Header, InputError, Reading};
use crate::reason::Reason;
use crate::rules::english::{Interpretation, Speech};
use crate::rules::grid::Pieces;
use crate::rules::grid::english::{self, Field};
use crate::rules::scenario_reader::Format;
use crate::rules::seat::Colour;
use crate::rules::{EarlierVersion, Events, HeaderError, Reporter, Rules, Seat, SeatName, Turn, View};

impl Rules for Battle {
    const NAME: &'static str = "battle";
    const VERSION: u32 = 2;
    const MANUAL: &'static str = include_str!("../../../docs/rules/battle.md");
    const HAS_DICE: bool = false;
    const HEADERS: &'static [&'static str] = &["Variant", "First", "Place", "Piece", "Array"];
    const FORMAT: Option<&'static dyn Format> = Some(&HouseRules);
    const SAMPLE_OPTIONS: &'static [&'static str] = &["", "double"];

    type Order = Order;
    type Legal = Legal;
    type Event = Event;

    fn parse(text: &str) -> Option<Order> {
        record_spelling::parse(text)
    }

    fn read(text: &str) -> Reading<Order> {
        reader::read(&usual_figures(), text)
    }

    fn read_here(&self, text: &str) -> Reading<Order> {
        reader::read(&self.field.figures, text)
    }

    fn house_dialect(&self) -> Option<&dyn Dialect> {
        if are_usual(&self.field.figures) { None } else { Some(&self.field.figures) }
    }

    fn continues(order: &str, next: &str, between: Break) -> bool {
        reader::continues(order, next, between)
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

    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        let legal = || self.legal(seat).iter().map(ToString::to_string).collect();
        let field = Field {
            side: self.variant.commander(seat).side.name(),
            pieces: &self.roll_call(),
            legal: &legal,
            has_volleys: false,
            house_kinds: &[],
        };
        Some(english::interpret(&field, speech))
    }

    fn begin(&mut self, _dice: &mut dyn Dice, events: &mut Events<Event>) {
        play::begin_battle(self, events);
    }

    fn turn(&self) -> Turn {
        match self.stage {
            Stage::Turn(commander) => Turn::Open(commander.seat()),
            Stage::Over(ending) => Turn::Over(ending.outcome()),
        }
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        check::check(&self.field, self.variant.commander(seat), order)
    }

    fn apply(&mut self, order: Legal, _dice: &mut dyn Dice, events: &mut Events<Event>) {
        play::apply(self, order, events);
    }

    fn correct(&mut self, correction: &Correction, events: &mut Events<Event>) -> Result<(), Reason> {
        correction::correct(self, correction, events)
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        self.variant.commander(seat).moves(&self.field).map(Order::from).collect()
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(self, viewer.map_or(Colour::White, |seat| self.variant.commander(seat).side))
    }

    fn pieces(&self) -> Option<Pieces> {
        Some(view::pieces(self))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(self)
    }
}

/// It had no house rules. Without them, version 2 plays the same game.
impl EarlierVersion<1> for Battle {
    const HEADERS: &'static [&'static str] = &["Variant", "First", "Place"];
    const FORMAT: Option<&'static dyn Format> = None;
}
