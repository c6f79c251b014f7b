//! The configuration file's text and place: errors that point into it, and paths that are relative to it.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::daemon::error::Error;

/// The file's path and text.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// Paths are relative to the file.
    pub fn beside(&self, path: Option<&Path>, default: &str) -> PathBuf {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        folder.unwrap_or(Path::new(".")).join(path.unwrap_or(Path::new(default)))
    }

    /// A mistake here would start a new judge, with no games and another key.
    pub fn data_folder(&self, named: Option<&Spanned<String>>) -> Result<PathBuf, Error> {
        let folder = self.beside(None, named.map_or("data", |name| name.get_ref()));
        let is_full_width = |c| matches!(c, '\u{ff01}'..='\u{ff5e}');
        match named {
            Some(name) if name.get_ref().trim().is_empty() => {
                Err(self.error(name.span(), "`data` is empty; name a folder, or leave the line out"))
            }
            Some(name) if name.get_ref().contains(is_full_width) && !folder.exists() => Err(self.error(
                name.span(),
                "this name has full-width letters; type it in plain ones, or make the folder first",
            )),
            _ => Ok(folder),
        }
    }

    pub fn read(&self, named: &Spanned<PathBuf>) -> Result<Vec<u8>, Error> {
        let path = self.beside(Some(named.get_ref()), "");
        fs::read(&path)
            .map_err(|error| self.error(named.span(), format!("{} cannot be read ({error})", path.display())))
    }

    pub fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        let before = self.text.get(..span.start).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Error::Config(format!("{}:{}:{column}: {message}", self.path.display(), before.matches('\n').count() + 1))
    }
}
