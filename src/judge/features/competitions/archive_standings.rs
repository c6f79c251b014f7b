//! The ladders and tournament standings that the archive shows.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::judge::inputs::Storage;
use crate::judge::state::{Ladder, Standings};
use crate::notation::Address;
use crate::time::Timestamp;

/// All that the archive shows. It has no address, and names only those who have said `publish`.
#[derive(Default, Serialize, Deserialize)]
pub struct Rankings {
    pub ladders: Vec<Ladder>,
    pub tournaments: Vec<Standings>,
}

impl Rankings {
    /// The name of their file in the archive.
    pub const FILE: &str = "standings.json";

    pub fn of<S: Storage>(storage: &S, now: Timestamp) -> Result<Self, S::Error> {
        let mut tournaments = storage.tournaments()?;
        tournaments.retain(|tournament| !tournament.is_private && tournament.closes().is_none());
        tournaments.sort_by_key(|tournament| Reverse(tournament.opened));
        for tournament in &mut tournaments {
            for person in tournament.entrants.iter_mut().chain([&mut tournament.organiser]) {
                if person.needs_consent && !agrees_to_be_named(person.address.as_ref(), storage)? {
                    person.name = None;
                }
            }
        }
        let mut everybody = storage.ratings()?;
        for (mailbox, ratings) in &mut everybody {
            if agrees_to_be_named(mailbox.parse().ok().as_ref(), storage)? {
                continue;
            }
            for entry in ratings.0.values_mut().filter(|entry| entry.needs_consent) {
                entry.name = None;
            }
        }
        Ok(Self {
            ladders: Ladder::all(&everybody, now),
            tournaments: tournaments.iter().map(|tournament| Standings::of(tournament, None)).collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.ladders.is_empty() && self.tournaments.is_empty()
    }
}

fn agrees_to_be_named<S: Storage>(address: Option<&Address>, storage: &S) -> Result<bool, S::Error> {
    let Some(address) = address else { return Ok(false) };
    Ok(storage.correspondent(address)?.publishes)
}
