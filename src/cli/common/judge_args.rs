//! What the operator's commands share: which judge is meant, and how it is reached.

use std::io::Write;
use std::path::PathBuf;

use super::outcome::{Exit, Failure, Outcome};
use crate::daemon::{self, Act, Config, Errand, Handover};

#[derive(clap::Args)]
pub struct Judge {
    /// The judge's configuration file
    #[arg(long, value_name = "FILE", default_value = "judge.toml")]
    pub config: PathBuf,
}

impl Judge {
    /// The handover is to be kept until the command is done with the data folder.
    pub fn load(&self) -> Result<(Config, Handover), Failure> {
        let config = Config::load(&self.config)?;
        let handover = Handover::of(&config.data, &[]);
        Ok((config, handover))
    }

    /// Says whether the judge was running.
    pub fn ask(&self, errand: &Errand, out: &mut dyn Write) -> Result<bool, Failure> {
        let (config, _handover) = self.load()?;
        Ok(daemon::run_errand(&config, errand, out)?)
    }

    /// For an act that causes mail.
    pub fn bid(&self, act: Act, out: &mut dyn Write) -> Outcome {
        if !self.ask(&Errand::Act(act), out)? {
            writeln!(out, "The judge is not running; any mail about this goes when it next does.")?;
        }
        Ok(Exit::Success)
    }
}
