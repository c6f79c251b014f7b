//! The orders of some steps in notation, and what they cost, as the template facts of a letter.

use serde_json::{Value, json};

use crate::engine::GameState;
use crate::record::Step;
use crate::rules::Deed;

/// Each with its number. The dice of a sealed turn stand by its last order, as in an orders file.
pub fn orders(state: &GameState, steps: &[Step]) -> Vec<Value> {
    let mut orders = Vec::new();
    for step in steps {
        for (place, order) in step.given.iter().enumerate() {
            let throw = step.throw.as_ref().filter(|_| place + 1 == step.given.len());
            let faces: Vec<_> = throw.iter().flat_map(|throw| &throw.dice).map(|die| die.face).collect();
            orders.push(json!({
                "number": order.number,
                "side": state.side(order.seat),
                "seat": state.name(order.seat),
                "text": order.text,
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
