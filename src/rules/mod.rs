//! The games. Pure: no clock, disk, network or randomness of their own.
//!
//! A game implements [`Rules`] in a folder of its own, has its words under `templates/games/`,
//! and takes one line in [`REGISTRY`]. Everything outside plays it through a [`GameState`].

pub mod advisor;
pub mod chequer;
pub mod deed;
pub mod geometry;
pub mod grid;
pub mod headers;
pub mod map_labels;
pub mod memory;
pub mod names;
pub mod picture;
pub mod position;
pub mod reporter;
pub mod scenario;
pub mod search;
pub mod seat;
pub mod tale;
pub mod view;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use advisor::Advisor;
pub use deed::{Actor, Blow, Deed, Manner, Move, Place, RollCallEntry};
pub use grid::Heading;
pub use memory::{LULL, Recollection};
pub use position::{Detail, Event, PositionJson, Rehearsal, StepLog, Trial};
pub use reporter::Reporter;
pub use seat::{Outcome, Seat, SeatName, Seats, Turn};
pub use tale::{Names, Scene, StepStory};
pub use view::{Cell, Diagram, Loss, View};

use crate::dice::Dice;
use crate::notation::{Break, Header, InputError, Reading, Roster};
use crate::reason::Reason;

/// One game's rules; a value is a position.
pub trait Rules: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    const NAME: &'static str;
    /// Another name that a player may give it.
    const NICKNAME: Option<&'static str> = None;
    const CONDUCT: Conduct = Conduct::Judge;
    /// Raised whenever an old record would replay differently, or be written differently.
    const VERSION: u32;
    /// The player's manual, in the Markdown that `report::prose` can set as mail.
    const MANUAL: &'static str;
    /// Whether it throws any, besides the lot for sides.
    const HAS_DICE: bool = true;
    /// Whether every turn is sealed, so that a stored order could never be played.
    const IS_SIMULTANEOUS: bool = false;
    /// False if an earlier rule set reads the very same orders. Every line of a letter is tried on all the others.
    const HAS_OWN_NOTATION: bool = true;
    /// The keys that [`Rules::set_up`] takes: one word each, with a capital.
    const HEADERS: &'static [&'static str];
    /// Options for a challenge. The demo uses the first, and the tests play them all.
    const SAMPLE_OPTIONS: &'static [&'static str];

    /// An order as read with no board. Displays in canonical spelling.
    type Order: Display;
    /// An order that has passed [`Rules::check`]. Displays as the record writes it.
    type Legal: Display + Clone + Send + Sync;
    /// Serializes with its name under `what`; the narrative and the dice table are made from it.
    type Event: Serialize + Recorded + Send + Sync;

    /// The strict reader, for records: it takes what `Legal` displays, and never changes within a version.
    fn parse(text: &str) -> Option<Self::Order> {
        if let Reading::Order(order) = Self::read(text) { Some(order) } else { None }
    }

    /// The lenient reader, for what people write. No record depends on it, so it may learn more at any time.
    fn read(text: &str) -> Reading<Self::Order>;

    /// Whether the line `next` belongs to `order`.
    fn continues(_order: &str, _next: &str, _between: Break) -> bool {
        false
    }

    /// The headers that a challenge's options stand for, with every scenario and table written out,
    /// for the record pins them. `given` are the challenger's own, and will follow these.
    fn terms(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError>;

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError>;

    /// Fixed at set-up. The first seat's side is the one that a lot of 1 gives the challenger.
    fn seats(&self) -> &[SeatName];

    /// For a game that the judge does not conduct. Any seat may then act at any time, if `check` allows it.
    fn affair(&self) -> Option<&crate::free::FreeGame> {
        None
    }

    fn affair_mut(&mut self) -> Option<&mut crate::free::FreeGame> {
        None
    }

    /// The names by which a seat's orders address its pieces, fallen or not.
    fn roster(&self, _seat: Seat) -> Roster {
        Roster::default()
    }

    /// Whatever comes before the first order, such as a toss.
    fn begin(&mut self, _dice: &mut dyn Dice, _events: &mut Vec<Self::Event>) {}

    fn turn(&self) -> Turn;

    /// Settles legality before the first die. It is asked only about a seat whose turn it is.
    fn check(&self, seat: Seat, order: &Self::Order) -> Result<Self::Legal, Reason>;

    /// Cannot fail. The orders of a sealed turn are all checked first, and may come in any order;
    /// nothing is thrown or resolved until the last.
    fn apply(&mut self, order: Self::Legal, dice: &mut dyn Dice, events: &mut Vec<Self::Event>);

    /// Every legal order, or where they are past counting, a fair choice of them. Never empty for
    /// a seat whose turn it is.
    fn legal(&self, seat: Seat) -> Vec<Self::Order>;

    /// What a seat may see, or with `None` the public.
    fn view(&self, viewer: Option<Seat>) -> View;

    /// For a game on squares. They are apart from the other fields, since as JSON values they would cost a
    /// sixth of a whole game's time.
    fn pieces(&self) -> Option<grid::Pieces> {
        None
    }

    /// This game's own fields in `adjudicate --json`.
    fn fields(&self) -> Map<String, Value> {
        Map::new()
    }
}

/// An event as the record states it, so that an audit can compare outcomes as well as faces.
pub trait Recorded {
    /// Plain ASCII with no `#` or `:`, fixed for ever by the version. `None` if the order says it all.
    fn ruling(&self) -> Option<String>;

    /// Its dice, as chances taken by one side or the other. Luck is reckoned from these.
    fn trials(&self) -> Vec<Trial>;
}

/// Which header could not be used; the fault's span is in that header's value.
#[derive(Debug)]
pub struct HeaderError {
    pub index: usize,
    pub fault: InputError,
}

/// Who makes the rulings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conduct {
    /// By rules that it knows, on a board that it keeps.
    Judge,
    Umpire,
    Players,
}
