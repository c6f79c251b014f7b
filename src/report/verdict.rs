//! An audit, in words that a layman can follow.

use serde::Serialize;
use serde_json::{Value, json};

use super::luck::luck;
use super::narrative::Narrator;
use super::prose::Prose;
use super::{page, say, slip};
use crate::record::{Audit, ThrowTrace};

/// What was proved, what was not, and on failure what is wrong and whose doing it is. `mail` is what
/// the player's own mail added, if he gave it.
pub fn verdict(audit: &Audit, key_was_given: bool, mail: impl Serialize) -> String {
    tell(audit, key_was_given, mail, Value::Null)
}

/// The verdict on a record that has no fault, but did not meet a check that was asked for.
pub fn doubt(audit: &Audit, key_was_given: bool, mail: impl Serialize, checks: impl Serialize) -> String {
    tell(audit, key_was_given, mail, json!(checks))
}

/// `asked` is the checks that were asked for, if one of them was not met.
fn tell(audit: &Audit, key_was_given: bool, mail: impl Serialize, asked: Value) -> String {
    let fault = audit.fault.as_ref().map(
        |fault| json!({"line": fault.line, "excerpt": slip::whole_line(fault), "reason": slip::reason(&fault.reason)}),
    );
    let game = audit.ledger.as_ref().map(|ledger| {
        let table = ledger.state();
        let narrator = Narrator::new(table, &ledger.commanders(), String::new());
        json!({
            "opening": ledger.opening(),
            "receipt": ledger.receipt(),
            "phase": ledger.phase(),
            "forfeited_by": ledger.forfeited_by().iter().map(|player| player + 1).collect::<Vec<_>>(),
            "ending": table.outcome().filter(|_| ledger.has_begun()).map(|outcome| narrator.ending(&outcome)),
            "adjudged": ledger.adjudged(),
            "takebacks": ledger.takebacks(),
            "replaced": ledger.replaced().iter().map(|player| player + 1).collect::<Vec<_>>(),
            "orders": table.orders(),
            "is_free": table.rules().is_free(),
            "unopened": ledger.unopened().len(),
            "overrides": audit.overrides,
            "secret_throws": audit.secret_throws.len(),
            "luck": luck(ledger, &narrator.who),
        })
    });
    let facts = json!({
        "game": game,
        "fault": fault,
        "blame": audit.blame,
        "was_mended": audit.was_mended,
        "key_was_given": key_was_given,
        "asked": asked,
        "mail": mail,
        "throws": audit.throws().count(),
        "dice": audit.throws().map(|throw| throw.dice.len()).sum::<usize>(),
        "signatures": audit.signatures,
    });
    Prose::read(&say("cli/verdict.txt", facts)).unguarded()
}

pub fn walk(walk: &ThrowTrace) -> String {
    page("letters/parts/walk.txt", json!({"walk": walk}))
}
