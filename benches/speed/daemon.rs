//! The daemon on Postfix and Dovecot, beside a bot that only fetches and answers.

use std::collections::HashMap;
use std::fs;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use galloper::bench::Result;
use galloper::testing::{Club, JUDGE, Letter};
use lettre::address::Envelope;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::SmtpConnection;
use lettre::transport::smtp::extension::ClientId;

use crate::long_games::{self, ORIGINALS, configure};
use crate::many_games::await_that;
use crate::meter::{GALLOPER, heading, measure, percentile, time_on_all_cores, verdict};

const ORDERS: usize = 500;
/// After one that is not counted, in which the servers make their mailboxes.
const ROUNDS: usize = 7;
const BOT: &str = "bot@club.test";

pub fn run(folder: &Path) -> Result<()> {
    let servers = MailServers::start()?;
    fs::write(folder.join("password"), &servers.env["PASSWORD"])?;
    let server = |name: &str| {
        let port = &servers.env[&format!("{}_PORT", name.to_uppercase())];
        format!("[{name}]\nhost = \"127.0.0.1\"\nport = {port}\nsecurity = \"none\"\npassword_file = \"../password\"\n")
    };
    let config = configure(&folder.join("daemon"), &(server("imap") + &server("smtp")))?;
    let (club, mut games) = long_games::copy_many(&config, ORDERS + 1, ORIGINALS)?;
    drop(club);

    let cores = std::thread::available_parallelism()?.get();
    let [mut judge, mut bot, mut ratios, mut work, mut others] = [const { Vec::new() }; 5];
    for round in 0..=ROUNDS {
        let club = Club::open(&config)?;
        let replies = games[0].play(&club)?.1;
        let orders: Vec<_> = games[1..].iter_mut().map(|game| game.next_order(&club)).collect::<Result<_>>()?;
        drop(club);

        servers.deliver(JUDGE, &orders)?;
        let before = time_on_all_cores()?;
        let (cost, log) = measure(cores, GALLOPER, &["serve", "--once", "--config", &config.display().to_string()])?;
        let busy = time_on_all_cores()? - before;
        if log.matches("answers=report,report").count() != ORDERS {
            return Err(format!("not every order was reported:\n{log:.2000}").into());
        }
        servers.deliver(BOT, &orders)?;
        let start = Instant::now();
        servers.run_the_bot(round * ORDERS + 1, &replies)?;
        let bare = start.elapsed().as_secs_f64();
        if round > 0 {
            judge.push(ORDERS as f64 / cost.wall);
            bot.push(ORDERS as f64 / bare);
            ratios.push(bare / cost.wall);
            work.push(cost.cpu * 1e3 / ORDERS as f64);
            others.push((busy - cost.cpu) * 1e3 / ORDERS as f64);
        }
    }
    let [judge, bot, ratio, work, others] =
        [judge, bot, ratios, work, others].map(|mut figures| percentile(&mut figures, 50));
    heading(&[
        "Orders a second",
        "The bot's mails a second",
        "Ratio",
        "Goal: 0.8",
        "The judge's CPU time for an order",
        "The rest of the machine's",
    ]);
    println!("| {judge:.0} | {bot:.0} | {ratio:.2} | {} | {work:.1} ms | {others:.1} ms |", verdict(ratio >= 0.8));
    Ok(())
}

struct MailServers {
    folder: tempfile::TempDir,
    env: HashMap<String, String>,
}

impl MailServers {
    fn start() -> Result<Self> {
        // The servers drop root, and need short paths.
        let mut servers = Self { folder: tempfile::tempdir_in("/var/tmp")?, env: HashMap::new() };
        fs::set_permissions(servers.folder.path(), PermissionsExt::from_mode(0o755))?;
        let env = servers.control("start")?;
        servers
            .env
            .extend(env.lines().filter_map(|line| line.split_once('=')).map(|(key, value)| (key.into(), value.into())));
        Ok(servers)
    }

    fn control(&self, verb: &str) -> Result<String> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/mailstack");
        let output = Command::new(script).arg(verb).arg(self.folder.path()).output()?;
        if output.status.success() {
            Ok(String::from_utf8(output.stdout)?)
        } else {
            Err(String::from_utf8(output.stderr)?.into())
        }
    }

    fn smtp(&self) -> Result<SmtpConnection> {
        let server = format!("127.0.0.1:{}", self.env["SMTP_PORT"]);
        let hello = ClientId::Domain("club.test".into());
        let mut connection = SmtpConnection::connect(server, None, &hello, None, None)?;
        connection.auth(&[Mechanism::Plain], &Credentials::new(BOT.to_owned(), self.env["PASSWORD"].clone()))?;
        Ok(connection)
    }

    /// Returns when these, and all mail before them, are delivered.
    fn deliver(&self, to: &str, mails: &[Vec<u8>]) -> Result<()> {
        let mut smtp = self.smtp()?;
        for mail in mails {
            send(&mut smtp, to, mail)?;
        }
        let is_empty = |queue| Ok::<_, std::io::Error>(fs::read_dir(self.folder.path().join(queue))?.next().is_none());
        await_that("Postfix to deliver", || Ok(is_empty("queue/incoming")? && is_empty("queue/active")?))
    }

    /// It keeps one connection to each server, and neither reads, marks nor stores anything.
    fn run_the_bot(&self, first: usize, replies: &[Letter]) -> Result<()> {
        let socket = TcpStream::connect(format!("127.0.0.1:{}", self.env["IMAP_PORT"]))?;
        socket.set_nodelay(true)?;
        let mut client = imap::Client::new(socket);
        client.read_greeting()?;
        let mut imap = client.login(BOT, &self.env["PASSWORD"]).map_err(|(error, _)| error)?;
        let mut smtp = self.smtp()?;
        imap.select("INBOX")?;
        for uid in first..first + ORDERS {
            imap.uid_fetch(uid.to_string(), "BODY.PEEK[]")?
                .iter()
                .find_map(|mail| mail.body())
                .ok_or("a mail is lost")?;
            for reply in replies {
                send(&mut smtp, &reply.to, reply.raw.as_bytes())?;
            }
        }
        smtp.quit()?;
        Ok(imap.logout()?)
    }
}

fn send(smtp: &mut SmtpConnection, to: &str, mail: &[u8]) -> Result<()> {
    smtp.send(&Envelope::new(Some(BOT.parse()?), vec![to.parse()?])?, mail)?;
    Ok(())
}

impl Drop for MailServers {
    fn drop(&mut self) {
        let _ = self.control("stop");
    }
}
