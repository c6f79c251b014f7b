//! `galloper resume`

use std::io::Write;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::Outcome;
use crate::daemon::AdminAction;
use crate::notation::GameId;

/// Lift the hold on games after a restore, without waiting for their players
///
/// Do so only if you know that nothing is missing, as when the judge was stopped before the backup was
/// made. Otherwise a die that a player has seen could be thrown again.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// The games' IDs
    #[arg(value_name = "GAME", required_unless_present = "all", conflicts_with = "all")]
    games: Vec<GameId>,
    /// Every game that is on hold
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    args.judge.act(AdminAction::Resume(args.games.clone()), out)
}
