//! `galloper audit`

use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde_json::{Value, json};

use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Failure, Outcome};
use super::common::progress;
use crate::evidence::{self, Checks, Findings, PlayerEvidence};
use crate::notation::Diagnostic;
use crate::reason::reason;
use crate::record::{Audit, Blame, PublicKey};
use crate::report;
use crate::rules::Detail;
use crate::second::Second;

/// For each core: enough that it seldom waits for the others, and few enough that the verdicts keep coming.
const AT_A_TIME: usize = 64;

/// Check records offline: every link, die, ruling and signature
///
/// The audit plays the game again from its orders, works out each die from the commitments and the
/// salts, and compares every line. To get a record, reply to any mail of a game with "record".
///
/// Anybody can make up a game and sign it, so tie the record to your judge: with --key, or
/// better with --mail, which also shows that it is the game that you were told of. Add --sent to show
/// that it is the game that you played. If a check that you ask for is not met, the verdict is "not
/// proved" and the exit code is 3.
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
    /// Another player's receipts, from `galloper receipts`; or your chat with a referee, saved as text
    #[arg(long, value_name = "FILE")]
    receipts: Vec<PathBuf>,
    /// Walk through throw N, hash by hash, in place of the verdict
    #[arg(long, value_name = "N")]
    throw: Option<usize>,
    /// Print one JSON object a line, one for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    fn checks(&self) -> Checks {
        Checks {
            mail: !self.mail.is_empty(),
            sent: !self.sent.is_empty(),
            chains: self.state.is_some(),
            receipts: !self.receipts.is_empty(),
        }
    }
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let has_evidence = !args.mail.is_empty() || !args.receipts.is_empty() || args.state.is_some();
    let evidence = if has_evidence { Some(gather(args)?) } else { None };
    let examine = |path: &PathBuf| {
        let audited = input::with_text(path, |text| match &evidence {
            Some(evidence) => {
                let (audit, findings) = evidence::audit_record(text, evidence, args.key);
                (audit, Some(findings))
            }
            None => (Audit::of(text, args.key, Detail::Rulings), None),
        });
        match audited {
            Ok((audit, findings)) => verdict_on(args, path, &audit, findings, None),
            Err(error) => verdict_on(args, path, &Audit::default(), None, Some(error.into())),
        }
    };
    let mut exit = Exit::Success;
    let progress = progress::files(args.files.len());
    // One file is not worth a thread, which a tight limit on memory might refuse.
    let cores = if args.files.len() > 1 { rayon::current_num_threads() } else { 1 };
    for paths in args.files.chunks(if cores > 1 { AT_A_TIME * cores } else { 1 }) {
        let verdicts: Vec<_> =
            if cores > 1 { paths.par_iter().map(examine).collect() } else { paths.iter().map(examine).collect() };
        for (path, verdict) in paths.iter().zip(verdicts) {
            exit = exit.max(progress.suspend(|| verdict.show(path, out))?);
            progress.inc(1);
        }
    }
    if let Some(evidence) = evidence.filter(|_| args.files.is_empty()) {
        if evidence.games().is_empty() {
            let trouble = FileError::from(Diagnostic::general(reason!("evidence.no_games")));
            return verdict_on(args, &args.mail[0], &Audit::default(), None, Some(trouble)).show(&args.mail[0], out);
        }
        for game in evidence.games() {
            let (audit, findings) = evidence::audit_without_record(game, &evidence, args.key);
            let name = Path::new(game.as_str());
            exit = exit.max(verdict_on(args, name, &audit, Some(findings), None).show(name, out)?);
        }
    }
    Ok(exit)
}

fn gather(args: &Args) -> Result<PlayerEvidence, Failure> {
    let mut evidence = input::evidence(&args.mail, &args.sent)?;
    if let Some(folder) = &args.state {
        let usage = |cause: String| {
            let facts = json!({"folder": folder.display().to_string(), "cause": cause});
            Failure::Usage(report::render("evidence.no_chains", facts))
        };
        evidence.chains = Second::new(folder).pledges().map_err(|error| usage(error.to_string()))?;
        if evidence.chains.is_empty() {
            return Err(usage(String::new()));
        }
    }
    for path in &args.receipts {
        match input::with_text(path, |text| evidence.add_receipts(text)) {
            Ok(1..) => {}
            Ok(_) => {
                return Err(Failure::Usage(format!(
                    "{} holds no receipt; `galloper receipts` makes them, and a referee's messages end with one",
                    path.display()
                )));
            }
            Err(error) => return Err(Failure::Usage(format!("{} cannot be read ({error})", path.display()))),
        }
    }
    Ok(evidence)
}

