//! `galloper man`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::outcome::{Exit, Failure, Outcome};
use super::common::safe_file_write;

/// Print the man page, or write it into a folder with a page for each command
#[derive(clap::Args)]
pub struct Args {
    /// Such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args, command: clap::Command, out: &mut dyn Write) -> Outcome {
    let command = command.disable_help_subcommand(true);
    match &args.folder {
        Some(folder) => write_pages(command, folder)?,
        None => clap_mangen::Man::new(command).render(out)?,
    }
    Ok(Exit::Success)
}

fn write_pages(command: clap::Command, folder: &Path) -> Result<(), Failure> {
    let drafts = tempfile::tempdir()?;
    clap_mangen::generate_to(command, &drafts)?;
    fs::create_dir_all(folder).map_err(|error| safe_file_write::unwritable(folder, &error))?;
    for draft in fs::read_dir(&drafts)? {
        let draft = draft?;
        let path = folder.join(draft.file_name());
        if path.exists() && !fs::read_to_string(&path).is_ok_and(|old| old.contains("\n.TH galloper")) {
            return Err(safe_file_write::not_ours(&path));
        }
        safe_file_write::replace(&path, &fs::read(draft.path())?)
            .map_err(|error| safe_file_write::unwritable(&path, &error))?;
    }
    Ok(())
}
