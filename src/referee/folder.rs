//! A refereed game's folder. One file is the game, and is replaced whole. The others are written from it.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use super::Error;
use super::messages::Message;
use super::saved_game::{FORMAT, SavedGame};
use crate::reason::reason;
use crate::store::atomic_file;

const GAME: &str = "secret.json";
const RECORD: &str = "record.txt";
const MESSAGES: &str = "messages";

pub struct Folder {
    path: PathBuf,
    /// The folder itself. Two commands at once would each throw the next die.
    _lock: File,
}

impl Folder {
    /// It must be new or empty.
    pub fn create(path: &Path) -> Result<Self, Error> {
        DirBuilder::new().recursive(true).mode(0o700).create(path)?;
        let folder = Self::lock(path)?;
        // A kill may have left a draft of the game.
        let is_a_draft = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(".tmp");
        if fs::read_dir(path)?.flatten().any(|entry| !is_a_draft(&entry)) {
            return Err(Error::Unusable(reason!("referee.not_empty", has_game = path.join(GAME).exists())));
        }
        Ok(folder)
    }

    pub fn open(path: &Path) -> Result<(Self, SavedGame), Error> {
        let found = Self::lock(path).and_then(|folder| Ok((folder, fs::read(path.join(GAME))?)));
        let (folder, json) = match found {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(Error::Unusable(reason!("referee.no_game")));
            }
            found => found?,
        };
        let damaged = |_| Error::Unusable(reason!("referee.damaged"));
        let fields: serde_json::Value = serde_json::from_slice(&json).map_err(damaged)?;
        if fields["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(Error::Unusable(reason!("referee.newer")));
        }
        let saved: SavedGame = serde_json::from_value(fields).map_err(damaged)?;
        if saved.guesses.len() == saved.names.len() {
            Ok((folder, saved))
        } else {
            Err(Error::Unusable(reason!("referee.damaged")))
        }
    }

    fn lock(path: &Path) -> io::Result<Self> {
        let lock = File::open(path)?;
        lock.lock()?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// No die is shown before this has succeeded.
    pub fn save(&self, saved: &SavedGame) -> io::Result<()> {
        atomic_file::write(&self.path.join(GAME), &serde_json::to_vec(saved)?)
    }

    /// Writes the record and the latest messages. It is done again by each command, in case one was killed.
    pub fn write_copies(&self, saved: &SavedGame) -> io::Result<()> {
        let write = |path: PathBuf, bytes: &[u8]| {
            if fs::read(&path).is_ok_and(|old| old == bytes) { Ok(()) } else { atomic_file::write(&path, bytes) }
        };
        write(self.path.join(RECORD), saved.record.as_bytes())?;
        let messages = self.path.join(MESSAGES);
        fs::create_dir_all(&messages)?;
        for message in &saved.latest {
            write(messages.join(format!("{}.txt", message.stem)), message.text.as_bytes())?;
            for (name, bytes) in message.files() {
                write(messages.join(name), &bytes)?;
            }
        }
        Ok(())
    }

    pub fn files_of(&self, message: &Message) -> Vec<PathBuf> {
        message.file_names().map(|name| self.path.join(MESSAGES).join(name)).collect()
    }
}
