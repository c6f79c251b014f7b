//! Three variants of the rules for model soldiers, on one table: Junior General, Charge! and Featherstone's Hundred
//! Years War. They differ in their data, and in how a volley, a charge and a melee are thrown.
//!
//! `docs/rules/tabletop.md` has the table and its notation, and each variant has a page beside it.

mod bot_and_hints;
mod check;
mod combat;
mod command_reader;
mod commanders;
mod correction;
mod deployment;
mod diagram;
mod english;
mod event;
mod event_record;
mod forecast;
mod ground;
mod legal_orders;
mod movement;
mod opponent;
mod order;
mod outward;
mod picture;
mod play;
mod position;
mod reader;
mod record_spelling;
mod report_facts;
mod scenarios;
mod setup;
mod setup_ground;
mod setup_terms;
mod setup_units;
mod table_reader;
mod terrain;
#[cfg(test)]
mod tests;
mod troops;
mod unit;
mod unit_name;
mod variant;
mod victory;
mod view;

use serde_json::{Map, Value};

use self::check::{Effect, Legal};
use self::event::Event;
use self::order::Order;
use self::outward::Outward;
use self::position::Tabletop;
use self::variant::{RuleBook, Variant, Version};
use crate::dice::Dice;
use crate::notation::{Break, Correction, Header, InputError, Reading};
use crate::reason::Reason;
use crate::rules::english::{Interpretation, Speech};
use crate::rules::scenario_reader::Format;
use crate::rules::{EarlierVersion, Events, HeaderError, Rules, Seat, SeatName, Turn, View, reserved_names};

pub type JuniorGeneral = Tabletop<{ Variant::JuniorGeneral as usize }>;
pub type Charge = Tabletop<{ Variant::Charge as usize }>;
pub type HundredYears = Tabletop<{ Variant::HundredYears as usize }>;

#[rustfmt::skip]
const HEADERS: &[&str] = &[
    "Scenario", "Table", "Turns", "First", "Objective", "Morale", "Hill", "Village", "Orchard", "Wall", "Unit",
    "Survivors", "Tables", "Troops", "Drill", "Fire", "Terrain", "Rule",
    // Version 2 adds:
    "Wood", "Impassable", "Road", "Stream", "River", "Ford", "Bridge", "Margin", "Deploy", "Deployment", "Command",
    "Quality", "Orders",
];
const HEADERS_OF_VERSION_1: usize = 18;

impl<const VARIANT: usize> Tabletop<VARIANT> {
    const BOOK: RuleBook = Variant::ALL[VARIANT].in_version(Version::Two);
    const FIRST_BOOK: RuleBook = Variant::ALL[VARIANT].in_version(Version::One);
}

impl<const VARIANT: usize> EarlierVersion<1> for Tabletop<VARIANT> {
    const HEADERS: &'static [&'static str] = HEADERS.split_at(HEADERS_OF_VERSION_1).0;
    const FORMAT: Option<&'static dyn Format> = Some(&Self::FIRST_BOOK);

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        scenarios::terms(Self::FIRST_BOOK, options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(Self::FIRST_BOOK, headers).map(Self)
    }
}

impl<const VARIANT: usize> Rules for Tabletop<VARIANT> {
    const NAME: &'static str = Variant::ALL[VARIANT].name();
    const VERSION: u32 = 2;
    const MANUAL: &'static str = Variant::ALL[VARIANT].manual();
    const IS_SIMULTANEOUS: bool = Variant::ALL[VARIANT].is_simultaneous();
    const HAS_OWN_NOTATION: bool = VARIANT == 0;
    const HEADERS: &'static [&'static str] = HEADERS;
    const FORMAT: Option<&'static dyn Format> = Some(&Self::BOOK);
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
        let pinned = scenarios::terms(Self::BOOK, options, given)?;
        reserved_names::refuse_commands::<Self>(&pinned, given, record_spelling::sample_orders)?;
        Ok(pinned)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(Self::BOOK, headers).map(Self)
    }

    fn seats(&self) -> &[SeatName] {
        self.0.commanders.seat_names()
    }

    fn roster(&self, seat: Seat) -> Vec<String> {
        let side = self.0.commanders.at(seat).side;
        self.0.units.iter().filter(|unit| unit.side() == side).map(|unit| unit.tag.name.clone()).collect()
    }

    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        Some(english::interpret(&self.0, self.0.commanders.at(seat), speech))
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.0.begin(dice, events);
    }

    fn turn(&self) -> Turn {
        self.0.waiting()
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        self.0.check(self.0.commanders.at(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.0.play_order(order, dice, events);
    }

    fn correct(&mut self, correction: &Correction, _events: &mut Events<Event>) -> Result<(), Reason> {
        correction::correct(&mut self.0, correction)
    }

    fn hides_orders(&self) -> bool {
        self.0.hides_orders
    }

    fn outward(&self, orders: &[Legal]) -> Option<Vec<String>> {
        let mut battle = self.0.clone();
        let seen = |order: &Legal| {
            let before = battle.clone();
            battle.manoeuvre(order.clone(), &mut Events::unwanted());
            Outward::between(&before, &battle).spelt(&battle)
        };
        self.0.deployment.is_none().then(|| orders.iter().map(seen).collect())
    }

    fn check_outward(&self, seat: Seat, text: &str) -> Option<Legal> {
        let outward = Outward::parse(&self.0, text).filter(|_| self.0.deployment.is_none() && self.0.hides_orders)?;
        Some(Legal { commander: self.0.commanders.at(seat), effect: Effect::Seen(outward), spelt: text.to_owned() })
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        legal_orders::sample(&self.0, self.0.commanders.at(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(&self.0, viewer.map(|seat| self.0.commanders.at(seat)))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(&self.0)
    }
}
