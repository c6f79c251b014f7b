//! `galloper retry`

use std::io::Write;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Outcome};
use crate::daemon::{AdminAction, AdminRequest};

/// Judge a mail that was set aside, or send again one that was undeliverable
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// As `galloper status` lists them
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,
    /// Every such mail
    #[arg(long)]
    all: bool,
    /// Give the mail up instead
    #[arg(long)]
    discard: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    if args.discard {
        args.judge.ask(&AdminRequest::Act(AdminAction::Discard(args.ids.clone())), out).map(|_| Exit::Success)
    } else {
        args.judge.act(AdminAction::Retry(args.ids.clone()), out)
    }
}
