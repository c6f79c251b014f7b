//! How a command reaches the database while the daemon holds it: sled admits one process.
//!
//! The daemon answers on a socket beside the database, one line of request to a connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use super::{Error, home};
use crate::notation::GameId;
use crate::store::Store;

const PATIENCE: Duration = Duration::from_secs(10);

/// Takes the socket away when the daemon ends.
struct Listening(PathBuf);

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

pub fn listen(data: &Path, store: Store) -> Result<impl Drop + use<>, Error> {
    let socket = socket(data);
    // We hold the database, so any socket that is there was left by a crash.
    let _ = fs::remove_file(&socket);
    let listener = by_short_path(&socket, |path| UnixListener::bind(path)).map_err(|error| {
        Error::Operator(format!("the socket {} cannot be made ({error}); check `data`", socket.display()))
    })?;
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            if let Err(error) = answer(&stream, &store) {
                tracing::warn!("a command could not be answered: {error}");
            }
        }
    });
    Ok(Listening(socket))
}

/// A game's record, whether or not the daemon is running.
pub fn export(data: &Path, id: &GameId) -> Result<Option<String>, Error> {
    let database = home::database(data);
    if !database.is_dir() {
        return Err(Error::Operator(format!(
            "there is no database in {}; the judge has never run there",
            data.display()
        )));
    }
    let from_daemon_or_disk = || match ask(data, &format!("export {id}")) {
        Ok(record) => Ok(Some(record).filter(|record| !record.is_empty())),
        Err(_) => Store::open(&database)?.record(id),
    };
    Ok(home::patiently(from_daemon_or_disk)?)
}

/// In the database's own folder, which only its owner can enter.
fn socket(data: &Path) -> PathBuf {
    home::database(data).join("control")
}

/// The answer is its length on a line, then its text, so that one cut short is never taken as whole.
fn ask(data: &Path, request: &str) -> io::Result<String> {
    let mut stream = by_short_path(&socket(data), |path| UnixStream::connect(path))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    writeln!(stream, "{request}")?;
    match io::read_to_string(stream)?.split_once('\n') {
        Some((length, text)) if length == text.len().to_string() => Ok(text.to_owned()),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

fn answer(mut stream: &UnixStream, store: &Store) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut request = String::new();
    BufReader::new(stream.take(256)).read_line(&mut request)?;
    let id =
        request.trim().strip_prefix("export ").and_then(|id| id.parse().ok()).ok_or(io::ErrorKind::InvalidInput)?;
    let record = store.record(&id).map_err(io::Error::other)?.unwrap_or_default();
    write!(stream, "{}\n{record}", record.len())
}

/// A socket's path may be only about 100 bytes, so a longer one is reached through a link.
fn by_short_path<T>(socket: &Path, act: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let (Some(folder), Some(name), 100..) = (socket.parent(), socket.file_name(), socket.as_os_str().len()) else {
        return act(socket);
    };
    let shortcut = tempfile::tempdir()?;
    let link = shortcut.path().join("db");
    std::os::unix::fs::symlink(fs::canonicalize(folder)?, &link)?;
    act(&link.join(name))
}
