//! How well a side stands, in thousandths of an army.

use super::odds;
use crate::games::tabletop::position::{Battle, Margin};
use crate::games::tabletop::terrain::Feature;
use crate::games::tabletop::unit::{State, UnitId};
use crate::rules::seat::Colour;

const VICTORY: i64 = 500;
/// What it is worth to hold every objective for now.
const POSSESSION: i64 = 60;

pub fn appraise(battle: &Battle, side: Colour) -> i64 {
    let for_white = whites_standing(battle);
    if side == Colour::White { for_white } else { -for_white }
}

fn signed(side: Colour, amount: i64) -> i64 {
    if side == Colour::White { amount } else { -amount }
}

fn whites_standing(battle: &Battle) -> i64 {
    let (lead, one_percent) = battle.lead_in_shares();
    let needed = match battle.margin {
        Some(Margin { side: Some(side), lead }) if battle.objectives.is_empty() => signed(side, 10 * i64::from(lead)),
        _ => 0,
    };
    let lead = 10 * lead / one_percent - needed;
    if let Some(outcome) = &battle.outcome {
        let winner = Colour::BOTH.into_iter().find(|side| outcome.winner.as_deref() == Some(side.name()));
        return winner.map_or(0, |side| signed(side, VICTORY)) + lead / 4;
    }
    if battle.objectives.is_empty() {
        return lead;
    }
    let mut standing = 0;
    let mut all_points = 0;
    for objective in &battle.objectives {
        let feature = &battle.ground.features[objective.place];
        let weight = |id: UnitId| {
            signed(battle.units[id].side(), odds::value_after(battle, id, 0) * presence(battle, id, feature) / 100)
        };
        let possession = objective.holder.map_or(0, |side| signed(side, POSSESSION));
        standing += i64::from(objective.points) * ((0..battle.units.len()).map(weight).sum::<i64>() + possession);
        all_points += i64::from(objective.points);
    }
    standing / all_points
}

/// The hundredths of a unit's worth that count towards a place: all if it is there, and few if it cannot come in time.
fn presence(battle: &Battle, id: UnitId, feature: &Feature) -> i64 {
    let unit = &battle.units[id];
    if unit.state == State::Present && feature.holds(unit.place()) {
        return 100;
    }
    let turns_left = i64::from(battle.last_turn + 1 - battle.turn) - i64::from(battle.is_rallying(id));
    let reach = unit.troops.drills.iter().map(|drill| drill.pace).max().unwrap_or_default() * turns_left;
    let distance = feature.outline.range_from(unit.place()).rounded_down();
    (90 - 60 * distance.hundredths() / reach.hundredths().max(1)).max(10)
}
