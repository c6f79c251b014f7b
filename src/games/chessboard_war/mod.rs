//! Chessboard War, by Tony Bath (The War Game Digest, September 1961).
//!
//! `docs/rules/chessboard-war.md` has the rules, and the reason for each ruling.

mod army_size;
mod arrangement;
mod battlefield;
mod bot;
mod bot_and_hints;
mod bot_deployment;
mod bot_routes;
mod check;
mod correction;
mod deployment;
mod diagram_reader;
mod event;
mod house_rules;
mod legal_orders;
mod melee;
mod order;
mod picture;
mod piece_stats;
mod play;
mod position;
mod preset_deployments;
mod reader;
mod record_spelling;
mod regions;
mod report_facts;
mod search;
mod setup;
mod snapshot;
#[cfg(test)]
mod tests;
mod troop_reader;
mod view;

use self::event::Event;
use self::house_rules::{HouseRules, are_usual, usual_figures};
use self::order::{Legal, Order};
pub use self::position::ChessboardWar;
use self::position::Stage;
use crate::dice::Dice;
use crate::notation::{Break, Correction, Dialect, Header, InputError, Reading};
use crate::reason::Reason;
use crate::rules::english::{Interpretation, Speech};
use crate::rules::grid::Pieces;
use crate::rules::grid::english::{self, Field};
use crate::rules::scenario_reader::Format;
use crate::rules::seat::Colour;
use crate::rules::{EarlierVersion, Events, HeaderError, Outcome, Reporter, Rules, Seat, SeatName, Turn, View};

impl Rules for ChessboardWar {
    const NAME: &'static str = "chessboard-war";
    const VERSION: u32 = 2;
    const MANUAL: &'static str = include_str!("../../../docs/rules/chessboard-war.md");
    const HEADERS: &'static [&'static str] =
        &["Army", "First", "Place", "Board", "Depth", "Moves", "King", "Troops", "Woods", "Impassable"];
    const FORMAT: Option<&'static dyn Format> = Some(&HouseRules);
    const SAMPLE_OPTIONS: &'static [&'static str] = &["", "skirmish", "army 2 horse, 1 archer"];

    type Order = Order;
    type Legal = Legal;
    type Event = Event;

    fn parse(text: &str) -> Option<Order> {
        record_spelling::parse(text)
    }

    fn read(text: &str) -> Reading<Order> {
        reader::read(usual_figures(), text)
    }

    fn read_here(&self, text: &str) -> Reading<Order> {
        reader::read(self.field.figures(), text)
    }

    fn house_dialect(&self) -> Option<&dyn Dialect> {
        let figures = self.field.figures();
        if are_usual(figures) { None } else { Some(&**figures) }
    }

    fn continues(order: &str, next: &str, between: Break) -> bool {
        reader::continues(usual_figures(), order, next, between)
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

    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        let legal = || self.legal(seat).iter().map(ToString::to_string).collect();
        let field = Field {
            side: Colour::of(seat).name(),
            pieces: &self.roll_call(),
            legal: &legal,
            has_volleys: true,
            house_kinds: &reader::house_kinds(self.field.figures()),
        };
        Some(english::interpret(&field, speech))
    }

    fn early_deployment(&self, seat: Seat, order: Order) -> Option<Order> {
        match (order, self.turn()) {
            (Order::Deploy(written), Turn::Sealed(_)) => {
                Some(Order::Deploy(deployment::on_own_ground(self.field.board(), Colour::of(seat), written)))
            }
            _ => None,
        }
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        if self.stage == Stage::Placed {
            play::begin_battle(self, dice, events);
        }
    }

    fn turn(&self) -> Turn {
        if let Some(side) = self.side_to_act() {
            return Turn::Open(side.seat());
        }
        match self.stage {
            Stage::KingSlain { by } => Turn::Over(Outcome::won(by, "king-slain")),
            Stage::Drawn => Turn::Over(Outcome::drawn("lull")),
            _ => Turn::Sealed(Colour::BOTH.into_iter().map(Colour::seat).collect()),
        }
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        check::check(self, Colour::of(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
        play::apply(self, order, dice, events);
    }

    fn correct(&mut self, correction: &Correction, events: &mut Events<Event>) -> Result<(), Reason> {
        correction::correct(self, correction, events)
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        legal_orders::list(self, Colour::of(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(self, viewer.map_or(Colour::White, Colour::of))
    }

    fn pieces(&self) -> Option<Pieces> {
        Some(view::pieces(self))
    }
}

/// It had no house rules. Without them, version 2 plays the same game.
impl EarlierVersion<1> for ChessboardWar {
    const HEADERS: &'static [&'static str] = &["Army", "First", "Place"];
    const FORMAT: Option<&'static dyn Format> = None;
}
