//! `galloper status`

use std::io::{self, Write};

use serde_json::Value;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Outcome};
use super::common::progress;
use crate::daemon::AdminRequest;
use crate::report;
use crate::time::Seconds;

/// Show a judge's games, its queue, the mail that needs you, and its last contact with the servers
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// List every game that is not over, with whom it waits for
    #[arg(long)]
    games: bool,
    /// For a monitor: print only the troubles that need you, a line each, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// How long a server may be down, or the mailbox unread, before that is a trouble
    #[arg(long, value_name = "MINUTES", default_value_t = 60)]
    after: u32,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let mut json = Vec::new();
    let progress = progress::spinner("Reading the database");
    args.judge
        .ask(&AdminRequest::Status { lists_games: args.games, patience: Seconds::minutes(args.after) }, &mut json)?;
    progress.finish_and_clear();
    if args.json && !args.check {
        out.write_all(&json)?;
        return Ok(Exit::Success);
    }
    let facts: Value = serde_json::from_slice(&json).map_err(io::Error::from)?;
    let troubles: Vec<_> =
        facts["troubles"].as_array().into_iter().flatten().filter_map(|it| it["what"].as_str()).collect();
    if args.json {
        out.write_all(&json)?;
    } else if !args.check {
        writeln!(out, "{}", report::render("cli/status.txt", &facts).trim_end())?;
    } else if troubles.is_empty() {
        writeln!(out, "Nothing needs you.")?;
    } else {
        writeln!(out, "{}", troubles.join("\n"))?;
    }
    Ok(if args.check && !troubles.is_empty() { Exit::Refused } else { Exit::Success })
}
