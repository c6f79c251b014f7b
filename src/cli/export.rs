//! `galloper export`

use std::io::Write;
use std::path::PathBuf;

use super::{Exit, Failure, Outcome};
use crate::daemon::{self, Config};
use crate::notation::GameId;

/// Print a game's record, whether or not the judge is running
///
/// The record holds no address, no reply token and no order that is still secret, so it can be published.
#[derive(clap::Args)]
pub struct Args {
    /// The judge's configuration file
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// The game's ID, as in the subject of its mails and in the log
    game: GameId,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let config = Config::load(&args.config)?;
    let record = daemon::export(&config.data, &args.game)?.ok_or_else(|| {
        Failure::Usage(format!(
            "this judge has no game {}; the ID begins the code in the subject of a game's mails",
            args.game
        ))
    })?;
    out.write_all(record.as_bytes())?;
    Ok(Exit::Success)
}
