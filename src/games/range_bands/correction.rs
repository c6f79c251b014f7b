//! Moving a unit to another band or zone, and changing its strength, outside the rules.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::ground::{self, BEFORE_WORKS, Figures, Zone};
use super::position::RangeBands;
use super::unit::Unit;
use crate::notation::lex::{self, word};
use crate::notation::{Correction, Reading};
use crate::reason::{Reason, reason};
use crate::rules::correcting;
use crate::rules::seat::Colour;

pub fn correct(game: &mut RangeBands, correction: &Correction) -> Result<(), Reason> {
    let index = match correction {
        Correction::Move { piece, to } => {
            let index = on_the_field(game, piece)?;
            move_to(game, index, to)?;
            index
        }
        Correction::Remove { piece } => {
            let index = on_the_field(game, piece)?;
            set_strength(game, index, 0)?;
            index
        }
        Correction::Restore { piece, at, strength } => {
            let index = named(game, piece)?;
            if game.units[index].strength() > 0 {
                return Err(reason!("correction.not_gone", at = piece));
            }
            let (Some(at), Some(strength)) = (at, strength) else {
                return Err(reason!("correction.restore_where", piece));
            };
            set_strength(game, index, *strength)?;
            move_to(game, index, at)?;
            index
        }
        Correction::Strength { piece, strength } => {
            let index = on_the_field(game, piece)?;
            set_strength(game, index, *strength)?;
            index
        }
        Correction::EndTurn => return Err(reason!("correction.give_an_order")),
    };
    if Colour::BOTH.into_iter().any(|side| game.force(side).next().is_none()) {
        return Err(reason!("correction.ends_the_game"));
    }
    game.turns.clear();
    for unit in &mut game.units {
        unit.trace = None;
    }
    require_not_past_the_enemy(game, &game.units[index])
}

fn named(game: &RangeBands, name: &str) -> Result<usize, Reason> {
    if !game.deployed.white || !game.deployed.black {
        return Err(reason!("correction.not_deployed"));
    }
    correcting::named(name, game.units.iter().map(|unit| unit.tag.name.as_str()))
}

fn on_the_field(game: &RangeBands, at: &str) -> Result<usize, Reason> {
    let index = named(game, at)?;
    if game.units[index].strength() > 0 { Ok(index) } else { Err(reason!("correction.gone", at)) }
}

/// `band 3`, `left`, or `left band 3`. A zone takes the whole unit.
fn move_to(game: &mut RangeBands, index: usize, at: &str) -> Result<(), Reason> {
    let place = (opt(Zone::parse), opt(preceded(opt(word("band")), ground::band)), opt(Zone::parse));
    let Reading::Order((zone, band)) = lex::read(at, place.map(|(before, band, after)| (before.or(after), band)))
    else {
        return Err(reason!("correction.no_band", at));
    };
    let defends = game.defends(&game.units[index]);
    let unit = &mut game.units[index];
    if let Some(zone) = zone {
        game.ground.require_zone(zone)?;
        let strength = unit.strength();
        unit.figures = Figures::default();
        unit.figures[zone] = strength;
    }
    if let Some(band) = band {
        ground::require_band(band, game.ground.bands(defends))?;
        unit.band = band;
        unit.inside = !defends && band < BEFORE_WORKS;
    }
    Ok(())
}

/// Figures go from the strongest zone, as dead, and come back to it.
fn set_strength(game: &mut RangeBands, index: usize, strength: u16) -> Result<(), Reason> {
    let unit = &mut game.units[index];
    correcting::require_strength(strength, unit.started)?;
    let strongest = |unit: &Unit| unit.figures.zones().max_by_key(|zone| unit.figures[*zone]).unwrap_or(Zone::Centre);
    while u16::from(unit.strength()) > strength {
        let zone = strongest(unit);
        unit.figures[zone] -= 1;
        unit.toll.dead += 1;
    }
    while u16::from(unit.strength()) < strength {
        let zone = strongest(unit);
        unit.figures[zone] += 1;
        let absent = [&mut unit.escaped, &mut unit.toll.fled, &mut unit.toll.wounded, &mut unit.toll.dead];
        if let Some(count) = absent.into_iter().find(|count| **count > 0) {
            *count -= 1;
        }
    }
    unit.leader &= strength > 0;
    Ok(())
}

fn require_not_past_the_enemy(game: &RangeBands, unit: &Unit) -> Result<(), Reason> {
    let is_passed = |enemy: &Unit| if game.defends(unit) { unit.band >= enemy.band } else { unit.band <= enemy.band };
    let mut enemies = unit.figures.zones().flat_map(|zone| game.force_in(!unit.side(), zone));
    match enemies.find(|(_, enemy)| is_passed(enemy)) {
        Some((_, enemy)) => Err(reason!("correction.in_the_way", other = enemy.tag.name)),
        None => Ok(()),
    }
}
