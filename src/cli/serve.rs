//! `galloper serve`

use super::common::daemon_setup::prepare;
use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Outcome};
use crate::daemon::{self, StartOptions};

/// Run the judge on a mailbox
///
/// Reads the mailbox, judges each mail, and sends the answers, until it gets SIGTERM or Ctrl-C. It
/// logs to standard error. It can be killed at any moment without losing or repeating an order.
#[derive(clap::Args)]
#[command(after_long_help = r#"`galloper init` writes a configuration. One by hand:
  address = "judge@example.org"
  operator = ["you@example.org"]       # your own addresses
  data = "data"                        # paths are relative to this file

  [imap]
  host = "imap.example.org"
  port = 993
  security = "tls"                     # or "starttls"
  user = "judge@example.org"
  password_env = "GALLOPER_PASSWORD"   # or password_file

  [smtp]                               # takes the same keys
  host = "smtp.example.org"
  password_env = "GALLOPER_PASSWORD"

With neither section, mail is read from the Maildir "in" and delivered to the Maildir "out"."#)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// Handle what is waiting, send what is owed, and exit
    #[arg(long)]
    once: bool,
    /// Begin a new judge with no games, although one has run here or on this mailbox
    #[arg(long)]
    afresh: bool,
    /// Go on although another judge has read the mailbox, or a signing key is lost
    #[arg(long = "override")]
    overrides: bool,
    /// The form of each line of the log
    #[arg(long, value_name = "FORM", value_enum, default_value_t)]
    log: Log,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Log {
    #[default]
    Text,
    Json,
}

pub fn run(args: &Args) -> Outcome {
    if let Log::Json = args.log {
        let _ = tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_writer(std::io::stderr)
            .with_target(false)
            .log_internal_errors(false)
            .try_init();
    }
    match (serve(args), args.log) {
        // The line that says why it stopped is the one that a reader of the log most needs.
        (Err(failure), Log::Json) => {
            tracing::error!("{failure}");
            Ok(Exit::Unusable)
        }
        (outcome, _) => outcome,
    }
}

fn serve(args: &Args) -> Outcome {
    let (config, _ownership) = args.judge.load()?;
    daemon::serve(&config, &prepare()?, StartOptions { afresh: args.afresh, overrides: args.overrides }, args.once)?;
    Ok(Exit::Success)
}
