//! An operator's own templates, from a folder laid out as `templates/` is.

use std::path::Path;
use std::{fs, io};

use crate::daemon::error::Error;
use crate::notation::text;
use crate::report;

/// Puts them before the built-in ones, or says of every broken one where it is. The first folder of a
/// run is the one that counts, so the command line overrules the configuration.
pub fn use_templates(folder: &Path) -> Result<(), Error> {
    let mut files = Vec::new();
    gather(folder, "", &mut files)?;
    files.sort();
    report::override_templates(&files).map_err(|broken| {
        let lines: Vec<_> = broken.iter().map(|fault| folder.join(fault.to_string()).display().to_string()).collect();
        Error::Config(lines.join("\n"))
    })
}

/// Hidden files, and an editor's backups, are passed over.
fn gather(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) -> Result<(), Error> {
    let unreadable = |path: &Path, error: io::Error| {
        Error::Config(format!("{}: the templates cannot be read ({error})", path.display()))
    };
    for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, error))? {
        let entry = entry.map_err(|error| unreadable(folder, error))?;
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        } else if path.is_dir() {
            gather(&path, &format!("{prefix}{name}/"), files)?;
        } else if path.extension().is_some_and(|kind| kind == "toml" || kind == "txt" || kind == "html") {
            let bytes = fs::read(&path).map_err(|error| unreadable(&path, error))?;
            files.push((format!("{prefix}{name}"), text::clean(&text::decode(&bytes)).into_owned()));
        }
    }
    Ok(())
}
