//! Moving, sinking and raising ships outside the rules. A ship's strength is the waterline hits that would sink her.

use super::last_moves::Wakes;
use super::position::Naval;
use super::sea::{self, Sea};
use super::ship::{ShipId, State};
use crate::notation::Correction;
use crate::reason::{Reason, reason};
use crate::rules::correcting;

pub fn correct(game: &mut Naval, correction: &Correction) -> Result<(), Reason> {
    let sea = &mut game.sea;
    match correction {
        Correction::Move { piece, to } => {
            let id = on_table(sea, piece)?;
            berth(sea, id, Some(to))?;
        }
        Correction::Remove { piece } | Correction::Strength { piece, strength: 0 } => {
            let id = on_table(sea, piece)?;
            sea[id].state = State::Sunk;
        }
        Correction::Restore { piece, at, strength } => {
            let id = named(sea, piece)?;
            if sea[id].is_on_table() {
                return Err(reason!("correction.not_gone", at = piece));
            }
            let left = sea[id].holes_left();
            set_strength(sea, id, strength.unwrap_or(left.into()).max(1))?;
            berth(sea, id, at.as_deref())?;
        }
        Correction::Strength { piece, strength } => {
            let id = on_table(sea, piece)?;
            set_strength(sea, id, *strength)?;
        }
        Correction::EndTurn => return Err(reason!("correction.give_an_order")),
    }
    if !sea.is_contested() {
        return Err(reason!("correction.ends_the_game"));
    }
    game.wakes = Wakes::default();
    Ok(())
}

fn named(sea: &Sea, name: &str) -> Result<ShipId, Reason> {
    correcting::named(name, sea.ships.iter().map(|ship| ship.name.as_str()))
}

fn on_table(sea: &Sea, at: &str) -> Result<ShipId, Reason> {
    let id = named(sea, at)?;
    if sea[id].is_on_table() { Ok(id) } else { Err(reason!("correction.gone", at)) }
}

fn set_strength(sea: &mut Sea, id: ShipId, strength: u16) -> Result<(), Reason> {
    let most = sea[id].class.sinks_at;
    correcting::require_strength(strength, most)?;
    sea[id].damage.waterline = most - strength as u8;
    Ok(())
}

/// Sets her afloat in open water: at a place, or else where she was.
fn berth(sea: &mut Sea, id: ShipId, place: Option<&str>) -> Result<(), Reason> {
    let pose = place.map_or(Ok(sea[id].pose), |place| correcting::pose(place, sea[id].pose))?;
    if !sea.holds(pose.place) || sea.areas.iter().any(|area| area.outline.holds(pose.place)) {
        return Err(reason!("correction.no_water", place = pose.place.to_string()));
    }
    if let Some((_, other)) =
        sea.present().find(|(other, ship)| *other != id && sea::contact_zone(ship).holds(pose.place))
    {
        return Err(reason!("correction.in_the_way", other = other.name));
    }
    sea[id].pose = pose;
    sea[id].state = State::Afloat;
    Ok(())
}
