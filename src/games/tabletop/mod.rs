//! Three sets of rules for model soldiers, on one table: Junior General, Charge! and Featherstone's Hundred
//! Years War. They differ in their data, and in how a volley, a charge and a melee are thrown.
//!
//! `docs/rules/tabletop.md` has the table and its notation, and each set has a page beside it.

mod battle;
mod charge;
mod chart;
mod check;
mod choices;
mod command;
mod deeds;
mod event;
mod fire;
mod going;
mod ground;
mod march;
mod marcher;
mod melee;
mod morale;
mod movement;
mod muster;
mod name;
mod order;
mod picture;
mod play;
mod player;
mod read;
mod rows;
mod ruling;
mod scenario;
mod set;
mod sight;
#[cfg(test)]
mod tests;
mod troops;
mod unit;
mod view;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::battle::Battle;
use self::check::Legal;
use self::event::Event;
use self::order::Order;
use self::set::Set;
use crate::dice::Dice;
use crate::notation::{Break, Header, InputError, Reading, Roster};
use crate::reason::Reason;
use crate::rules::search::{Effort, Trials};
use crate::rules::seat::Colour;
use crate::rules::{Advisor, Deed, HeaderError, Loss, Reporter, RollCallEntry, Rules, Seat, SeatName, Turn, View};

pub type JuniorGeneral = Tabletop<{ Set::JuniorGeneral as usize }>;
pub type Charge = Tabletop<{ Set::Charge as usize }>;
pub type HundredYears = Tabletop<{ Set::HundredYears as usize }>;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tabletop<const SET: usize>(Battle);

impl<const SET: usize> Rules for Tabletop<SET> {
    const NAME: &'static str = Set::ALL[SET].name();
    const VERSION: u32 = 1;
    const MANUAL: &'static str = Set::ALL[SET].manual();
    const IS_SIMULTANEOUS: bool = Set::ALL[SET].is_simultaneous();
    const HAS_OWN_NOTATION: bool = SET == 0;
    const HEADERS: &'static [&'static str] = HEADERS;
    const SAMPLE_OPTIONS: &'static [&'static str] = Set::ALL[SET].sample_options();

    type Order = Order;
    type Legal = Legal;
    type Event = Event;

    fn read(text: &str) -> Reading<Order> {
        read::order(text)
    }

    fn continues(order: &str, next: &str, between: Break) -> bool {
        read::continues(order, next, between)
    }

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        scenario::terms(Set::ALL[SET], options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        scenario::set_up(Set::ALL[SET], headers).map(Self)
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn roster(&self, seat: Seat) -> Roster {
        let own = || self.0.units.iter().filter(|unit| unit.side() == Colour::of(seat));
        let kinds = own().map(|unit| unit.troops.name.clone());
        let letters = self.0.units.iter().zip(chart::letters(&self.0));
        let letters = letters.filter(|(unit, _)| unit.side() == Colour::of(seat)).map(|(_, letter)| letter.to_string());
        Roster {
            names: own().map(|unit| unit.tag.name.clone()).collect(),
            labels: kinds.chain(letters).chain(["all".into()]).collect(),
        }
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.0.begin(dice, events);
    }

    fn turn(&self) -> Turn {
        self.0.waiting()
    }

    fn check(&self, seat: Seat, order: &Order) -> Result<Legal, Reason> {
        self.0.check(Colour::of(seat), order)
    }

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.0.obey(order, dice, events);
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        choices::all(&self.0, Colour::of(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(&self.0, viewer.map(Colour::of))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(&self.0)
    }
}

impl<const SET: usize> Advisor for Tabletop<SET> {
    fn rehearsal(&self, seat: Seat, order: Order) -> impl Fn(&mut dyn Dice) -> Self {
        let mut moved = self.0.clone();
        self.check(seat, &order).into_iter().for_each(|legal| moved.manoeuvre(legal, &mut Vec::new()));
        move |dice| {
            let mut battle = moved.clone();
            battle.finish_turn(dice, &mut Vec::new());
            Self(battle)
        }
    }

    fn most_rehearsals(&self) -> u32 {
        // Each unit looks at each other, past the ground.
        let (units, features) = (self.0.units.len() as u32, self.0.ground.features.len() as u32);
        (3_000_000 / (units * units * (features + 4))).min(10_000)
    }

    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        choices::nearest(&self.0, Colour::of(seat), refused)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        let exposed = self.0.force(Colour::of(seat)).filter(|(id, _)| self.0.is_threatened(*id));
        exposed.map(|(_, unit)| unit.tag.name.clone()).collect()
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        Some(choices::example(&self.0, Colour::of(seat)))
    }

    fn advise(&self, seat: Seat, whim: &mut dyn Dice) -> Option<Order> {
        Some(player::advise(&self.0, Colour::of(seat), whim))
    }

    fn search(&self, seat: Seat, effort: Effort, whim: &mut dyn Dice) -> Option<Order> {
        let orders = player::shortlist(&self.0, Colour::of(seat), whim);
        Trials { rounds: effort.of(5, 32), horizon: effort.of(5, 11) }.choose(self, seat, orders, whim)
    }
}

impl<const SET: usize> Reporter for Tabletop<SET> {
    fn losses(&self) -> Vec<Loss> {
        view::losses(&self.0)
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        deeds::roll_call(&self.0)
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        deeds::deeds(event)
    }
}
