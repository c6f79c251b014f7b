//! Reading the files that a command names, and saying what is wrong with one.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::outcome::{Exit, Failure, complain};
use super::progress;
use crate::evidence::{MailFolder, PlayerEvidence};
use crate::mail::LARGEST_MAIL;
use crate::notation::{Diagnostic, text};
use crate::orders_file::{self, FileInputs, PlayedGame};
use crate::reason::reason;
use crate::rules::Detail;
use crate::{daemon, report};

/// Above the longest record that the limits on a game allow in secret.
const LARGEST_FILE: u64 = 64 << 20;
const FIRST_READ: usize = 16 << 10;

/// What went wrong with one file. The others are still dealt with.
pub struct FileError {
    pub diagnostic: Box<Diagnostic>,
    pub exit: Exit,
}

impl From<Box<Diagnostic>> for FileError {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self { diagnostic, exit: Exit::Refused }
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self {
            diagnostic: Diagnostic::general(reason!("file.unreadable", cause = error.to_string())),
            exit: Exit::Unusable,
        }
    }
}

impl FileError {
    /// Of the first bad line.
    pub fn to_json(&self) -> Value {
        error_json(&self.diagnostic)
    }

    /// On standard error, after whatever was printed before it.
    pub fn show(&self, path: &Path, out: &mut dyn Write) -> io::Result<Exit> {
        out.flush()?;
        complain(report::diagnostic(&path.display().to_string(), &self.diagnostic));
        Ok(self.exit)
    }

    /// As JSON on standard output if that was asked for.
    pub fn report(&self, path: &Path, as_json: bool, out: &mut dyn Write) -> io::Result<Exit> {
        if !as_json {
            return self.show(path, out);
        }
        writeln!(out, "{}", self.for_file(path))?;
        Ok(self.exit)
    }

    pub fn for_file(&self, path: &Path) -> Value {
        let errors: Vec<_> = self.diagnostic.each().map(error_json).collect();
        let mut object = json!({"file": path.display().to_string(), "error": self.to_json(), "errors": errors});
        if self.diagnostic.is_cut_short {
            object["more_errors"] = true.into();
        }
        object
    }
}

fn error_json(diagnostic: &Diagnostic) -> Value {
    let mut error =
        json!({"line": diagnostic.line, "column": diagnostic.column, "message": report::message(diagnostic)});
    if let Some(included) = &diagnostic.file {
        error["file"] = json!(included);
    }
    error
}

/// `-` is standard input. A file that was given by mistake is refused before it is read.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than {} MB, and no game's file is", LARGEST_FILE >> 20));
    let mut source = open(path)?;
    // Most files then take one read.
    let mut bytes = Vec::with_capacity(FIRST_READ);
    if source.by_ref().take(FIRST_READ as u64).read_to_end(&mut bytes)? == FIRST_READ || bytes.contains(&0) {
        require_text(&bytes)?;
    }
    if bytes.len() < FIRST_READ {
        return Ok(bytes);
    }
    let length = path.metadata().map_or(0, |about| about.len());
    if length > LARGEST_FILE {
        return Err(too_large());
    }
    bytes.reserve_exact(length as usize);
    source.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE { Err(too_large()) } else { Ok(bytes) }
}

fn require_text(start: &[u8]) -> io::Result<()> {
    match text::describe_if_binary(start) {
        Some(what) => Err(io::Error::other(format!("it is {what}"))),
        None => Ok(()),
    }
}

/// Of a mail that is too large, only enough to show that it is.
pub fn read_mail(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(LARGEST_MAIL as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Hands the file's text, decoded and cleaned, to `read`.
pub fn with_text<T>(path: &Path, read: impl FnOnce(&str) -> T) -> io::Result<T> {
    Ok(read(&text::clean(&text::decode(&read_bytes(path)?))))
}

/// A player's mail, from every place that he names.
pub fn evidence(received: &[PathBuf], sent: &[PathBuf]) -> Result<PlayerEvidence, Failure> {
    let mut evidence = PlayerEvidence::default();
    let _progress = progress::spinner("Reading the mail");
    let received = received.iter().map(|path| (MailFolder::Received, path));
    for (folder, path) in received.chain(sent.iter().map(|path| (MailFolder::Sent, path))) {
        let unreadable = |error| Failure::Usage(format!("the mail in {} cannot be read ({error})", path.display()));
        evidence.add_path(folder, path).map_err(unreadable)?;
    }
    for path in &evidence.archives {
        complain(format_args!("galloper: {} was not read, for it is {}", path.display(), text::AN_ARCHIVE));
    }
    Ok(evidence)
}

/// Hands `play` the file's text, and what an orders file may need from outside.
pub fn with_orders<T>(
    path: &Path,
    play: impl FnOnce(&str, &FileInputs) -> Result<T, Box<Diagnostic>>,
) -> Result<T, FileError> {
    let fresh_seed = daemon::random_hex(16)?;
    Ok(with_text(path, |text| with_inputs(path, &fresh_seed, |inputs| play(text, inputs)))??)
}

/// What an orders file at `path` may need from outside.
pub fn with_inputs<T>(path: &Path, fresh_seed: &str, play: impl FnOnce(&FileInputs) -> T) -> T {
    let include = |name: &str| {
        let path = path.parent().unwrap_or(path).join(name);
        let text = with_text(&path, str::to_owned);
        (path.display().to_string(), text.map_err(|error| error.to_string()))
    };
    play(&FileInputs { fresh_seed, include: &include, ..FileInputs::NOTHING })
}

pub fn play(path: &Path, detail: Detail) -> Result<PlayedGame, FileError> {
    with_orders(path, |text, inputs| orders_file::adjudicate(text, inputs, detail))
}

/// For a command whose own output has no place for the seed.
pub fn tell_fresh_seed(game: &PlayedGame) {
    if game.dice.seed_is_fresh && game.dice.seed.is_some() {
        complain(report::render("file.fresh_seed", &game.dice));
    }
}
