//! The orders file that a game at the terminal is kept in.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Args, NotOpened, usage};
use crate::cli::common::outcome::Failure;
use crate::cli::common::{input, safe_file_write};
use crate::daemon;
use crate::notation::{Level, text};
use crate::orders_file::{self, Runner};
use crate::reason::reason;
use crate::record;
use crate::rules::{Detail, RuleSet};

/// Begins the comment that says how the game was being played.
const COMMAND: &str = "# galloper play --as ";
const REAL_DICE: &str = " --real-dice";

#[derive(Clone, PartialEq)]
pub struct Opponent {
    /// The side that the keyboard plays, or `both`.
    pub human: String,
    pub level: Level,
    pub real_dice: bool,
}

pub struct GameFile {
    pub path: PathBuf,
    pub text: String,
    /// What the disk should hold. `None` until there is a file.
    on_disk: Option<Vec<u8>>,
}

type Opened = Result<(GameFile, Runner, Opponent), NotOpened>;

impl GameFile {
    pub fn begin(rules: &'static RuleSet, args: &Args) -> Opened {
        rules.require_judged().map_err(|_| usage(&reason!("play.no_board", rules = rules.name)))?;
        let terms = rules.terms(&args.options.join(" "), &[]).map_err(|error| usage(&error.reason))?;
        let mut text = format!("Rules: {}\nVersion: {}\n", rules.name, rules.version);
        text.extend(terms.iter().map(|term| format!("{}\n", orders_file::scenario_headers::pinned(term))));
        let path = args.out.clone().unwrap_or_else(|| free_name(Path::new(rules.name)));
        if fs::metadata(&path).is_ok_and(|about| about.len() > 0) {
            // The same command again goes on with the same game.
            let is_same = input::with_text(&path, |old| old.starts_with(&text)).unwrap_or(false);
            return if is_same { Self::go_on(&path, path.clone(), args) } else { Err(in_the_way(&path)) };
        }
        let opponent = args.opponent(None);
        for (side, header) in [("white", "White"), ("black", "Black")] {
            if opponent.plays(side) {
                text += &format!("{header}: Galloper\n");
            }
        }
        Self::at(path, text).play_through(args)
    }

    /// A record or a scenario is left as it is, and the game goes on in another file.
    pub fn resume(source: &Path, args: &Args) -> Opened {
        if !args.options.is_empty() {
            return Err(usage(&reason!("play.options_with_a_file")).into());
        }
        // So that an error names the file that it is in.
        let game = input::play(source, Detail::Nothing).map_err(|error| NotOpened::File(source.into(), error))?;
        let is_own = |text: &str| text.contains(COMMAND) || (game.state.orders() > 0 && !record::is_record(text));
        let is_own = input::with_text(source, is_own)?;
        let path = match &args.out {
            Some(out) => out.clone(),
            None if is_own => source.to_owned(),
            None => free_name(&source.with_extension("")),
        };
        let is_source = fs::canonicalize(&path).is_ok_and(|path| fs::canonicalize(source).is_ok_and(|it| it == path));
        if fs::metadata(&path).is_ok_and(|about| about.len() > 0) && !(is_source && is_own) {
            return Err(in_the_way(&path));
        }
        Self::go_on(source, path, args)
    }

    fn go_on(source: &Path, path: PathBuf, args: &Args) -> Opened {
        let text = input::with_text(source, |text| format!("{}\n", text.trim_end()))?;
        Self::at(path, text).play_through(args)
    }

    fn at(path: PathBuf, text: String) -> Self {
        Self { on_disk: path.is_file().then(|| fs::read(&path).ok()).flatten(), path, text }
    }

    /// Adds what the file needs to play the same way again.
    fn play_through(mut self, args: &Args) -> Opened {
        let earlier = self.text.lines().rev().find_map(Opponent::in_comment);
        let opponent = args.opponent(earlier.clone());
        let seed = match &args.seed {
            Some(seed) => text::one_line(&seed.replace(['#', '"'], " ")),
            None => daemon::random_hex(16)?,
        };
        let play = |file: &Self| {
            let play = |inputs: &orders_file::FileInputs| orders_file::play_through(&file.text, inputs, Detail::Story);
            input::with_inputs(&file.path, &seed, play)
                .map_err(|error| NotOpened::File(file.path.clone(), error.into()))
        };
        let mut runner = play(&self)?;
        let state = &runner.game.state;
        state.require_judged().map_err(|_| usage(&reason!("play.no_board", rules = state.rules().name)))?;
        runner.require_every_order().map_err(|reason| usage(&reason))?;
        let dice = &runner.game.dice;
        if !dice.seed_is_fresh && args.seed.is_some() && runner.seed() != seed {
            return Err(usage(&reason!("play.has_a_seed")).into());
        }
        if dice.seed_is_fresh && (!opponent.real_dice || dice.seed.is_some()) {
            self.text += &format!("Seed: {seed}\n");
            runner = play(&self)?;
        }
        if !record::is_record(&self.text) {
            self.text = orders_file::with_version(&self.text, runner.game.state.rules().version);
        }
        if earlier.as_ref() != Some(&opponent) {
            self.text += &format!("\n{}\n", opponent.comment());
        }
        Ok((self, runner, opponent))
    }

    pub fn is_on_disk(&self) -> bool {
        self.on_disk.is_some()
    }

    /// Unless somebody else has changed the file meanwhile.
    pub fn save(&mut self) -> Result<(), Failure> {
        if self.path.exists() && !self.path.is_file() && !self.path.is_dir() {
            // Such as /dev/null.
            return Ok(());
        }
        let unwritable = |error| safe_file_write::unwritable(&self.path, &error);
        let found = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found.map_err(unwritable)?),
        };
        if found.is_some() && found != self.on_disk {
            return Err(safe_file_write::not_ours(&self.path));
        }
        safe_file_write::replace(&self.path, self.text.as_bytes()).map_err(unwritable)?;
        self.on_disk = Some(self.text.clone().into_bytes());
        Ok(())
    }
}

impl Opponent {
    pub fn plays(&self, side: &str) -> bool {
        self.human != "both" && self.human != side
    }

    fn comment(&self) -> String {
        format!("{COMMAND}{} --level {}{}", self.human, self.level, if self.real_dice { REAL_DICE } else { "" })
    }

    fn in_comment(line: &str) -> Option<Self> {
        let words = line.strip_prefix(COMMAND)?;
        let (human, level) = words.trim_end_matches(REAL_DICE).split_once(" --level ")?;
        let human = ["white", "black", "both"].into_iter().find(|side| *side == human)?.to_owned();
        Some(Self { human, level: level.parse().ok()?, real_dice: words.ends_with(REAL_DICE) })
    }
}

/// `STEM-1.txt`, or the first after it that is not taken.
fn free_name(stem: &Path) -> PathBuf {
    let mut names = (1..).map(|number| PathBuf::from(format!("{}-{number}.txt", stem.display())));
    names.find(|path| !path.exists()).unwrap_or_default()
}

fn in_the_way(path: &Path) -> NotOpened {
    usage(&reason!("play.in_the_way", file = path.display().to_string())).into()
}
