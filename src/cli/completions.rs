//! `galloper completions`

use std::io::Write;

use clap_complete::Shell;

use super::common::outcome::{Exit, Outcome};

/// Print the script with which a shell completes galloper's commands
#[derive(clap::Args)]
#[command(after_long_help = "Where each shell looks for it:
  bash  ~/.local/share/bash-completion/completions/galloper
  zsh   _galloper, in a folder of $fpath
  fish  ~/.config/fish/completions/galloper.fish")]
pub struct Args {
    /// The shell that you use
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command, out: &mut dyn Write) -> Outcome {
    // The library panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "galloper", &mut script);
    out.write_all(&script)?;
    Ok(Exit::Success)
}
