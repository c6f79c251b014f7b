//! The command line, with a file for each command.

mod adjudicate;
mod archive;
mod audit;
mod backup;
mod board;
mod common;
mod completions;
mod demo;
mod doctor;
mod end;
mod export;
mod init;
mod key;
mod ladder;
mod man;
mod moves;
mod odds;
mod play;
mod read;
mod receipts;
mod recover;
mod referee;
mod report;
mod restore;
mod resume;
mod retry;
mod rules;
mod scenario;
mod second;
mod serve;
mod spar;
mod status;
mod templates;
mod token;

use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::common::outcome::{Exit, Failure, Outcome, complain};

use crate::daemon;

const EXIT_CODES: &str = "Exit codes:
  0  success
  1  a refused order, a failed audit, or trouble that `status --check` has found
  2  bad usage, an unreadable file or a bad configuration
  3  a sound record that does not meet a check that was asked for";

/// A play-by-email judge for wargames, with dice that either side can check.
///
/// Players need only their usual mail program. `galloper serve` reads the judge's mailbox, carries
/// out their orders and mails back the board. The same program plays orders files and audits
/// records offline. To play at once, run `galloper play` with a game that
/// `galloper rules` lists.
#[derive(Parser)]
#[command(name = "galloper", version, max_term_width = 100, after_long_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// A folder of your own wording, which comes before the built-in; see `galloper templates`
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    templates: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Demo(demo::Args),
    Rules(rules::Args),
    Scenario(scenario::Args),
    Referee(referee::Args),
    Adjudicate(adjudicate::Args),
    Report(report::Args),
    Moves(moves::Args),
    Board(board::Args),
    Archive(archive::Args),
    Odds(odds::Args),
    Spar(spar::Args),
    Audit(audit::Args),
    Receipts(receipts::Args),
    Second(second::Args),
    Read(read::Args),
    Init(init::Args),
    Token(token::Args),
    Doctor(doctor::Args),
    Serve(serve::Args),
    Status(status::Args),
    Ladder(ladder::Args),
    Export(export::Args),
    Retry(retry::Args),
    End(end::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Recover(recover::Args),
    Resume(resume::Args),
    Key(key::Args),
    Templates(templates::Args),
    Completions(completions::Args),
    Man(man::Args),
}

pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(help_or_error) => {
            let _ = help_or_error.print();
            return ExitCode::from(if help_or_error.use_stderr() { Exit::Unusable } else { Exit::Success });
        }
    };
    let out = &mut BufWriter::new(io::stdout());
    let outcome = dispatch(cli, out);
    let exit = outcome.and_then(|exit| Ok(out.flush().map(|()| exit)?));
    exit.unwrap_or_else(|failure| {
        let _ = out.flush();
        explain(failure)
    })
    .into()
}

fn dispatch(cli: Cli, out: &mut dyn Write) -> Outcome {
    if let Some(folder) = &cli.templates {
        daemon::use_templates(folder)?;
    }
    match cli.command {
        Command::Templates(args) => templates::run(&args, out),
        Command::Completions(args) => completions::run(&args, Cli::command(), out),
        Command::Man(args) => man::run(&args, Cli::command(), out),
        Command::Play(args) => play::run(&args, out),
        Command::Referee(args) => referee::run(&args, out),
        Command::Demo(args) => demo::run(&args, out),
        Command::Rules(args) => rules::run(&args, out),
        Command::Scenario(args) => scenario::run(&args, out),
        Command::Adjudicate(args) => adjudicate::run(&args, out),
        Command::Report(args) => report::run(&args, out),
        Command::Moves(args) => moves::run(&args, out),
        Command::Board(args) => board::run(&args, out),
        Command::Archive(args) => archive::run(&args, out),
        Command::Odds(args) => odds::run(&args, out),
        Command::Spar(args) => spar::run(&args, out),
        Command::Audit(args) => audit::run(&args, out),
        Command::Receipts(args) => receipts::run(&args, out),
        Command::Second(args) => second::run(&args, out),
        Command::Key(args) => key::run(&args, out),
        Command::Read(args) => read::run(&args, out),
        Command::Serve(args) => serve::run(&args),
        Command::Export(args) => export::run(&args, out),
        Command::Init(args) => init::run(&args, out),
        Command::Token(args) => token::run(&args, out),
        Command::Doctor(args) => doctor::run(&args, out),
        Command::Status(args) => status::run(&args, out),
        Command::Ladder(args) => ladder::run(&args, out),
        Command::Retry(args) => retry::run(&args, out),
        Command::End(args) => end::run(&args, out),
        Command::Backup(args) => backup::run(&args, out),
        Command::Restore(args) => restore::run(&args, out),
        Command::Recover(args) => recover::run(&args, out),
        Command::Resume(args) => resume::run(&args, out),
    }
}

/// Says what has gone wrong, and gives the exit code for it.
fn explain(failure: Failure) -> Exit {
    let is_refusal = matches!(failure, Failure::Daemon(daemon::Error::Refused(_)));
    match failure {
        // The reader has seen enough, as `head` does. Whatever was left unchecked is not a success.
        Failure::Io(error) | Failure::Daemon(daemon::Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
        }
        Failure::Daemon(daemon::Error::Config(message)) => complain(message),
        failure => complain(format_args!("galloper: {failure}")),
    }
    if is_refusal { Exit::Refused } else { Exit::Unusable }
}
