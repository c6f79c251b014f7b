//! Compares a record with what the judge signed and said in its mails at the time.

use std::collections::BTreeMap;

use super::judge_mail::JudgeMail;
use crate::reason::{Reason, reason};
use crate::record::{Blame, Entry, Receipt, Transcript};

pub struct Discrepancy {
    /// The index of the entry at fault.
    pub at: usize,
    pub reason: Reason,
    pub blame: Blame,
}

/// The mails and receipts all have good signatures by the record's own key. With each receipt is whether it is
/// another player's. `is_whole` says that the record claims to be all there is.
pub fn compare(
    transcript: &Transcript,
    mails: &[&JudgeMail],
    receipts: Vec<(Receipt, bool)>,
    is_whole: bool,
) -> Result<(), Discrepancy> {
    for mail in mails {
        if let Some((at, told)) = first_difference(transcript, mail) {
            return Err(rewritten(transcript, at, told));
        }
    }
    // A receipt shows only that something differs. An attached record can show what.
    compare_heads(transcript, receipts, is_whole)
        .map_err(|fork| mails.iter().find_map(|mail| difference_in_attachment(transcript, mail)).unwrap_or(fork))
}

fn difference_in_attachment(transcript: &Transcript, mail: &JudgeMail) -> Option<Discrepancy> {
    let told = Transcript::of(mail.record.as_deref()?);
    let at = (0..told.len().min(transcript.len())).find(|at| told.entry(*at) != transcript.entry(*at))?;
    if told.claim() != transcript.claim() || !told.is_vouched_for(at) {
        return None;
    }
    Some(rewritten(transcript, at, told.entry(at)?))
}

fn compare_heads(
    transcript: &Transcript,
    mut receipts: Vec<(Receipt, bool)>,
    is_whole: bool,
) -> Result<(), Discrepancy> {
    receipts.sort_by_key(|(receipt, _)| receipt.entries);
    // Past the end of the record, receipts can still contradict each other.
    let mut later_heads = BTreeMap::new();
    for (Receipt { entries, head, .. }, is_anothers) in receipts {
        let at = usize::try_from(entries).unwrap_or(usize::MAX);
        let known = transcript.head(entries).filter(|_| at < transcript.len());
        if known.is_none() && is_whole {
            let reason = reason!("evidence.cut_short", entries, has = transcript.len());
            return Err(Discrepancy { at, reason, blame: Blame::Supplier });
        }
        let expected = known.unwrap_or_else(|| *later_heads.entry(entries).or_insert(head));
        if head != expected {
            let blame = if known.is_some() { blame(transcript, at.saturating_sub(1)) } else { Blame::Judge };
            return Err(Discrepancy { at, reason: reason!("evidence.fork", entries, head, is_anothers), blame });
        }
    }
    Ok(())
}

fn blame(transcript: &Transcript, at: usize) -> Blame {
    if transcript.is_vouched_for(at) { Blame::Judge } else { Blame::Copy }
}

/// Only if the mail's entries really lead to its signed head, so that a damaged mail accuses nobody.
fn first_difference<'a>(transcript: &Transcript, mail: &'a JudgeMail) -> Option<(usize, &'a str)> {
    let (start, _) = mail.numbered_entries().next()?;
    if !mail.follows(transcript.head(start as u64)?) {
        return None;
    }
    mail.numbered_entries().find(|(index, told)| transcript.entry(*index).is_some_and(|now| now != *told))
}

/// The entry `at` is not what the judge `told` the player.
fn rewritten(transcript: &Transcript, at: usize, told: &str) -> Discrepancy {
    let now = transcript.entry(at).unwrap_or_default();
    let reason = match (Entry::parse(told), Entry::parse(now)) {
        (Some(Entry::Commitment(_)), _) => reason!("evidence.swapped_commitment", expected = told),
        (Some(Entry::Salt { .. } | Entry::Commit { .. }), _) => reason!("evidence.substituted_salt", expected = told),
        (Some(Entry::Throw(_)), _) => reason!("evidence.rethrow", expected = told),
        (Some(Entry::Sealed { .. }), Some(Entry::Sealed { .. })) => reason!("evidence.broken_seal", expected = told),
        _ => reason!("evidence.rewritten", expected = told),
    };
    Discrepancy { at, reason, blame: blame(transcript, at) }
}

/// The proof is for programs. What the player read should have said the same, but it is not signed, and
/// providers change it.
pub fn difference_in_text(transcript: &Transcript, mail: &JudgeMail) -> Option<Reason> {
    let commitment = (0..transcript.len()).find_map(|index| transcript.entry(index)?.strip_prefix("Commitment: "));
    if commitment.is_some_and(|commitment| mail.is_invitation() && !mail.text.contains(commitment)) {
        return Some(reason!("evidence.other_commitment"));
    }
    mail.numbered_entries().find_map(|(at, _)| {
        let Entry::Throw(throw) = Entry::parse(transcript.entry(at)?)? else { return None };
        let (_, rest) = mail.text.split_once(&format!("\nThrow {}: ", throw.n))?;
        let shown = rest.split('.').next().unwrap_or_default().split_whitespace().map(str::parse::<u16>);
        // A great many dice are counted, not listed.
        let is_other =
            shown.collect::<Result<Vec<_>, _>>().is_ok_and(|shown| !throw.dice.iter().map(|die| die.face).eq(shown));
        let has_links = throw.links.iter().all(|link| mail.text.contains(&link.to_string()));
        (is_other || !has_links).then(|| reason!("evidence.other_dice", n = throw.n))
    })
}
