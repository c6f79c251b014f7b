//! `galloper export`

use std::io::Write;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Outcome};
use crate::daemon::AdminRequest;
use crate::notation::GameId;

/// Print a game's record, whether or not the judge is running
///
/// The record holds no address, no reply token and no order that is still secret, so it can be published.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// The game's ID, as in the subject of its mails and in the log
    game: GameId,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    args.judge.ask(&AdminRequest::Export(args.game.clone()), out).map(|_| Exit::Success)
}
