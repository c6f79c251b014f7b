//! What a commander can measure before he gives an order.

use super::check::{Effect, Legal};
use super::event::{Event, Hitch};
use super::movement::unit_move::plan_move;
use super::order::Task;
use super::position::{Battle, STAND_OFF};
use super::unit::{Object, ThisTurn, UnitId};
use crate::reason::{Reason, reason};
use crate::rules::Events;

/// Which of a commander's charges would close, and which of his units would be stopped, if the enemy stayed where he is.
pub fn warnings(battle: &Battle, order: Legal) -> Vec<Reason> {
    let Effect::Commands(commands) = order.effect else { return Vec::new() };
    let side = order.commander.side;
    let may_move = battle.variant.is_simultaneous() || battle.first == side;
    let mut moved = battle.as_seen_by(side);
    let mut events = Events::wanted();
    moved.store_orders(commands);
    moved.move_army(side, &mut events);

    let mut warnings = Vec::new();
    for (id, unit) in moved.force(side) {
        let Some(enemy) = unit.this_turn.quarry else { continue };
        let (unit, target) = (&unit.tag, &moved.units[enemy].tag);
        warnings.push(match moved.contact_point(id, enemy) {
            Some(_) => reason!("tabletop.will_reach", unit, target, may_move),
            None => {
                let gap = moved.units[id].block().range_to(moved.units[enemy].block());
                reason!("tabletop.will_fall_short", unit, target, gap, may_move)
            }
        });
    }
    for event in events.into_vec() {
        let Event::Marched { marches, .. } = event else { continue };
        let stopped =
            marches.into_iter().filter(|march| march.hitch.as_ref().is_some_and(|hitch| *hitch != Hitch::NoEnemy));
        warnings
            .extend(stopped.map(|march| reason!("tabletop.will_be_stopped", unit = march.unit, hitch = march.hitch)));
    }
    warnings
}

/// Whether a charge that was ordered now would close in one move, if the enemy stayed where he is.
pub fn would_reach(battle: &Battle, id: UnitId, target: UnitId) -> bool {
    let unit = &battle.units[id];
    // A road may double a pace.
    let is_far = battle.clearance(id, target) > unit.drill.pace * 2 + STAND_OFF;
    if !unit.tag.arm.can_charge() || is_far || battle.restraint(id).is_some() {
        return false;
    }
    let mut battle = battle.clone();
    let unit = &mut battle.units[id];
    unit.tasks = vec![Task::Charge(Some(Object::Unit(target)))];
    unit.mark = None;
    let track = plan_move(&battle, id);
    let Some(last) = track.frames.last().filter(|_| track.quarry.is_some()) else { return false };
    let unit = &mut battle.units[id];
    (unit.pose, unit.drill) = (last.pose, last.drill);
    unit.this_turn = ThisTurn { spent: last.spent, ..unit.this_turn };
    battle.contact_point(id, target).is_some()
}
