//! What the operator's commands share: which judge is meant, and how it is reached.

use std::io::Write;
use std::path::PathBuf;

use super::outcome::{Exit, Failure, Outcome};
use crate::daemon::{self, AdminAction, AdminRequest, Config, OwnershipGuard};

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// The judge's configuration file
    #[arg(long, value_name = "FILE", default_value = "judge.toml")]
    pub config: PathBuf,
}

impl JudgeArgs {
    /// The guard is to be kept until the command is done with the data folder.
    pub fn load(&self) -> Result<(Config, OwnershipGuard), Failure> {
        let config = Config::load(&self.config)?;
        let ownership = OwnershipGuard::of(&config.data, &[]);
        Ok((config, ownership))
    }

    /// Says whether the judge was running.
    pub fn ask(&self, request: &AdminRequest, out: &mut dyn Write) -> Result<bool, Failure> {
        let (config, _ownership) = self.load()?;
        Ok(daemon::run_admin_request(&config, request, out)?)
    }

    /// For an action that causes mail.
    pub fn act(&self, action: AdminAction, out: &mut dyn Write) -> Outcome {
        if !self.ask(&AdminRequest::Act(action), out)? {
            writeln!(out, "The judge is not running; any mail about this goes when it next does.")?;
        }
        Ok(Exit::Success)
    }
}
