//! Tells cargo about the templates, and names this build's game snapshots.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// A snapshot's shape and meaning come from these, so any change to them must retire old snapshots.
const SNAPSHOT_SOURCES: [&str; 4] = ["src/dice", "src/notation", "src/rules", "src/record"];

fn main() -> io::Result<()> {
    // `include_dir!` cannot say which files it read.
    println!("cargo::rerun-if-changed=templates");

    let mut hasher = DefaultHasher::new();
    for folder in SNAPSHOT_SOURCES {
        println!("cargo::rerun-if-changed={folder}");
        hash(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=GALLOPER_SOURCES={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash(path, hasher))
}
