//! `galloper moves`

use std::io::Write;
use std::path::PathBuf;

use super::common::input;
use super::common::outcome::{Exit, Outcome};
use crate::rules::Detail;

/// List every legal order after a file's last
///
/// One order a line, in canonical spelling, for the first seat that may act. Any of them can be
/// added to the file. Nothing is printed once the game is over.
#[derive(clap::Args)]
pub struct Args {
    /// An orders file or a record; - is standard input
    file: PathBuf,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let game = match input::play(&args.file, Detail::Nothing) {
        Ok(game) => game,
        Err(trouble) => return Ok(trouble.show(&args.file, out)?),
    };
    input::tell_fresh_seed(&game);
    if let Some(judged) = game.state.judged()
        && let Some(seat) = game.state.waiting().first()
    {
        for order in judged.legal(seat) {
            writeln!(out, "{order}")?;
        }
    }
    Ok(Exit::Success)
}
