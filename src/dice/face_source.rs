//! Where the rules get the faces of their dice: from a seed, or as thrown at a real table.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::Serialize;

use super::call::DiceCall;
use super::digest::Digest;

/// Chance, as an input to the rules.
pub trait Dice {
    /// One die of 2 to 256 sides; the face is from 1 to `sides`.
    fn roll(&mut self, sides: u16) -> u16;

    /// Says what the next dice are for. Only a real table listens.
    fn call(&mut self, _call: &dyn Fn() -> DiceCall) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Die {
    pub sides: u16,
    pub face: u16,
}

/// The faces that a seed gives.
pub struct Stream {
    cipher: ChaCha20Rng,
    word: std::array::IntoIter<u8, 4>,
}

impl Stream {
    pub fn new(seed: Digest) -> Self {
        let mut cipher = ChaCha20Rng::from_seed(seed.0);
        let word = cipher.next_u32().to_le_bytes().into_iter();
        Self { cipher, word }
    }

    /// The next byte, and the face that it gives a die of so many sides, unless it must be skipped.
    pub fn draw(&mut self, sides: u16) -> (u8, Option<u16>) {
        let byte = self.byte();
        let sides = sides.clamp(1, 256);
        // The odd bytes at the top would favour the low faces.
        (byte, (u16::from(byte) < 256 - 256 % sides).then(|| u16::from(byte) % sides + 1))
    }

    /// Whole words are drawn because the library discards the rest of a word that is drawn in part.
    fn byte(&mut self) -> u8 {
        loop {
            match self.word.next() {
                Some(byte) => return byte,
                None => self.word = self.cipher.next_u32().to_le_bytes().into_iter(),
            }
        }
    }
}

impl Dice for Stream {
    fn roll(&mut self, sides: u16) -> u16 {
        loop {
            if let (_, Some(face)) = self.draw(sides) {
                return face;
            }
        }
    }
}

/// One throw. Its seed is asked for only if a die is, so a quiet order spends no link.
pub struct LazyDice<F> {
    seed: F,
    stream: Option<Box<Stream>>,
    fallen: Vec<Die>,
}

impl<F: FnMut() -> Digest> LazyDice<F> {
    pub fn new(seed: F) -> Self {
        Self { seed, stream: None, fallen: Vec::new() }
    }

    pub fn fallen(self) -> Vec<Die> {
        self.fallen
    }
}

impl<F: FnMut() -> Digest> Dice for LazyDice<F> {
    fn roll(&mut self, sides: u16) -> u16 {
        let face = self.stream.get_or_insert_with(|| Box::new(Stream::new((self.seed)()))).roll(sides);
        self.fallen.push(Die { sides, face });
        face
    }
}

/// Faces thrown at a real table.
///
/// Applying an order cannot fail, so a face that is missing or impossible is made up. The caller
/// compares [`TableDice::fallen`] with what it gave, and discards the position if they differ.
pub struct TableDice<'a> {
    faces: &'a [u16],
    fallen: Vec<Die>,
}

impl<'a> TableDice<'a> {
    pub fn new(faces: &'a [u16]) -> Self {
        Self { faces, fallen: Vec::new() }
    }

    pub fn fallen(self) -> Vec<Die> {
        self.fallen
    }
}

impl Dice for TableDice<'_> {
    fn roll(&mut self, sides: u16) -> u16 {
        let asked = self.fallen.len();
        let face = match self.faces.get(asked) {
            Some(face) if (1..=sides).contains(face) => *face,
            Some(_) => 1,
            // Varied, or a rule that throws again on a tie would never stop.
            None => Stream::new(Digest::of(asked.to_le_bytes())).roll(sides),
        };
        self.fallen.push(Die { sides, face });
        face
    }
}
