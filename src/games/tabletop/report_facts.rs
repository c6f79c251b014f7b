//! Losses, the roll call and events, in the terms that the reports of all games share.

use super::event::{Event, Harm, Melee, Retreat, Volley};
use super::position::{Battle, Tabletop};
use super::troops::Arm;
use super::unit::{Unit, UnitTag};
use crate::rules::geometry::Inches;
use crate::rules::seat::Colour;
use crate::rules::{Actor, Blow, Deed, Loss, Manner, Move, Place, Reporter, RollCallEntry};

impl<const VARIANT: usize> Reporter for Tabletop<VARIANT> {
    const HAS_REPORTS: bool = true;

    fn losses(&self) -> Vec<Loss> {
        losses(&self.0)
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        roll_call(&self.0)
    }

    fn deeds(event: &Event) -> Vec<Deed> {
        deeds(event)
    }

    fn veiled(event: &Event) -> Vec<(Option<&'static str>, Event)> {
        let readers = [Some(Colour::White), Some(Colour::Black), None].into_iter();
        readers.filter_map(|reader| Some((reader.map(Colour::name), veiled(event, reader)?))).collect()
    }
}

/// An enemy sees where a unit goes, but not where it is bound, nor whom it wanted to shoot. `None` if he sees it all.
fn veiled(event: &Event, reader: Option<Colour>) -> Option<Event> {
    let mut event = event.clone();
    match &mut event {
        Event::Marched { side, marches, .. } if reader != Some(*side) => {
            marches.retain(|march| march.has_changed);
            for march in marches {
                if !march.is_goal_plain {
                    (march.goal, march.has_arrived, march.is_charging) = (None, false, false);
                }
                march.hitch = None;
            }
        }
        Event::Fired { silences, .. } if !silences.is_empty() => silences.retain(|it| reader == Some(it.unit.side)),
        _ => return None,
    }
    Some(event)
}

fn losses(battle: &Battle) -> Vec<Loss> {
    let loss = |unit: &Unit| Loss {
        side: unit.side().name(),
        what: unit.tag.name.clone(),
        count: (unit.started - unit.remaining()).into(),
    };
    battle.units.iter().filter(|unit| !unit.is_general()).map(loss).collect()
}

/// Reserves count from the start. A general is on the roll, but not among the forces.
fn roll_call(battle: &Battle) -> Vec<RollCallEntry> {
    let entry = |unit: &Unit| RollCallEntry {
        actor: actor(&unit.tag),
        at: unit.tag.name.clone(),
        place: unit.is_in_the_field().then(|| battle.wing_at(unit.side(), unit.place())),
        is_in_front: false,
        figures: unit.remaining().into(),
        worth: unit.worth(),
    };
    battle.units.iter().filter(|unit| !unit.is_gone()).map(entry).collect()
}

fn deeds(event: &Event) -> Vec<Deed> {
    let blows: Vec<_> = match event {
        Event::Marched { marches, .. } => {
            let made = marches.iter().filter(|march| march.distance > Inches::ZERO && march.unit.arm != Arm::General);
            return made
                .map(|march| {
                    Deed::Move(Move { actor: actor(&march.unit), heading: march.trend, place: Some(march.wing) })
                })
                .collect();
        }
        Event::Fired { volleys, .. } => volleys.iter().map(shot).collect(),
        Event::Charged(charge) => {
            charge.canister.iter().map(shot).chain(charge.retreat.iter().filter_map(driven_off)).collect()
        }
        Event::Melee(melee) => {
            let blows = Colour::BOTH.into_iter().flat_map(|side| strokes(melee, side));
            blows.chain(melee.retreats.iter().filter_map(driven_off)).collect()
        }
        Event::Tested { retreat, .. } => retreat.iter().filter_map(driven_off).collect(),
        Event::Broke { unit, fled, place } => vec![rout(unit, *fled, *place)],
        Event::Deployed { .. } | Event::Reserves { .. } | Event::Taken { .. } | Event::Nightfall { .. } => Vec::new(),
    };
    blows.into_iter().map(Deed::Blow).collect()
}

fn shot(volley: &Volley) -> Blow {
    let how = match volley.unit.arm {
        Arm::Gun => "gunfire",
        Arm::Bows => "arrow",
        _ => "musket",
    };
    let blow = Blow::new(actor(&volley.unit), Manner::Missile, how, actor(&volley.target)).at(volley.place);
    // Where pips are counted there is no such thing as a miss, so no range or cover is said to have caused one.
    let is_aimed = volley.effect.faces.is_empty() && !volley.aim.faces.is_empty();
    let setting =
        is_aimed.then_some(if volley.is_covered || volley.target.arm == Arm::Light { "covered" } else { "exposed" });
    let tries = if is_aimed { volley.aim.faces.len() as u32 } else { volley.harm.hits.max(1) };
    with_losses(Blow { setting, tries, ..blow }, &volley.target, &volley.harm)
}

/// What one side suffered is put down to the strongest of the other.
fn strokes(melee: &Melee, side: Colour) -> impl Iterator<Item = Blow> {
    melee.parties[side].iter().filter_map(move |sufferer| {
        let by = actor(&melee.parties[!side].first()?.unit);
        let blow = Blow::new(by, Manner::Melee, "steel", actor(&sufferer.unit)).at(melee.place);
        Some(with_losses(Blow { tries: sufferer.harm.hits.max(1), ..blow }, &sufferer.unit, &sufferer.harm))
    })
}

fn with_losses(blow: Blow, unit: &UnitTag, harm: &Harm) -> Blow {
    let fallen = u32::from(harm.fallen);
    Blow { hits: harm.hits, fallen, worth: fallen * u32::from(unit.worth), is_final: harm.is_destroyed, ..blow }
}

fn driven_off(retreat: &Retreat) -> Option<Blow> {
    (retreat.fled > 0).then(|| rout(&retreat.unit, retreat.fled, retreat.place))
}

fn rout(unit: &UnitTag, fled: u16, place: Place) -> Blow {
    let fallen = u32::from(fled);
    Blow {
        fallen,
        worth: fallen * u32::from(unit.worth),
        is_final: true,
        ..Blow::mishap("rout", actor(unit)).at(place)
    }
}

fn actor(unit: &UnitTag) -> Actor {
    Actor::named(unit.side, &unit.name, unit.arm.name())
}
