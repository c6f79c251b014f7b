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
/// Runs the real judge on a Maildir, with no set-up and no network. Shows White's mail as the game
/// goes, and leaves record.txt, report.txt and every mail in a folder. For a game that has no built-in
/// player, it plays the worked game of the manual, and shows everybody's mail.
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
    /// Show every mail whole, not only its opening words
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
    let mut has_shown_dice = false;
    let record = game.play(rules, options, |mail| {
        if let RulesKind::Free(_) = rules.kind {
            return show_in_free_game(mail, args.full, out);
        }
        let has_dice = mail.text.contains("\nThrow ") && !mail.is_opening;
        let is_whole = args.full
            || ["invitation", "refusal"].contains(&&*mail.kind)
            || mail.is_closing
            || (has_dice && !has_shown_dice);
        has_shown_dice |= has_dice;
        show(mail, is_whole, out)
    })?;
    conclude(&format!("{}{record}", site::bot_game_comment(rules)), &folder, out)
}

/// Who is told what is the point, so every letter is shown. Only the opener's have their proof.
fn show_in_free_game(mail: &ShownMail, is_full: bool, out: &mut dyn Write) -> std::io::Result<()> {
    let is_formal = mail.is_closing || mail.kind != "report";
    if is_full || mail.kind.is_empty() || mail.kind == "refusal" || (mail.is_for_the_opener && is_formal) {
        return show(mail, true, out);
    }
    let news = mail.text.split_once("\n\n").unwrap_or_default().1.split("\n== The proof").next().unwrap_or_default();
    if is_formal { Ok(()) } else { show(&ShownMail { text: news.to_owned(), ..mail.clone() }, true, out) }
}

fn show(mail: &ShownMail, is_whole: bool, out: &mut dyn Write) -> std::io::Result<()> {
    let opening_words = mail.text.split("\n\n").nth(1).unwrap_or_default();
    let text = if is_whole || mail.kind.is_empty() { mail.text.trim_end() } else { opening_words };
    let facts = json!({"from": mail.from, "to": mail.to, "subject": mail.subject, "text": text, "whole": is_whole, "by_judge": !mail.kind.is_empty()});
    writeln!(out, "{}\n", report::render("cli/demo-mail.txt", facts))?;
    out.flush()
}

fn conclude(record: &str, folder: &Path, out: &mut dyn Write) -> Outcome {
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
    let facts =
        json!({"folder": folder.display().to_string(), "verdict": report::verdict(&audit, false, ()).trim_end()});
    writeln!(out, "{}", report::render("cli/demo-end.txt", facts))?;
    Ok(if audit.error.is_none() { Exit::Success } else { Exit::Refused })
}
