//! `galloper play`

mod display;
mod game_file;
mod keyboard;
mod real_dice;
mod sitting;

use std::io::Write;
use std::path::{Path, PathBuf};

use self::game_file::{GameFile, Opponent};
use self::keyboard::Keyboard;
use self::sitting::Sitting;
use super::common::input::FileError;
use super::common::outcome::{Failure, Outcome};
use crate::engine::registry;
use crate::notation::Level;
use crate::reason::Reason;
use crate::report;

/// Play a game at the terminal, against the built-in opponent or a friend
///
/// Type one order to a line, in notation or in your own words; "help" lists the rest. Tab completes an order. The game
/// is kept as an orders file, and to go on with it you give that file in place of RULES. Orders may also come from a
/// pipe.
#[derive(clap::Args)]
pub struct Args {
    /// The game to play, which `galloper rules` lists; or an orders file, a scenario or a record to go on from
    #[arg(value_name = "RULES")]
    rules: String,
    /// The game's own options, as in a challenge
    options: Vec<String>,
    /// How well the built-in opponent plays: easy, medium or hard [default: medium]
    #[arg(long, value_name = "LEVEL")]
    level: Option<Level>,
    /// Your side: white, black, or both for a friend at the same keyboard [default: white]
    #[arg(long = "as", value_name = "SIDE", value_parser = ["white", "black", "both"], ignore_case = true)]
    side: Option<String>,
    /// Where to keep the orders file [default: a new file in this folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Ask for each throw of real dice. You give both sides' orders, unless there is --as or --level
    #[arg(long)]
    real_dice: bool,
    /// For the same dice and the same opponent each time [default: a fresh one]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let source = Path::new(&args.rules);
    let opened = match registry::named(&args.rules) {
        Ok(rules) => GameFile::begin(rules, args),
        Err(_) if source.exists() => GameFile::resume(source, args),
        Err(reason) => return Err(usage(&reason)),
    };
    let (file, runner, opponent) = match opened {
        Ok(opened) => opened,
        Err(NotOpened::File(path, error)) => return Ok(error.show(&path, out)?),
        Err(NotOpened::Other(failure)) => return Err(failure),
    };
    Sitting::new(file, runner, opponent, Keyboard::new()?, out).run()
}

enum NotOpened {
    File(PathBuf, FileError),
    Other(Failure),
}

impl<E: Into<Failure>> From<E> for NotOpened {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

impl Args {
    /// What is asked for now comes before what the file was begun with.
    fn opponent(&self, earlier: Option<Opponent>) -> Opponent {
        let real_dice = self.real_dice || earlier.as_ref().is_some_and(|earlier| earlier.real_dice);
        let usual_side = if self.real_dice && self.level.is_none() { "both" } else { "white" };
        let earlier_side = earlier.as_ref().map(|earlier| earlier.human.as_str());
        Opponent {
            human: self.side.as_deref().or(earlier_side).unwrap_or(usual_side).to_lowercase(),
            level: self.level.or(earlier.map(|earlier| earlier.level)).unwrap_or(Level::Medium),
            real_dice,
        }
    }
}

fn usage(reason: &Reason) -> Failure {
    Failure::Usage(report::reason(reason))
}
