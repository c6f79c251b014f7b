//! Range-band battles: a quick version of The Sword and the Flame, for the small fights of a campaign.
//!
//! `docs/rules/range-bands.md` has the rules, the reason for each ruling, and the order of the dice.

mod bot;
mod bot_and_hints;
mod check;
mod clause_reader;
mod correction;
mod deployment;
mod diagram;
mod english;
mod event;
mod fire;
mod ground;
mod last_moves;
mod legal_orders;
mod limits;
mod melee;
mod morale;
mod movement;
mod order;
mod picture;
mod planner;
mod plans;
mod play;
mod position;
mod reader;
mod record_spelling;
mod report_facts;
mod scenarios;
mod setup;
mod setup_units;
mod standing_orders;
mod table_reader;
#[cfg(test)]
mod tests;
mod turn_summary;
mod unit;
mod unit_name;
mod view;

use serde_json::{Map, Value};

use self::check::Legal;
use self::event::Event;
use self::order::Order;
pub use self::position::RangeBands;
use self::position::{Ending, Stage};
use self::scenarios::RangeBandsFormat;
use crate::dice::Dice;
use crate::notation::{Break, Correction, Header, InputError, Reading};
use crate::reason::Reason;
use crate::rules::english::{Interpretation, Speech};
use crate::rules::scenario_reader::Format;
use crate::rules::seat::Colour;
use crate::rules::{EarlierVersion, Events, HeaderError, Outcome, Rules, Seat, SeatName, Turn, View, reserved_names};

impl Rules for RangeBands {
    const NAME: &'static str = "range-bands";
    const VERSION: u32 = 2;
    const MANUAL: &'static str = include_str!("../../../docs/rules/range-bands.md");
    const HEADERS: &'static [&'static str] = &[
        "Scenario",
        "Play",
        "Defender",
        "Zones",
        "Formation",
        "Works",
        "Rough",
        "Start",
        "Withdrawal",
        "Scale",
        "Turns",
        "Sequence",
        "Casualties",
        "Unit",
        "Orders",
        "Place",
        "Tables",
        "Fire",
        "Rifle",
        "Melee",
        "Morale",
        "Leaderless",
    ];
    const FORMAT: Option<&'static dyn Format> = Some(&RangeBandsFormat::Version2);
    const SAMPLE_OPTIONS: &'static [&'static str] = &["post", "square auto", "rearguard cards", "sangars scale 8"];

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
        terms(&RangeBandsFormat::Version2, options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(&RangeBandsFormat::Version2, headers)
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn roster(&self, seat: Seat) -> Vec<String> {
        self.units.iter().filter(|unit| unit.side() == Colour::of(seat)).map(|unit| unit.tag.name.clone()).collect()
    }

    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        Some(english::interpret(self, Colour::of(seat), speech))
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        if self.stage == Stage::NotStarted {
            self.run_until_choice(None, dice, events);
        }
    }

    fn turn(&self) -> Turn {
        let Stage::Over(ending) = self.stage else {
            return Turn::Open(self.acting().unwrap_or(self.defender).seat());
        };
        Turn::Over(match ending {
            Ending::Carried => Outcome::won(!self.defender, "carried"),
            Ending::CutOff => Outcome::won(!self.defender, "cut-off"),
            Ending::Repulsed => Outcome::won(self.defender, "repulsed"),
            Ending::Nightfall => Outcome::won(self.defender, "nightfall"),
            Ending::GotAway => Outcome::won(self.defender, "got-away"),
        })
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        self.check_order(Colour::of(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.run_until_choice(Some(order), dice, events);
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

impl EarlierVersion<1> for RangeBands {
    const HEADERS: &'static [&'static str] = <Self as Rules>::HEADERS;
    const FORMAT: Option<&'static dyn Format> = Some(&RangeBandsFormat::Version1);

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        terms(&RangeBandsFormat::Version1, options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(&RangeBandsFormat::Version1, headers)
    }
}

fn terms(format: &RangeBandsFormat, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let pinned = scenarios::terms(format, options, given)?;
    reserved_names::refuse_commands::<RangeBands>(&pinned, given, record_spelling::sample_orders)?;
    Ok(pinned)
}
