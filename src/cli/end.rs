//! `galloper end`

use std::io::Write;

use super::judge::Judge;
use super::{Failure, Outcome};
use crate::daemon::Act;
use crate::notation::{GameId, text};

const LONGEST_REASON: usize = 300;

/// End a game by your own ruling
///
/// The ruling and its reason go into the signed record, and the players are told. A game that has not
/// begun is struck out.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: Judge,
    /// The game's ID
    game: GameId,
    /// The side that wins; without this, the game is drawn
    #[arg(long, value_name = "SIDE")]
    winner: Option<String>,
    /// Why, in a sentence. It is published with the record
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let why = text::one_line(&text::clean(&args.reason));
    if !(1..=LONGEST_REASON).contains(&why.chars().count()) {
        return Err(Failure::Usage(format!("--reason must say something, in at most {LONGEST_REASON} characters")));
    }
    args.judge
        .bid(Act::End { game: args.game.clone(), winner: args.winner.as_deref().map(str::to_lowercase), why }, out)
}
