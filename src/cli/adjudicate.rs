//! `galloper adjudicate`

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Exit, Outcome, files, progress};
use crate::judge::Chronicle;
use crate::report;
use crate::rules::Detail;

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
    let (mut exit, progress) = (Exit::Success, progress::files(args.files.len()));
    for path in progress.wrap_iter(args.files.iter()) {
        match files::play(path, if args.json { Detail::Nothing } else { Detail::Story }) {
            Ok(game) if args.json => out.write_all(&line(&to_json(path, &game))?)?,
            Ok(game) if args.files.len() > 1 => writeln!(out, "{}:\n\n{}", path.display(), report::chronicle(&game))?,
            Ok(game) => write!(out, "{}", report::chronicle(&game))?,
            Err(trouble) => exit = exit.max(progress.suspend(|| trouble.report(path, args.json, out))?),
        }
    }
    Ok(exit)
}

/// Several times quicker than `Display`, which makes a call for every mark.
fn line(object: &Value) -> std::io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(object)?;
    line.push(b'\n');
    Ok(line)
}

fn to_json(path: &Path, game: &Chronicle) -> Value {
    let table = &game.table;
    let waiting = table.sides_of(table.waiting().iter());
    let mut object = json!({
        "file": path.display().to_string(),
        "rules": table.rules().name,
        "result": table.outcome().map(|outcome| outcome.result().to_owned()),
        "to_act": waiting.first(),
        "waiting": waiting,
        "orders": table.orders(),
    });
    if let Some(seed) = &game.dice.seed {
        object["seed"] = json!(seed);
    }
    for (name, field) in table.fields() {
        object[name] = field;
    }
    object
}
