//! What a game must say, and what the games share. Pure: no clock, disk, network or randomness of its own.
//!
//! A game implements [`Rules`], and may fill in [`Advisor`] and [`Reporter`]. [`RuleSet::of`] then hides its types.

pub mod any_position;
pub mod bot_and_hints;
pub mod combat_facts;
pub mod correcting;
pub mod english;
mod event;
mod game_rules;
pub mod geometry;
pub mod grid;
pub mod headers;
mod house_rules;
pub mod map_labels;
mod past_position;
pub mod picture;
pub mod report_facts;
pub mod reserved_names;
mod rule_set_descriptor;
pub mod scenario_reader;
pub mod search;
pub mod seat;
mod secret_order;
mod starter_file;
pub mod view;

pub use any_position::PositionJson;
pub use bot_and_hints::{Advisor, if_few};
pub use combat_facts::{Actor, Blow, Deed, Manner, Move, Place, RollCallEntry};
pub use event::{Detail, Events, GameEvent, Happened, Milestone, Recorded, Trial};
pub use game_rules::{EarlierVersion, HeaderError, Rules, no_options};
pub use grid::Heading;
pub use house_rules::HouseRules;
pub use past_position::Scene;
pub use report_facts::Reporter;
pub use rule_set_descriptor::{FreeRules, JudgedRules, RuleSet, RulesKind};
pub use seat::{Outcome, Seat, SeatName, Seats, Turn};
pub use secret_order::SecretKind;
pub use starter_file::StarterFile;
pub use view::{Cell, Diagram, Loss, View};
