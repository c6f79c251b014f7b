//! The folder that holds a site. It keeps a list of what it wrote, and removes nothing else.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::cli::common::safe_file_write;

const LIST: &str = ".galloper-site";

pub struct SiteFolder {
    folder: PathBuf,
    list: File,
    earlier: BTreeSet<String>,
    written: BTreeSet<String>,
}

impl SiteFolder {
    pub fn is_at(folder: &Path) -> bool {
        folder.join(LIST).is_file()
    }

    pub fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        // A checkout that is to be published has hidden files of its own.
        let is_shown = |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|entry| !is_hidden(&entry.path()));
        if !Self::is_at(folder) && fs::read_dir(folder)?.any(is_shown) {
            return Err(io::Error::other("it holds files that galloper did not write"));
        }
        let list = File::options().create(true).append(true).open(folder.join(LIST))?;
        let names = fs::read_to_string(folder.join(LIST))?;
        let earlier = names.lines().filter(|name| Path::new(name).file_name().is_some_and(|last| last == *name));
        Ok(Self {
            folder: folder.to_owned(),
            list,
            earlier: earlier.map(Into::into).collect(),
            written: BTreeSet::new(),
        })
    }

    /// A file is listed before it is written, so a build that is cut short leaves nothing unlisted.
    pub fn put(&mut self, name: &str, contents: &str) -> io::Result<()> {
        let path = self.folder.join(name);
        let is_unchanged = safe_file_write::holds(&path, contents.as_bytes());
        if !is_unchanged && !self.earlier.contains(name) && !self.written.contains(name) && path.exists() {
            return Err(io::Error::other(format!("it holds a {name} that galloper did not write")));
        }
        writeln!(self.list, "{name}")?;
        self.written.insert(name.to_owned());
        // What has not changed keeps its date, and need not be uploaded again.
        if is_unchanged { Ok(()) } else { safe_file_write::replace(&path, contents.as_bytes()) }
    }

    /// The copies of records that the last build left.
    pub fn records(&self) -> impl Iterator<Item = PathBuf> {
        self.earlier.iter().filter(|name| name.ends_with(".txt")).map(|name| self.folder.join(name))
    }

    /// Takes down what an earlier build wrote and this one did not, such as a game now private.
    pub fn close(self) -> io::Result<()> {
        for name in self.earlier.difference(&self.written) {
            match fs::remove_file(self.folder.join(name)) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        let names: String = self.written.iter().flat_map(|name| [name, "\n"]).collect();
        safe_file_write::replace(&self.folder.join(LIST), names.as_bytes())
    }
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
