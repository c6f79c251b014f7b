//! `galloper man`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;

use super::{Cli, Exit, Failure, Outcome};

/// Print the man page, or write it into a folder with a page for each command
#[derive(clap::Args)]
pub struct Args {
    /// Such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let command = Cli::command().disable_help_subcommand(true);
    match &args.folder {
        Some(folder) => fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(|error| Failure::Usage(format!("{} cannot be written ({error})", folder.display())))?,
        None => clap_mangen::Man::new(command).render(out)?,
    }
    Ok(Exit::Success)
}
