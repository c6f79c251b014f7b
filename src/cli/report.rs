//! `galloper report`

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::common::input;
use super::common::outcome::{Exit, Outcome};
use crate::report::Article;
use crate::rules::Detail;

/// Write the article on a game: forces, plans, the fighting, the turning point and the lessons
///
/// It is the one that the players were mailed. A record is audited first. An orders file will do too,
/// and a game that is not over is told as far as it has gone.
#[derive(clap::Args)]
pub struct Args {
    /// Records or orders files; - is standard input
    #[arg(required = true, value_name = "RECORD")]
    files: Vec<PathBuf>,
    /// A sentence to add to the byline
    #[arg(long, value_name = "TEXT")]
    byline: Option<String>,
    /// Print one JSON object a line, one for each file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let mut exit = Exit::Success;
    for (index, path) in args.files.iter().enumerate() {
        let game = match input::play(path, Detail::Story) {
            Ok(game) => game,
            Err(trouble) => {
                exit = exit.max(trouble.report(path, args.json, out)?);
                continue;
            }
        };
        input::tell_fresh_seed(&game);
        let article = Article::of(&game).with_byline(args.byline.as_deref().unwrap_or_default());
        if args.json {
            let mut object = json!(article);
            object["file"] = json!(path.display().to_string());
            if let Some(seed) = &game.dice.seed {
                object["seed"] = json!(seed);
            }
            writeln!(out, "{object}")?;
        } else {
            write!(out, "{}{}", if index > 0 { "\n" } else { "" }, article.text(&game))?;
        }
    }
    Ok(exit)
}
