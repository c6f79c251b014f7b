//! `galloper second`

use std::io::Write;
use std::path::{Path, PathBuf};

use mail_parser::MessageParser;

use super::common::daemon_setup;
use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Failure, Outcome, complain};
use crate::daemon::{self, Config, Daemon};
use crate::evidence::JudgeMail;
use crate::notation::Diagnostic;
use crate::report;
use crate::second::{NoAnswer, Second, SentOrders};

/// Keep your chain for a game with sealed dice, and answer the judge's requests
///
/// Given a saved mail from the judge, it prints the line to put in your reply: your commitment for an
/// invitation, or your link for a request. Given only --config, it watches your mailbox and sends
/// those lines itself. It never accepts a game for you.
///
/// It replays the signed record first. It answers only for the very next throw, on a legal order; only
/// if you really sent every order of yours since its last answer; and it never gives one link for two
/// requests. When it is watching and will not answer, it mails you the reason.
#[derive(clap::Args)]
#[command(after_long_help = r#"A configuration is like a judge's, with your own address and servers, and:
  [second]
  judge = "judge@example.org"
  sent = "Sent"                # the folder where your mail program keeps what you send"#)]
pub struct Args {
    /// A mail from the judge, saved whole; - is standard input
    #[arg(value_name = "MAIL.eml", required_unless_present = "config")]
    mail: Option<PathBuf>,
    /// Your sent mail, and no inbox, to show that an order is yours: an mbox, a Maildir, a .eml file or a folder
    #[arg(long, value_name = "PATH", requires = "mail")]
    sent: Vec<PathBuf>,
    /// Or say yourself that you sent an order; give it once for each
    #[arg(long, value_name = "ORDER", requires = "mail")]
    confirm: Vec<String>,
    /// Where your chains are kept [default: ~/.local/share/galloper/chains]
    #[arg(long, value_name = "DIR", conflicts_with = "config")]
    state: Option<PathBuf>,
    /// The configuration for watching your mailbox. With a saved mail, only its chains are used
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Answer what is waiting in the mailbox, and exit
    #[arg(long, conflicts_with = "mail")]
    once: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let config = args.config.as_deref().map(Config::load).transpose()?;
    let Some(path) = &args.mail else {
        if let Some(config) = config {
            let mut daemon = Daemon::second(&config, daemon_setup::prepare()?)?;
            if args.once {
                daemon.once()?;
            } else {
                daemon.run()?;
            }
        }
        return Ok(Exit::Success);
    };
    let home = || std::env::home_dir().map(|home| home.join(".local/share/galloper/chains"));
    let folder = args.state.clone().or(config.map(|config| config.chains())).or_else(home);
    let folder = folder
        .ok_or_else(|| Failure::Usage("there is no home folder to keep the chains in; give --state".to_owned()))?;
    match answer(args, path, &folder)? {
        Ok(line) => writeln!(out, "{line}")?,
        Err(trouble) => return Ok(trouble.show(path, out)?),
    }
    complain(report::render("second.paste", serde_json::json!({})));
    Ok(Exit::Success)
}

fn answer(args: &Args, path: &Path, folder: &Path) -> Result<Result<String, FileError>, Failure> {
    let raw = match input::read_bytes(path) {
        Ok(raw) => raw,
        Err(error) => return Ok(Err(error.into())),
    };
    let evidence = input::evidence(&[], &args.sent)?;
    let fresh = daemon::entropy()?;
    if evidence.sent_is_an_inbox {
        return Err(Failure::Usage(report::render("second.inbox", serde_json::json!({}))));
    }
    let dispatch =
        MessageParser::default().parse(&raw).as_ref().and_then(JudgeMail::read).ok_or(NoAnswer::NothingAsked);
    let sent = SentOrders { evidence: &evidence, confirmed: &args.confirm };
    let command = dispatch.and_then(|dispatch| Second::new(folder).answer(&dispatch, &sent, fresh));
    Ok(command.map(|command| command.to_string()).map_err(|refusal| {
        let exit = if matches!(refusal, NoAnswer::Disk(_)) { Exit::Unusable } else { Exit::Refused };
        FileError { diagnostic: Diagnostic::general(refusal.reason()), exit }
    }))
}
