//! Checking one throw.

use super::error::Error;
use crate::dice::{self, Dice, Digest, Stream, seed_derivation};

/// One die as it fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Die {
    /// From 2 to 256.
    pub sides: u16,
    /// From 1 to `sides`.
    pub face: u16,
}

impl Die {
    pub(super) fn of(die: dice::Die) -> Self {
        Self { sides: die.sides, face: die.face }
    }
}

/// A throw with its proof, as a letter or a record gives it. Each hash is 64 hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Throw {
    /// From 1, and from 1 again if the chains are renewed.
    pub number: u32,
    /// The hash that was fixed before the first throw.
    pub genesis: String,
    /// The judge's link, and with sealed dice each player's after it.
    pub links: Vec<String>,
    /// The links of the throw before, or for the first throw the commitments.
    pub previous_links: Vec<String>,
    /// In the order that they were thrown.
    pub dice: Vec<Die>,
}

impl Throw {
    /// Checks that each link hashes to the one before it, and that the links give these faces. Only an audit can
    /// tell whether the rules called for just these dice.
    ///
    /// ```
    /// let record = std::fs::read_to_string("archive/naval/record.txt")?;
    /// let mut throw = galloper::audit(&record, None)?.throws.remove(0);
    /// throw.verify()?;
    ///
    /// throw.dice[0].face = throw.dice[0].face % throw.dice[0].sides + 1;
    /// assert!(matches!(throw.verify(), Err(galloper::Error::FalseFaces { .. })));
    ///
    /// throw.dice.clear();
    /// assert!(matches!(throw.verify(), Err(galloper::Error::NotAThrow(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify(&self) -> Result<(), Error> {
        if self.dice.is_empty() || self.dice.iter().any(|die| !(2..=256).contains(&die.sides)) {
            return Err(Error::NotAThrow(self.number));
        }
        let genesis = hash(&self.genesis)?;
        let links = hashes(&self.links)?;
        let previous = hashes(&self.previous_links)?;
        if links.is_empty() || !links.iter().map(|link| link.previous_link()).eq(previous) {
            return Err(Error::FalseLink(self.number));
        }
        let mut stream = Stream::new(seed_derivation::throw(genesis, self.number, &links));
        let expected: Vec<u16> = self.dice.iter().map(|die| stream.roll(die.sides)).collect();
        if self.dice.iter().map(|die| &die.face).eq(&expected) {
            Ok(())
        } else {
            Err(Error::FalseFaces { number: self.number, expected })
        }
    }
}

fn hash(text: &str) -> Result<Digest, Error> {
    text.parse().map_err(|_| Error::NotAHash(text.to_owned()))
}

fn hashes(texts: &[String]) -> Result<Vec<Digest>, Error> {
    texts.iter().map(|text| hash(text)).collect()
}
