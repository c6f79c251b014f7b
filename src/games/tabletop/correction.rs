//! Moving, removing and restoring units, and changing their strength, outside the rules. Their orders stand.

use super::position::{Battle, Traces};
use super::unit::{State, UnitId};
use crate::notation::Correction;
use crate::reason::{Reason, reason};
use crate::rules::correcting;
use crate::rules::geometry::Inches;
use crate::rules::seat::Colour;

pub fn correct(battle: &mut Battle, correction: &Correction) -> Result<(), Reason> {
    if battle.deployment.is_some() {
        return Err(reason!("tabletop.not_deployed"));
    }
    let awaited = battle.waiting();
    battle.traces = Traces::default();
    match correction {
        Correction::Move { piece, to } => {
            let id = still_in_play(battle, piece)?;
            set_down(battle, id, Some(to))?;
        }
        Correction::Remove { piece } | Correction::Strength { piece, strength: 0 } => {
            let id = still_in_play(battle, piece)?;
            battle.units[id].state = State::Destroyed;
            battle.units[id].escort = None;
        }
        Correction::Restore { piece, at, strength } => {
            let id = named(battle, piece)?;
            if battle.units[id].state == State::Present {
                return Err(reason!("correction.not_gone", at = piece));
            }
            match strength.unwrap_or(battle.units[id].strength) {
                0 => return Err(reason!("correction.restore_how_many", piece)),
                strength => set_strength(battle, id, strength)?,
            }
            set_down(battle, id, at.as_deref())?;
        }
        Correction::Strength { piece, strength } => {
            let id = still_in_play(battle, piece)?;
            set_strength(battle, id, *strength)?;
        }
        Correction::EndTurn => return Err(reason!("correction.give_an_order")),
    }
    battle.generals_follow();
    if Colour::BOTH.into_iter().any(|side| battle.worth(side).0 == 0) {
        return Err(reason!("correction.ends_the_game"));
    }
    if battle.waiting() != awaited {
        return Err(reason!("correction.leaves_no_order"));
    }
    Ok(())
}

fn named(battle: &Battle, name: &str) -> Result<UnitId, Reason> {
    correcting::named(name, battle.units.iter().map(|unit| unit.tag.name.as_str()))
}

fn still_in_play(battle: &Battle, at: &str) -> Result<UnitId, Reason> {
    let id = named(battle, at)?;
    if battle.units[id].is_gone() { Err(reason!("correction.gone", at)) } else { Ok(id) }
}

/// A unit in contact keeps its frontage, as it does after losses. Another takes what it needs, if there is room.
fn set_strength(battle: &mut Battle, id: UnitId, strength: u16) -> Result<(), Reason> {
    correcting::require_strength(strength, battle.units[id].started)?;
    battle.units[id].strength = strength;
    if !battle.is_engaged(id) {
        let drawn_up = std::mem::replace(&mut battle.units[id].drawn_up, strength);
        if battle.units[id].is_in_the_field() && require_room(battle, id).is_err() {
            battle.units[id].drawn_up = drawn_up;
        }
    }
    Ok(())
}

/// On the table: at a place, or else where it was.
fn set_down(battle: &mut Battle, id: UnitId, place: Option<&str>) -> Result<(), Reason> {
    let unit = &mut battle.units[id];
    if let Some(place) = place {
        battle.traces.moves.push((id, unit.place()));
        unit.pose = correcting::pose(place, unit.pose)?;
    }
    unit.state = State::Present;
    unit.mark = None;
    unit.escort = None;
    require_room(battle, id)
}

fn require_room(battle: &Battle, id: UnitId) -> Result<(), Reason> {
    let unit = &battle.units[id];
    let block = unit.block();
    if !block.outline().is_within(battle.ground.table) {
        let at = &unit.tag.name;
        return Err(reason!("tabletop.over_the_edge", at, frontage = block.frontage, depth = block.depth));
    }
    if let Some(index) = battle.ground.bar_at(unit.place(), unit.going()) {
        return Err(reason!(
            "tabletop.on_barred_ground",
            at = unit.tag.name,
            place = battle.ground.features[index].name
        ));
    }
    let mut others = battle.others(id).into_iter().filter(|_| !unit.is_general());
    match others.find(|(_, other)| block.outline().clearance(other) < Inches::ZERO) {
        Some((other, _)) => Err(reason!("correction.in_the_way", other = battle.units[other].tag.name)),
        None => Ok(()),
    }
}
