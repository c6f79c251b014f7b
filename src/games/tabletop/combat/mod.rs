//! The phases that follow movement: fire, charges, melee and morale.

mod charge;
mod fire;
mod line_of_fire;
mod melee;
mod morale;
