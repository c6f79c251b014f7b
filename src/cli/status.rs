//! `galloper status`

use std::io::{self, Write};

use super::judge::Judge;
use super::{Exit, Outcome, progress};
use crate::daemon::Errand;
use crate::report;

/// Show a judge's games, its queue, the mail that needs you, and its last contact with the servers
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: Judge,
    /// List every game that is not over, with whom it waits for
    #[arg(long)]
    games: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let (mut json, progress) = (Vec::new(), progress::spinner("Reading the database"));
    args.judge.ask(&Errand::Status { lists_games: args.games }, &mut json)?;
    progress.finish_and_clear();
    if args.json {
        out.write_all(&json)?;
    } else {
        let facts: serde_json::Value = serde_json::from_slice(&json).map_err(io::Error::from)?;
        writeln!(out, "{}", report::say("cli/status.txt", facts).trim_end())?;
    }
    Ok(Exit::Success)
}
