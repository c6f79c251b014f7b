//! The judge's signed word, as it was given at the time, against the record as it stands now.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::places::Places;
use super::{Dispatch, Papers, rebuild};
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
    const LABEL: &str = "Receipt:";
    const HOLDER: &str = "player";

    pub fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let (game, entries) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let (head, signature) =
            (words.next()?.parse().ok()?, [words.next()?.parse().ok()?, words.next()?.parse().ok()?]);
        Some(Self { game, key: words.next()?.parse().ok()?, receipt: Receipt { entries, head, signature } })
    }

    /// However the text has been quoted or wrapped. With each, the player whose it is said to be.
    pub fn all_in(text: &str) -> impl Iterator<Item = (Self, Option<usize>)> {
        text.split(Self::LABEL).skip(1).filter_map(|text| {
            let mut words = text.split(['>', ' ', '\n']).filter(|word| !word.is_empty());
            let voucher = Self::read(&mut words)?;
            let number = words.next().filter(|word| *word == Self::HOLDER).and(words.next());
            Some((voucher, number.and_then(|number| number.parse::<usize>().ok()?.checked_sub(1))))
        })
    }

    /// Whether the same judge has signed this later in the same game.
    pub fn overtakes(&self, other: &Self) -> bool {
        (&self.game, self.key) == (&other.game, other.key)
            && self.receipt.entries > other.receipt.entries
            && self.is_signed()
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

/// A line for each receipt in a player's mail. Every player gets the same ones, so each says whose it is.
pub fn export(papers: &Papers, game: &GameId) -> Vec<String> {
    let Some(key) = papers.first_key(game) else { return Vec::new() };
    let record = rebuild::record(&papers.dispatches(game, Some(key)));
    let players: BTreeSet<_> = Places::of(papers, game, &Transcript::of(&record)).players().collect();
    let holder = players.first().filter(|_| players.len() == 1);
    let holder = holder.map(|player| format!(" {} {}", Voucher::HOLDER, player + 1)).unwrap_or_default();
    let line = |receipt| format!("{} {}{holder}", Voucher::LABEL, Voucher { game: game.clone(), key, receipt });
    papers.receipts(game, key).into_iter().map(line).collect()
}

/// All of these have good signatures by the record's own key. With each receipt is whether it is another player's.
pub fn agree(
    transcript: &Transcript,
    dispatches: &[&Dispatch],
    receipts: Vec<(Receipt, bool)>,
    is_whole: bool,
) -> Result<(), Charge> {
    let charge =
        |at: usize, told: &str| (at, rewritten(told, transcript.entry(at).unwrap_or_default()), blame(transcript, at));
    for dispatch in dispatches {
        if let Some((at, told)) = first_difference(transcript, dispatch) {
            return Err(charge(at, told));
        }
    }
    // A receipt shows only that something differs. An attached record can show what.
    let in_attachment = |dispatch: &&Dispatch| {
        let told = Transcript::of(dispatch.record.as_deref()?);
        let at = (0..told.len().min(transcript.len())).find(|at| told.entry(*at) != transcript.entry(*at))?;
        (told.claim() == transcript.claim() && told.is_vouched_for(at)).then_some(charge(at, told.entry(at)?))
    };
    same_heads(transcript, receipts, is_whole).map_err(|fork| dispatches.iter().find_map(in_attachment).unwrap_or(fork))
}

fn same_heads(transcript: &Transcript, mut receipts: Vec<(Receipt, bool)>, is_whole: bool) -> Result<(), Charge> {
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
    let is_proved = transcript.head(start as u64).is_some_and(|head| dispatch.follows(head));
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

/// The proof is for programs. What the player read should have said the same, but it is not signed, and
/// providers change it.
pub fn other_text(transcript: &Transcript, dispatch: &Dispatch) -> Option<Reason> {
    let commitment = (0..transcript.len()).find_map(|index| transcript.entry(index)?.strip_prefix("Commitment: "));
    if commitment.is_some_and(|commitment| dispatch.kind == "invitation" && !dispatch.text.contains(commitment)) {
        return Some(reason!("evidence.other_commitment"));
    }
    dispatch.numbered_entries().find_map(|(at, _)| {
        let Entry::Throw(throw) = Entry::parse(transcript.entry(at)?)? else { return None };
        let (_, rest) = dispatch.text.split_once(&format!("\nThrow {}: ", throw.n))?;
        let shown = rest.split('.').next().unwrap_or_default().split_whitespace().map(str::parse::<u16>);
        // A great many dice are counted, not listed.
        let is_other =
            shown.collect::<Result<Vec<_>, _>>().is_ok_and(|shown| !throw.dice.iter().map(|die| die.face).eq(shown));
        let has_links = throw.links.iter().all(|link| dispatch.text.contains(&link.to_string()));
        (is_other || !has_links).then(|| reason!("evidence.other_dice", n = throw.n))
    })
}
