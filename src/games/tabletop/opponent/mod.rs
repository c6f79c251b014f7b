//! The built-in player. `rules_of_thumb` is its easy level. The others choose a `plan`, whose `tactics` give each unit
//! its orders by the `odds`, and `search` tries plans and orders out until an `appraisal` can be made.

mod appraisal;
mod odds;
mod opening;
mod plan;
mod rules_of_thumb;
mod search;
mod tactics;

pub use opening::steady;
pub use rules_of_thumb::advise;
pub use search::search;
