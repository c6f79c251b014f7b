//! An audit, in words that a layman can follow.

use serde::Serialize;
use serde_json::{Value, json};

use crate::record::{Audit, Ledger, ThrowTrace};
use crate::report::layout::{Document, render_text};
use crate::report::luck_summary::luck_summary;
use crate::report::narrator::Narrator;
use crate::report::templates::{reason, render, whole_line};

/// What was proved, what was not, and on failure what is wrong and whose doing it is. `mail` is what
/// the player's own mail added, if he gave it.
pub fn verdict(audit: &Audit, key_was_given: bool, mail: impl Serialize) -> String {
    render_verdict(audit, key_was_given, mail, Value::Null)
}

/// The verdict on a record that has no fault, but did not meet a check that was asked for.
pub fn unproved_verdict(audit: &Audit, key_was_given: bool, mail: impl Serialize, checks: impl Serialize) -> String {
    render_verdict(audit, key_was_given, mail, json!(checks))
}

/// `asked` is the checks that were asked for, if one of them was not met.
fn render_verdict(audit: &Audit, key_was_given: bool, mail: impl Serialize, asked: Value) -> String {
    let error = audit
        .error
        .as_ref()
        .map(|error| json!({"line": error.line, "excerpt": whole_line(error), "reason": reason(&error.reason)}));
    let facts = json!({
        "game": audit.ledger.as_ref().map(|ledger| game_facts(audit, ledger)),
        "fault": error,
        "blame": audit.blame,
        "was_mended": audit.was_mended,
        "key_was_given": key_was_given,
        "asked": asked,
        "mail": mail,
        "throws": audit.throws().count(),
        "dice": audit.throws().map(|throw| throw.dice.len()).sum::<usize>(),
        "signatures": audit.signatures,
    });
    Document::parse(&render("cli/verdict.txt", facts)).terminal_text()
}

fn game_facts(audit: &Audit, ledger: &Ledger) -> Value {
    let state = ledger.state();
    let narrator = Narrator::new(state, &ledger.commanders(), "");
    json!({
        "opening": ledger.opening(),
        "receipt": ledger.receipt(),
        "phase": ledger.phase(),
        "forfeited_by": ledger.forfeited_by().iter().map(|player| player.number()).collect::<Vec<_>>(),
        "ending": state.outcome().filter(|_| ledger.has_begun()).map(|outcome| narrator.ending(&outcome)),
        "adjudged": ledger.adjudged(),
        "takebacks": ledger.takebacks(),
        "corrections": ledger.corrections(),
        "replaced": ledger.replaced().iter().map(|player| player.number()).collect::<Vec<_>>(),
        "orders": state.orders(),
        "is_free": state.free().is_some(),
        "unopened": ledger.unopened().len(),
        "hidden": ledger.hidden_orders().unknown,
        "overrides": audit.overrides,
        "secret_throws": audit.secret_throws.len(),
        "luck": luck_summary(ledger, &narrator.who),
    })
}

/// One throw, hash by hash.
pub fn explain_throw(trace: &ThrowTrace) -> String {
    render_text("letters/parts/walk.txt", json!({"walk": trace}))
}
