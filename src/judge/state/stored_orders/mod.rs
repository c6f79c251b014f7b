//! Orders that a player leaves with the judge: conditionals, a plan, and standing orders.
//!
//! They are part of the private state, and only their owner is ever told of them. One that is played is marked in
//! the record; one that is not leaves no trace outside his own mail.

mod advance_orders;
mod conditional;
mod losses;
mod plan;
mod square_move;

pub use self::advance_orders::{StoredOrderNote, StoredOrders};
pub use self::conditional::{ConditionStatus, ConditionalLine};
pub use self::losses::{Forces, Losses};
pub use self::plan::Plan;
pub use self::square_move::has_become_an_attack;
