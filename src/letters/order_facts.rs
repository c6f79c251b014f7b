//! The orders of some steps in notation, and what they cost, as the template facts of a letter.

use serde_json::{Value, json};

use crate::engine::GameState;
use crate::record::Step;
use crate::rules::Deed;

/// Each with its number. The dice of a sealed turn stand by its last order, as in an orders file. Until the game
/// ends, a hidden order has its text only for a `reader` of its own side.
pub fn orders(state: &GameState, steps: &[Step], reader: Option<&str>) -> Vec<Value> {
    let mut orders = Vec::new();
    for step in steps {
        for (place, order) in step.given.iter().enumerate() {
            let throw = step.throw.as_ref().filter(|_| place + 1 == step.given.len());
            let faces: Vec<_> = throw.iter().flat_map(|throw| &throw.dice).map(|die| die.face).collect();
            let is_hidden = order.is_hidden && state.outcome().is_none() && reader != Some(state.side(order.seat));
            orders.push(json!({
                "number": order.number,
                "side": state.side(order.seat),
                "seat": state.name(order.seat),
                "text": if is_hidden { "" } else { &order.text },
                "is_hidden": is_hidden,
                "is_stored": order.is_stored,
                "faces": faces,
            }));
        }
    }
    orders
}

/// How many figures each side has lost in them.
pub fn losses(state: &GameState, steps: &[Step]) -> Value {
    let lost_by = |side: &str| -> u32 {
        let deeds = steps.iter().filter_map(|step| step.story.as_ref()).flat_map(|story| &story.deeds);
        let fallen = |deed: &Deed| match deed {
            Deed::Blow(blow) if blow.target.side == side => blow.fallen,
            _ => 0,
        };
        deeds.map(fallen).sum()
    };
    state.sides().into_iter().map(|side| (side, lost_by(side))).collect()
}
