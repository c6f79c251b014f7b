//! Ladders and tournaments. `docs/ladder.md` has their rules.
//!
//! Every decision is reckoned before it is stored, so a result counts in the transaction that ends its
//! game, whatever ended it.

mod gazette;
mod ladder;
mod rating;
mod stakes;
mod standings;
mod steward;
mod tournament;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};

pub use self::gazette::CompetitionNotice;
use self::gazette::Subject;
pub use self::ladder::{Ladder, PlayerRatings};
pub use self::rating::week_of;
pub(super) use self::stakes::Stakes;
pub use self::standings::Standings;
pub use self::tournament::Tournament;
use super::{Context, Effects, Game, Storage};
use crate::notation::{Address, GameId};

/// What a decision does to ratings and tournaments.
#[derive(Default)]
pub struct CompetitionChanges {
    /// By mailbox. One that is empty is to be deleted.
    pub cards: BTreeMap<String, PlayerRatings>,
    pub tournaments: BTreeMap<GameId, Tournament>,
    /// Somebody has agreed to be named in the archive, or has taken that back.
    pub are_names_changed: bool,
    /// Written last, so that they show all that the mail has done.
    owed: Vec<(Address, Subject)>,
}

/// All that the archive shows. It has no address, and names only those who have said `publish`.
#[derive(Default, Serialize, Deserialize)]
pub struct Rankings {
    pub ladders: Vec<Ladder>,
    pub tournaments: Vec<Standings>,
}

impl Rankings {
    /// The name of their file in the archive.
    pub const FILE: &str = "standings.json";

    pub fn of<C: Storage>(cabinet: &C, now: u64) -> Result<Self, C::Error> {
        let mut tournaments = cabinet.tournaments()?;
        tournaments.retain(|tournament| !tournament.is_private && tournament.closes().is_none());
        tournaments.sort_by_key(|tournament| std::cmp::Reverse(tournament.opened));
        let agrees = |address: Option<Address>| -> Result<bool, C::Error> {
            address.map_or(Ok(false), |address| Ok(cabinet.correspondent(&address)?.publishes))
        };
        let people = tournaments.iter_mut().flat_map(|it| it.entrants.iter_mut().chain([&mut it.organiser]));
        for person in people.filter(|person| person.needs_consent) {
            if !agrees(person.address.clone())? {
                person.name = None;
            }
        }
        let mut cards = cabinet.cards()?;
        for (mailbox, card) in &mut cards {
            if !agrees(mailbox.parse().ok())? {
                card.0.values_mut().filter(|place| place.needs_consent).for_each(|place| place.name = None);
            }
        }
        Ok(Self {
            ladders: Ladder::all(&cards, now),
            tournaments: tournaments.iter().map(|tournament| Standings::of(tournament, None)).collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.ladders.is_empty() && self.tournaments.is_empty()
    }
}

impl Context<'_> {
    /// Counts each game that has just ended, and writes the letters about ladders and tournaments.
    pub fn reckon<C: Storage>(&self, decision: &mut Effects, cabinet: &C) -> Result<(), C::Error> {
        for index in 0..decision.games.len() {
            let touched = &decision.games[index];
            if touched.is_changed && touched.game.ledger.is_finished() {
                self.count(decision, index, cabinet)?;
            }
        }
        self.publish(decision, cabinet)
    }
}

impl CompetitionChanges {
    /// A player has moved to another address.
    pub(super) fn follow<C: Storage>(&mut self, old: &Address, new: &Address, cabinet: &C) -> Result<(), C::Error> {
        let card = std::mem::take(self.card(old, cabinet)?);
        self.card(new, cabinet)?.absorb(card);
        self.readdress(old, Some(new), cabinet)
    }

    /// If `old` is a tournament's game, `new` is played in its place.
    pub(super) fn pair_afresh<C: Storage>(
        &mut self,
        old: &mut Game,
        new: &mut Game,
        cabinet: &C,
    ) -> Result<(), C::Error> {
        new.private.stakes.tournament = old.private.stakes.tournament.take();
        let Some(id) = &new.private.stakes.tournament else { return Ok(()) };
        if let Some(mut tournament) = self.tournament(id, cabinet)? {
            tournament.pairing_of(old.id()).into_iter().for_each(|pairing| pairing.game = new.id().clone());
            self.keep(tournament);
        }
        Ok(())
    }

    /// His ratings go, and his place in a tournament is left without an address.
    pub(super) fn forget<C: Storage>(&mut self, gone: &Address, cabinet: &C) -> Result<(), C::Error> {
        std::mem::take(self.card(gone, cabinet)?);
        self.readdress(gone, None, cabinet)
    }

    fn readdress<C: Storage>(&mut self, old: &Address, new: Option<&Address>, cabinet: &C) -> Result<(), C::Error> {
        for mut tournament in self.all_tournaments(cabinet)? {
            if tournament.concerns(old) {
                tournament.readdress(old, new);
                self.keep(tournament);
            }
        }
        Ok(())
    }

    /// One that is about to be changed.
    fn card<C: Storage>(&mut self, address: &Address, cabinet: &C) -> Result<&mut PlayerRatings, C::Error> {
        Ok(match self.cards.entry(address.mailbox()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(cabinet.card(address)?),
        })
    }

    /// A copy, which changes nothing until it is kept.
    fn tournament<C: Storage>(&self, id: &GameId, cabinet: &C) -> Result<Option<Tournament>, C::Error> {
        self.tournaments.get(id).map_or_else(|| cabinet.tournament(id), |changed| Ok(Some(changed.clone())))
    }

    /// The newest first.
    fn all_tournaments<C: Storage>(&self, cabinet: &C) -> Result<Vec<Tournament>, C::Error> {
        let mut all = cabinet.tournaments()?;
        all.retain(|stored| !self.tournaments.contains_key(&stored.id));
        all.extend(self.tournaments.values().filter(|changed| !changed.is_cancelled()).cloned());
        all.sort_by_key(|tournament| std::cmp::Reverse(tournament.opened));
        Ok(all)
    }

    pub(super) fn follow_the_leap<C: Storage>(&mut self, leap: super::ClockJump, cabinet: &C) -> Result<(), C::Error> {
        for mut tournament in cabinet.tournaments()? {
            if let tournament::Stage::Entering { closes } = &mut tournament.stage {
                *closes = leap.future(*closes, steward::DAYS_FOR_ENTRIES * super::correspondent::DAY);
                self.keep(tournament);
            }
        }
        Ok(())
    }

    fn keep(&mut self, tournament: Tournament) {
        self.tournaments.insert(tournament.id.clone(), tournament);
    }
}
