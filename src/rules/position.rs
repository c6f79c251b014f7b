//! Any rule set's position behind one object-safe trait, with orders as text.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::grid::Pieces;
use super::search::Effort;
use super::seat::Colour;
use super::{Advisor, Deed, Loss, Recorded, Reporter, RollCallEntry, Scene, Seat, SeatName, StepStory, Turn, View};
use crate::dice::{Dice, Die};
use crate::free::FreeGame;
use crate::notation::{InputError, Reading, Roster, Square};
use crate::reason::{Reason, reason};

/// How many legal orders are offered in place of a refused one.
const NEAREST: usize = 4;

/// How much of what happens is worth keeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Nothing,
    Rulings,
    Story,
}

/// As JSON text, which takes a tenth of the room that its facts do.
#[derive(Clone, Debug, PartialEq)]
pub struct Event(Box<str>);

impl Event {
    pub fn facts(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    pub fn what(&self) -> &str {
        #[derive(Deserialize)]
        struct Named<'a> {
            what: &'a str,
        }
        serde_json::from_str(&self.0).map_or("", |named: Named| named.what)
    }
}

/// One side's try at something that either comes off or does not.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub side: &'static str,
    /// Names the game's phrase `trial.WHAT`.
    pub what: &'static str,
    /// A die belongs to one trial at most.
    pub dice: Vec<Die>,
    /// The exact odds, given all that was thrown before.
    pub chances: u32,
    pub out_of: u32,
    /// Winning is always good for `side`.
    pub won: bool,
}

impl Trial {
    /// One die, which wins on any of the `winning` faces.
    pub fn of_die(side: Colour, what: &'static str, die: Die, winning: RangeInclusive<u16>) -> Self {
        let chances = (1..=die.sides).filter(|face| winning.contains(face)).count() as u32;
        Self {
            side: side.name(),
            what,
            dice: vec![die],
            chances,
            out_of: die.sides.into(),
            won: winning.contains(&die.face),
        }
    }
}

/// What came of one step of a game.
#[derive(Debug)]
pub struct StepLog {
    pub detail: Detail,
    pub rulings: Vec<String>,
    pub trials: Vec<Trial>,
    pub events: Vec<Event>,
    pub deeds: Vec<Deed>,
    /// With [`Detail::Story`], if the rules were consulted.
    pub tale: Option<StepStory>,
}

impl StepLog {
    pub fn new(detail: Detail) -> Self {
        Self { detail, rulings: Vec::new(), trials: Vec::new(), events: Vec::new(), deeds: Vec::new(), tale: None }
    }

    pub fn tell<T: Serialize>(&mut self, event: impl FnOnce() -> T) {
        if self.detail >= Detail::Story {
            self.events.push(Event(serde_json::to_string(&event()).unwrap_or_default().into()));
        }
    }

    fn keep<R: Advisor + Reporter>(&mut self, events: &mut Vec<R::Event>) {
        if self.detail >= Detail::Story {
            self.deeds.extend(events.iter().flat_map(R::deeds));
        }
        if self.detail >= Detail::Rulings {
            for event in events.iter() {
                self.rulings.extend(event.ruling());
                self.trials.extend(event.trials());
                self.tell(|| event);
            }
        }
        events.clear();
    }
}

/// A game's own part of `adjudicate --json`.
#[derive(Serialize)]
pub struct PositionJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    pieces: Option<Pieces>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

/// One order, ready to be played out with dice that are not the game's.
pub struct Rehearsal<'a> {
    pub play: Box<Player<'a>>,
    /// How many times there is time for.
    pub most: u32,
}

type Player<'a> = dyn Fn(&mut dyn Dice) -> Scene + 'a;

pub trait Position: Send + Sync {
    fn seats(&self) -> &[SeatName];
    fn affair(&self) -> Option<&FreeGame>;
    fn affair_mut(&mut self) -> Option<&mut FreeGame>;
    fn roster(&self, seat: Seat) -> Roster;
    fn turn(&self) -> Turn;
    /// The seat of [`Turn::Open`]. Every order asks several times, and a whole [`Turn`] is slow to pass and drop.
    fn open_seat(&self) -> Option<Seat>;
    fn begin(&mut self, dice: &mut dyn Dice, log: &mut StepLog);
    /// The order as the record writes it.
    fn check(&self, seat: Seat, order: &str) -> Result<String, InputError>;
    fn play(&mut self, seat: Seat, order: &str, dice: &mut dyn Dice, log: &mut StepLog) -> Result<(), InputError>;
    /// Checks every order against this position, and only then applies them.
    fn play_together(
        &mut self,
        orders: &[(Seat, &str)],
        dice: &mut dyn Dice,
        log: &mut StepLog,
    ) -> Result<(), InputError>;
    fn rehearsal(&self, seat: Seat, order: &str) -> Option<Rehearsal<'_>>;
    fn legal(&self, seat: Seat) -> Vec<String>;
    fn spelt_like(&self, seat: Seat, text: &str) -> Vec<String>;
    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason>;
    fn threatened(&self, seat: Seat) -> Vec<String>;
    fn example(&self, seat: Seat) -> Option<String>;
    fn advise(&self, seat: Seat, whim: &mut dyn Dice) -> Option<String>;
    fn search(&self, seat: Seat, effort: Effort, whim: &mut dyn Dice) -> Option<String>;
    fn view(&self, viewer: Option<Seat>) -> View;
    fn losses(&self) -> Vec<Loss>;
    fn roll_call(&self) -> Vec<RollCallEntry>;
    fn account(&self) -> PositionJson;
    fn snapshot(&self) -> Value;
    fn copy(&self) -> Box<dyn Position>;
}

