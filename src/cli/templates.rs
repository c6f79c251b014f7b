//! `galloper templates`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::common::outcome::{Exit, Failure, Outcome};
use super::common::safe_file_write::unwritable;
use crate::report;

/// Write out the built-in wording, to copy from
///
/// Keep only the files and phrases that you change, and name the folder with --templates, or as
/// `templates` in the judge's configuration. README.md in it says how they are written.
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Args { folder }: &Args, out: &mut dyn Write) -> Outcome {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::Usage(format!("{} is not empty; name a new folder", folder.display())));
    }
    for (name, text) in report::built_in_files() {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text));
        written.map_err(|error| unwritable(&path, &error))?;
    }
    writeln!(out, "{}", report::render("template.written", json!({"folder": folder.display().to_string()})))?;
    Ok(Exit::Success)
}
