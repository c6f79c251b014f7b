//! `galloper backup`

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Failure, Outcome};
use super::common::{progress, safe_file_write};
use crate::daemon::{self, AdminAction, AdminRequest, Backup};

/// Copy a judge's games and keys into one file, whether or not it is running
///
/// Whoever reads the file can foresee the dice and sign as the judge, so it is readable by you alone.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
    /// Where to write it. The backup that is there is kept as FILE.previous; another judge's is never replaced
    file: PathBuf,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let path = &args.file;
    let unwritable = |error: io::Error| safe_file_write::unwritable(path, &error);
    let folder = safe_file_write::folder_of(path);
    let previous = path.with_added_extension("previous");
    let older = [read(path)?, read(&previous)?];
    let mut draft = BufWriter::new(draft_of(path).map_err(unwritable)?);
    let progress = progress::spinner("Copying the database");
    match args.judge.ask(&AdminRequest::Act(AdminAction::Backup), &mut draft) {
        Err(Failure::Daemon(daemon::Error::Output(error))) => return Err(unwritable(error)),
        outcome => outcome?,
    };
    let draft = draft.into_inner().map_err(|error| unwritable(error.into_error()))?;
    let new = read(draft.path())?.unwrap_or_default();
    for (path, old) in [path, &previous].into_iter().zip(&older) {
        if old.as_ref().is_some_and(|old| !old.is_of_same_judge(&new)) {
            return Err(Failure::Usage(format!(
                "{} is another judge's backup, and is left as it is; if this judge has lost its data, put that back \
                 with `galloper restore`, and otherwise choose another name",
                path.display()
            )));
        }
    }
    let finish = || -> io::Result<u64> {
        draft.as_file().sync_all()?;
        // One that is damaged must not take the place of one that is whole.
        if older[0].as_ref().is_some_and(|old| old.is_whole) {
            std::fs::rename(path, &previous)?;
        }
        let size = draft.persist(path)?.metadata()?.len();
        File::open(folder)?.sync_all().map(|()| size)
    };
    let kilobytes = finish().map_err(unwritable)?.div_ceil(1000);
    progress.finish_and_clear();
    writeln!(out, "Wrote {}, {kilobytes} kB. Keep it as you would a password.", path.display())?;
    Ok(Exit::Success)
}

/// It always has the same name, so that the next backup clears away one that was killed.
fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    let name = std::path::absolute(path.with_added_extension("partial"))?;
    if let Ok(left) = File::open(&name) {
        left.try_lock().map_err(|_| io::Error::other("another backup is being written there"))?;
        std::fs::remove_file(&name)?;
    }
    let file = File::options().write(true).create_new(true).mode(0o600).open(&name)?;
    file.lock()?;
    Ok(NamedTempFile::from_parts(file, TempPath::try_from_path(name)?))
}

/// `None` if there is no file.
fn read(path: &Path) -> Result<Option<Backup>, Failure> {
    match Backup::at(path) {
        Ok(Some(backup)) => Ok(Some(backup)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(None) | Err(_) => Err(Failure::Usage(format!(
            "{} is there already, and is not a backup that can be read; choose another name",
            path.display()
        ))),
    }
}
