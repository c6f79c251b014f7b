//! `galloper archive`

mod site_folder;

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use self::site_folder::{SiteFolder, is_hidden};
use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Failure, Outcome};
use super::common::progress;
use crate::daemon::{self, Config};
use crate::judge::Rankings;
use crate::record::{self, Transcript};
use crate::report;
use crate::site::Site;

/// Build a static site, like a club magazine, from the records of finished games
///
/// Each game gets its article, a replay, a chart, and a check of its dice that runs in the reader's
/// browser. A record that fails its audit is left out. Run it again to bring the site up to date:
/// games that are no longer among the records are taken down.
#[derive(clap::Args)]
pub struct Args {
    /// Records, or folders to search for them
    #[arg(value_name = "PATH", required_unless_present = "config")]
    paths: Vec<PathBuf>,
    /// A judge's configuration file, for the public games that it has filed
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder for the site
    #[arg(long, value_name = "DIR", default_value = "site")]
    out: PathBuf,
    /// The magazine's name
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let config = args.config.as_deref().map(Config::load).transpose()?;
    if let Some(config) = &config {
        config.use_templates()?;
    }
    let records = find(args, config.as_ref())?;
    let unusable =
        |error| Failure::Usage(format!("{} cannot be used ({error}); give another --out", args.out.display()));
    let mut site_folder = SiteFolder::open(&args.out).map_err(unusable)?;
    if let Some(config) = config.as_ref().filter(|_| args.paths.is_empty()) {
        require_same_judge(&site_folder, config)?;
    }
    let mut site = Site::new(args.title.as_deref());
    let mut exit = Exit::Success;
    let progress = progress::bar(records.len() as u64, "records");
    for path in progress.wrap_iter(records.iter()) {
        let add = |text: &str| {
            if path.ends_with(Rankings::FILE) {
                site.add_standings(text).map(|()| Vec::new())
            } else {
                site.add_game(text)
            }
        };
        let pages = input::with_text(path, add).map_err(FileError::from);
        match pages.and_then(|pages| Ok(pages?)) {
            Ok(pages) => pages.iter().try_for_each(|(name, text)| site_folder.put(name, text)).map_err(unusable)?,
            Err(trouble) => exit = exit.max(progress.suspend(|| trouble.show(path, out))?),
        }
    }
    progress.finish_and_clear();
    site.shared_files().iter().try_for_each(|(name, text)| site_folder.put(name, text)).map_err(unusable)?;
    site_folder.close().map_err(unusable)?;
    let facts = json!({"games": site.game_count(), "path": args.out.join("index.html").display().to_string()});
    writeln!(out, "{}", report::render("site.built", facts))?;
    Ok(exit)
}

/// A judge that has lost its data has no games to give, and must not take the site's down.
fn require_same_judge(site_folder: &SiteFolder, config: &Config) -> Result<(), Failure> {
    let archive = config.archive();
    let is_filed = |path: &PathBuf| path.file_name().is_some_and(|name| archive.join(name).exists());
    let is_withdrawn = |key| archive.exists() && daemon::has_key(&config.data, key);
    let is_lost = |path: &PathBuf| {
        let signer = input::with_text(path, |text| Transcript::of(text).claim()).ok().flatten();
        signer.is_some_and(|(_, key)| !is_withdrawn(key))
    };
    match site_folder.records().find(|path| !is_filed(path) && is_lost(path)) {
        Some(path) => Err(Failure::Usage(format!(
            "the site has {}, of which the judge in {} knows nothing, so the site is as it was; if its data is lost, \
             run `galloper restore` and `galloper serve` first, or else name the old records too",
            path.display(),
            config.data.display()
        ))),
        None => Ok(()),
    }
}

/// The newest first. A path that is wrong stops everything, or a slip of the finger would take games down.
fn find(args: &Args, config: Option<&Config>) -> Result<Vec<PathBuf>, Failure> {
    let mut paths = args.paths.clone();
    if let Some(config) = config {
        // The folder is made when the first game ends.
        let data = &config.data;
        let filed = config.archive();
        fs::read_dir(data).map_err(unreadable(data))?;
        if fs::exists(&filed).map_err(unreadable(data))? {
            paths.push(filed);
        }
    }
    let mut records = Vec::new();
    for path in paths {
        let before = records.len();
        if path == Path::new("-") || !fs::metadata(&path).map_err(unreadable(&path))?.is_dir() {
            records.push(path.clone())
        } else {
            search(&path, &mut records)?
        }
        if records.len() == before && args.paths.contains(&path) {
            return Err(Failure::Usage(format!("{} holds no record whose name ends in .txt", path.display())));
        }
    }
    records
        .sort_by_cached_key(|path| (Reverse(fs::metadata(path).and_then(|file| file.modified()).ok()), path.clone()));
    Ok(records)
}

fn search(folder: &Path, records: &mut Vec<PathBuf>) -> Result<(), Failure> {
    for entry in fs::read_dir(folder).map_err(unreadable(folder))? {
        let entry = entry.map_err(unreadable(folder))?;
        let path = entry.path();
        // A site's own copies would keep a game up for ever.
        if is_hidden(&path) || SiteFolder::is_at(&path) {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search(&path, records)?;
        } else if path.ends_with(Rankings::FILE)
            || (path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"))
                && input::with_text(&path, record::is_record).unwrap_or(true))
        {
            records.push(path);
        }
    }
    Ok(())
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Usage(format!("{} cannot be read ({error}); the site is as it was", path.display()))
}
