//! What the office does when no mail is waiting: holds after a restore, deadlines, and the archive.

use std::time::Duration;
use std::{fs, io};

use super::office::MailHandler;
use crate::judge::{Effects, Game, Memo, Notice, Outages};
use crate::notation::{Address, GameId};
use crate::store::{Shelf, Shift, State, StoreError, Timeline, Transaction, atomic_file};

/// Their letters are in memory until they are committed.
pub(super) const HOLDS_IN_A_COMMIT: usize = 50;
/// No deadline is acted on for so long after a mail is found that could be anybody's.
const AFTER_LOST_MAIL: u64 = 24 * 60 * 60;

impl MailHandler {
    /// Says how soon to call again.
    pub fn tend(&self, now: u64) -> Result<Duration, StoreError> {
        self.hold_if_restored(now)?;
        self.recall_lost_memos(now)?;
        let rest = match self.store.timeline()?.and_then(|line| line.doubt) {
            Some(doubt) => Duration::from_secs(doubt.until.saturating_sub(now).max(1)),
            // The mailbox is looked at again within a minute.
            None if self.is_junk_unread => Duration::MAX,
            None => {
                let closing = self.close_entries(now)?;
                if let Some(decision) = self.desk(now).lapse_seeks(&self.store)? {
                    self.carry_out(decision, now)?;
                }
                self.expire(now)?.min(closing)
            }
        };
        self.file_finished_games()?;
        self.file_standings(now)?;
        Ok(rest)
    }

    /// Carries out the timeline's shift, if it has one. After a crash it goes on from the last game that was stored.
    pub(super) fn follow_the_leap(&self, line: &mut Timeline) -> Result<(), StoreError> {
        let Some(Shift { leap, last_done }) = line.shift.clone() else { return Ok(()) };
        tracing::warn!(
            "the judge's time has been set by {} s; every player keeps the time that he had",
            leap.to.cast_signed() - leap.from.cast_signed()
        );
        let desk = self.desk(leap.to);
        let mut transaction = Transaction::default();
        let mut games = 0;
        for found in self.store.states() {
            let (id, state) = found?;
            let is_to_follow =
                state != State::Finished && last_done.as_ref().is_none_or(|done| id.as_str() > done.as_str());
            if is_to_follow && let Some(game) = self.sound_game(&id)? {
                transaction.decision(&desk.follow(leap, game))?;
                games += 1;
                if games % HOLDS_IN_A_COMMIT == 0 {
                    line.shift = Some(Shift { leap, last_done: Some(id) });
                    transaction.timeline(line)?;
                    self.store.commit(std::mem::take(&mut transaction))?;
                }
            }
        }
        transaction.decision(&past_damage(desk.follow_with_the_rest(leap, &self.store))?.unwrap_or_default())?;
        for parcel in self.store.outbox() {
            let mut parcel = parcel?;
            parcel.written = leap.past(parcel.written);
            if let Some(setback) = &mut parcel.setback {
                setback.since = leap.past(setback.since);
            }
            transaction.post(parcel, Vec::new());
        }
        for mut docket in self.store.dockets()? {
            docket.at = leap.past(docket.at);
            transaction.docket(&docket)?;
        }
        line.shift = None;
        transaction.timeline(line)?;
        self.store.commit(transaction)
    }

    /// Called once the mailbox has given back all that it can.
    pub fn hold_if_restored(&self, now: u64) -> Result<(), StoreError> {
        if !self.store.is_restored()? {
            return Ok(());
        }
        for id in self.store.busy_games()? {
            self.think_again(&id, Effects::untold, now)?;
        }
        self.recall_lost_memos(now)?;
        let mut transaction = Transaction::default();
        let mut games = 0;
        for found in self.store.states() {
            let (id, state) = found?;
            if state != State::Finished
                && let Some(game) = self.sound_game(&id)?
            {
                self.enact(&mut self.desk(now).hold(game), None, &mut transaction, now)?;
                games += 1;
                // After a crash here they are held and told again, which does no harm.
                if games % HOLDS_IN_A_COMMIT == 0 {
                    self.store.commit(std::mem::take(&mut transaction))?;
                }
            }
        }
        transaction.games_are_held();
        tracing::warn!(
            games,
            "the database is from a backup, so its games are on hold until their players resume them"
        );
        self.store.commit(transaction)
    }

