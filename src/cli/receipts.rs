//! `galloper receipts`

use std::io::Write;
use std::path::PathBuf;

use super::common::input;
use super::common::outcome::{Exit, Failure, Outcome};
use crate::notation::GameId;
use crate::{evidence, record};

/// Print the judge's signed receipts from your mail, to give to your opponent
///
/// They hold no reply code, no address and nothing secret. With them, your opponent's `galloper audit --receipts`
/// shows whether the judge told you both the same game.
#[derive(clap::Args)]
pub struct Args {
    /// Your own mail: an mbox, a Maildir, a .eml file or a folder of them
    #[arg(long, value_name = "PATH", required = true)]
    mail: Vec<PathBuf>,
    /// Only this game's
    game: Option<GameId>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let evidence = input::evidence(&args.mail, &[])?;
    let games = evidence.games().into_iter().filter(|game| args.game.as_ref().is_none_or(|wanted| wanted == *game));
    let receipts: Vec<_> = games.flat_map(|game| evidence::export_receipts(&evidence, game)).collect();
    if receipts.is_empty() {
        return Err(Failure::Usage(
            "that mail has no receipt in it; give the judge's mails whole, with their headers".to_owned(),
        ));
    }
    out.write_all(record::fold(&receipts).as_bytes())?;
    Ok(Exit::Success)
}
