//! A file of a real table must account for every throw: with no seed, a forgotten one would fall differently on
//! every run.

use crate::dice::Die;
use crate::notation::Diagnostic;
use crate::orders_file::played_game::Provenance;
use crate::reason::{Reason, reason};

#[derive(Default)]
pub struct EveryFace {
    /// Where a file with no `Seed:` first had dice thrown for it, in case it turns out to be of a real table.
    pub first_missing: Option<Box<Diagnostic>>,
}

impl EveryFace {
    /// For an order whose dice came from the seed.
    pub fn note_seeded(&mut self, provenance: &Provenance, missing: impl FnOnce() -> Box<Diagnostic>) {
        if provenance.seed_is_fresh && self.first_missing.is_none() {
            self.first_missing = Some(missing());
        }
    }

    pub fn check(&mut self, provenance: &Provenance) -> Result<(), Box<Diagnostic>> {
        self.first_missing.take_if(|_| provenance.by_hand).map_or(Ok(()), Err)
    }
}

/// For a roll in a free game, which says for itself what its dice are.
pub fn check_faces(faces: &[u16], fallen: &[Die]) -> Result<(), Reason> {
    match faces.iter().zip(fallen).find(|(face, die)| **face != die.face) {
        Some((face, die)) => Err(reason!("file.no_such_face", at = face.to_string(), sides = die.sides)),
        None if faces.len() < fallen.len() => Err(reason!("file.too_few_faces", given = faces.len())),
        None if faces.len() > fallen.len() => {
            Err(reason!("file.too_many_faces", given = faces.len(), needed = fallen.len()))
        }
        None => Ok(()),
    }
}
