//! `galloper backup`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::judge::Judge;
use super::{Exit, Failure, Outcome, progress};
use crate::daemon::{self, Act, Errand};

/// Copy a judge's games and keys into one file, whether or not it is running
///
/// Whoever reads the file can foresee the dice and sign as the judge, so it is readable by you alone.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: Judge,
    /// Where to write it. An older backup there is replaced only when the new one is whole
    file: PathBuf,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let path = &args.file;
    let unwritable = |error: io::Error| Failure::Usage(format!("{} cannot be written ({error})", path.display()));
    if path.exists() && !daemon::is_backup(path) {
        return Err(Failure::Usage(format!(
            "{} is there already, and is not a backup; choose another name",
            path.display()
        )));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = BufWriter::new(tempfile::NamedTempFile::new_in(folder).map_err(unwritable)?);
    let progress = progress::spinner("Copying the database");
    match args.judge.ask(&Errand::Act(Act::Backup), &mut draft) {
        Err(Failure::Daemon(daemon::Error::Output(error))) => return Err(unwritable(error)),
        outcome => outcome?,
    };
    let finish = || -> io::Result<u64> {
        let draft = draft.into_inner()?;
        draft.as_file().sync_all()?;
        let size = draft.persist(path)?.metadata()?.len();
        std::fs::File::open(folder)?.sync_all().map(|()| size)
    };
    let kilobytes = finish().map_err(unwritable)?.div_ceil(1000);
    progress.finish_and_clear();
    writeln!(out, "Wrote {}, {kilobytes} kB. Keep it as you would a password.", path.display())?;
    Ok(Exit::Success)
}
