//! A round robin: who is in it, and who plays whom.

use serde::{Deserialize, Serialize};

use super::rating::Score;
use crate::dice::Digest;
use crate::notation::{Address, GameId, TournamentFormat};
use crate::time::{Seconds, Timestamp};

pub const TIME_FOR_ENTRIES: Seconds = Seconds::days(14);

#[derive(Clone, Serialize, Deserialize)]
pub struct Tournament {
    pub id: GameId,
    #[serde(rename = "programme")]
    pub format: TournamentFormat,
    /// Left out of the list and the archive.
    pub is_private: bool,
    pub opened: Timestamp,
    pub organiser: Participant,
    pub entrants: Vec<Participant>,
    pub stage: TournamentStage,
}

/// Blank for somebody who has been forgotten.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Participant {
    pub address: Option<Address>,
    pub name: Option<String>,
    /// To be named in the archive. Those whom 0.1.0 named there stay named.
    #[serde(default)]
    pub needs_consent: bool,
}

impl Participant {
    pub fn is(&self, address: &Address) -> bool {
        self.address.as_ref().is_some_and(|own| own.same_mailbox(address))
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TournamentStage {
    Entering {
        closes: Timestamp,
    },
    Begun(Vec<Pairing>),
    /// Its entrants are told, and then it is deleted.
    Cancelled,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pairing {
    pub game: GameId,
    /// Two of the entrants, in the order of the game's sides.
    pub players: [usize; 2],
    pub scores: Option<[Score; 2]>,
}

impl Tournament {
    /// When its entries close, if it is taking any.
    pub fn closes(&self) -> Option<Timestamp> {
        if let TournamentStage::Entering { closes } = self.stage { Some(closes) } else { None }
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self.stage, TournamentStage::Cancelled)
    }

    pub fn is_finished(&self) -> bool {
        matches!(&self.stage, TournamentStage::Begun(games) if games.iter().all(|game| game.scores.is_some()))
    }

    pub fn pairings(&self) -> &[Pairing] {
        if let TournamentStage::Begun(pairings) = &self.stage { pairings } else { &[] }
    }

    pub fn has_entered(&self, address: &Address) -> bool {
        self.entrants.iter().any(|entrant| entrant.is(address))
    }

    pub fn concerns(&self, address: &Address) -> bool {
        self.has_entered(address) || self.organiser.is(address)
    }

    /// The entrants, and the organiser if he is not one.
    pub fn readers(&self) -> impl Iterator<Item = &Address> {
        let organiser = self.organiser.address.as_ref().filter(|address| !self.has_entered(address));
        self.entrants.iter().filter_map(|entrant| entrant.address.as_ref()).chain(organiser)
    }

    /// With no `new` address he is forgotten, though his results stand.
    pub fn readdress(&mut self, old: &Address, new: Option<&Address>) {
        let loses_place = new.is_none_or(|new| !new.same_mailbox(old) && self.has_entered(new));
        if self.closes().is_some() && loses_place {
            self.entrants.retain(|entrant| !entrant.is(old));
        }
        for person in self.entrants.iter_mut().chain([&mut self.organiser]).filter(|person| person.is(old)) {
            person.address = new.cloned();
            if new.is_none() {
                person.name = None;
            }
        }
    }

    /// Numbers the entrants by lot, and gives every game's pair. Nobody has one side more than once
    /// oftener than the other.
    pub fn draw(&mut self, lot: Digest) -> Vec<[usize; 2]> {
        self.entrants.sort_by_cached_key(|entrant| Digest::of_text(format_args!("{lot} {:?}", entrant.address)).0);
        let field = self.entrants.len();
        let mut pairs = Vec::new();
        for a in 0..field {
            for b in a + 1..field {
                pairs.push(if (a + b) % 2 == 1 { [a, b] } else { [b, a] });
            }
        }
        if self.format.is_twice {
            let return_games: Vec<_> = pairs.iter().map(|&[a, b]| [b, a]).collect();
            pairs.extend(return_games);
        }
        pairs
    }

    pub fn pairing_of(&mut self, game: &GameId) -> Option<&mut Pairing> {
        let TournamentStage::Begun(pairings) = &mut self.stage else { return None };
        pairings.iter_mut().find(|pairing| pairing.game == *game)
    }
}
