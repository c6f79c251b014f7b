//! `galloper adjudicate`

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::common::outcome::{Exit, Outcome};
use super::common::{input, progress};
use crate::orders_file::PlayedGame;
use crate::report;
use crate::rules::{Detail, PositionJson};

/// Play orders files, and print the report and the last board
///
/// An orders file has a few headers and then one order a line. A record from the judge will do too,
/// with or without further orders below it. The first bad order stops its file, but not the others.
#[derive(clap::Args)]
#[command(after_long_help = "An orders file:
  # Anything after a hash is a comment.
  Rules: NAME
  White: King Arthur
  Seed: any text at all

  c3-c4
  c5xc4 [4 2 1 3]    # faces thrown at a real table; other dice come from the seed")]
pub struct Args {
    /// Orders files or records; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a line, one for each file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let mut exit = Exit::Success;
    let progress = progress::files(args.files.len());
    for path in progress.wrap_iter(args.files.iter()) {
        match input::play(path, if args.json { Detail::Nothing } else { Detail::Story }) {
            Ok(game) if args.json => out.write_all(&line(path, &game)?)?,
            Ok(game) if args.files.len() > 1 => {
                writeln!(out, "{}:\n\n{}", path.display(), report::game_summary(&game))?
            }
            Ok(game) => write!(out, "{}", report::game_summary(&game))?,
            Err(trouble) => exit = exit.max(progress.suspend(|| trouble.report(path, args.json, out))?),
        }
    }
    Ok(exit)
}

#[derive(Serialize)]
struct Line<'a> {
    file: Cow<'a, str>,
    rules: &'a str,
    version: u32,
    result: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    void: bool,
    to_act: Option<&'a str>,
    waiting: Vec<&'a str>,
    orders: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<&'a str>,
    #[serde(flatten)]
    account: PositionJson,
}

/// In memory first, for `out` would be called for every mark.
fn line(path: &Path, game: &PlayedGame) -> std::io::Result<Vec<u8>> {
    let state = &game.state;
    let waiting = state.sides_of(state.waiting().iter());
    let outcome = state.outcome();
    let line = Line {
        file: path.to_string_lossy(),
        rules: state.rules().name,
        version: state.rules().version,
        result: outcome.as_ref().map(|outcome| outcome.result()),
        void: state.is_void(),
        to_act: waiting.first().copied(),
        waiting,
        orders: state.orders(),
        seed: game.dice.seed.as_deref(),
        account: state.json(),
    };
    let mut bytes = Vec::with_capacity(2 << 10);
    serde_json::to_writer(&mut bytes, &line)?;
    bytes.push(b'\n');
    Ok(bytes)
}
