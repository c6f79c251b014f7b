//! `galloper audit`

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::files::{self, Trouble};
use super::{Exit, Failure, Outcome};
use crate::evidence::{self, Findings, Papers};
use crate::notation::Slip;
use crate::reason::reason;
use crate::record::{Audit, Blame, PublicKey};
use crate::report;
use crate::rules::Detail;
use crate::second::Second;

/// Check records offline: every link, die, ruling and signature
///
/// The audit plays the game again from its orders, works out each die from the commitments and the
/// salts, and compares every line. To get a record, reply to any mail of a game with "record".
///
/// Anybody can make up a game and sign it himself, so tie the record to your judge: with --key, or
/// better with --mail, which also shows that it is the game that you were told of. Add --sent to show
/// that it is the game that you played.
#[derive(clap::Args)]
pub struct Args {
    /// Records; - is standard input. With none, every game in --mail is checked from the mail alone
    #[arg(required_unless_present = "mail", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail any record that this judge's key did not sign
    #[arg(long, value_name = "HEX")]
    key: Option<PublicKey>,
    /// The judge's mail to you: an mbox, a Maildir, a .eml file or a folder of them
    #[arg(long, value_name = "PATH")]
    mail: Vec<PathBuf>,
    /// Your sent mail, to show which orders are yours. Not an inbox, where anybody can put mail in your name
    #[arg(long, value_name = "PATH", requires = "mail")]
    sent: Vec<PathBuf>,
    /// With sealed dice, the folder where `galloper second` keeps your chains
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Another player's receipts, from `galloper receipts`
    #[arg(long, value_name = "FILE")]
    receipts: Vec<PathBuf>,
    /// Walk through throw N, hash by hash, in place of the verdict
    #[arg(long, value_name = "N")]
    throw: Option<usize>,
    /// Print one JSON object a line, one for each file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let has_papers = !args.mail.is_empty() || !args.receipts.is_empty() || args.state.is_some();
    let papers = has_papers.then(|| gather(args)).transpose()?;
    let mut exit = Exit::Success;
    for path in &args.files {
        let audited = files::with_text(path, |text| match &papers {
            Some(papers) => {
                let (audit, findings) = evidence::hold(text, papers, args.key);
                (audit, Some(findings))
            }
            None => (Audit::of(text, args.key, Detail::Rulings), None),
        });
        exit = exit.max(match audited {
            Ok((audit, findings)) => show(args, path, &audit, findings, None, out)?,
            Err(error) => show(args, path, &Audit::default(), None, Some(error.into()), out)?,
        });
    }
    if let Some(papers) = papers.filter(|_| args.files.is_empty()) {
        if papers.games().is_empty() {
            let trouble = Trouble::from(Slip::general(reason!("evidence.no_games")));
            return show(args, &args.mail[0], &Audit::default(), None, Some(trouble), out);
        }
        for game in papers.games() {
            let (audit, findings) = evidence::alone(game, &papers, args.key);
            exit = exit.max(show(args, Path::new(game.as_str()), &audit, Some(findings), None, out)?);
        }
    }
    Ok(exit)
}

fn gather(args: &Args) -> Result<Papers, Failure> {
    let mut papers = files::papers(&args.mail, &args.sent)?;
    if let Some(folder) = &args.state {
        let usage = |cause: String| {
            let facts = json!({"folder": folder.display().to_string(), "cause": cause});
            Failure::Usage(report::say("evidence.no_chains", facts))
        };
        papers.chains = Second::new(folder).pledges().map_err(|error| usage(error.to_string()))?;
        if papers.chains.is_empty() {
            return Err(usage(String::new()));
        }
    }
    for path in &args.receipts {
        match files::with_text(path, |text| papers.add_receipts(text)) {
            Ok(1..) => {}
            Ok(_) => {
                return Err(Failure::Usage(format!(
                    "{} holds no receipt; `galloper receipts` makes them",
                    path.display()
                )));
            }
            Err(error) => return Err(Failure::Usage(format!("{} cannot be read ({error})", path.display()))),
        }
    }
    Ok(papers)
}

/// `unread` is why there was nothing to audit.
fn show(
    args: &Args,
    path: &Path,
    audit: &Audit,
    findings: Option<Findings>,
    unread: Option<Trouble>,
    out: &mut dyn Write,
) -> Outcome {
    let walk = args.throw.map(|number| audit.walk(number));
    let no_such_throw = walk.as_ref().and_then(|walk| walk.as_ref().err().cloned());
    let trouble = unread.or_else(|| audit.fault.clone().map(Trouble::from));
    let exit = trouble.as_ref().map_or(Exit::Success, |trouble| trouble.exit);
    if let Some(reason) = no_such_throw.filter(|_| trouble.is_none()) {
        return Ok(Trouble { slip: Slip::general(reason), exit: Exit::Unusable }.report(path, args.json, out)?);
    }
    let walk = walk.and_then(Result::ok);
    if args.json {
        let mut object = to_json(path, audit, trouble.as_ref());
        findings.into_iter().for_each(|findings| object["mail"] = json!(findings));
        walk.into_iter().for_each(|walk| object["walk"] = json!(walk));
        writeln!(out, "{object}")?;
        return Ok(exit);
    }
    if let Some(trouble) = &trouble {
        trouble.show(path, out)?;
    }
    match walk {
        Some(walk) => writeln!(out, "{}:\n{}", path.display(), report::walk(&walk))?,
        None if exit == Exit::Unusable || (audit.ledger.is_none() && audit.blame == Blame::Nobody) => {}
        None => writeln!(out, "{}:\n{}", path.display(), report::verdict(audit, args.key.is_some(), findings))?,
    }
    Ok(exit)
}

fn to_json(path: &Path, audit: &Audit, trouble: Option<&Trouble>) -> Value {
    let ledger = audit.ledger.as_ref();
    let opening = ledger.map(|ledger| ledger.opening());
    let mut object = json!({
        "file": path.display().to_string(),
        "valid": trouble.is_none(),
        "finished": trouble.is_none() && ledger.is_some_and(|ledger| ledger.is_finished()),
        "key": opening.map(|opening| opening.key),
        "head": ledger.and_then(|ledger| ledger.receipt()).map(|receipt| receipt.head),
        "game": opening.map(|opening| &opening.game),
        "mode": opening.map(|opening| opening.dice),
        "automaton": opening.and_then(|opening| opening.automaton).map(|it| json!({"player": it.player + 1, "level": it.level})),
        "commitments": audit.rounds().flat_map(|round| round.commitments()).collect::<Vec<_>>(),
        "salts": audit.rounds().flat_map(|round| round.known_salts()).collect::<Vec<_>>(),
        "throws": audit.throws().collect::<Vec<_>>(),
    });
    if opening.is_some_and(|opening| opening.screen.is_some()) {
        (object["secret_throws"], object["overrides"]) = (json!(audit.secret_throws), json!(audit.overrides));
    }
    if let Some(trouble) = trouble {
        let reason = &trouble.slip.reason;
        object["error"] = trouble.to_json();
        object["error"]["kind"] = json!(reason.key.rsplit('.').next());
        object["error"]["blame"] = json!(audit.blame);
        object["error"]["expected"] = json!(reason.fact("expected"));
    }
    object
}
