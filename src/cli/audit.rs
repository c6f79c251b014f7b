//! `galloper audit`

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::files::{self, Trouble};
use super::{Exit, Outcome};
use crate::record::{Audit, PublicKey};
use crate::report;
use crate::rules::Detail;

/// Check records offline: every link, die, ruling and signature
///
/// The audit plays the game again from its orders, works out each die from the commitment and the
/// salts, and compares every line. To get a record, reply to any mail of a game with "record".
///
/// Anybody can make up a game and sign it himself, so give the key from your invitation with --key.
#[derive(clap::Args)]
pub struct Args {
    /// Records; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail any record that this judge's key did not sign
    #[arg(long, value_name = "HEX")]
    key: Option<PublicKey>,
    /// Print one JSON object a line, one for each file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let mut exit = Exit::Success;
    for path in &args.files {
        let (audit, trouble) = match files::with_text(path, |text| Audit::of(text, args.key, Detail::Rulings)) {
            Ok(audit) => {
                let trouble = audit.fault.clone().map(Trouble::from);
                (Some(audit), trouble)
            }
            Err(error) => (None, Some(error.into())),
        };
        exit = exit.max(trouble.as_ref().map_or(Exit::Success, |trouble| trouble.exit));
        if args.json {
            writeln!(out, "{}", to_json(path, audit.as_ref(), trouble.as_ref()))?;
            continue;
        }
        if let Some(trouble) = trouble {
            trouble.show(path, out)?;
        }
        if let Some(audit) = audit.filter(|audit| audit.ledger.is_some()) {
            writeln!(out, "{}:\n{}", path.display(), report::verdict(&audit, args.key.is_some()))?;
        }
    }
    Ok(exit)
}

fn to_json(path: &Path, audit: Option<&Audit>, trouble: Option<&Trouble>) -> Value {
    let ledger = audit.and_then(|audit| audit.ledger.as_ref());
    let opening = ledger.map(|ledger| ledger.opening());
    let mut object = json!({
        "file": path.display().to_string(),
        "valid": trouble.is_none(),
        "finished": trouble.is_none() && ledger.is_some_and(|ledger| ledger.is_finished()),
        "key": opening.map(|opening| opening.key),
        "head": ledger.and_then(|ledger| ledger.receipt()).map(|receipt| receipt.head),
        "game": opening.map(|opening| &opening.game),
        "commitments": opening.iter().map(|opening| opening.commitment).collect::<Vec<_>>(),
        "salts": ledger.map(|ledger| ledger.salts()).unwrap_or_default(),
        "throws": audit.iter().flat_map(|audit| audit.throws()).collect::<Vec<_>>(),
    });
    if let Some(trouble) = trouble {
        object["error"] = trouble.to_json();
    }
    object
}
