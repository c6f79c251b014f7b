//! Any game's position and legal orders with their types hidden, so that one engine can play them all.

use std::any::Any;
use std::fmt::{self, Display};

use serde::Serialize;
use serde_json::{Map, Value};

use super::bot_and_hints::Advisor;
use super::combat_facts::RollCallEntry;
use super::english::{Interpretation, Speech};
use super::event::{Detail, Events, GameEvent, Happened, Recorded};
use super::grid::Pieces;
use super::report_facts::Reporter;
use super::search::Effort;
use super::seat::{Seat, SeatName, Turn};
use super::secret_order::SecretKind;
use super::view::{Loss, View};
use crate::dice::Dice;
use crate::notation::{Correction, Dialect, InputError, Reading, Square};
use crate::reason::{Reason, reason};

/// How many legal orders are offered in place of a refused one.
const NEAREST: usize = 4;

/// A game's own `Legal`. It displays as the record writes it.
pub struct LegalMove(Box<dyn AnyLegal>);

trait AnyLegal: Any + Display + Send + Sync {
    fn copy(&self) -> LegalMove;
}

impl<T: Any + Display + Clone + Send + Sync> AnyLegal for T {
    fn copy(&self) -> LegalMove {
        LegalMove(Box::new(self.clone()))
    }
}

impl Clone for LegalMove {
    fn clone(&self) -> Self {
        self.0.as_ref().copy()
    }
}

impl Display for LegalMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A game's own part of `adjudicate --json`.
#[derive(Serialize)]
pub struct PositionJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Pieces>,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

/// Plays one order on a copy of a position, as often as it is called.
pub type PlayOut<'a> = Box<dyn Fn(&mut dyn Dice) -> Box<dyn Position> + 'a>;

/// The methods of `Rules`, `Advisor` and `Reporter`, in a form that can go in a box.
pub trait Position: Send + Sync {
    fn seats(&self) -> &[SeatName];
    fn roster(&self, seat: Seat) -> Vec<String>;
    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>>;
    fn house_dialect(&self) -> Option<&dyn Dialect>;
    fn turn(&self) -> Turn;
    fn early_deployment(&self, seat: Seat, text: &str) -> Option<String>;
    fn begin(&mut self, dice: &mut dyn Dice, detail: Detail, happened: &mut Happened);
    /// Reads an order and checks it.
    fn check(&self, seat: Seat, text: &str) -> Result<(LegalMove, Option<SecretKind>), InputError>;
    /// # Panics
    /// If the move was checked under other rules.
    fn apply(&mut self, legal: LegalMove, dice: &mut dyn Dice, detail: Detail, happened: &mut Happened);
    fn correct(&mut self, correction: &Correction, detail: Detail, happened: &mut Happened) -> Result<(), Reason>;
    fn conceal(&mut self, seat: Seat, kind: SecretKind);
    fn hides_orders(&self) -> bool;
    fn outward(&self, moves: &[&LegalMove]) -> Option<Vec<String>>;
    fn check_outward(&self, seat: Seat, text: &str) -> Option<LegalMove>;
    fn rehearsal(&self, seat: Seat, text: &str) -> Option<PlayOut<'_>>;
    fn warnings(&self, seat: Seat, text: &str) -> Vec<Reason>;
    fn most_rehearsals(&self) -> u32;
    fn legal(&self, seat: Seat) -> Vec<String>;
    fn ready_orders(&self, seat: Seat) -> Vec<String>;
    fn spelt_like(&self, seat: Seat, text: &str) -> Vec<String>;
    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason>;
    fn threatened(&self, seat: Seat) -> Vec<String>;
    fn is_between_moves(&self) -> bool;
    fn example(&self, seat: Seat) -> Option<String>;
    fn own_deployment(&self, seat: Seat, random: &mut dyn Dice) -> Option<String>;
    fn advise(&self, seat: Seat, random: &mut dyn Dice) -> Option<String>;
    fn search(&self, seat: Seat, effort: Effort, random: &mut dyn Dice) -> Option<String>;
    fn steady(&self, seat: Seat) -> Option<String>;
    fn view(&self, viewer: Option<Seat>) -> View;
    fn losses(&self) -> Vec<Loss>;
    fn roll_call(&self) -> Vec<RollCallEntry>;
    fn house_words(&self) -> Map<String, Value>;
    fn json(&self) -> PositionJson;
    fn snapshot(&self) -> Value;
    fn copy(&self) -> Box<dyn Position>;
}

