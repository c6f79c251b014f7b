//! `galloper board`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::common::outcome::{Exit, Failure, Outcome};
use super::common::{input, safe_file_write};
use crate::engine::GameState;
use crate::report;
use crate::rules::{Detail, Seat};

/// Draw a game's position in ASCII, or as a picture
///
/// The picture is the one that the judge mails, with the last move and its casualties marked.
#[derive(clap::Args)]
pub struct Args {
    /// An orders file or a record; - is standard input
    file: PathBuf,
    /// [default: by the ending of --out, or else ascii]
    #[arg(long)]
    format: Option<Format>,
    /// Show it as this side sees it, such as black [default: as the public does]
    #[arg(long)]
    side: Option<String>,
    /// Show it after so many orders; 0 is the start [default: after the last]
    #[arg(long, value_name = "N")]
    after: Option<usize>,
    /// Write to this file instead of standard output. One that galloper did not write is never replaced
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Ascii,
    Svg,
    Png,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let chosen = match args.format {
        Some(format) => format,
        None => by_ending(args.out.as_deref())?,
    };
    let format = match chosen {
        Format::Ascii => report::Format::Ascii,
        Format::Svg => report::Format::Svg,
        Format::Png => report::Format::Png,
    };
    if format == report::Format::Png && args.out.is_none() && io::stdout().is_terminal() {
        return Err(Failure::Usage("a terminal cannot show a PNG; add --out board.png".to_owned()));
    }
    let game = match input::play(&args.file, if args.after.is_some() { Detail::Story } else { Detail::Nothing }) {
        Ok(game) => game,
        Err(trouble) => return Ok(trouble.show(&args.file, out)?),
    };
    let judged = game.state.require_judged().map_err(|reason| Failure::Usage(report::reason(&reason)))?;
    input::tell_fresh_seed(&game);
    let state = &game.state;
    let orders = game.state.orders();
    if let Some(after) = args.after.filter(|after| *after > orders) {
        return Err(Failure::Usage(format!("this game has no order {after}; give --after 0 to {orders}")));
    }
    let seat = match &args.side {
        Some(name) => Some(seat_for(state, name)?),
        None => None,
    };
    let mut told =
        game.steps.iter().filter(|step| Some(step.orders) <= args.after).filter_map(|step| step.story.as_ref());
    let scene = told.next_back().map_or_else(|| judged.scene(), |story| story.after.clone());
    let drawing = report::draw_position(&game, &scene.view_from(seat), seat.map(|seat| state.side(seat)), format);
    match &args.out {
        Some(path) if path.canonicalize().is_ok_and(|out| args.file.canonicalize().is_ok_and(|file| file == out)) => {
            return Err(Failure::Usage(format!("{} is the game itself; give --out another name", path.display())));
        }
        Some(path) => safe_file_write::write(path, &drawing)?,
        None => out.write_all(&drawing)?,
    }
    Ok(Exit::Success)
}

/// `name` is a seat's, or a side's.
fn seat_for(state: &GameState, name: &str) -> Result<Seat, Failure> {
    let of_side = || state.seats().find(|seat| state.side(*seat).eq_ignore_ascii_case(name));
    state.seat_named(name).or_else(of_side).ok_or_else(|| {
        Failure::Usage(format!("this game has no side {name:?}; give --side {}", state.sides().join(" or ")))
    })
}

fn by_ending(out: Option<&Path>) -> Result<Format, Failure> {
    match out.and_then(Path::extension).map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("txt") => Ok(Format::Ascii),
        Some(ending) => Format::from_str(ending, false).map_err(|_| {
            Failure::Usage(format!("galloper draws no .{ending}; end the name in .png, .svg or .txt, or give --format"))
        }),
    }
}
