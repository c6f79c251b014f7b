//! `galloper demo`: plays a game by mail, shows its letters, and audits its record.

mod game;
mod script;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use self::game::{DemoGame, ShownMail};
use super::common::input::FileError;
use super::common::outcome::{Exit, Failure, Outcome};
use super::common::safe_file_write;
use crate::engine::registry;
use crate::notation::Diagnostic;
use crate::orders_file;
use crate::record::Audit;
use crate::report;
use crate::rules::{Detail, RulesKind};
use crate::site;

const RECORD: &str = "record.txt";
const REPORT: &str = "report.txt";

/// Play a whole game by mail between built-in players, and audit it
///
/// Runs the real judge on a Maildir, with no set-up and no network. Shows one letter and the audit,
/// and leaves record.txt, report.txt and every mail in a folder. For a game that has no built-in
/// player, it plays the worked game of the manual.
#[derive(clap::Args)]
pub struct Args {
    /// The game to play
    #[arg(long, value_name = "NAME", default_value = registry::all().next().map(|set| set.name))]
    rules: String,
    /// Where to leave the record, the report and the mail [default: a new temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Options for the challenge, as a player would write them
    #[arg(long, value_name = "TEXT")]
    options: Option<String>,
    /// Show every letter to White, or in a worked game to anybody, and the whole audit
    #[arg(long)]
    full: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let refused = |reason| Failure::Usage(report::message(&Diagnostic::general(reason)));
    let rules = registry::named(&args.rules).map_err(refused)?;
    let options = args.options.as_deref().or(rules.sample_options.first().copied()).unwrap_or_default();
    let folder = match &args.out {
        Some(folder) => folder.clone(),
        None => tempfile::Builder::new().prefix("galloper-demo-").tempdir()?.keep(),
    };

    for name in [RECORD, REPORT] {
        safe_file_write::require_free(&folder.join(name))?;
    }
    let mut game = DemoGame::set_up(&folder)?;
    let mut mails = 0;
    let mut has_shown_dice = false;
    let record = game.play(rules, options, |mail| {
        mails += 1;
        let is_report = mail.kind == "report" && mail.is_for_the_opener && !mail.is_opening && !mail.is_closing;
        let is_sample = is_report && !has_shown_dice && (mail.text.contains("\nThrow ") || !rules.has_dice);
        has_shown_dice |= is_sample;
        if args.full || mail.kind == "refusal" || mails == 1 {
            show(mail, &mail.text, out)
        } else if is_sample {
            show(mail, mail.text.split("\n== The proof").next().unwrap_or_default(), out)
        } else {
            Ok(())
        }
    })?;
    conclude(&format!("{}{record}", site::bot_game_comment(rules)), &folder, args.full, out)
}

fn show(mail: &ShownMail, text: &str, out: &mut dyn Write) -> std::io::Result<()> {
    let facts = json!({"from": mail.from, "to": mail.to, "subject": mail.subject, "text": text.trim_end(), "whole": true, "by_judge": !mail.kind.is_empty()});
    writeln!(out, "{}\n", report::render("cli/demo-mail.txt", facts))?;
    out.flush()
}

fn conclude(record: &str, folder: &Path, is_full: bool, out: &mut dyn Write) -> Outcome {
    let path = folder.join(RECORD);
    safe_file_write::write(&path, record.as_bytes())?;
    let game = match orders_file::adjudicate(record, &orders_file::FileInputs::NOTHING, Detail::Story) {
        Ok(game) => game,
        Err(error) => return Ok(FileError::from(error).show(&path, out)?),
    };
    let byline = match game.state.rules().kind {
        RulesKind::Judged(_) => "demo.byline",
        RulesKind::Free(_) => "demo.scripted",
    };
    let article = report::Article::of(&game).with_byline(&report::render(byline, json!({})));
    safe_file_write::write(&folder.join(REPORT), article.text(&game).as_bytes())?;

    let audit = Audit::of(record, None, Detail::Rulings);
    let verdict = report::verdict(&audit, false, ());
    let shown = if is_full { &verdict } else { verdict.split("\n== What is not proved").next().unwrap_or_default() };
    let facts = json!({
        "folder": folder.display().to_string(),
        "verdict": shown.trim_end(),
        "rules": game.state.rules().name,
        "has_board": game.state.judged().is_some(),
    });
    writeln!(out, "{}", report::render("cli/demo-end.txt", facts))?;
    Ok(if audit.error.is_none() { Exit::Success } else { Exit::Refused })
}