pub struct Erased<R: Advisor + Reporter> {
    game: R,
    /// Empty between steps. It is kept so that each need not allocate.
    events: Vec<R::Event>,
}

impl<R: Advisor + Reporter> Erased<R> {
    pub fn boxed(game: R) -> Box<dyn Position> {
        Box::new(Self { game, events: Vec::new() })
    }

    fn checked(&self, seat: Seat, text: &str) -> Result<R::Legal, InputError> {
        let offering = |mut fault: InputError, nearest: Vec<R::Order>| {
            fault.nearest = nearest.iter().take(NEAREST).map(ToString::to_string).collect();
            if fault.nearest.is_empty() {
                fault.nearest = self.spelt_like(seat, text);
            }
            fault
        };
        let order = R::parse(text)
            .map_or_else(|| R::read(text), Reading::Order)
            .required(text, || reason!("notation.not_an_order"));
        let order = order.map_err(|fault| offering(fault, Vec::new()))?;
        self.game
            .check(seat, &order)
            .map_err(|reason| offering(InputError::of(text, reason), self.game.nearest(seat, &order)))
    }
}

impl<R: Advisor + Reporter> Position for Erased<R> {
    fn seats(&self) -> &[SeatName] {
        self.game.seats()
    }

    fn affair(&self) -> Option<&FreeGame> {
        self.game.affair()
    }

    fn affair_mut(&mut self) -> Option<&mut FreeGame> {
        self.game.affair_mut()
    }

    fn roster(&self, seat: Seat) -> Roster {
        self.game.roster(seat)
    }

    fn turn(&self) -> Turn {
        self.game.turn()
    }

    fn open_seat(&self) -> Option<Seat> {
        if let Turn::Open(seat) = self.game.turn() { Some(seat) } else { None }
    }

    fn begin(&mut self, dice: &mut dyn Dice, log: &mut StepLog) {
        self.game.begin(dice, &mut self.events);
        log.keep::<R>(&mut self.events);
    }

    fn check(&self, seat: Seat, order: &str) -> Result<String, InputError> {
        Ok(self.checked(seat, order)?.to_string())
    }

    fn play(&mut self, seat: Seat, order: &str, dice: &mut dyn Dice, log: &mut StepLog) -> Result<(), InputError> {
        self.game.apply(self.checked(seat, order)?, dice, &mut self.events);
        log.keep::<R>(&mut self.events);
        Ok(())
    }

    fn play_together(
        &mut self,
        orders: &[(Seat, &str)],
        dice: &mut dyn Dice,
        log: &mut StepLog,
    ) -> Result<(), InputError> {
        let legal: Result<Vec<_>, _> = orders.iter().map(|(seat, order)| self.checked(*seat, order)).collect();
        for order in legal? {
            self.game.apply(order, dice, &mut self.events);
        }
        log.keep::<R>(&mut self.events);
        Ok(())
    }

    fn rehearsal(&self, seat: Seat, order: &str) -> Option<Rehearsal<'_>> {
        let Reading::Order(order) = R::read(order) else { return None };
        let play = self.game.rehearsal(seat, order);
        Some(Rehearsal {
            play: Box::new(move |dice| Scene::of(Self::boxed(play(dice)))),
            most: self.game.most_rehearsals(),
        })
    }

    fn legal(&self, seat: Seat) -> Vec<String> {
        self.game.legal(seat).iter().map(ToString::to_string).collect()
    }

    fn spelt_like(&self, seat: Seat, text: &str) -> Vec<String> {
        let text: String = text.chars().take(60).flat_map(char::to_lowercase).collect();
        let mut ranked: Vec<_> =
            self.legal(seat).into_iter().map(|order| (strsim::jaro_winkler(&text, &order), order)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(NEAREST).map(|(_, order)| order).collect()
    }

    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        self.game.march(seat, from, to)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        self.game.threatened(seat)
    }

    fn example(&self, seat: Seat) -> Option<String> {
        self.game.example(seat).map(|order| order.to_string())
    }

    fn advise(&self, seat: Seat, whim: &mut dyn Dice) -> Option<String> {
        self.game.advise(seat, whim).map(|order| order.to_string())
    }

    fn search(&self, seat: Seat, effort: Effort, whim: &mut dyn Dice) -> Option<String> {
        self.game.search(seat, effort, whim).map(|order| order.to_string())
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        self.game.view(viewer)
    }

    fn losses(&self) -> Vec<Loss> {
        self.game.losses()
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        self.game.roll_call()
    }

    fn account(&self) -> PositionJson {
        PositionJson { pieces: self.game.pieces(), fields: self.game.fields() }
    }

    fn snapshot(&self) -> Value {
        serde_json::to_value(&self.game).unwrap_or_default()
    }

    fn copy(&self) -> Box<dyn Position> {
        Self::boxed(self.game.clone())
    }
}
