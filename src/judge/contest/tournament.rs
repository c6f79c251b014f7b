//! A round robin: who is in it, and who plays whom.

use serde::{Deserialize, Serialize};

use super::rating::Score;
use crate::dice::Digest;
use crate::notation::{Address, GameId, TournamentFormat};

/// Stored as it stands, so a field that is added needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tournament {
    pub id: GameId,
    pub(super) programme: TournamentFormat,
    /// Left out of the list and the archive.
    pub(super) is_private: bool,
    /// Seconds since 1970.
    pub(super) opened: u64,
    pub(super) organiser: Person,
    pub(super) entrants: Vec<Person>,
    pub(super) stage: Stage,
}

/// Blank for somebody who has been forgotten.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Person {
    pub address: Option<Address>,
    pub name: Option<String>,
    /// To be named in the archive. Those whom 0.1.0 named there stay named.
    #[serde(default)]
    pub needs_consent: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    Entering {
        closes: u64,
    },
    Begun(Vec<Pairing>),
    /// Its entrants are told, and then it is deleted.
    Cancelled,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pairing {
    pub game: GameId,
    /// Two of the entrants, in the order of the game's sides.
    pub players: [usize; 2],
    pub scores: Option<[Score; 2]>,
}

impl Person {
    pub fn is(&self, address: &Address) -> bool {
        self.address.as_ref().is_some_and(|own| own.same_mailbox(address))
    }
}

impl Tournament {
    /// When its entries close, if it is taking any.
    pub fn closes(&self) -> Option<u64> {
        if let Stage::Entering { closes } = self.stage { Some(closes) } else { None }
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self.stage, Stage::Cancelled)
    }

    pub(super) fn is_finished(&self) -> bool {
        matches!(&self.stage, Stage::Begun(games) if games.iter().all(|game| game.scores.is_some()))
    }

    pub(super) fn pairings(&self) -> &[Pairing] {
        if let Stage::Begun(pairings) = &self.stage { pairings } else { &[] }
    }

    pub(super) fn has_entered(&self, address: &Address) -> bool {
        self.entrants.iter().any(|entrant| entrant.is(address))
    }

    pub(super) fn concerns(&self, address: &Address) -> bool {
        self.has_entered(address) || self.organiser.is(address)
    }

    /// The entrants, and the organiser if he is not one.
    pub(super) fn readers(&self) -> impl Iterator<Item = &Address> {
        let organiser = self.organiser.address.as_ref().filter(|address| !self.has_entered(address));
        self.entrants.iter().filter_map(|entrant| entrant.address.as_ref()).chain(organiser)
    }

    /// With no `new` address he is forgotten, though his results stand.
    pub(super) fn readdress(&mut self, old: &Address, new: Option<&Address>) {
        if self.closes().is_some() && new.is_none_or(|new| !new.same_mailbox(old) && self.has_entered(new)) {
            self.entrants.retain(|entrant| !entrant.is(old));
        }
        for person in self.entrants.iter_mut().chain([&mut self.organiser]).filter(|person| person.is(old)) {
            (person.address, person.name) = (new.cloned(), person.name.take().filter(|_| new.is_some()));
        }
    }

    /// Numbers the entrants by lot, and gives every game's pair. Nobody has one side more than once
    /// oftener than the other.
    pub(super) fn draw(&mut self, lot: Digest) -> Vec<[usize; 2]> {
        self.entrants.sort_by_cached_key(|entrant| Digest::of_text(format_args!("{lot} {:?}", entrant.address)).0);
        let field = self.entrants.len();
        let pairs =
            (0..field).flat_map(|a| (a + 1..field).map(move |b| if (a + b) % 2 == 1 { [a, b] } else { [b, a] }));
        let returns = pairs.clone().filter(|_| self.programme.is_twice).map(|[a, b]| [b, a]);
        pairs.chain(returns).collect()
    }

    pub(super) fn pairing_of(&mut self, game: &GameId) -> Option<&mut Pairing> {
        let Stage::Begun(pairings) = &mut self.stage else { return None };
        pairings.iter_mut().find(|pairing| pairing.game == *game)
    }
}
