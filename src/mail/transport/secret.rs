//! What proves a login: a password, or an OAuth2 token from a program of the operator's choosing.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::error::{MailError, TIMEOUT};

const LONGEST_TOKEN: u64 = 64 * 1024;

/// Not `Debug`.
#[derive(Clone)]
pub enum Secret {
    Password(String),
    /// A shell command that prints an access token. Tokens expire, so it is run for every login.
    Token {
        command: String,
        folder: PathBuf,
    },
}

impl Secret {
    /// `section` is `imap` or `smtp`.
    pub(super) fn reveal(&self, section: &str) -> Result<String, MailError> {
        match self {
            Self::Password(password) => Ok(password.clone()),
            // Neither the command nor what it prints is repeated, for either may hold a secret.
            Self::Token { command, folder } => fetch(command, folder).map_err(|error| {
                MailError::Misconfigured(format!(
                    "`token_command` under [{section}] gave no token ({error}); run it by hand to see why"
                ))
            }),
        }
    }
}

fn fetch(command: &str, folder: &Path) -> io::Result<String> {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(command).current_dir(folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = shell.spawn()?;
    let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    // Only its first line, for it may leave an agent running that keeps the pipe open.
    let reader = thread::spawn(move || {
        let mut lines = io::BufRead::lines(io::BufReader::new(output.take(LONGEST_TOKEN)));
        (lines.next(), lines)
    });
    let deadline = Instant::now() + TIMEOUT;
    let status = loop {
        match child.try_wait()? {
            Some(status) if reader.is_finished() || !status.success() => break status,
            _ if Instant::now() < deadline => thread::sleep(Duration::from_millis(10)),
            _ => {
                child.kill().and_then(|()| child.wait())?;
                return Err(io::Error::other(format!("it took over {} s", TIMEOUT.as_secs())));
            }
        }
    };
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    let line = reader.join().ok().and_then(|(line, _)| line).transpose()?.unwrap_or_default();
    match line.trim() {
        token if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(token.to_owned()),
        _ => Err(io::Error::other("its first line must be the token and nothing else")),
    }
}
