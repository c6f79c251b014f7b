//! The judge's signed word, as it was given at the time, against the record as it stands now.

use std::collections::BTreeMap;
use std::fmt;

use super::Dispatch;
use crate::notation::GameId;
use crate::reason::{Reason, reason};
use crate::record::{Blame, Entry, PublicKey, Receipt, Transcript, Verifier};

/// A receipt with all that is needed to check it, and nothing that is secret.
#[derive(Clone, Debug, PartialEq)]
pub struct Voucher {
    pub game: GameId,
    pub key: PublicKey,
    pub receipt: Receipt,
}

/// The entry at fault, what is wrong, and whose doing it is.
type Charge = (usize, Reason, Blame);

impl Voucher {
    pub const LABEL: &str = "Receipt:";

    pub fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let (game, entries) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let (head, signature) =
            (words.next()?.parse().ok()?, [words.next()?.parse().ok()?, words.next()?.parse().ok()?]);
        Some(Self { game, key: words.next()?.parse().ok()?, receipt: Receipt { entries, head, signature } })
    }

    /// However the text has been quoted or wrapped.
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        text.split(Self::LABEL)
            .skip(1)
            .filter_map(|text| Self::read(&mut text.split(['>', ' ', '\n']).filter(|word| !word.is_empty())))
    }

    pub fn is_signed(&self) -> bool {
        Verifier::new(self.key).accepts(&self.game, &self.receipt)
    }
}

impl fmt::Display for Voucher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Receipt { entries, head, signature: [r, s] } = self.receipt;
        write!(f, "{} {entries} {head} {r} {s} {}", self.game, self.key)
    }
}

/// All of these have good signatures by the record's own key.
pub fn agree(
    transcript: &Transcript,
    dispatches: &[&Dispatch],
    others: &[&Voucher],
    is_whole: bool,
) -> Result<(), Charge> {
    for dispatch in dispatches {
        if let Some((at, told)) = first_difference(transcript, dispatch) {
            return Err((at, rewritten(told, transcript.entry(at).unwrap_or_default()), blame(transcript, at)));
        }
        tells_the_same(transcript, dispatch)?;
    }
    let mine = dispatches.iter().map(|dispatch| (dispatch.voucher.receipt, false));
    let mut receipts: Vec<_> = mine.chain(others.iter().map(|voucher| (voucher.receipt, true))).collect();
    receipts.sort_by_key(|(receipt, _)| receipt.entries);
    let mut beyond = BTreeMap::new();
    for (Receipt { entries, head, .. }, is_anothers) in receipts {
        let at = usize::try_from(entries).unwrap_or(usize::MAX);
        let known = transcript.head(entries).filter(|_| at < transcript.len());
        if known.is_none() && is_whole {
            return Err((at, reason!("evidence.cut_short", entries, has = transcript.len()), Blame::Supplier));
        }
        if head != known.unwrap_or_else(|| *beyond.entry(entries).or_insert(head)) {
            let blame = if known.is_some() { blame(transcript, at.saturating_sub(1)) } else { Blame::Judge };
            return Err((at, reason!("evidence.fork", entries, head, is_anothers), blame));
        }
    }
    Ok(())
}

fn blame(transcript: &Transcript, at: usize) -> Blame {
    if transcript.is_vouched_for(at) { Blame::Judge } else { Blame::Copy }
}

/// Only if the mail's entries really lead to its signed head, so that a damaged mail accuses nobody.
fn first_difference<'a>(transcript: &Transcript, dispatch: &'a Dispatch) -> Option<(usize, &'a str)> {
    let (start, _) = dispatch.numbered_entries().next()?;
    let signed = &dispatch.entries[..dispatch.entries.len() - 1];
    let is_proved = transcript.head_after(start, signed) == Some(dispatch.voucher.receipt.head);
    dispatch
        .numbered_entries()
        .find(|(index, told)| is_proved && transcript.entry(*index).is_some_and(|now| now != *told))
}

fn rewritten(told: &str, now: &str) -> Reason {
    match (Entry::parse(told), Entry::parse(now)) {
        (Some(Entry::Commitment(_)), _) => reason!("evidence.swapped_commitment", expected = told),
        (Some(Entry::Salt { .. } | Entry::Commit { .. }), _) => reason!("evidence.substituted_salt", expected = told),
        (Some(Entry::Throw(_)), _) => reason!("evidence.rethrow", expected = told),
        (Some(Entry::Sealed { .. }), Some(Entry::Sealed { .. })) => reason!("evidence.broken_seal", expected = told),
        _ => reason!("evidence.rewritten", expected = told),
    }
}

/// The headers are for programs. What the player read must have said the same.
fn tells_the_same(transcript: &Transcript, dispatch: &Dispatch) -> Result<(), Charge> {
    let commitment =
        (0..transcript.len()).find_map(|index| Some((index, transcript.entry(index)?.strip_prefix("Commitment: ")?)));
    if let Some((at, _)) =
        commitment.filter(|(_, commitment)| dispatch.kind == "invitation" && !dispatch.text.contains(commitment))
    {
        return Err((at, reason!("evidence.other_commitment"), Blame::Letter));
    }
    for (at, _) in dispatch.numbered_entries() {
        let Some(Entry::Throw(throw)) = transcript.entry(at).and_then(Entry::parse) else { continue };
        let Some((_, rest)) = dispatch.text.split_once(&format!("\nThrow {}: ", throw.n)) else { continue };
        let shown = rest.split('.').next().unwrap_or_default().split_whitespace().map(str::parse::<u16>);
        // A great many dice are counted, not listed.
        let is_other =
            shown.collect::<Result<Vec<_>, _>>().is_ok_and(|shown| !throw.dice.iter().map(|die| die.face).eq(shown));
        if is_other || !throw.links.iter().all(|link| dispatch.text.contains(&link.to_string())) {
            return Err((at, reason!("evidence.other_dice", n = throw.n), Blame::Letter));
        }
    }
    Ok(())
}
