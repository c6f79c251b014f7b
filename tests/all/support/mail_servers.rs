//! Real Postfix and Dovecot on loopback, from `scripts/mailstack`.

use std::collections::HashMap;
use std::fs;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;

use lettre::transport::smtp::authentication::Credentials;
use lettre::{SmtpTransport, Transport};

use super::club::ANN;
use super::draft::{Draft, JUDGE};
use super::letter::Letter;
use super::process::{eventually, finish, galloper, in_project};

pub struct MailServers {
    folder: tempfile::TempDir,
    env: HashMap<String, String>,
}

impl MailServers {
    pub fn start() -> Self {
        // The servers drop root and need short paths, whatever TMPDIR is.
        let mut servers = Self { folder: tempfile::tempdir_in("/tmp").unwrap(), env: HashMap::new() };
        fs::set_permissions(servers.folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        let env = servers.control("start");
        servers.env = env
            .lines()
            .filter_map(|line| line.split_once('='))
            .map(|(key, value)| (key.to_owned(), value.to_owned()))
            .collect();
        servers
    }

    /// `start` or `stop`.
    pub fn control(&self, verb: &str) -> String {
        finish(Command::new(in_project("scripts/mailstack")).arg(verb).arg(self.path("stack")), b"").ok().out
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// For a daemon's standard error.
    pub fn log(&self, name: &str) -> fs::File {
        fs::File::options().create(true).append(true).open(self.path(&format!("{name}.log"))).unwrap()
    }

    pub fn logged(&self, name: &str) -> String {
        fs::read_to_string(self.path(&format!("{name}.log"))).unwrap()
    }

    /// `IMAP`, `IMAPS`, `SMTP` or `SMTPS`.
    pub fn port(&self, name: &str) -> u16 {
        self.env[&format!("{name}_PORT")].parse().unwrap()
    }

    pub fn password(&self) -> &str {
        &self.env["PASSWORD"]
    }

    /// A configuration with this security for both servers.
    pub fn configuration(&self, security: &str) -> String {
        let section = |name: &str| {
            let port = &self.env[&format!("{}{}_PORT", name.to_uppercase(), if security == "tls" { "S" } else { "" })];
            format!(
                "[{name}]\nhost = \"localhost\"\nport = {port}\nsecurity = {security:?}\nuser = {JUDGE:?}\n\
                 password_env = \"{}_SECRET\"\nca_file = \"stack/ca.pem\"\n",
                name.to_uppercase()
            )
        };
        format!(
            "address = {JUDGE:?}\ndata = \"data\"\nauthentication_server = \"club.test\"\n{}{}",
            section("imap"),
            section("smtp")
        )
    }

    /// `galloper serve` with this configuration and the right passwords.
    pub fn judge(&self, configuration: &str) -> Command {
        fs::write(self.path("judge.toml"), configuration).unwrap();
        self.operator(&["serve"])
    }

    /// A command for the judge that was last configured.
    pub fn operator(&self, words: &[&str]) -> Command {
        let mut command = galloper(&[]);
        command.args(words).arg("--config").arg(self.path("judge.toml"));
        command.env("IMAP_SECRET", self.password()).env("SMTP_SECRET", self.password());
        command
    }

    pub fn send(&self, draft: &Draft) {
        let envelope =
            lettre::address::Envelope::new(Some(draft.from.parse().unwrap()), vec![JUDGE.parse().unwrap()]).unwrap();
        let server = SmtpTransport::builder_dangerous("127.0.0.1").port(self.env["SMTP_PORT"].parse().unwrap());
        let login = Credentials::new(ANN.to_owned(), self.password().to_owned());
        server.credentials(login).build().send_raw(&envelope, &draft.to_bytes()).unwrap();
    }

    pub fn mailbox(&self, address: &str) -> imap::Session<TcpStream> {
        let mut client = imap::Client::new(TcpStream::connect(format!("127.0.0.1:{}", self.env["IMAP_PORT"])).unwrap());
        client.read_greeting().unwrap();
        let mut session = client.login(address, self.password()).map_err(|(error, _)| error).unwrap();
        session.select("INBOX").unwrap();
        session
    }

    pub fn count(&self, address: &str, query: &str) -> usize {
        self.mailbox(address).search(query).unwrap().len()
    }

    /// Waits for a player's oldest unread mail, and reads it.
    pub fn receive(&self, address: &str) -> Letter {
        let mut session = self.mailbox(address);
        let uid = eventually(&format!("mail for {address}"), || {
            session.noop().unwrap();
            session.uid_search("UNSEEN").unwrap().into_iter().min()
        });
        Letter::parse(
            session.uid_fetch(uid.to_string(), "BODY[]").unwrap().iter().find_map(|mail| mail.body()).unwrap(),
        )
    }
}

impl Drop for MailServers {
    fn drop(&mut self) {
        let _ = Command::new(in_project("scripts/mailstack")).arg("stop").arg(self.path("stack")).status();
    }
}
