//! What a player is told of his own stored orders, and of an order's odds.

use serde_json::{Value, json};

use crate::judge::{Preview, StoredOrderNote, StoredOrders};
use crate::report;

/// For its owner's letters only.
pub fn stored_orders(stored: &StoredOrders) -> Value {
    let mut played = Vec::new();
    let mut lapsed = 0;
    let mut refused = Vec::new();
    let mut dropped = Vec::new();
    let mut halted = None;
    let mut is_done = false;
    for note in stored.notes() {
        match note {
            StoredOrderNote::Played(order) => played.push(order),
            StoredOrderNote::Lapsed(lines) => lapsed += lines,
            StoredOrderNote::NotPlayed(order, why) => {
                refused.push(json!({"order": order, "why": report::saved_reason(why)}))
            }
            StoredOrderNote::Halted(why) => halted = Some(report::saved_reason(why)),
            StoredOrderNote::Dropped(piece) => dropped.push(piece),
            StoredOrderNote::PlanDone => is_done = true,
        }
    }
    let numbered = stored.numbered().into_iter().map(|(number, it)| json!({"number": number, "text": it.to_string()}));
    let plan = stored.plan().map(|(plan, is_running)| json!({"text": plan.to_string(), "is_running": is_running}));
    json!({
        "played": played, "lapsed": lapsed, "balked": refused, "dropped": dropped, "halted": halted.filter(|_| plan.is_some()),
        "is_done": is_done && plan.is_none(), "numbered": numbered.collect::<Vec<_>>(), "plan": plan,
    })
}

pub fn preview(Preview { written, verdict, warnings }: &Preview) -> Value {
    let warnings: Vec<_> = warnings.iter().map(report::reason).collect();
    match verdict {
        Ok((order, odds)) => json!({"order": order, "why_not": null, "odds": odds, "warnings": warnings}),
        Err(error) => json!({"order": written, "why_not": report::reason(&error.reason), "nearest": error.nearest}),
    }
}
