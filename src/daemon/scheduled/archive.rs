//! Keeps the archive folder up to date with the published records and the standings.

use std::{fs, io};

use serde_json::json;

use crate::daemon::handler::skip_damaged::{skip_damaged, undamaged_game};
use crate::daemon::handler::state::MailHandler;
use crate::judge::{Rankings, week_of};
use crate::store::{StoreError, Transaction, archive_queue, atomic_file, competitions, games};
use crate::time::Timestamp;

pub fn file_finished_games(handler: &MailHandler) -> Result<(), StoreError> {
    // `galloper archive` takes the folder, if it is there, to have all that is published.
    if !handler.archive.exists() {
        let mut transaction = Transaction::default();
        archive_queue::add_everything(&handler.store, &mut transaction)?;
        handler.store.commit(transaction)?;
        fs::create_dir_all(&handler.archive)?;
    }
    for id in archive_queue::list(&handler.store)? {
        // A game that is damaged is left as it was filed.
        if let Some(game) = undamaged_game(handler, &id)? {
            write_to_archive(
                handler,
                &format!("{id}.txt"),
                games::record(&handler.store, &id)?.filter(|_| game.is_published()),
            )?;
        }
        let mut transaction = Transaction::default();
        archive_queue::remove(&mut transaction, &id);
        handler.store.commit(transaction)?;
    }
    Ok(())
}

/// After each result, and each week besides, since deviations grow.
pub fn file_standings(handler: &MailHandler, now: Timestamp) -> Result<(), StoreError> {
    if !competitions::are_standings_stale(&handler.store, week_of(now))? {
        return Ok(());
    }
    if let Some(rankings) = skip_damaged(Rankings::of(&handler.store, now))? {
        write_to_archive(handler, Rankings::FILE, (!rankings.is_empty()).then(|| format!("{:#}\n", json!(rankings))))?;
    }
    let mut transaction = Transaction::default();
    competitions::standings_filed(&mut transaction, week_of(now));
    handler.store.commit(transaction)
}

/// Puts a file in the archive, or with no text takes it out.
fn write_to_archive(handler: &MailHandler, name: &str, text: Option<String>) -> io::Result<()> {
    let path = handler.archive.join(name);
    let filed = match text {
        // The site goes by its date.
        Some(text) if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) => Ok(()),
        Some(text) => atomic_file::write(&path, text.as_bytes()),
        None => match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        },
    };
    filed.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}
