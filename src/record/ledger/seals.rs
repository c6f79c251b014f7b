//! The seals of a turn that has not yet been opened.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::reason::{Reason, reason};
use crate::rules::Seat;

/// For each seat in a turn, so that changes cannot swell a record.
const MOST_CHANGES: usize = 20;

/// In the order in which they were entered. A seat's later one takes the place of its earlier.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seals(Vec<(Seat, Digest)>);

impl Seals {
    pub fn has(&self, seat: Seat) -> bool {
        self.0.iter().any(|(sealer, _)| *sealer == seat)
    }

    pub fn add(&mut self, seat: Seat, hash: Digest) -> Result<(), Reason> {
        if self.0.iter().filter(|(sealer, _)| *sealer == seat).count() > MOST_CHANGES {
            return Err(reason!("table.too_many_changes", most = MOST_CHANGES));
        }
        self.0.push((seat, hash));
        Ok(())
    }

    /// The one that stands for each seat, in seat order.
    pub fn standing(&self) -> Vec<(Seat, Digest)> {
        self.0.iter().copied().collect::<BTreeMap<_, _>>().into_iter().collect()
    }
}
