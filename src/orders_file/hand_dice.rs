//! Holds the faces in an order's brackets against the dice that it needed.
//!
//! A file of a real table must give every face: with no seed, a forgotten one would fall differently on every run.

use super::played_game::Provenance;
use crate::dice::Die;
use crate::notation::Diagnostic;
use crate::reason::{Reason, reason};

#[derive(Default)]
pub struct HandDice {
    /// Where a file with no `Seed:` first had dice thrown for it, in case it turns out to be of a real table.
    pub first_missing: Option<Box<Diagnostic>>,
}

impl HandDice {
    /// `given` is the order's brackets, and the faces in them.
    pub fn check(
        &mut self,
        text: &str,
        order: &str,
        given: Option<(&str, Vec<u16>)>,
        fallen: &[Die],
        provenance: &Provenance,
    ) -> Result<(), Box<Diagnostic>> {
        if let Some((brackets, faces)) = given {
            check_faces(&faces, fallen).map_err(|reason| Diagnostic::at(text, brackets, reason))?;
        } else if provenance.seed_is_fresh && !fallen.is_empty() && self.first_missing.is_none() {
            self.first_missing = Some(Diagnostic::at(text, order, reason!("file.no_faces", needed = fallen.len())));
        }
        if provenance.by_hand
            && let Some(missing) = self.first_missing.take()
        {
            return Err(missing);
        }
        Ok(())
    }
}

fn check_faces(faces: &[u16], fallen: &[Die]) -> Result<(), Reason> {
    match faces.iter().zip(fallen).find(|(face, die)| **face != die.face) {
        Some((face, die)) => Err(reason!("file.no_such_face", at = face.to_string(), sides = die.sides)),
        None if faces.len() < fallen.len() => Err(reason!("file.too_few_faces", given = faces.len())),
        None if faces.len() > fallen.len() => {
            Err(reason!("file.too_many_faces", given = faces.len(), needed = fallen.len()))
        }
        None => Ok(()),
    }
}
