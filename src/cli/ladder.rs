//! `galloper ladder`

use std::io::{self, Write};

use serde_json::{Value, json};

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Failure, Outcome};
use crate::daemon::AdminRequest;
use crate::engine::registry;
use crate::report;

/// Show every player's rating and address, whether or not the judge is running
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// Show only this game's ladder
    rules: Option<String>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let rules = args.rules.as_deref().map(registry::named).transpose();
    let rules = rules.map_err(|reason| Failure::Usage(report::reason(&reason)))?;
    let mut answer = Vec::new();
    args.judge.ask(&AdminRequest::Ladders, &mut answer)?;
    let mut ladders: Vec<Value> = serde_json::from_slice(&answer).map_err(io::Error::from)?;
    ladders.retain(|ladder| rules.is_none_or(|rules| ladder["rules"] == rules.name));
    let facts = json!({"ladders": ladders});
    writeln!(out, "{}", if args.json { facts.to_string() } else { report::render("cli/ladder.txt", facts) })?;
    Ok(Exit::Success)
}
