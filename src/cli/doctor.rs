//! `galloper doctor`

use std::io::Write;
use std::time::Duration;

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Outcome};
use crate::daemon::{self, Finding};

/// Try a configuration: the data folder, TLS, both logins, the folder, and a mail to the judge itself
///
/// It judges no mail and marks none, so it is safe beside a running judge.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// How long the test mail may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    wait: u32,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let mut exit = Exit::Success;
    let mut written = Ok(());
    let (config, _ownership) = args.judge.load()?;
    daemon::examine(&config, Duration::from_secs(args.wait.into()), &mut |finding| {
        let (label, what) = match finding {
            Finding::Ok(what) => ("ok", what),
            Finding::Warning(what) => ("note", what),
            Finding::Broken(what) => {
                exit = Exit::Unusable;
                ("FIX", what)
            }
        };
        written = writeln!(out, "{label:<5}{what}").and_then(|()| out.flush());
    })?;
    written?;
    writeln!(
        out,
        "{}",
        if exit == Exit::Success { "\nThe judge is ready." } else { "\nMend what is marked FIX, and try again." }
    )?;
    Ok(exit)
}
