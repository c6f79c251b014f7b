//! A club's own scenarios, from a folder with a `.txt` file for each.

use std::path::Path;
use std::{fs, io};

use crate::daemon::error::Error;
use crate::judge::ClubScenarios;
use crate::notation::text;
use crate::report;

/// Well above what the limits on a challenge's headers allow.
const LARGEST_FILE: u64 = 2 << 20;

/// Reads them all, or says of every bad one what is wrong with it.
pub fn load(folder: &Path) -> Result<ClubScenarios, Error> {
    let unreadable =
        |path: &Path, error: io::Error| format!("{}: the scenarios cannot be read ({error})", path.display());
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.map_err(|error| Error::Config(unreadable(folder, error)))?;
    paths.sort();
    let mut scenarios = ClubScenarios::default();
    let mut faults = Vec::new();
    for path in paths.iter().filter(|path| is_a_scenario(path)) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        match read(path).map(|text| scenarios.add(&name, &text)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => faults.push(report::diagnostic(&path.display().to_string(), &error)),
            Err(error) => faults.push(unreadable(path, error)),
        }
    }
    if faults.is_empty() { Ok(scenarios) } else { Err(Error::Config(faults.join("\n"))) }
}

/// What is in the folder and is not offered, less hidden files and an editor's backups.
pub fn passed_over(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let others = paths.filter(|path| !is_a_scenario(path) && !is_hidden(path));
    let mut names: Vec<_> = others.map(|path| path.display().to_string()).filter(|name| !name.ends_with('~')).collect();
    names.sort();
    names
}

fn is_a_scenario(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt")) && !is_hidden(path)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
}

fn read(path: &Path) -> io::Result<String> {
    if path.metadata()?.len() > LARGEST_FILE {
        return Err(io::Error::other(format!("it is larger than {} MB", LARGEST_FILE >> 20)));
    }
    let bytes = fs::read(path)?;
    match text::describe_if_binary(&bytes) {
        Some(what) => Err(io::Error::other(format!("it is {what}"))),
        None => Ok(text::clean(&text::decode(&bytes)).into_owned()),
    }
}
