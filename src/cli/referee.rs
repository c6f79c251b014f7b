//! `galloper referee`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::common::input;
use super::common::outcome::{Exit, Failure, Outcome};
use crate::engine::registry;
use crate::notation::Attachment;
use crate::reason::{Reason, reason};
use crate::referee::{self, Attached, Folder, Lineup, Relayed, SavedGame};
use crate::report;

/// Referee one game in a folder, for players who write by chat
///
/// You pass on what each player writes, and paste back what this prints. The dice are committed to before play, and
/// every message ends with a signed receipt, so each player can audit the game from a copy of the chat.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print one JSON object a line, one for each message
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    New(New),
    /// Take what a player wrote, and print what to send to each
    Order {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The player who wrote it
        name: String,
        /// What was written [default: standard input]
        text: Vec<String>,
        /// A file that came with it
        #[arg(long, value_name = "FILE")]
        attach: Vec<PathBuf>,
    },
    /// Print the latest messages again
    Show {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print the record
    Record {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

/// Open a game in a new folder, and print what to send to each player
#[derive(clap::Args)]
struct New {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game to play; `galloper rules` lists them
    rules: String,
    /// The game's own options, as in a challenge
    options: Vec<String>,
    /// White's player. Give it again for a partner, or for another player at a dice table
    #[arg(long, value_name = "NAME", required_unless_present = "side")]
    white: Vec<String>,
    /// Black's player, in the same way
    #[arg(long, value_name = "NAME", required_unless_present = "side")]
    black: Vec<String>,
    /// In an umpired game, a side of any name, as in "Blue: Ann, Bob"
    #[arg(long, value_name = "SIDE: NAMES")]
    side: Vec<String>,
    /// For a dice table or an umpired game
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// A scenario; or an orders file or a record, to go on from its last position
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    match &args.action {
        Action::New(new) => {
            let saved = open(new)?;
            let folder = Folder::create(&new.folder).map_err(|error| failure(&new.folder, error))?;
            folder.save(&saved)?;
            show(&folder, &saved, args.json, out)
        }
        Action::Order { folder: path, name, text, attach } => {
            let text = if text.is_empty() { input::with_text(Path::new("-"), str::to_owned)? } else { text.join(" ") };
            let files = attach.iter().map(|path| attached(path)).collect::<Result<Vec<_>, _>>()?;
            let (folder, mut saved) = Folder::open(path).map_err(|error| failure(path, error))?;
            folder.write_copies(&saved)?;
            let relayed = referee::relay(&mut saved, name, &text, &files).map_err(|error| failure(path, error))?;
            folder.save(&saved)?;
            show(&folder, &saved, args.json, out)?;
            Ok(if relayed == Relayed::Refused { Exit::Refused } else { Exit::Success })
        }
        Action::Show { folder: path } => {
            let (folder, saved) = Folder::open(path).map_err(|error| failure(path, error))?;
            show(&folder, &saved, args.json, out)
        }
        Action::Record { folder: path } => {
            let (_, saved) = Folder::open(path).map_err(|error| failure(path, error))?;
            out.write_all(saved.record.as_bytes())?;
            Ok(Exit::Success)
        }
    }
}

fn open(new: &New) -> Result<SavedGame, Failure> {
    let usage = |reason: Reason| Failure::Usage(report::reason(&reason));
    let mut sides = vec![("White".to_owned(), new.white.clone()), ("Black".to_owned(), new.black.clone())];
    sides.retain(|(_, names)| !names.is_empty());
    for side in &new.side {
        let (name, players) = side.split_once(':').ok_or_else(|| usage(reason!("referee.bad_side", at = side)))?;
        sides.push((name.trim().to_owned(), players.split(',').map(|name| name.trim().to_owned()).collect()));
    }
    let rules = registry::named(&new.rules).map_err(usage)?;
    let lineup = Lineup { rules, options: &new.options.join(" "), sides, title: new.title.as_deref() };
    let file =
        new.from.as_deref().map(|path| input::with_text(path, str::to_owned).map_err(|error| unreadable(path, &error)));
    let file = file.transpose()?.map(|text| ("game.txt".to_owned(), text.into_bytes()));
    referee::open(&lineup, file).map_err(|error| match (error, &new.from) {
        (referee::Error::Refused(diagnostic), Some(path)) if diagnostic.file.is_some() => {
            Failure::Usage(report::diagnostic(&path.display().to_string(), &diagnostic.in_file(None)))
        }
        (error, _) => failure(&new.folder, error),
    })
}

fn attached(path: &Path) -> Result<Attached, Failure> {
    let length = path.metadata().map_err(|error| unreadable(path, &error))?.len();
    if length > (Attachment::MEGABYTES as u64) << 20 {
        return Err(Failure::Usage(format!("{} is larger than {} MB", path.display(), Attachment::MEGABYTES)));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok((name, fs::read(path).map_err(|error| unreadable(path, &error))?))
}

fn show(folder: &Folder, saved: &SavedGame, as_json: bool, out: &mut dyn Write) -> Outcome {
    folder.write_copies(saved)?;
    for message in &saved.latest {
        let files: Vec<_> = folder.files_of(message).iter().map(|path| path.display().to_string()).collect();
        let facts = json!({"to": message.to, "text": message.text, "files": files, "passed_on": message.passed_on});
        if as_json {
            writeln!(out, "{facts}")?;
        } else {
            writeln!(out, "{}\n\n{}", report::render("referee.send", &facts), message.text)?;
        }
    }
    Ok(Exit::Success)
}

fn unreadable(path: &Path, error: &std::io::Error) -> Failure {
    Failure::Usage(format!("{} cannot be read ({error})", path.display()))
}

fn failure(folder: &Path, error: referee::Error) -> Failure {
    Failure::Usage(match error {
        referee::Error::Io(error) => format!("{} cannot be used ({error})", folder.display()),
        referee::Error::Unusable(reason) => report::reason(&reason.with("folder", folder.display().to_string())),
        referee::Error::Refused(diagnostic) => report::message(&diagnostic),
    })
}
