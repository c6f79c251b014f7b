//! The trait that every judged game implements.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::english::{Interpretation, Speech};
use super::event::{Events, Recorded};
use super::grid::Pieces;
use super::scenario_reader::Format;
use super::seat::{Seat, SeatName, Turn};
use super::secret_order::SecretKind;
use super::view::View;
use crate::dice::Dice;
use crate::notation::{Break, Correction, Dialect, Header, InputError, Reading};
use crate::reason::{Reason, reason};

/// One game's rules; a value is a position.
pub trait Rules: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    const NAME: &'static str;
    /// Another name that a player may give it.
    const NICKNAME: Option<&'static str> = None;
    /// Raised whenever an old record would replay differently, or be written differently.
    const VERSION: u32;
    /// The player's manual, in the Markdown that `report::prose` can set as mail.
    const MANUAL: &'static str;
    /// Whether it throws any, besides the lot for sides.
    const HAS_DICE: bool = true;
    /// Whether every turn is sealed, so that a stored order could never be played.
    const IS_SIMULTANEOUS: bool = false;
    /// Whether any order has a [`Rules::secret_kind`]. The judge then commits to a second chain, for secret throws.
    const HAS_SECRETS: bool = false;
    /// False if an earlier rule set reads the very same orders. Every line of a letter is tried on all the others.
    const HAS_OWN_NOTATION: bool = true;
    /// The keys that [`Rules::set_up`] takes: one word each, with a capital.
    const HEADERS: &'static [&'static str] = &[];
    /// How its scenario files and house rules are laid over the built-in ones.
    const FORMAT: Option<&'static dyn Format> = None;
    /// Options for a challenge. The demo uses the first, and the tests play them all.
    const SAMPLE_OPTIONS: &'static [&'static str] = &[""];

    /// An order as read with no board. Displays in canonical spelling.
    type Order: Display;
    /// An order that has passed [`Rules::check`]. Displays as the record writes it.
    type Legal: Display + Clone + Send + Sync;
    /// Serializes with its name under `what`; the narrative and the dice table are made from it.
    type Event: Serialize + Recorded + Send + Sync;

    /// The strict reader, for records: it takes what `Legal` displays, and never changes within a version.
    fn parse(text: &str) -> Option<Self::Order>;

    /// The lenient reader, for what people write. No record depends on it, so it may learn more at any time.
    fn read(text: &str) -> Reading<Self::Order> {
        Self::parse(text.trim().to_lowercase().as_str()).map_or(Reading::Prose, Reading::Order)
    }

    /// Whether the line `next` belongs to `order`.
    fn continues(_order: &str, _next: &str, _between: Break) -> bool {
        false
    }

    /// As [`Rules::read`], in a game whose house rules may have changed the notation.
    fn read_here(&self, text: &str) -> Reading<Self::Order> {
        Self::read(text)
    }

    /// For finding that game's orders in a mail or a file. `None` if the notation is the usual one.
    fn house_dialect(&self) -> Option<&dyn Dialect> {
        None
    }

    /// The headers that a challenge's options stand for, with every scenario and table written out,
    /// for the record pins them. `given` are the challenger's own, and will follow these.
    fn terms(options: &str, _given: &[Header]) -> Result<Vec<Header>, InputError> {
        no_options(options)
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError>;

    /// Fixed at set-up. The first seat's side is the one that a lot of 1 gives the challenger.
    fn seats(&self) -> &[SeatName];

    /// The names by which a seat's orders address its pieces, fallen or not.
    fn roster(&self, _seat: Seat) -> Vec<String> {
        Vec::new()
    }

    /// Reads a seat's orders in its own words, with the position to go by. See [`super::english`].
    fn interpret<'a>(&self, _seat: Seat, _speech: &Speech<'a, '_>) -> Option<Interpretation<'a>> {
        None
    }

    /// For a game that opens with sealed deployments, which a player may send before sides are known. Gives the
    /// deployment as this seat must give it, if it was written as for the first. `None` for any other order or turn.
    fn early_deployment(&self, _seat: Seat, _order: Self::Order) -> Option<Self::Order> {
        None
    }

    /// Whatever comes before the first order, such as a toss.
    fn begin(&mut self, _dice: &mut dyn Dice, _events: &mut Events<Self::Event>) {}

    fn turn(&self) -> Turn;

    /// Settles legality before the first die. It is asked only about a seat whose turn it is.
    fn check(&self, seat: Seat, order: &Self::Order) -> Result<Self::Legal, Reason>;

    /// Cannot fail. The orders of a sealed turn are all checked first, and may come in any order;
    /// nothing is thrown or resolved until the last.
    fn apply(&mut self, order: Self::Legal, dice: &mut dyn Dice, events: &mut Events<Self::Event>);

    /// Changes the position as the players have agreed, with no die. After an error the position is thrown away.
    fn correct(&mut self, _correction: &Correction, _events: &mut Events<Self::Event>) -> Result<(), Reason> {
        Err(reason!("correction.not_here"))
    }

    /// `Some` for an order that enters the record only as a hash, and is opened when the game ends. Until then
    /// the public position is not given it, so what comes of an open order must not depend on it.
    fn secret_kind(_order: &Self::Legal) -> Option<SecretKind> {
        None
    }

    /// For the public position, in place of a secret order.
    fn conceal(&mut self, _seat: Seat, _kind: SecretKind) {}

    /// Whether the judge keeps each side's orders from the other until the game ends, and shows only their [`Rules::outward`].
    fn hides_orders(&self) -> bool {
        false
    }

    /// What each of some orders would be seen to do, if they were applied in turn; `None` if they are no secret.
    fn outward(&self, _orders: &[Self::Legal]) -> Option<Vec<String>> {
        None
    }

    /// Reads what [`Rules::outward`] writes. Applied in place of the order, it gives the same throws and rulings.
    fn check_outward(&self, _seat: Seat, _text: &str) -> Option<Self::Legal> {
        None
    }

    /// Every legal order, or where they are past counting, a fair choice of them. Never empty for
    /// a seat whose turn it is.
    fn legal(&self, seat: Seat) -> Vec<Self::Order>;

    /// What a seat may see, or with `None` the public.
    fn view(&self, viewer: Option<Seat>) -> View;

    /// For a game on squares. They are apart from the other fields, since as JSON values they would cost a
    /// sixth of a whole game's time.
    fn pieces(&self) -> Option<Pieces> {
        None
    }

    /// This game's own fields in `adjudicate --json`.
    fn fields(&self) -> Map<String, Value> {
        Map::new()
    }
}

/// A released version that a newer one has replaced. The same type plays both, so where their rulings differ the
/// position keeps its version. The readers take the orders of every version, and `check` refuses the later ones.
pub trait EarlierVersion<const VERSION: u32>: Rules {
    /// The keys that it had.
    const HEADERS: &'static [&'static str];
    const FORMAT: Option<&'static dyn Format> = <Self as Rules>::FORMAT;

    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
        <Self as Rules>::terms(options, given)
    }

    /// It is given no key but its own.
    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        <Self as Rules>::set_up(headers)
    }
}

/// The terms of a game that takes no options.
pub fn no_options(options: &str) -> Result<Vec<Header>, InputError> {
    if options.is_empty() {
        Ok(Vec::new())
    } else {
        Err(InputError::of(options, reason!("free.no_options", at = options)))
    }
}

/// Which header could not be used; the error's span is in that header's value.
#[derive(Debug)]
pub struct HeaderError {
    pub index: usize,
    pub error: InputError,
}
