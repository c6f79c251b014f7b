//! How a command reaches the database while the daemon holds it: sled admits one process.
//!
//! The daemon answers on a socket beside the database. The request is JSON. The answer is pieces, each
//! after its length on a line, and then a line of JSON that says how it went; so one that is cut short
//! is never taken as whole.

use std::fs;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::requests::AdminRequest;
use crate::daemon::config::file::Config;
use crate::daemon::data::folder;
use crate::daemon::error::Error;
use crate::daemon::handler::state::{MailHandler, SharedHandler};
use crate::daemon::timekeeper::corrected_time;
use crate::mail::Waker;
use crate::store::{self, Store, judge_identity};

/// How long a command that has stopped listening may keep the judge from its mail.
const TIMEOUT: Duration = Duration::from_secs(30);

/// When the daemon ends, this finishes the request in hand, lets go of the store and takes the socket away.
pub struct AdminSocket {
    socket: PathBuf,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for AdminSocket {
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::SeqCst);
        if by_short_path(&self.socket, |path| UnixStream::connect(path)).is_ok() {
            let _ = fs::remove_file(&self.socket);
            if let Some(thread) = self.thread.take() {
                let _ = thread.join();
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "went", content = "why")]
enum RequestOutcome {
    Well,
    Refused(String),
    Failed(String),
}

enum Access {
    Daemon(UnixStream),
    Disk(Store),
}

struct ChunkWriter<'a>(&'a UnixStream);

impl Write for ChunkWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        writeln!(self.0, "{}", bytes.len())?;
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn listen(data: &Path, store: Store, handler: SharedHandler, waker: Waker) -> Result<AdminSocket, Error> {
    let socket = socket(data);
    // We hold the database, so any socket that is there was left by a crash.
    let _ = fs::remove_file(&socket);
    let listener = by_short_path(&socket, |path| UnixListener::bind(path)).map_err(|error| {
        Error::Operator(format!("the socket {} cannot be made ({error}); check `data`", socket.display()))
    })?;
    let is_closing = Arc::new(AtomicBool::new(false));
    let has_closed = is_closing.clone();
    let data = data.to_owned();
    let thread = thread::spawn(move || {
        for stream in listener.incoming().take_while(|_| !has_closed.load(Ordering::SeqCst)).flatten() {
            if let Err(error) = answer(&stream, (&store, &data), &handler, &waker) {
                tracing::warn!("a command could not be answered: {error}");
            }
        }
    });
    Ok(AdminSocket { socket, is_closing, thread: Some(thread) })
}

/// Says whether the daemon was running. If it was not, any mail that the request causes waits for it.
pub fn run_admin_request(config: &Config, request: &AdminRequest, out: &mut dyn Write) -> Result<bool, Error> {
    let data = &config.data;
    let database = folder::database(&config.data);
    let _no_compaction = folder::Lock::shared(data);
    let never_ran = || {
        let cure = "if a judge has run there, check `data`, or put a backup in place with `galloper restore`";
        Error::Operator(format!("there is no database in {}; {cure}", data.display()))
    };
    if !folder::has_database(data) {
        return Err(never_ran());
    }
    let access = || match by_short_path(&socket(data), |path| UnixStream::connect(path)) {
        Ok(stream) => Ok(Access::Daemon(stream)),
        Err(_) => store::open(&database).map(Access::Disk),
    };
    match folder::retry_while_locked(access)? {
        Access::Daemon(stream) => ask(&stream, request, out).map(|()| true),
        Access::Disk(store) if !judge_identity::has_run(&store)? => Err(never_ran()),
        Access::Disk(store) => {
            let handler = || MailHandler::open(config, store.clone()).map(Box::new);
            request.run((&store, data), handler, false, out, corrected_time(&store)?).map(|()| false)
        }
    }
}

/// In the database's own folder, which only its owner can enter.
fn socket(data: &Path) -> PathBuf {
    folder::database(data).join("control")
}

fn ask(mut stream: &UnixStream, request: &AdminRequest, out: &mut dyn Write) -> Result<(), Error> {
    let cut_off = |error: io::Error| {
        Error::Operator(format!(
            "the judge stopped before it had answered ({error}); see `galloper status`, and try again"
        ))
    };
    let request = serde_json::to_vec(request).map_err(io::Error::from);
    request
        .and_then(|json| stream.write_all(&json))
        .and_then(|()| stream.shutdown(Shutdown::Write))
        .map_err(cut_off)?;
    let mut answer = BufReader::new(stream);
    loop {
        let mut line = String::new();
        answer.read_line(&mut line).map_err(cut_off)?;
        let Ok(length) = line.trim().parse() else {
            return match serde_json::from_str(&line).map_err(|_| cut_off(io::ErrorKind::UnexpectedEof.into()))? {
                RequestOutcome::Well => Ok(()),
                RequestOutcome::Refused(why) => Err(Error::Refused(why)),
                RequestOutcome::Failed(why) => Err(Error::Operator(why)),
            };
        };
        let mut piece = vec![0; length];
        answer.read_exact(&mut piece).map_err(cut_off)?;
        out.write_all(&piece).map_err(Error::Output)?;
    }
}

fn answer(
    mut stream: &UnixStream,
    location: (&Store, &Path),
    handler: &SharedHandler,
    waker: &Waker,
) -> io::Result<()> {
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let mut out = BufWriter::with_capacity(64 * 1024, ChunkWriter(stream));
    let outcome = match serde_json::from_reader::<_, AdminRequest>(BufReader::new(stream)) {
        Ok(request) => {
            let now = corrected_time(location.0).map_err(Error::from);
            let outcome = now.and_then(|now| request.run(location, || Ok(handler.lock()), true, &mut out, now));
            if matches!(request, AdminRequest::Act(_)) {
                waker.wake();
            }
            outcome
        }
        Err(_) => Err(Error::Operator("the running judge is another version of galloper; restart it".to_owned())),
    };
    out.flush()?;
    let ending = match outcome {
        Ok(()) => RequestOutcome::Well,
        Err(Error::Refused(why)) => RequestOutcome::Refused(why),
        Err(error) => RequestOutcome::Failed(error.to_string()),
    };
    writeln!(stream, "{}", serde_json::to_string(&ending)?)
}

/// A socket's path may be only about 100 bytes, so a longer one is reached through a link.
fn by_short_path<T>(socket: &Path, act: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    if socket.as_os_str().len() < 100 {
        return act(socket);
    }
    let (Some(folder), Some(name)) = (socket.parent(), socket.file_name()) else { return act(socket) };
    let shortcut = tempfile::tempdir()?;
    let link = shortcut.path().join("db");
    std::os::unix::fs::symlink(fs::canonicalize(folder)?, &link)?;
    act(&link.join(name))
}
