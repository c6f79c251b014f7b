//! Runs the binary and other programs, and checks what they print.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> Self {
        assert!(self.code == code && self.err.contains(words), "exit {}: {}{}", self.code, self.out, self.err);
        self
    }

    /// A sound record that did not meet a check that was asked for.
    #[track_caller]
    pub fn not_proved(self) -> Self {
        let first = self.out.lines().next().unwrap_or_default();
        let says_so = first.ends_with(": not proved")
            || (first.contains(r#""valid":true"#) && first.contains(r#""proved":false"#));
        assert!(self.code == 3 && says_so, "exit {}: {}{}", self.code, self.out, self.err);
        self
    }

    /// The output has these words, however it is wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.out.split_whitespace().collect::<Vec<_>>().join(" ").contains(words), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.out.split_whitespace().collect::<Vec<_>>().join(" ").contains(words), "{}", self.out);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn galloper(arguments: &[&dyn AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_galloper"));
    command.args(arguments.iter().map(|argument| argument.as_ref()));
    command
}

pub fn run(arguments: &[&dyn AsRef<OsStr>]) -> Run {
    finish(&mut galloper(arguments), b"")
}

/// `galloper WORDS -`, with the file on standard input.
pub fn run_on(words: &str, file: impl AsRef<[u8]>) -> Run {
    finish(galloper(&[]).args(words.split(' ')).arg("-"), file.as_ref())
}

pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that refuses its arguments exits without reading.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let run = Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) };
    assert!(
        !run.err.contains("panicked") && !format!("{}{}", run.out, run.err).contains("words missing"),
        "{}{}",
        run.out,
        run.err
    );
    run
}

/// The shell script that shares no code with the audit.
pub fn check_record(record: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, record).unwrap();
    finish(Command::new("sh").arg(in_project("scripts/check-record")).arg(file.path()), b"")
}

/// Polls for something that another process will do. The limit only stops a failure from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let limit = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < limit, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A daemon that is killed when the test ends.
pub struct Running(pub Child);

impl Running {
    /// Sends SIGTERM, and gives the exit code.
    pub fn terminate(&mut self) -> Option<i32> {
        finish(Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.0.id())), b"").ok();
        eventually("the daemon to stop", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
