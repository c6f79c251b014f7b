//! The phases that follow movement: fire, charges, melee and morale.

mod charge;
mod contact;
mod fire;
mod line_of_fire;
mod melee;
mod morale;
mod tangle;

pub use line_of_fire::Shot;
