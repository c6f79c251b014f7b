//! `galloper end`

use std::io::Write;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Failure, Outcome};
use crate::daemon::AdminAction;
use crate::judge::OperatorRuling;
use crate::notation::{Address, GameId, text};

const LONGEST_REASON: usize = 300;

/// End a game by your own ruling
///
/// The ruling and its reason go into the signed record, and the players are told. A game that has not
/// begun, or in which you have a seat, can only be made void.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("ruling").required(true))]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// The game's ID
    game: GameId,
    /// The side that wins
    #[arg(long, value_name = "SIDE", group = "ruling")]
    winner: Option<String>,
    /// The game is drawn, and rated so
    #[arg(long, group = "ruling")]
    draw: bool,
    /// The game has no result, and is not rated
    #[arg(long, group = "ruling")]
    void: bool,
    /// Why, in a sentence. It is published with the record
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let why = text::one_line(&text::clean(&args.reason));
    if !(1..=LONGEST_REASON).contains(&why.chars().count()) {
        return Err(Failure::Usage(format!("--reason must say something, in at most {LONGEST_REASON} characters")));
    }
    if Address::all_in(&why).next().is_some() {
        return Err(Failure::Usage(
            "--reason goes into the record, which may hold no mail address; leave that out".to_owned(),
        ));
    }
    let ruling = match &args.winner {
        Some(side) => OperatorRuling::Winner(side.to_lowercase()),
        None if args.draw => OperatorRuling::Draw,
        None => OperatorRuling::Void,
    };
    args.judge.act(AdminAction::End { game: args.game.clone(), ruling, why }, out)
}