    /// Does again what was done after the backup was made, and has left no mail to replay.
    fn recall_lost_memos(&self, now: u64) -> Result<(), StoreError> {
        let memos = self.store.lost_memos()?;
        let people = if memos.is_empty() { Vec::new() } else { self.store.people()? };
        for (name, memo) in &memos {
            let mut decision = past_damage(self.desk(now).recall(memo, &people, &self.store))?.unwrap_or_default();
            let is_forgotten = |to: &Address| memos.iter().any(|(_, memo)| memo.forgets(to));
            decision.notices.retain(|notice| !matches!(notice, Notice::ToReader { to, .. } if is_forgotten(to)));
            if let Memo::Invited { game, .. } = memo
                && self.store.record(game)?.is_none()
            {
                self.unfile_lost_game(game)?;
            }
            let mut transaction = Transaction::default();
            transaction.discard(name);
            self.enact(&mut decision, None, &mut transaction, now)?;
            self.store.commit(transaction)?;
        }
        Ok(())
    }

    /// Its players could no longer withdraw it. The record is kept for the operator.
    fn unfile_lost_game(&self, id: &GameId) -> io::Result<()> {
        let name = format!("{id}.txt");
        let lost = self.data.join("lost");
        if self.archive.join(&name).exists() {
            fs::create_dir_all(&lost)?;
            fs::rename(self.archive.join(&name), lost.join(&name))?;
        }
        Ok(())
    }

    fn expire(&self, now: u64) -> Result<Duration, StoreError> {
        let mut hindrances = None;
        while let Some((time, id, note)) = self.store.first_due()? {
            if time > now {
                return Ok(Duration::from_secs(time - now));
            }
            let hindrances = match &mut hindrances {
                Some(known) => known,
                unknown => unknown.insert(self.hindrances(now)?),
            };
            if let Some(until) = hindrances.lost_mail.map(|came| came + AFTER_LOST_MAIL).filter(|until| *until > now) {
                return Ok(Duration::from_secs(until - now));
            }
            let decision = self.sound_game(&id)?.map(|game| self.desk(now).expire(game, hindrances));
            let mut transaction = Transaction::default();
            transaction.discard(&note);
            let answers = self.enact(&mut decision.unwrap_or_default(), None, &mut transaction, now)?;
            if !answers.is_empty() {
                tracing::info!(game = %id, %answers, "wrote to a game's players unasked");
            }
            self.store.commit(transaction)?;
        }
        Ok(Duration::MAX)
    }

    /// As they stand before this round's letters are written, for those have yet to be tried.
    fn hindrances(&self, now: u64) -> Result<Outages, StoreError> {
        let mut hindrances = Outages::default();
        for parcel in self.store.outbox() {
            let parcel = parcel?;
            if parcel.written != now && !self.store.is_balking(&parcel.to)? {
                hindrances.unsent.insert(parcel.to);
            }
        }
        for docket in self.store.dockets()?.iter().filter(|docket| docket.shelf == Shelf::Aside) {
            hindrances.unjudged.extend(docket.tokens());
            if docket.place.is_some() && docket.address.is_none() {
                hindrances.lost_mail = hindrances.lost_mail.max(Some(docket.at.min(now)));
            }
        }
        Ok(hindrances)
    }

    pub fn file_finished_games(&self) -> Result<(), StoreError> {
        // `galloper archive` takes the folder, if it is there, to have all that is published.
        if !self.archive.exists() {
            let mut transaction = Transaction::default();
            self.store.file_everything_again(&mut transaction)?;
            self.store.commit(transaction)?;
            fs::create_dir_all(&self.archive)?;
        }
        for id in self.store.unfiled()? {
            // A game that is damaged is left as it was filed.
            if let Some(game) = self.sound_game(&id)? {
                self.file(&format!("{id}.txt"), self.store.record(&id)?.filter(|_| game.is_published()))?;
            }
            let mut transaction = Transaction::default();
            transaction.filed(&id);
            self.store.commit(transaction)?;
        }
        Ok(())
    }

    /// Puts a file in the archive, or with no text takes it out.
    pub(super) fn file(&self, name: &str, text: Option<String>) -> io::Result<()> {
        let path = self.archive.join(name);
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

    /// One damaged game must not stop the rest.
    pub(super) fn sound_game(&self, id: &GameId) -> Result<Option<Game>, StoreError> {
        Ok(past_damage(self.store.game(id))?.flatten())
    }
}

/// Logs damage to one thing, so that the others are still attended to.
pub(super) fn past_damage<T>(outcome: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
    match outcome {
        Err(damage @ StoreError::Damaged(_)) => {
            tracing::error!("{damage}");
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}
