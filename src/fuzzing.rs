//! What the targets in `fuzz/` call. Each reads bytes as a command would, and puts the outcome into words.

use std::hint::black_box;

use crate::engine::{AnyRules, registry};
use crate::mail::Incoming;
use crate::notation::{Diagnostic, Dialect, Reply, text};
use crate::orders_file;
use crate::orders_file::FileInputs;
use crate::record::Audit;
use crate::report;
use crate::rules::Detail;

/// As the lines of a mail, and as an orders file.
pub fn notation(bytes: &[u8]) {
    let decoded = text::decode(bytes);
    let text = text::clean(&decoded);
    match Reply::read(&text, dialect(bytes)) {
        Ok(reply) => {
            for instruction in &reply.instructions {
                black_box(instruction.command.to_string());
            }
        }
        Err(diagnostic) => explain(&diagnostic),
    }
    if let Err(diagnostic) = orders_file::adjudicate(&text, &FileInputs::NOTHING, Detail::Rulings) {
        explain(&diagnostic);
    }
}

pub fn record(bytes: &[u8]) {
    let audit = Audit::of(&text::clean(&text::decode(bytes)), None, Detail::Rulings);
    if let Some(diagnostic) = &audit.error {
        explain(diagnostic);
    }
    black_box(audit.trace(1).is_ok());
}

/// As a whole mail, headers and all.
pub fn reply(bytes: &[u8]) {
    match Incoming::parse(bytes, None).texts {
        Ok(texts) if bytes.len().is_multiple_of(3) => as_umpires_mail(&texts.prose),
        Ok(texts) => match Reply::read_first(&texts, dialect(bytes)) {
            Ok(_) => {
                black_box(Reply::suggestion(&texts, dialect(bytes)));
            }
            Err(diagnostic) => explain(&diagnostic),
        },
        Err(reason) => explain(&Diagnostic::general(reason)),
    }
}

fn as_umpires_mail(prose: &str) {
    let file = format!("Rules: umpire\nSide: Blue: Ney, Reille\nSide: Red\nunit Uhlans: Blue\n{prose}");
    match orders_file::adjudicate(&file, &FileInputs::NOTHING, Detail::Story) {
        Ok(game) => assert!(!report::game_summary(&game).is_empty()),
        Err(diagnostic) => explain(&diagnostic),
    }
}

/// Each rule set has its turn, and so has a mail that belongs to no game.
fn dialect(bytes: &[u8]) -> &'static dyn Dialect {
    match registry::all().nth(bytes.len() % (registry::all().count() + 1)) {
        Some(rules) => rules,
        None => &AnyRules,
    }
}

fn explain(diagnostic: &Diagnostic) {
    assert!(!report::diagnostic("input", diagnostic).is_empty());
}