pub(super) fn boxed<R: Advisor + Reporter>(game: R) -> Box<dyn Position> {
    Box::new(Erased(game))
}

/// The strict reader goes first, so that nothing which the lenient one learns can change an old record.
fn read<R: Advisor>(game: &R, text: &str) -> Reading<R::Order> {
    match R::parse(text) {
        Some(order) => Reading::Order(order),
        None => game.read_here(text),
    }
}

fn collect<R: Reporter>(events: &[R::Event], detail: Detail, happened: &mut Happened) {
    for event in events {
        if detail >= Detail::Rulings {
            happened.rulings.extend(event.ruling());
            happened.trials.extend(event.trials());
        }
        if detail >= Detail::Story {
            happened.deeds.extend(R::deeds(event));
            happened.events.push(GameEvent::new(event, &R::veiled(event), R::milestone(event)));
        }
    }
}

struct Erased<R>(R);

impl<R: Advisor + Reporter> Position for Erased<R> {
    fn seats(&self) -> &[SeatName] {
        self.0.seats()
    }

    fn roster(&self, seat: Seat) -> Vec<String> {
        self.0.roster(seat)
    }

    fn interpret<'a>(&self, seat: Seat, speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        self.0.interpret(seat, speech)
    }

    fn house_dialect(&self) -> Option<&dyn Dialect> {
        self.0.house_dialect()
    }

    fn turn(&self) -> Turn {
        self.0.turn()
    }

    fn early_deployment(&self, seat: Seat, text: &str) -> Option<String> {
        let Reading::Order(order) = read(&self.0, text) else { return None };
        self.0.early_deployment(seat, order).map(|order| order.to_string())
    }

    fn begin(&mut self, dice: &mut dyn Dice, detail: Detail, happened: &mut Happened) {
        let mut events = if detail == Detail::Nothing { Events::unwanted() } else { Events::wanted() };
        self.0.begin(dice, &mut events);
        collect::<R>(&events.into_vec(), detail, happened);
    }

    fn check(&self, seat: Seat, text: &str) -> Result<(LegalMove, Option<SecretKind>), InputError> {
        let order = match read(&self.0, text).required(text, || reason!("notation.not_an_order")) {
            Ok(order) => order,
            Err(error) => return Err(InputError { nearest: self.spelt_like(seat, text), ..error }),
        };
        match self.0.check(seat, &order) {
            Ok(legal) => {
                let secret_kind = R::secret_kind(&legal);
                Ok((LegalMove(Box::new(legal)), secret_kind))
            }
            Err(reason) => {
                let mut error = InputError::of(text, reason);
                error.nearest = self.0.nearest(seat, &order).iter().take(NEAREST).map(ToString::to_string).collect();
                if error.nearest.is_empty() {
                    error.nearest = self.spelt_like(seat, text);
                }
                Err(error)
            }
        }
    }

    fn apply(&mut self, legal: LegalMove, dice: &mut dyn Dice, detail: Detail, happened: &mut Happened) {
        let legal: Box<dyn Any> = legal.0;
        let Ok(legal) = legal.downcast::<R::Legal>() else { unreachable!("a move from another game") };
        let mut events = if detail == Detail::Nothing { Events::unwanted() } else { Events::wanted() };
        self.0.apply(*legal, dice, &mut events);
        collect::<R>(&events.into_vec(), detail, happened);
    }

    fn correct(&mut self, correction: &Correction, detail: Detail, happened: &mut Happened) -> Result<(), Reason> {
        let mut events = Events::wanted();
        self.0.correct(correction, &mut events)?;
        collect::<R>(&events.into_vec(), detail, happened);
        Ok(())
    }

    fn conceal(&mut self, seat: Seat, kind: SecretKind) {
        self.0.conceal(seat, kind);
    }

    fn hides_orders(&self) -> bool {
        self.0.hides_orders()
    }

    fn outward(&self, moves: &[&LegalMove]) -> Option<Vec<String>> {
        let typed = |legal: &&LegalMove| (&*legal.0 as &dyn Any).downcast_ref::<R::Legal>().cloned();
        self.0.outward(&moves.iter().map(typed).collect::<Option<Vec<_>>>()?)
    }

    fn check_outward(&self, seat: Seat, text: &str) -> Option<LegalMove> {
        Some(LegalMove(Box::new(self.0.check_outward(seat, text)?)))
    }

    fn rehearsal(&self, seat: Seat, text: &str) -> Option<PlayOut<'_>> {
        let Reading::Order(order) = read(&self.0, text) else { return None };
        let play = self.0.rehearsal(seat, order);
        Some(Box::new(move |dice| boxed(play(dice))))
    }

    fn warnings(&self, seat: Seat, text: &str) -> Vec<Reason> {
        let Reading::Order(order) = read(&self.0, text) else { return Vec::new() };
        self.0.warnings(seat, &order)
    }

    fn most_rehearsals(&self) -> u32 {
        self.0.most_rehearsals()
    }

    fn legal(&self, seat: Seat) -> Vec<String> {
        self.0.legal(seat).iter().map(ToString::to_string).collect()
    }

    fn ready_orders(&self, seat: Seat) -> Vec<String> {
        let orders = self.0.ready_orders(seat);
        orders.iter().filter(|order| self.0.check(seat, order).is_ok()).map(ToString::to_string).collect()
    }

    fn spelt_like(&self, seat: Seat, text: &str) -> Vec<String> {
        let text: String = text.chars().take(60).flat_map(char::to_lowercase).collect();
        let mut ranked: Vec<_> =
            self.legal(seat).into_iter().map(|order| (strsim::jaro_winkler(&text, &order), order)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(NEAREST).map(|(_, order)| order).collect()
    }

    fn march(&self, seat: Seat, from: Square, to: Square) -> Result<Square, Reason> {
        self.0.march(seat, from, to)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        self.0.threatened(seat)
    }

    fn is_between_moves(&self) -> bool {
        self.0.is_between_moves()
    }

    fn own_deployment(&self, seat: Seat, random: &mut dyn Dice) -> Option<String> {
        self.0.own_deployment(seat, random).map(|order| order.to_string())
    }

    fn example(&self, seat: Seat) -> Option<String> {
        self.0.example(seat).map(|order| order.to_string())
    }

    fn advise(&self, seat: Seat, random: &mut dyn Dice) -> Option<String> {
        self.0.advise(seat, random).map(|order| order.to_string())
    }

    fn search(&self, seat: Seat, effort: Effort, random: &mut dyn Dice) -> Option<String> {
        self.0.search(seat, effort, random).map(|order| order.to_string())
    }

    fn steady(&self, seat: Seat) -> Option<String> {
        self.0.steady(seat).map(|order| order.to_string())
    }

    fn view(&self, viewer: Option<Seat>) -> View {
        self.0.view(viewer)
    }

    fn losses(&self) -> Vec<Loss> {
        self.0.losses()
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        self.0.roll_call()
    }

    fn house_words(&self) -> Map<String, Value> {
        self.0.house_words()
    }

    fn json(&self) -> PositionJson {
        PositionJson { pieces: self.0.pieces(), fields: self.0.fields() }
    }

    fn snapshot(&self) -> Value {
        serde_json::to_value(&self.0).unwrap_or_default()
    }

    fn copy(&self) -> Box<dyn Position> {
        boxed(self.0.clone())
    }
}
