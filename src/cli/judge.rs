//! What the operator's commands share: which judge is meant, and how it is reached.

use std::io::Write;
use std::path::PathBuf;

use super::{Exit, Failure, Outcome};
use crate::daemon::{self, Act, Config, Errand};

#[derive(clap::Args)]
pub struct Judge {
    /// The judge's configuration file
    #[arg(long, value_name = "FILE", default_value = "judge.toml")]
    pub config: PathBuf,
}

impl Judge {
    pub fn load(&self) -> Result<Config, Failure> {
        Ok(Config::load(&self.config)?)
    }

    /// Says whether the judge was running.
    pub fn ask(&self, errand: &Errand, out: &mut dyn Write) -> Result<bool, Failure> {
        Ok(daemon::run_errand(&self.load()?, errand, out)?)
    }

    /// For an act that causes mail.
    pub fn bid(&self, act: Act, out: &mut dyn Write) -> Outcome {
        if !self.ask(&Errand::Act(act), out)? {
            writeln!(out, "The judge is not running; any mail about this goes when it next does.")?;
        }
        Ok(Exit::Success)
    }
}
