//! What a player is told of his own stored orders, and of an order's odds.

use serde_json::{Value, json};

use crate::judge::{Note, Preview, StoredOrders};
use crate::report::slip;

/// For its owner's letters only.
pub fn book(book: &StoredOrders) -> Value {
    let (mut played, mut lapsed, mut balked, mut halted, mut is_done) = (Vec::new(), 0, Vec::new(), None, false);
    for note in book.notes() {
        match note {
            Note::Played(order) => played.push(order),
            Note::Lapsed(lines) => lapsed += lines,
            Note::Balked(order, why) => balked.push(json!({"order": order, "why": slip::reason(why)})),
            Note::Halted(why) => halted = Some(slip::reason(why)),
            Note::PlanDone => is_done = true,
        }
    }
    let numbered = book.numbered().into_iter().map(|(number, it)| json!({"number": number, "text": it.to_string()}));
    let plan = book.plan().map(|(plan, is_running)| json!({"text": plan.to_string(), "is_running": is_running}));
    json!({
        "played": played, "lapsed": lapsed, "balked": balked, "halted": halted.filter(|_| plan.is_some()),
        "is_done": is_done && plan.is_none(), "numbered": numbered.collect::<Vec<_>>(), "plan": plan,
    })
}

pub fn preview(Preview { written, verdict }: &Preview) -> Value {
    match verdict {
        Ok((order, odds)) => json!({"order": order, "why_not": null, "odds": odds}),
        Err(fault) => json!({"order": written, "why_not": slip::reason(&fault.reason), "nearest": fault.nearest}),
    }
}
