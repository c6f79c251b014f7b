//! `galloper receipts`

use std::io::Write;
use std::path::PathBuf;

use super::{Exit, Failure, Outcome, files};
use crate::evidence::Voucher;
use crate::notation::GameId;
use crate::record;

/// Print the judge's signed receipts from your mail, to give to your opponent
///
/// They hold no reply code, no address and nothing secret. With them, his `galloper audit --receipts`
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
    let papers = files::papers(&args.mail)?;
    let games = papers.games().into_iter().filter(|game| args.game.as_ref().is_none_or(|wanted| wanted == *game));
    let dispatches = games.flat_map(|game| papers.dispatches(game, None));
    let mut receipts: Vec<_> = dispatches.map(|dispatch| format!("{} {}", Voucher::LABEL, dispatch.voucher)).collect();
    receipts.dedup();
    if receipts.is_empty() {
        return Err(Failure::Usage(
            "that mail has no receipt in it; give the judge's mails whole, with their headers".to_owned(),
        ));
    }
    out.write_all(record::fold(&receipts).as_bytes())?;
    Ok(Exit::Success)
}
