//! One throw worked out hash by hash and byte by byte, for a player who disputes it.

use serde::Serialize;

use crate::dice::{Digest, Stream, seed_derivation};
use crate::record::ledger::Round;
use crate::record::step::{Proof, Throw};

#[derive(Serialize)]
pub struct ThrowTrace {
    /// Counted through the whole game.
    pub number: usize,
    id: String,
    commitments: Vec<Digest>,
    salts: Vec<Digest>,
    throw: Throw,
    proof: Proof,
    seed: Digest,
    bytes: Vec<Draw>,
}

#[derive(Serialize)]
struct Draw {
    byte: u8,
    sides: u16,
    /// `None` if the byte is skipped.
    face: Option<u16>,
}

impl ThrowTrace {
    pub(super) fn new(number: usize, round: &Round, throw: Throw, proof: Proof) -> Self {
        let seed = seed_derivation::throw(proof.genesis, throw.n, &throw.links);
        let mut stream = Stream::new(seed);
        let mut bytes = Vec::new();
        for die in &throw.dice {
            loop {
                let (byte, face) = stream.draw(die.sides);
                bytes.push(Draw { byte, sides: die.sides, face });
                if face.is_some() {
                    break;
                }
            }
        }
        Self {
            number,
            id: round.id.clone(),
            commitments: round.commitments(),
            salts: round.known_salts(),
            throw,
            proof,
            seed,
            bytes,
        }
    }
}
