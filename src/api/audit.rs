//! Checking a whole record.

use super::error::Error;
use super::game::Outcome;
use super::throw::{Die, Throw};
use crate::dice::Digest;
use crate::notation::{Diagnostic, text};
use crate::reason::reason;
use crate::record::{self, PublicKey, Step};
use crate::rules::Detail;

/// What a record that has passed its audit says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The game's ID.
    pub game: String,
    /// The name of its rule set.
    pub rules: String,
    /// The key that signed it.
    pub key: String,
    /// A record that is true as far as it goes may still have been cut short.
    pub is_finished: bool,
    /// `None` if the game has not ended, or never began.
    pub outcome: Option<Outcome>,
    /// Every open throw. An umpire's secret ones are checked too, but are not listed.
    pub throws: Vec<Throw>,
}

/// Checks every signature, die, order and ruling in a record, as `galloper audit` does.
///
/// Anybody can sign a record with a key of his own. Give the judge's `key` to be sure that it is that judge's.
///
/// ```
/// use galloper::{Blame, Error, audit};
///
/// let record = std::fs::read_to_string("archive/naval/record.txt")?;
/// let checked = audit(&record, None)?;
/// assert!(checked.is_finished && checked.outcome.is_some());
///
/// let edited = record.replacen("Ruling: ", "Ruling: not ", 1);
/// assert!(matches!(audit(&edited, None), Err(Error::Record { blame: Blame::Copy, .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn audit(record: &str, key: Option<&str>) -> Result<Audit, Error> {
    let key = key.map(|key| key.parse::<PublicKey>().map_err(|_| Error::NotAHash(key.to_owned()))).transpose()?;
    let audit = record::Audit::of(&text::clean(record), key, Detail::Rulings);
    if let Some(error) = &audit.error {
        return Err(Error::in_record(error, audit.blame));
    }
    let Some(ledger) = &audit.ledger else {
        return Err(Error::in_record(&Diagnostic::general(reason!("audit.no_proof")), audit.blame));
    };
    Ok(Audit {
        game: ledger.opening().game.to_string(),
        rules: ledger.opening().rules.clone(),
        key: ledger.opening().key.to_string(),
        is_finished: ledger.is_finished(),
        outcome: Outcome::of(ledger.state()),
        throws: audit.steps.iter().filter_map(throw_of).collect(),
    })
}

fn throw_of(step: &Step) -> Option<Throw> {
    let throw = step.throw.as_ref()?;
    let proof = step.proof.as_ref()?;
    Some(Throw {
        number: throw.n,
        genesis: proof.genesis.to_string(),
        links: throw.links.iter().map(Digest::to_string).collect(),
        previous_links: proof.previous.iter().map(Digest::to_string).collect(),
        dice: throw.dice.iter().copied().map(Die::of).collect(),
    })
}
