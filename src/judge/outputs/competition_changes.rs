//! The changes to ratings and tournaments that are to be stored, and reading those as they will then stand.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::mem;

use super::competition_notice::{CompetitionSubject, TournamentEvent};
use crate::judge::inputs::Storage;
use crate::judge::state::{PlayerRatings, Tournament};
use crate::notation::{Address, GameId};

#[derive(Default)]
pub struct CompetitionChanges {
    /// By mailbox. One that is empty is to be deleted.
    pub ratings: BTreeMap<String, PlayerRatings>,
    pub tournaments: BTreeMap<GameId, Tournament>,
    /// Somebody has agreed to be named in the archive, or has taken that back.
    pub are_names_changed: bool,
    /// Notices that are written last, so that they show all that the mail has done.
    pub(in crate::judge) queued: Vec<(Address, CompetitionSubject)>,
}

impl CompetitionChanges {
    /// His ratings, which are about to be changed.
    pub(in crate::judge) fn ratings_mut<S: Storage>(
        &mut self,
        address: &Address,
        storage: &S,
    ) -> Result<&mut PlayerRatings, S::Error> {
        Ok(match self.ratings.entry(address.mailbox()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(storage.card(address)?),
        })
    }

    /// A copy, which changes nothing until it is saved.
    pub(in crate::judge) fn tournament<S: Storage>(
        &self,
        id: &GameId,
        storage: &S,
    ) -> Result<Option<Tournament>, S::Error> {
        match self.tournaments.get(id) {
            Some(changed) => Ok(Some(changed.clone())),
            None => storage.tournament(id),
        }
    }

    /// The newest first.
    pub(in crate::judge) fn all_tournaments<S: Storage>(&self, storage: &S) -> Result<Vec<Tournament>, S::Error> {
        let mut all = storage.tournaments()?;
        all.retain(|stored| !self.tournaments.contains_key(&stored.id));
        all.extend(self.tournaments.values().filter(|changed| !changed.is_cancelled()).cloned());
        all.sort_by_key(|tournament| std::cmp::Reverse(tournament.opened));
        Ok(all)
    }

    pub(in crate::judge) fn save(&mut self, tournament: Tournament) {
        self.tournaments.insert(tournament.id.clone(), tournament);
    }

    pub(in crate::judge) fn tell(&mut self, to: &Address, subject: CompetitionSubject) {
        self.queued.push((to.clone(), subject));
    }

    /// Tells its entrants and its organiser.
    pub(in crate::judge) fn announce(&mut self, tournament: &Tournament, event: TournamentEvent) {
        for reader in tournament.readers() {
            self.tell(reader, CompetitionSubject::Tournament(tournament.id.clone(), event));
        }
    }

    /// A player has moved to another address.
    pub(in crate::judge) fn move_player<S: Storage>(
        &mut self,
        old: &Address,
        new: &Address,
        storage: &S,
    ) -> Result<(), S::Error> {
        let ratings = mem::take(self.ratings_mut(old, storage)?);
        self.ratings_mut(new, storage)?.absorb(ratings);
        self.readdress(old, Some(new), storage)
    }

    /// His ratings go, and his place in a tournament is left without an address.
    pub(in crate::judge) fn forget_player<S: Storage>(&mut self, gone: &Address, storage: &S) -> Result<(), S::Error> {
        *self.ratings_mut(gone, storage)? = PlayerRatings::default();
        self.readdress(gone, None, storage)
    }

    fn readdress<S: Storage>(&mut self, old: &Address, new: Option<&Address>, storage: &S) -> Result<(), S::Error> {
        for mut tournament in self.all_tournaments(storage)? {
            if tournament.concerns(old) {
                tournament.readdress(old, new);
                self.save(tournament);
            }
        }
        Ok(())
    }
}
