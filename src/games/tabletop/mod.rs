//! Three variants of the rules for model soldiers, on one table: Junior General, Charge! and Featherstone's Hundred
//! Years War. They differ in their data, and in how a volley, a charge and a melee are thrown.
//!
//! `docs/rules/tabletop.md` has the table and its notation, and each variant has a page beside it.

mod bot;
mod bot_and_hints;
mod check;
mod combat;
mod command_reader;
mod correction;
mod diagram;
mod english;
mod event;
mod event_record;
mod ground;
mod legal_orders;
mod movement;
mod order;
mod picture;
mod play;
mod position;
mod reader;
mod record_spelling;
mod report_facts;
mod scenarios;
mod setup;
mod setup_units;
mod table_reader;
#[cfg(test)]
mod tests;
mod troops;
mod unit;
mod unit_name;
mod variant;
mod view;

use serde_json::{Map, Value};

use self::check::Legal;
use self::event::Event;
use self::order::Order;
use self::position::Tabletop;
use self::variant::Variant;
use crate::dice::Dice;
use crate::notation::{Break, Correction, Header, InputError, Reading};
use crate::reason::Reason;
use crate::rules::english::{Interpretation, Speech};
use crate::rules::scenario_reader::Format;
use crate::rules::seat::Colour;
use crate::rules::{Events, HeaderError, Rules, Seat, SeatName, Turn, View, reserved_names};

pub type JuniorGeneral = Tabletop<{ Variant::JuniorGeneral as usize }>;
pub type Charge = Tabletop<{ Variant::Charge as usize }>;
pub type HundredYears = Tabletop<{ Variant::HundredYears as usize }>;

const HEADERS: &[&str] = &[
    "Scenario",
    "Table",
    "Turns",
    "First",
    "Objective",
    "Morale",
    "Hill",
    "Village",
    "Orchard",
    "Wall",
    "Unit",
    "Survivors",
    "Tables",
    "Troops",
    "Drill",
    "Fire",
    "Terrain",
    "Rule",
];

impl<const VARIANT: usize> Rules for Tabletop<VARIANT> {
    const NAME: &'static str = Variant::ALL[VARIANT].name();
    const VERSION: u32 = 1;
    const MANUAL: &'static str = Variant::ALL[VARIANT].manual();
    const IS_SIMULTANEOUS: bool = Variant::ALL[VARIANT].is_simultaneous();
    const HAS_OWN_NOTATION: bool = VARIANT == 0;
    const HEADERS: &'static [&'static str] = HEADERS;
    const FORMAT: Option<&'static dyn Format> = Some(&Variant::ALL[VARIANT]);
    const SAMPLE_OPTIONS: &'static [&'static str] = Variant::ALL[VARIANT].sample_options();

    type Order = Order;
    type Legal = Legal;
    type Event = Event;

    fn parse(text: &str) -> Option<Order> {
        record_spelling::parse(text)
    }

    fn read(text: &str) -> Reading<Order> {
        reader::read(text)
    }

    fn continues(order: &str, next: &str, between: Break) -> bool {
        reader::continues(order, next, between)
    }

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        let pinned = scenarios::terms(Variant::ALL[VARIANT], options, given)?;
        reserved_names::refuse_commands::<Self>(&pinned, given, record_spelling::sample_orders)?;
        Ok(pinned)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(Variant::ALL[VARIANT], headers).map(Self)
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn roster(&self, seat: Seat) -> Vec<String> {
        self.0.units.iter().filter(|unit| unit.side() == Colour::of(seat)).map(|unit| unit.tag.name.clone()).collect()
    }

    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        Some(english::interpret(&self.0, Colour::of(seat), speech))
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.0.begin(dice, events);
    }

    fn turn(&self) -> Turn {
        self.0.waiting()
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        self.0.check(Colour::of(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.0.play_order(order, dice, events);
    }

    fn correct(&mut self, correction: &Correction, _events: &mut Events<Event>) -> Result<(), Reason> {
        correction::correct(&mut self.0, correction)
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        legal_orders::sample(&self.0, Colour::of(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(&self.0, viewer.map(Colour::of))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(&self.0)
    }
}
