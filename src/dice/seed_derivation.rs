//! From commitments, salts and links to the seed of one throw.

use std::fmt;

use super::digest::Digest;

/// Names the scheme in every hash, and the record's format on its first line.
pub const SCHEME: &str = "galloper/1";

pub fn genesis(game: &str, commitments: &[Digest], salts: &[Digest]) -> Digest {
    Digest::of_text(format_args!("{SCHEME} genesis {game}{}{}", Spaced(commitments), Spaced(salts)))
}

/// The order's text is not here, so rewording cannot buy a new throw.
pub fn throw(genesis: Digest, n: u32, links: &[Digest]) -> Digest {
    Digest::of_text(format_args!("{SCHEME} throw {genesis} {n}{}", Spaced(links)))
}

/// For a throw behind an umpire's screen, from a chain of its own: an open link would give away all before it.
pub fn secret(genesis: Digest, n: u32, link: Digest) -> Digest {
    Digest::of_text(format_args!("{SCHEME} secret {genesis} {n} {link}"))
}

/// For an orders file with `Seed: TEXT`: repeatable, and proof of nothing.
pub fn from_text(n: u32, text: &str) -> Digest {
    Digest::of_text(format_args!("{SCHEME} seed {n} {text}"))
}

struct Spaced<'a>(&'a [Digest]);

impl fmt::Display for Spaced<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for part in self.0 {
            write!(f, " {part}")?;
        }
        Ok(())
    }
}
