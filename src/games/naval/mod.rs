//! A beginner's naval game: battleships, cruisers and destroyers, on a sea measured in inches.
//!
//! `docs/rules/naval.md` has the rules, and the reason for each ruling.

mod appraisal;
mod bot;
mod bot_and_hints;
mod candidate_courses;
mod check;
mod class;
mod correction;
mod diagram;
mod english;
mod event;
mod gunnery;
mod helm;
mod house_rules;
mod last_moves;
mod legal_orders;
mod movement;
mod order;
mod part_words;
mod picture;
mod play;
mod position;
mod reader;
mod record_spelling;
mod report_facts;
mod scenarios;
mod sea;
mod setup;
mod ship;
mod ship_name;
mod step_reader;
mod tables;
mod tactics;
#[cfg(test)]
mod tests;
mod view;

use serde_json::{Map, Value};

use self::check::Legal;
use self::event::Event;
use self::order::Order;
pub use self::position::Naval;
use self::position::Stage;
use self::scenarios::{NavalFormat, Version};
use crate::dice::Dice;
use crate::notation::{Break, Correction, Header, InputError, Reading};
use crate::reason::Reason;
use crate::rules::english::{Interpretation, Speech};
use crate::rules::scenario_reader::Format;
use crate::rules::seat::Colour;
use crate::rules::{EarlierVersion, Events, HeaderError, Rules, Seat, SeatName, Turn, View, reserved_names};

impl Rules for Naval {
    const NAME: &'static str = "naval";
    const VERSION: u32 = 2;
    const MANUAL: &'static str = include_str!("../../../docs/rules/naval.md");
    const HEADERS: &'static [&'static str] =
        &["Scenario", "Turns", "First", "Ship", "Shoal", "Land", "Sea", "Class", "Guns", "Torpedo", "Damage"];
    const FORMAT: Option<&'static dyn Format> = Some(&NavalFormat(Version::Two));
    const SAMPLE_OPTIONS: &'static [&'static str] = &["", "narrows, 4 turns", "raider, 6 turns"];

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
        terms(Version::Two, options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(Version::Two, headers)
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn roster(&self, seat: Seat) -> Vec<String> {
        self.sea.ships.iter().filter(|ship| ship.side == Colour::of(seat)).map(|ship| ship.name.to_string()).collect()
    }

    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        Some(english::interpret(self, Colour::of(seat), speech))
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        let mut own = Vec::new();
        self.start(dice, &mut own);
        events.extend(own);
    }

    fn turn(&self) -> Turn {
        match &self.stage {
            Stage::NotStarted { first } => Turn::Open(first.unwrap_or(Colour::White).seat()),
            Stage::Acting { side, .. } => Turn::Open(side.seat()),
            Stage::Over(outcome) => Turn::Over(outcome.clone()),
        }
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        check::check(self, Colour::of(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
        // A ship's track is worked out from her events, wanted or not.
        let mut own = Vec::new();
        self.play_order(order, dice, &mut own);
        events.extend(own);
    }

    fn correct(&mut self, correction: &Correction, _events: &mut Events<Event>) -> Result<(), Reason> {
        correction::correct(self, correction)
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        legal_orders::sample(self, Colour::of(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(self, viewer.map(Colour::of))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(self)
    }
}

impl EarlierVersion<1> for Naval {
    const HEADERS: &'static [&'static str] = &["Scenario", "Turns", "First", "Ship", "Shoal", "Land"];
    const FORMAT: Option<&'static dyn Format> = Some(&NavalFormat(Version::One));

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        terms(Version::One, options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(Version::One, headers)
    }
}

fn terms(version: Version, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let pinned = setup::terms(version, options, given)?;
    reserved_names::refuse_commands::<Naval>(&pinned, given, record_spelling::sample_orders)?;
    Ok(pinned)
}
