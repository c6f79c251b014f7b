//! `galloper recover`

use std::io::Write;
use std::path::PathBuf;

use super::common::input;
use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Failure, Outcome};
use crate::daemon::AdminAction;
use crate::evidence;
use crate::notation::{GameId, text};

/// Bring a restored game up to date from what its players hold
///
/// Only entries that the judge itself signed are taken, and only if they carry on from its own copy.
#[derive(clap::Args)]
#[group(id = "source", required = true, args = ["record", "mail"])]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// The game's ID
    game: GameId,
    /// A player's copy of the record
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Or the judge's mails to the players: an mbox, a Maildir, a .eml file or a folder
    #[arg(long, value_name = "PATH", conflicts_with = "record")]
    mail: Vec<PathBuf>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let record = match &args.record {
        Some(path) => {
            let bytes = input::read_bytes(path)
                .map_err(|error| Failure::Usage(format!("{} cannot be read ({error})", path.display())))?;
            text::clean(&text::decode(&bytes)).into_owned()
        }
        None => {
            let mut ours = Vec::new();
            args.judge.ask(&crate::daemon::AdminRequest::Export(args.game.clone()), &mut ours)?;
            evidence::extend_record(&String::from_utf8_lossy(&ours), &input::evidence(&args.mail, &[])?)
        }
    };
    args.judge.act(AdminAction::Recover { game: args.game.clone(), record }, out)
}
