//! Range-band battles: a quick version of The Sword and the Flame, for the small fights of a campaign.
//!
//! `docs/rules/range-bands.md` has the rules, the reason for each ruling, and the order of the dice.

mod account;
mod check;
mod deeds;
mod deploy;
mod discretion;
mod event;
mod fire;
mod ground;
mod melee;
mod morale;
mod movement;
mod muster;
mod order;
mod picture;
mod play;
mod player;
mod read;
mod setup;
mod tables;
mod terms;
#[cfg(test)]
mod tests;
mod unit;
mod view;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::check::Legal;
use self::event::Event;
use self::ground::{Ground, Zone};
use self::order::Order;
use self::tables::Modifiers;
use self::unit::Unit;
use crate::dice::Dice;
use crate::notation::{Break, Header, InputError, Reading, Roster};
use crate::reason::Reason;
use crate::rules::search::{Effort, Trials};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{
    Advisor, Deed, HeaderError, Loss, Outcome, Reporter, RollCallEntry, Rules, Seat, SeatName, Turn, View,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RangeBands {
    defender: Colour,
    ground: Ground,
    modifiers: Modifiers,
    cards: Cards,
    house_tables: bool,
    /// In the order of their headers. An index here names a unit for the whole battle.
    units: Vec<Unit>,
    stage: Stage,
    turn: u8,
    last_turn: u8,
    deployed: ByColour<bool>,
    /// Until this turn a side fights on its standing orders, and is not asked.
    unasked_until: ByColour<u8>,
    /// In each zone, who began the melee, if it was by a charge.
    assailants: [Option<Colour>; 4],
    /// Figures lost to fire, who are dead and wounded by turns.
    shot: ByColour<u16>,
    dice_thrown: u32,
    turns: picture::Turns,
}

/// Where the parent game's playing cards are used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Cards {
    sequence: bool,
    casualties: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stage {
    Mustered,
    /// The defenders only. The attackers deploy with their first move.
    Deploying,
    Attack,
    Defence,
    Over(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Ending {
    Carried,
    Repulsed,
    Nightfall,
    GotAway,
    CutOff,
}

impl RangeBands {
    fn acting(&self) -> Option<Colour> {
        match self.stage {
            Stage::Mustered | Stage::Deploying | Stage::Defence => Some(self.defender),
            Stage::Attack => Some(!self.defender),
            Stage::Over(_) => None,
        }
    }

    fn defends(&self, unit: &Unit) -> bool {
        unit.side() == self.defender
    }

    /// A side's units that are still on the field.
    fn force(&self, side: Colour) -> impl Iterator<Item = (usize, &Unit)> {
        self.units.iter().enumerate().filter(move |(_, unit)| unit.side() == side && unit.strength() > 0)
    }

    fn force_in(&self, side: Colour, zone: Zone) -> impl Iterator<Item = (usize, &Unit)> {
        self.force(side).filter(move |(_, unit)| unit.figures[zone] > 0)
    }

    fn indices(&self, side: Colour) -> Vec<usize> {
        self.force(side).map(|(index, _)| index).collect()
    }

    fn figures_in(&self, side: Colour, zone: Zone) -> u16 {
        self.force_in(side, zone).map(|(_, unit)| u16::from(unit.figures[zone])).sum()
    }

    /// The range from a unit to the nearest enemy in one zone.
    fn range_in(&self, unit: &Unit, zone: Zone) -> Option<u8> {
        self.force_in(!unit.side(), zone).map(|(_, enemy)| unit.range_to(enemy)).min()
    }

    /// The range to the nearest enemy in any zone where the unit has figures.
    fn range(&self, unit: &Unit) -> Option<u8> {
        unit.figures.zones().filter_map(|zone| self.range_in(unit, zone)).min()
    }

    fn is_in_works(&self, unit: &Unit, zone: Zone) -> bool {
        self.defends(unit) && unit.band == ground::HOME && self.ground.works.contains(&zone)
    }
}

impl Rules for RangeBands {
    const NAME: &'static str = "range-bands";
    const VERSION: u32 = 1;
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
    const SAMPLE_OPTIONS: &'static [&'static str] = &["post", "square auto", "rearguard cards", "sangars scale 8"];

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
        terms::of_challenge(options, given)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        setup::set_up(headers)
    }

    fn seats(&self) -> &[SeatName] {
        Colour::SEATS
    }

    fn roster(&self, seat: Seat) -> Roster {
        let tags = || self.units.iter().map(|unit| &unit.tag).filter(|tag| tag.side == Colour::of(seat));
        let groups = self.ground.zones.iter().map(Zone::to_string).chain(["all".to_owned()]);
        Roster {
            names: tags().map(|tag| tag.name.clone()).collect(),
            labels: tags().map(|tag| tag.letter.to_string()).chain(groups).collect(),
        }
    }

    fn begin(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        if self.stage == Stage::Mustered {
            self.play_on(None, dice, events);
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

    fn apply(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        self.play_on(Some(order), dice, events);
    }

    fn legal(&self, seat: Seat) -> Vec<Order> {
        player::legal(self, Colour::of(seat))
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        view::view(self, viewer.map(Colour::of))
    }

    fn fields(&self) -> Map<String, Value> {
        view::fields(self)
    }
}

impl Advisor for RangeBands {
    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        player::nearest(self, Colour::of(seat), refused)
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        player::example(self, Colour::of(seat))
    }

    fn advise(&self, seat: Seat, _whim: &mut dyn Dice) -> Option<Order> {
        Some(player::advise(self, Colour::of(seat)))
    }

    fn search(&self, seat: Seat, effort: Effort, whim: &mut dyn Dice) -> Option<Order> {
        let orders = player::shortlist(self, Colour::of(seat));
        Trials { rounds: effort.of(6, 48), horizon: 60 }.choose(self, seat, orders, whim)
    }
}

impl Reporter for RangeBands {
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
