//! Roundcube under PHP's own web server, used in Chromium by `web/tests/roundcube.mjs`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::program::{MailProgram, Style};
use crate::support::{ANN, Letter, MailServers, Running, eventually, in_project};

const ADDRESS: &str = "127.0.0.1:8000";
/// The settings are read afresh for each request. PHP would cache them if they were code.
const CONFIGURATION: &str = "<?php $config = json_decode(file_get_contents(__DIR__ . '/settings.json'), true);\n";

pub struct Roundcube {
    folder: PathBuf,
    settings: Value,
    browser: Running,
    answers: BufReader<ChildStdout>,
    _web_server: Running,
}

impl MailProgram for Roundcube {
    const STYLES: &[Style] = &[Style::PLAIN_BELOW, Style::PLAIN_ABOVE, Style::HTML_BELOW, Style::HTML_ABOVE];

    fn start(servers: &MailServers) -> Self {
        let folder = servers.path("roundcube");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("config.inc.php"), CONFIGURATION).unwrap();
        for file in ["defaults.inc.php", "mimetypes.php"] {
            symlink(format!("/etc/roundcube/{file}"), folder.join(file)).unwrap();
        }
        let settings = json!({
            "db_dsnw": format!("sqlite:///{}", folder.join("roundcube.db").display()),
            "imap_host": format!("127.0.0.1:{}", servers.port("IMAP")),
            "smtp_host": format!("127.0.0.1:{}", servers.port("SMTP")),
            "log_dir": folder,
            "temp_dir": folder,
            "no_save_sent_messages": true,
            "enable_spellcheck": false,
        });

        let mut php = Command::new("php");
        php.args(["-q", "-S", ADDRESS, "-t", "/var/lib/roundcube/public_html"]).env("ROUNDCUBE_CONFIG_DIR", &folder);
        let web_server = Running(php.spawn().expect("scripts/mail-programs installs PHP"));
        eventually("PHP to listen", || TcpStream::connect(ADDRESS).ok());

        let mut node = Command::new(std::env::var_os("NODE").unwrap_or("node".into()));
        node.arg(in_project("web/tests/roundcube.mjs")).args([&format!("http://{ADDRESS}/"), ANN, servers.password()]);
        node.env("HOME", &folder).env("TMPDIR", &folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut browser = Running(node.spawn().expect("scripts/browser installs Node.js"));
        let answers = BufReader::new(browser.0.stdout.take().unwrap());
        Self { folder, settings, browser, answers, _web_server: web_server }
    }

    fn reply(&mut self, letter: &Letter, line: &str, style: Style) {
        self.settings["htmleditor"] = u8::from(style.is_html).into();
        self.settings["reply_mode"] = u8::from(style.is_above_quotation).into();
        // Put in place whole, for the open page may make a request at any time.
        fs::write(self.folder.join("settings.new"), self.settings.to_string()).unwrap();
        fs::rename(self.folder.join("settings.new"), self.folder.join("settings.json")).unwrap();

        let request = json!({ "subject": letter.subject, "line": line, "isAboveQuotation": style.is_above_quotation });
        writeln!(self.browser.0.stdin.as_mut().unwrap(), "{request}").unwrap();
        // The script has its own time limits, and ends if one is passed.
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let errors = fs::read_to_string(self.folder.join("errors.log")).unwrap_or_default();
        assert_eq!(answer, "sent\n", "Roundcube's errors:\n{errors}");
    }
}
