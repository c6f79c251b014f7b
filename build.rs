//! Tells cargo about the templates, and names this build's game snapshots.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    // `include_dir!` cannot say which files it read.
    println!("cargo::rerun-if-changed=templates");

    let mut hasher = DefaultHasher::new();
    // A snapshot's shape and meaning may come from anywhere, so any change to the source retires old snapshots.
    println!("cargo::rerun-if-changed=src");
    hash(Path::new("src"), &mut hasher)?;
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
