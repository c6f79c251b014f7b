//! Remembers which mail was in hand when the judge died, so that no mail can kill it at every start.
//!
//! A judge may be killed from outside at any moment, and the mail is then not the cause. So a death counts against
//! a mail only if the judge aborted, or had by then spent much time or memory on it.
//!
//! The file has the mail's hash, its crashes and its attempts on one line. Anything below is a sign that the mail was the cause.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use signal_hook::SigId;
use signal_hook::consts::SIGABRT;
use signal_hook::low_level::{pipe, unregister};

use crate::dice::Digest;

const MOST_CRASHES: u32 = 2;
/// For a judge so short of memory that it is killed with no sign.
const MOST_ATTEMPTS: u32 = 10;
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// In hundredths of a second, and in pages of 4 kB.
const MUCH_TIME: u64 = 50;
const MUCH_MEMORY: u64 = 8_000;

pub struct Watchdog {
    file: File,
    last_crash: Option<CrashRecord>,
    /// Says whether a mail is in hand.
    activity: Sender<bool>,
    on_abort: SigId,
}

#[derive(Clone, Copy)]
struct CrashRecord {
    mail: Digest,
    crashes: u32,
    attempts: u32,
}

impl Watchdog {
    pub fn start(database: &Path) -> io::Result<Self> {
        let path = database.join("in-hand");
        let last_crash = fs::read_to_string(&path).ok().and_then(|text| CrashRecord::read(&text));
        let file = File::options().create(true).append(true).open(path)?;
        let (activity, receiver) = channel();
        let watched = file.try_clone()?;
        thread::Builder::new()
            .name("watchdog".to_owned())
            .stack_size(64 << 10)
            .spawn(move || watch(&receiver, watched))?;
        // Rust aborts when it runs out of memory or of stack.
        let on_abort = pipe::register(SIGABRT, file.try_clone()?)?;
        Ok(Self { file, last_crash, activity, on_abort })
    }

    pub fn has_crashed_the_judge(&self, mail: Digest) -> bool {
        self.last_crash
            .is_some_and(|it| it.mail == mail && (it.crashes >= MOST_CRASHES || it.attempts >= MOST_ATTEMPTS))
    }

    /// It is only a safeguard, so trouble with its file is let pass.
    pub fn guard<T>(&self, mail: Digest, handle: impl FnOnce() -> T) -> T {
        let (crashes, attempts) =
            self.last_crash.filter(|it| it.mail == mail).map_or((0, 0), |it| (it.crashes, it.attempts));
        let line = format!("{mail} {crashes} {}\n", attempts + 1);
        let _ = self.file.set_len(0).and_then(|()| (&self.file).write_all(line.as_bytes()));
        let _ = self.activity.send(true);
        let outcome = handle();
        let _ = self.activity.send(false);
        let _ = self.file.set_len(0);
        outcome
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        unregister(self.on_abort);
    }
}

impl CrashRecord {
    fn read(text: &str) -> Option<Self> {
        let (line, signs) = text.split_once('\n')?;
        let mut words = line.split(' ');
        let mail = words.next()?.parse().ok()?;
        let crashes = words.next()?.parse::<u32>().ok()?;
        Some(Self { mail, crashes: crashes + u32::from(!signs.is_empty()), attempts: words.next()?.parse().ok()? })
    }
}

fn watch(activity: &Receiver<bool>, mut file: File) {
    while let Ok(is_in_hand) = activity.recv() {
        if !is_in_hand {
            continue;
        }
        let Some((time, memory)) = usage() else { continue };
        while activity.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if usage().is_some_and(|now| now.0 >= time + MUCH_TIME || now.1 >= memory + MUCH_MEMORY) {
                let _ = file.write_all(b"!");
                break;
            }
        }
    }
}

/// The process's CPU time and resident memory, in the units of `proc(5)`.
fn usage() -> Option<(u64, u64)> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some((field(14)? + field(15)?, field(24)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Leaves the file as it would be if the judge had died with the mail in hand.
    fn die(folder: &Path, mail: Digest, is_an_abort: bool) {
        let path = folder.join("in-hand");
        let watchdog = Watchdog::start(folder).unwrap();
        assert!(!watchdog.has_crashed_the_judge(mail));
        let left = watchdog.guard(mail, || {
            // The line alone, for the other tests use time and memory too.
            let line = fs::read_to_string(&path).unwrap().replace('!', "");
            if is_an_abort {
                signal_hook::low_level::raise(SIGABRT).unwrap();
                return fs::read_to_string(&path).unwrap();
            }
            line
        });
        drop(watchdog);
        fs::write(path, left).unwrap();
    }

    #[test]
    fn a_mail_is_a_killer_after_two_aborts_or_ten_deaths_with_no_sign() {
        for (is_an_abort, crashes) in [(true, 2), (false, 10)] {
            let folder = tempfile::tempdir().unwrap();
            let mail = Digest::of("a mail");
            for _ in 0..crashes {
                die(folder.path(), mail, is_an_abort);
            }
            let watchdog = Watchdog::start(folder.path()).unwrap();
            assert!(watchdog.has_crashed_the_judge(mail) && !watchdog.has_crashed_the_judge(Digest::of("another")));
        }
    }
}
