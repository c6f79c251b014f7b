//! The games that the judge conducts, each in a folder of its own.

pub mod battle;
pub mod chessboard_war;
pub mod naval;
pub mod range_bands;
pub mod tabletop;
#[cfg(test)]
mod tests;

use crate::rules::RuleSet;

/// Every judged rule set, the demo's first. A version stays here for as long as a record may name it.
pub static REGISTRY: &[RuleSet] = &[
    RuleSet::of::<chessboard_war::ChessboardWar>(),
    RuleSet::of::<battle::Battle>(),
    RuleSet::of::<naval::Naval>(),
    RuleSet::of::<range_bands::RangeBands>(),
    RuleSet::of::<tabletop::JuniorGeneral>(),
    RuleSet::of::<tabletop::Charge>(),
    RuleSet::of::<tabletop::HundredYears>(),
    RuleSet::earlier::<chessboard_war::ChessboardWar, 1>(),
    RuleSet::earlier::<battle::Battle, 1>(),
    RuleSet::earlier::<naval::Naval, 1>(),
    RuleSet::earlier::<range_bands::RangeBands, 1>(),
    RuleSet::earlier::<tabletop::JuniorGeneral, 1>(),
    RuleSet::earlier::<tabletop::Charge, 1>(),
    RuleSet::earlier::<tabletop::HundredYears, 1>(),
];
