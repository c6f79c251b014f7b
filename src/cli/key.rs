//! `galloper key`

use std::io::Write;

use serde_json::json;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Outcome, complain};
use crate::{daemon, report};

/// Print the judge's public key, or change it
///
/// The key is in every invitation. Publish it, so that players can tell your judge from an impostor.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// Make a new key for new games, from the judge's next start. Games already opened keep the old one
    #[arg(long)]
    new: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let (config, _ownership) = args.judge.load()?;
    let is_first = !config.data.join("keys").exists();
    let keys = daemon::keyring(&config.data, args.new)?;
    if is_first {
        complain(report::render("operator.first_key", json!({"data": config.data.display().to_string()})));
    }
    writeln!(out, "{}", keys.current.public())?;
    Ok(Exit::Success)
}