/// What is to be printed for one record. It is put into words on whichever core made the audit.
struct Verdict {
    /// For standard error.
    trouble: Option<FileError>,
    text: String,
    exit: Exit,
}

impl Verdict {
    fn show(self, path: &Path, out: &mut dyn Write) -> Outcome {
        if let Some(trouble) = self.trouble {
            trouble.show(path, out)?;
        }
        out.write_all(self.text.as_bytes())?;
        Ok(self.exit)
    }
}

/// `unread` is why there was nothing to audit.
fn verdict_on(
    args: &Args,
    path: &Path,
    audit: &Audit,
    findings: Option<Findings>,
    unread: Option<FileError>,
) -> Verdict {
    let walk = args.throw.map(|number| audit.trace(number));
    let no_such_throw = walk.as_ref().and_then(|walk| walk.as_ref().err().cloned());
    let trouble = unread.or_else(|| audit.error.clone().map(FileError::from));
    let exit = match (&trouble, &audit.ledger, &findings) {
        (Some(trouble), ..) => trouble.exit,
        (None, Some(ledger), Some(findings)) if !args.checks().are_met(ledger, findings) => Exit::NotProved,
        _ => Exit::Success,
    };
    if let Some(reason) = no_such_throw.filter(|_| trouble.is_none()) {
        let diagnostic = Diagnostic::general(reason);
        let exit = Exit::Unusable;
        let trouble = FileError { diagnostic, exit };
        return if args.json {
            Verdict { text: format!("{}\n", trouble.for_file(path)), trouble: None, exit }
        } else {
            Verdict { text: String::new(), trouble: Some(trouble), exit }
        };
    }
    let walk = walk.and_then(Result::ok);
    if args.json {
        let mut object = to_json(path, audit, trouble.as_ref());
        object["proved"] = json!(exit == Exit::Success);
        if let Some(findings) = findings {
            object["mail"] = json!(findings);
        }
        if let Some(walk) = walk {
            object["walk"] = json!(walk);
        }
        return Verdict { text: format!("{object}\n"), trouble: None, exit };
    }
    let heading = format!("{}:{}", path.display(), if exit == Exit::NotProved { " not proved" } else { "" });
    let text = match walk {
        Some(walk) => format!("{heading}\n{}\n", report::explain_throw(&walk)),
        None if exit == Exit::Unusable || (audit.ledger.is_none() && audit.blame == Blame::Nobody) => String::new(),
        None if exit == Exit::NotProved => {
            format!("{heading}\n{}\n", report::unproved_verdict(audit, args.key.is_some(), findings, args.checks()))
        }
        None => format!("{heading}\n{}\n", report::verdict(audit, args.key.is_some(), findings)),
    };
    Verdict { text, trouble, exit }
}

fn to_json(path: &Path, audit: &Audit, trouble: Option<&FileError>) -> Value {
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
        "automaton": opening.and_then(|opening| opening.bot).map(|it| json!({"player": it.player.number(), "level": it.level})),
        "commitments": audit.rounds().flat_map(|round| round.commitments()).collect::<Vec<_>>(),
        "salts": audit.rounds().flat_map(|round| round.known_salts()).collect::<Vec<_>>(),
        "throws": audit.throws().collect::<Vec<_>>(),
    });
    if opening.is_some_and(|opening| opening.secret_commitment.is_some()) {
        object["secret_throws"] = json!(audit.secret_throws);
        object["overrides"] = json!(audit.overrides);
    }
    if let Some(trouble) = trouble {
        let reason = &trouble.diagnostic.reason;
        object["error"] = trouble.to_json();
        object["error"]["kind"] = json!(reason.key.rsplit('.').next());
        object["error"]["blame"] = json!(audit.blame);
        object["error"]["expected"] = json!(reason.fact("expected"));
    }
    object
}
