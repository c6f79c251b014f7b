//! `galloper restore`

use std::io::Write;
use std::path::PathBuf;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Outcome};
use super::common::{progress, safe_file_write};
use crate::daemon::{self, Config, OwnershipGuard};
use crate::report;

/// Put a backup in place of a stopped judge's database
///
/// At its next start the judge reads again the mail that came after the backup, which gives the same
/// dice. Then it holds each game until the players agree that nothing is missing.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// A file made by `galloper backup`
    file: PathBuf,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let progress = progress::spinner("Reading the backup");
    let config = Config::load(&args.judge.config)?;
    let _ownership =
        OwnershipGuard::of(&config.data, &[&args.judge.config, safe_file_write::folder_of(&config.data), &args.file]);
    let old = daemon::restore(&config.data, &args.file)?;
    progress.finish_and_clear();
    let old = old.map(|old| old.display().to_string());
    writeln!(out, "{}", report::render("operator.restored", serde_json::json!({"old": old})).trim_end())?;
    Ok(Exit::Success)
}
