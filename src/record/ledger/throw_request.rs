//! Whatever may throw dice, and the request for links under which it waits when the dice are sealed.
//!
//! With sealed dice an action that needs a die is fixed first. It is carried out only when every player has
//! answered the request with his link.

use serde::{Deserialize, Serialize};

use crate::dice::{Dice, Digest, TableDice};
use crate::engine::{CheckedOrder, Event, GameState, OpenOrder, SealedMove, StepLog};
use crate::reason::{Reason, reason};
use crate::record::step::GivenOrder;
use crate::rules::{Detail, Seat};

/// Its orders have been checked, so it cannot fail.
#[derive(Clone)]
pub enum Action {
    /// For sides.
    Lot,
    Begin,
    Order(OpenOrder),
    SealedTurn(Vec<SealedMove>),
}

/// An action in the record's spelling, for keeping from one mail to a later one.
#[derive(Clone, Serialize, Deserialize)]
pub enum SavedAction {
    Lot,
    Begin,
    Order(Seat, String),
    SealedTurn(Vec<(Seat, String)>),
}

/// A throw that waits for the players' links.
#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub(super) action: SavedAction,
    pub n: u32,
    /// Each player's, once it is in.
    pub links: Vec<Option<Digest>>,
    /// How many entries there were with this one, and their hash. It is what a link is given for.
    pub entries: u64,
    pub head: Digest,
}

impl Request {
    /// The orders that the throw will decide; none for a lot, or for what comes before the first order.
    pub fn orders(&self) -> Vec<(Seat, &str)> {
        self.action.orders()
    }

    pub fn is_lot(&self) -> bool {
        matches!(self.action, SavedAction::Lot)
    }

    /// Whether the game stands at a turn, as it was before the order.
    pub fn is_for_one_order(&self) -> bool {
        matches!(self.action, SavedAction::Order(..))
    }
}

impl Action {
    pub fn saved(&self) -> SavedAction {
        match self {
            Self::Lot => SavedAction::Lot,
            Self::Begin => SavedAction::Begin,
            Self::Order(order) => SavedAction::Order(order.seat(), order.to_string()),
            Self::SealedTurn(moves) => {
                SavedAction::SealedTurn(moves.iter().map(|sealed| (sealed.seat(), sealed.to_string())).collect())
            }
        }
    }

    /// For a lot, gives the challenger's side.
    pub fn perform(self, state: &mut GameState, dice: &mut dyn Dice, log: &mut StepLog) -> Option<String> {
        match self {
            Self::Lot => return Some(draw_lot(state, dice, log)),
            Self::Begin => state.begin(dice, log),
            Self::Order(order) => state.play_order(order, dice, log),
            Self::SealedTurn(moves) => state.open_seals(moves, dice, log),
        }
        None
    }

    /// Whether a first die is asked for cannot depend on any face, so a trial on a copy tells.
    pub fn needs_dice(&self, state: &GameState) -> bool {
        let mut dice = TableDice::new(&[]);
        self.clone().perform(&mut state.clone(), &mut dice, &mut StepLog::new(Detail::Nothing));
        !dice.fallen().is_empty()
    }
}

impl SavedAction {
    pub fn orders(&self) -> Vec<(Seat, &str)> {
        match self {
            Self::Lot | Self::Begin => Vec::new(),
            Self::Order(seat, order) => vec![(*seat, order)],
            Self::SealedTurn(orders) => orders.iter().map(|(seat, order)| (*seat, order.as_str())).collect(),
        }
    }

    /// `last` is the number of the last of them.
    pub fn into_numbered_orders(self, last: usize) -> Vec<GivenOrder> {
        let orders = match self {
            Self::Lot | Self::Begin => Vec::new(),
            Self::Order(seat, order) => vec![(seat, order)],
            Self::SealedTurn(orders) => orders,
        };
        let numbers = last + 1 - orders.len()..;
        let numbered = |((seat, text), number)| GivenOrder { number, seat, text, is_stored: false, is_hidden: false };
        orders.into_iter().zip(numbers).map(numbered).collect()
    }

    pub fn check(&self, state: &GameState) -> Result<Action, Reason> {
        match self {
            Self::Lot => Ok(Action::Lot),
            Self::Begin => Ok(Action::Begin),
            Self::Order(seat, text) => match state.check_order(*seat, text).map_err(|error| error.reason)? {
                CheckedOrder::Open(order) => Ok(Action::Order(order)),
                CheckedOrder::Sealed(_) | CheckedOrder::Secret(_) => Err(reason!("table.must_be_sealed")),
            },
            Self::SealedTurn(orders) => {
                let mut moves = Vec::new();
                for (seat, text) in orders {
                    moves.push(state.check_sealed(*seat, text).map_err(|error| error.reason)?);
                }
                Ok(Action::SealedTurn(moves))
            }
        }
    }
}

fn draw_lot(state: &GameState, dice: &mut dyn Dice, log: &mut StepLog) -> String {
    let face = dice.roll(2);
    let sides: Vec<String> = state.sides().into_iter().map(str::to_owned).collect();
    let side = sides[usize::from(face - 1)].clone();
    log.rulings.push(format!("the challenger is {side}"));
    log.add(Event::Lot { face, side: side.clone(), sides });
    side
}
