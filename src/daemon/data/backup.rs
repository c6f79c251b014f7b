//! A judge's database and keys as one file, and back again. The format is in `docs/recovery.md`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest as _, Sha256};

use super::{folder, keys};
use crate::daemon::clock_and_random::now;
use crate::daemon::error::Error;
use crate::store::{self, JUDGE_ID, Store, StoreError, Transaction, archive_queue, backups, outbox, restore_memos};
use crate::time::Seconds;

const FORMAT: &str = "galloper/1 backup\n";
/// The name of a signing key, which is no key of the database's. The first is the current one.
const SIGNING_KEY: &[u8] = b"/key";

/// Nothing may be committed meanwhile.
pub fn write(store: &Store, data: &Path, out: &mut dyn Write) -> Result<(), Error> {
    store.await_disk()?;
    let keys = keys::texts(data)?.into_iter().map(|text| Ok((SIGNING_KEY.to_vec(), text.into_bytes())));
    let mut sum = Sha256::new();
    out.write_all(FORMAT.as_bytes()).map_err(Error::Output)?;
    for item in keys.chain(backups::contents(store)) {
        let (name, value) = item?;
        for bytes in [format!("{} {}\n", name.len(), value.len()).into_bytes(), name, value] {
            sum.update(&bytes);
            out.write_all(&bytes).map_err(Error::Output)?;
        }
    }
    writeln!(out, "end {}", hex::encode(sum.finalize())).map_err(Error::Output)
}

/// Enough of a backup to tell whose it is.
#[derive(Default)]
pub struct Backup {
    keys: Vec<Vec<u8>>,
    first_run: Option<Vec<u8>>,
    judge: Option<Vec<u8>>,
    pub is_whole: bool,
}

impl Backup {
    /// `None` if it is no backup.
    pub fn at(path: &Path) -> io::Result<Option<Self>> {
        let mut file = BufReader::new(File::open(path)?);
        let mut backup = Self::default();
        if !is_heading(&line(&mut file)?) {
            return Ok(None);
        }
        let is_whole = read_items(&mut file, |name, value| {
            match name {
                SIGNING_KEY => backup.keys.push(value.to_vec()),
                b"first-run" => backup.first_run = Some(value.to_vec()),
                _ if name == JUDGE_ID.as_bytes() => backup.judge = Some(value.to_vec()),
                _ => {}
            }
            io::Result::Ok(())
        })?;
        Ok(Some(Self { is_whole, ..backup }))
    }

    /// A judge that began afresh may have kept the old one's keys. A backup of 0.1.0's has no ID.
    pub fn is_of_same_judge(&self, other: &Self) -> bool {
        let agree = |one: &Option<_>, other: &Option<_>| one.is_none() || other.is_none() || one == other;
        self.keys.iter().any(|key| other.keys.contains(key))
            && agree(&self.first_run, &other.first_run)
            && agree(&self.judge, &other.judge)
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with("galloper/") && line.ends_with(" backup\n")
}

/// Nothing is touched until the whole backup has been read. Gives where the old database now is, if there was one.
pub fn restore(data: &Path, backup: &Path) -> Result<Option<PathBuf>, Error> {
    let unfit = |why: &dyn std::fmt::Display| Error::Config(format!("{}:1:1: {why}", backup.display()));
    let unreadable = |error: io::Error| unfit(&format_args!("the backup cannot be read ({error})"));
    let mut file = BufReader::new(File::open(backup).map_err(unreadable)?);
    match line(&mut file).map_err(unreadable)? {
        first if first == FORMAT => {}
        first if is_heading(&first) => {
            return Err(unfit(&"this backup needs a newer galloper"));
        }
        _ => return Err(unfit(&"this is not a file made by `galloper backup`")),
    }
    let database = folder::database(data);
    // One that will not open is just what a backup is for. One that does is held, so that no judge starts meanwhile.
    let _no_compaction = folder::Lock::shared(data);
    let old = match database.is_dir().then(|| folder::retry_while_locked(|| store::open(&database))) {
        Some(Err(running @ StoreError::Locked(_))) => return Err(running.into()),
        old => old,
    };

    folder::make(data)?;
    folder::remove_leftovers(data);
    let draft = folder::Draft::new(data).map_err(StoreError::from)?;
    let store = folder::open(draft.folder.path())?;
    let texts = load(&mut file, &store)?.ok_or_else(|| unfit(&"this backup is damaged or cut short; use another"))?;
    let mut transaction = Transaction::default();
    archive_queue::add_everything(&store, &mut transaction)?;
    if let Some(Ok(old)) = &old {
        // As many as can be read.
        restore_memos::take_in(
            &store,
            &restore_memos::all(old).map_while(Result::ok).collect::<Vec<_>>(),
            &mut transaction,
        )?;
    }
    outbox::continue_serials(&store, &mut transaction)?;
    backups::mark_restored(&mut transaction);
    store.commit(transaction)?;
    keys::adopt(data, &texts)?;

    let names = (0..).map(|n| data.join(format!("db.replaced-{}", now() + Seconds(n))));
    let aside = names.into_iter().find(|name| !name.exists()).filter(|_| database.exists());
    let swap = || {
        if let Some(aside) = &aside {
            fs::rename(&database, aside)?;
        }
        fs::rename(folder::database(draft.folder.path()), &database)?;
        File::open(data)?.sync_all()
    };
    swap().map_err(StoreError::from)?;
    Ok(aside)
}

/// Gives the signing keys, if the backup is whole.
fn load(file: &mut impl BufRead, store: &Store) -> Result<Option<Vec<String>>, StoreError> {
    let mut texts = Vec::new();
    let is_whole = read_items(file, |name, value| {
        if name != SIGNING_KEY {
            return backups::load_item(store, name, value);
        }
        texts.push(String::from_utf8_lossy(value).into_owned());
        Ok(())
    })?;
    Ok(is_whole.then_some(texts))
}

/// Hands over each name and value, and says whether the backup is whole.
fn read_items<E: From<io::Error>>(
    file: &mut impl BufRead,
    mut take: impl FnMut(&[u8], &[u8]) -> Result<(), E>,
) -> Result<bool, E> {
    let mut sum = Sha256::new();
    loop {
        let heading = line(file)?;
        let lengths =
            heading.trim_end().split_once(' ').and_then(|(a, b)| a.parse::<u32>().ok().zip(b.parse::<u32>().ok()));
        let Some((name, value)) = lengths else {
            return Ok(heading == format!("end {}\n", hex::encode(sum.finalize())));
        };
        let mut item = Vec::new();
        file.take(u64::from(name) + u64::from(value)).read_to_end(&mut item)?;
        sum.update(&heading);
        sum.update(&item);
        match item.split_at_checked(name as usize) {
            Some((name, value)) => take(name, value)?,
            None => return Ok(false),
        }
    }
}

fn line(file: &mut impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    file.take(100).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).into_owned())
}
