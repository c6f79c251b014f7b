//! What a game must say, and what the games share. Pure: no clock, disk, network or randomness of its own.
//!
//! A game implements [`Rules`], and may fill in [`Advisor`] and [`Reporter`]. [`RuleSet::of`] then hides its types.

pub mod advisor;
pub mod deed;
mod event;
mod game_rules;
pub mod geometry;
pub mod grid;
pub mod headers;
pub mod map_labels;
pub mod names;
pub mod picture;
pub mod position;
pub mod reporter;
mod rule_set;
pub mod scenario;
mod scene;
pub mod search;
pub mod seat;
mod secret;
pub mod view;

pub use advisor::Advisor;
pub use deed::{Actor, Blow, Deed, Manner, Move, Place, RollCallEntry};
pub use event::{Detail, Events, GameEvent, Happened, Milestone, Recorded, Trial};
pub use game_rules::{HeaderError, Rules, no_options};
pub use grid::Heading;
pub use position::PositionJson;
pub use reporter::Reporter;
pub use rule_set::{FreeRules, JudgedRules, RuleSet, RulesKind};
pub use scene::Scene;
pub use seat::{Outcome, Seat, SeatName, Seats, Turn};
pub use secret::SecretKind;
pub use view::{Cell, Diagram, Loss, View};
