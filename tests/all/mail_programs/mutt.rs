//! mutt and vi, in a terminal that tmux types into and reads.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::program::{MailProgram, Style};
use crate::support::{ANN, Letter, MailServers, eventually, finish};

pub struct Mutt {
    home: PathBuf,
}

impl MailProgram for Mutt {
    const STYLES: &[Style] = &[Style::PLAIN_ABOVE, Style::PLAIN_BELOW];

    fn start(servers: &MailServers) -> Self {
        let home = servers.path("mutt");
        let (imap, smtp, password) = (servers.port("IMAP"), servers.port("SMTP"), servers.password());
        let settings = format!(
            "set from={ANN} realname=Ann hostname=club.test\n\
             set folder=imap://127.0.0.1:{imap}/ spoolfile=+INBOX imap_user={ANN} imap_pass={password}\n\
             set smtp_url=smtp://{ANN}@127.0.0.1:{smtp}/ smtp_pass={password} smtp_authenticators=plain\n\
             set ssl_force_tls=no ssl_starttls=no copy=no\n\
             set editor='vim.tiny -u NONE' tmpdir=~/ fast_reply=yes include=yes\n"
        );
        fs::create_dir(&home).unwrap();
        fs::write(home.join(".muttrc"), settings).unwrap();
        // The terminal outlasts mutt, so that a failure can show mutt's last words.
        fs::write(home.join("tmux.conf"), "set -g remain-on-exit on\n").unwrap();
        let mutt = Self { home };
        mutt.tmux(&["-f", "tmux.conf", "new-session", "-d", "-x", "160", "-y", "50", "cat"]);
        mutt
    }

    fn reply(&mut self, letter: &Letter, line: &str, style: Style) {
        // A new mutt each time, which need not be told that mail has come.
        self.tmux(&["respawn-pane", "-k", "mutt -F .muttrc"]);
        self.wait_for("Msgs:");
        self.type_keys(&format!("/=i {}\r", letter.message_id));
        self.type_keys("\r");
        self.wait_for("Subject:");
        self.type_keys("r");
        self.wait_for("Galloper wrote:");
        let typing = if style.is_above_quotation { format!("O{line}\r") } else { format!("Go\r{line}") };
        self.type_keys(&format!("{typing}\x1b:wq\r"));
        self.wait_for("y:Send");
        self.type_keys("y");
        self.wait_for("Mail sent.");
    }
}

impl Mutt {
    fn tmux(&self, words: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.current_dir(&self.home).env("HOME", &self.home).env("SHELL", "/bin/sh").env("LC_ALL", "C.UTF-8");
        finish(tmux.arg("-S").arg(self.home.join("tmux.socket")).args(words), b"").ok().out
    }

    fn type_keys(&self, keys: &str) {
        self.tmux(&["send-keys", "-l", keys]);
    }

    fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p"])
    }

    #[track_caller]
    fn wait_for(&self, words: &str) {
        eventually(&format!("mutt to show {words:?}"), || self.screen().contains(words).then_some(()));
    }
}

impl Drop for Mutt {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("mutt's screen:\n{}", self.screen());
        }
    }
}
