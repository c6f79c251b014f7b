//! The judge's hash chain. Link 0 is the commitment; throw N reveals link N.

use serde::{Deserialize, Serialize};

use super::digest::Digest;

pub const CHAIN_LENGTH: u32 = 10_000;

/// Keeping every so many links spares a walk down the whole chain for each throw.
const STRIDE: u32 = 500;

/// Secret until revealed, and so not `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Chain {
    /// Links 0, `STRIDE`, 2 × `STRIDE` and so on to the last.
    #[serde(rename = "milestones")]
    checkpoints: Vec<Digest>,
}

impl Chain {
    pub fn new(last_link: Digest) -> Self {
        let mut checkpoints: Vec<_> = std::iter::successors(Some(last_link), |link| Some(walk(*link, STRIDE)))
            .take((CHAIN_LENGTH / STRIDE + 1) as usize)
            .collect();
        checkpoints.reverse();
        Self { checkpoints }
    }

    pub fn commitment(&self) -> Digest {
        self.link(0).unwrap_or_default()
    }

    /// `None` once the chain is spent.
    pub fn link(&self, n: u32) -> Option<Digest> {
        let above = n.div_ceil(STRIDE);
        let checkpoint = self.checkpoints.get(above as usize)?;
        Some(walk(*checkpoint, above * STRIDE - n))
    }
}

fn walk(from: Digest, steps: u32) -> Digest {
    (0..steps).fold(from, |link, _| link.previous_link())
}
