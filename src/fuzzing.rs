//! What the targets in `fuzz/` call. Each reads bytes as a command would, and puts the outcome into words.

use crate::engine::{AnyRules, RuleSet};
use crate::mail::Incoming;
use crate::notation::{Dialect, Reply, Slip, text};
use crate::orders_file;
use crate::orders_file::Outside;
use crate::record::Audit;
use crate::report;
use crate::rules::Detail;

/// As the lines of a mail, and as an orders file.
pub fn notation(bytes: &[u8]) {
    let decoded = text::decode(bytes);
    let text = text::clean(&decoded);
    match Reply::read(&text, dialect(bytes)) {
        Ok(reply) => reply.instructions.iter().for_each(|one| _ = one.command.to_string()),
        Err(slip) => explain(&slip),
    }
    if let Err(slip) = orders_file::adjudicate(&text, &Outside::NOTHING, Detail::Rulings) {
        explain(&slip);
    }
}

pub fn record(bytes: &[u8]) {
    let audit = Audit::of(&text::clean(&text::decode(bytes)), None, Detail::Rulings);
    audit.fault.iter().for_each(|slip| explain(slip));
    let _ = audit.walk(1);
}

/// As a whole mail, headers and all.
pub fn reply(bytes: &[u8]) {
    match Incoming::parse(bytes, None).texts {
        Ok(texts) if bytes.len().is_multiple_of(3) => freely(&texts.prose),
        Ok(texts) => match Reply::read_first(&texts, dialect(bytes)) {
            Ok(_) => _ = Reply::suggestion(&texts, dialect(bytes)),
            Err(slip) => explain(&slip),
        },
        Err(reason) => explain(&Slip::general(reason)),
    }
}

/// As an umpire's mail.
fn freely(prose: &str) {
    let file = format!("Rules: umpire\nSide: Blue: Ney, Reille\nSide: Red\nunit Uhlans: Blue\n{prose}");
    match crate::orders_file::adjudicate(&file, &crate::orders_file::Outside::NOTHING, crate::rules::Detail::Story) {
        Ok(game) => assert!(!report::chronicle(&game).is_empty()),
        Err(slip) => explain(&slip),
    }
}

/// Each rule set has its turn, and so has a mail that belongs to no game.
fn dialect(bytes: &[u8]) -> &'static dyn Dialect {
    match RuleSet::all().nth(bytes.len() % (RuleSet::all().count() + 1)) {
        Some(rules) => rules,
        None => &AnyRules,
    }
}

fn explain(slip: &Slip) {
    assert!(!report::diagnostic("input", slip).is_empty());
}
