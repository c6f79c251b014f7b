//! What a volley or a charge is likely to gain. Gains are in thousandths of an army, and chances in hundredths.

use crate::games::tabletop::combat::Shot;
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::troops::{Arm, Formation};
use crate::games::tabletop::unit::UnitId;
use crate::games::tabletop::variant::Variant;

/// What a charge is expected to come to.
pub struct Prospect {
    /// What the enemy loses, less what the charger does.
    pub gain: i64,
    /// The chance that the enemy is driven from where he stands.
    pub rout: i64,
}

/// What a unit is worth to its side if it has lost so many more hundredths of a figure. One that would break is worth
/// nothing, and so one that is near to breaking is worth less than its numbers.
pub fn value_after(battle: &Battle, id: UnitId, loss: i64) -> i64 {
    let unit = &battle.units[id];
    let left = 100 * i64::from(unit.remaining()) - loss;
    let spare = left - 100 * i64::from(battle.fewest_that_stay(id) - 1);
    let value = if spare <= 0 { 0 } else { (left + spare * left / (100 * i64::from(unit.started))).min(2 * left) / 2 };
    let value = if battle.fewest_that_stay(id) == 1 { left.max(0) } else { value.min(spare * 3) * 4 / 3 };
    10 * value * i64::from(unit.tag.worth) / i64::from(battle.worth(unit.side()).1)
}

fn cost_of(battle: &Battle, id: UnitId, loss: i64) -> i64 {
    value_after(battle, id, 0) - value_after(battle, id, loss)
}

/// Of the hits on a unit, the hundredths that are not saved.
fn unsaved(battle: &Battle, id: UnitId) -> i64 {
    100 * i64::from(battle.units[id].troops.save - 1) / 6
}

pub fn volley(battle: &Battle, id: UnitId, shot: Shot) -> i64 {
    let dice = i64::from(battle.dice_to_fire(id).0);
    let is_aimed = battle.variant != Variant::HundredYears;
    let successes = if is_aimed { 100 * dice * i64::from(7 - battle.needs(id, shot)) / 6 } else { 100 * dice };
    let hits = if battle.hits_once_a_die(id) { successes } else { successes * 7 / 2 };
    let shelter = if shot.is_covered { shot.band.shelter } else { 100 };
    cost_of(battle, shot.target, hits * shot.band.share * shelter / 10_000 * unsaved(battle, shot.target) / 100)
}

pub fn charge(battle: &Battle, id: UnitId, foe: UnitId) -> Prospect {
    match battle.variant {
        Variant::JuniorGeneral => die_against_die(battle, id, foe),
        Variant::Charge => man_against_man(battle, id, foe),
        Variant::HundredYears => by_points(battle, id, foe),
    }
}

/// The chance that one die beats another by at least so much.
fn leads_by(margin: i32) -> i64 {
    let falls: i32 = (margin.max(-5)..=5).map(|lead| 6 - lead.abs()).sum();
    100 * i64::from(falls) / 36
}

fn die_against_die(battle: &Battle, id: UnitId, foe: UnitId) -> Prospect {
    let edge = |one: UnitId, other: UnitId| {
        let unit = &battle.units[one];
        let numbers = if unit.strength > battle.units[other].strength { battle.figures.numbers } else { 0 };
        let general = battle.general_with(one).map_or(0, |general| general.troops.melee);
        i32::from(numbers + general + unit.troops.melee) - i32::from(unit.troops.handicap)
            + unit.quality.melee
            + battle.shock(one, other)
    };
    // The charger ends beside his enemy, and so is as likely as not to share his ground.
    let ground = battle.ground.under(battle.units[foe].place()).map(|feature| feature.melee).max().unwrap_or(0);
    let flank = if battle.outflanks(id, foe) { battle.figures.flank } else { 0 };
    let lead = edge(id, foe) + i32::from(flank) - edge(foe, id) - i32::from(ground);
    let wins = 100 * leads_by(1 - lead) / (leads_by(1 - lead) + leads_by(1 + lead));
    let [goes_in, stands] = [id, foe].map(|id| 100 * i64::from(battle.nerve(id)) / 6);
    let canister = match battle.shot_at(foe, battle.units[foe].block(), id) {
        Ok(shot) if battle.units[foe].tag.arm == Arm::Gun => volley(battle, foe, shot),
        _ => 0,
    };
    let melee = (wins * cost_of(battle, foe, 100) - (100 - wins) * cost_of(battle, id, 100)) / 100;
    Prospect {
        gain: goes_in * (stands * melee / 100 - canister) / 100,
        rout: goes_in * (100 - stands + stands * wins / 100) / 100,
    }
}

/// The men that a unit could bring against another, face to face.
fn men_in_contact(battle: &Battle, id: UnitId, foe: UnitId, is_in_flank: bool) -> i64 {
    let (unit, enemy) = (&battle.units[id], battle.units[foe].block());
    let face = if is_in_flank { enemy.depth } else { enemy.frontage };
    let men = i64::from(unit.strength) * face.hundredths() / unit.block().frontage.hundredths();
    (men + i64::from(unit.troops.base) / 2).min(unit.strength.into())
}

fn men_on_each_side(battle: &Battle, id: UnitId, foe: UnitId) -> [i64; 2] {
    let enemy = &battle.units[foe];
    if battle.outflanks(id, foe) {
        return [men_in_contact(battle, id, foe, true), enemy.troops.base.min(enemy.strength).into()];
    }
    [men_in_contact(battle, id, foe, false), men_in_contact(battle, foe, id, false)]
}

fn man_against_man(battle: &Battle, id: UnitId, foe: UnitId) -> Prospect {
    let pairs = men_on_each_side(battle, id, foe).into_iter().min().unwrap_or(0);
    let lead = battle.bonus_in_a_bout(id, foe) - battle.bonus_in_a_bout(foe, id);
    let margin = i32::from(battle.figures.margin);
    let (kills, deaths) = (pairs * leads_by(margin - lead), pairs * leads_by(margin + lead));
    Prospect {
        gain: cost_of(battle, foe, kills) - cost_of(battle, id, deaths),
        rout: 100 * kills / (kills + deaths).max(1),
    }
}

fn by_points(battle: &Battle, id: UnitId, foe: UnitId) -> Prospect {
    let [own, theirs] = men_on_each_side(battle, id, foe);
    let fallen = |by: UnitId, men: i64, of: UnitId, exposed: i64| {
        let hits = 350 * men * battle.units[by].troops.points / battle.figures.points;
        (hits * unsaved(battle, of) / 100).min(100 * exposed)
    };
    let (kills, deaths) = (fallen(id, own, foe, theirs), fallen(foe, theirs, id, own));
    let must_throw = battle.units[id].tag.arm == Arm::Horse && battle.units[foe].tag.arm.is_on_foot();
    let goes_in = if must_throw { 100 * i64::from(7 - battle.figures.home) / 6 } else { 100 };
    Prospect { gain: goes_in * (cost_of(battle, foe, kills) - cost_of(battle, id, deaths)) / 100, rout: 0 }
}

/// Whether enemy horse could ride it down before it has another move.
pub fn fears_horse(battle: &Battle, id: UnitId) -> bool {
    let unit = &battle.units[id];
    let is_in_the_open = !battle.ground.under(unit.place()).any(|feature| feature.gives_cover);
    unit.troops.drill(Formation::Square).is_some()
        && is_in_the_open
        && battle
            .enemies_of(id)
            .any(|(enemy, it)| it.tag.arm == Arm::Horse && battle.clearance(id, enemy) <= it.drill.pace)
}
