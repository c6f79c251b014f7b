//! A record put together from the judge's mails alone.

use std::collections::BTreeMap;

use super::{Dispatch, Papers};
use crate::dice::{CHAIN_LENGTH, Dice, Stream, seed};
use crate::reason::{Reason, reason};
use crate::record::{self, Audit, Entry, Transcript};

/// From the first entry to the last signature before any gap.
pub fn record(dispatches: &[&Dispatch]) -> String {
    extend(BTreeMap::new(), dispatches)
}

/// A record that stops short, with as much more as the same judge's mails hold.
pub fn carry_on(record: &str, papers: &Papers) -> String {
    let start = Transcript::of(record);
    let dispatches = start.claim().map(|(game, key)| papers.dispatches(&game, Some(key))).unwrap_or_default();
    extend((0..).map_while(|index| Some((index, start.entry(index)?.to_owned()))).collect(), &dispatches)
}

fn extend(mut entries: BTreeMap<usize, String>, dispatches: &[&Dispatch]) -> String {
    for dispatch in dispatches {
        for (index, entry) in dispatch.numbered_entries() {
            entries.entry(index).or_insert_with(|| entry.to_owned());
        }
    }
    // An attached record fills what lost mails have left out. The newest has all that the others have.
    if let Some(text) = dispatches.iter().rev().find_map(|dispatch| dispatch.record.as_deref()) {
        let attached = Transcript::of(text);
        for (index, entry) in (0..).map_while(|index| Some((index, attached.entry(index)?))) {
            entries.entry(index).or_insert_with(|| entry.to_owned());
        }
    }
    let mut unbroken: Vec<_> = (0..).map_while(|index| entries.remove(&index)).collect();
    unbroken.truncate(unbroken.iter().rposition(|entry| entry.starts_with("Signed:")).map_or(0, |last| last + 1));
    record::fold(&unbroken)
}

/// Past a gap the position is unknown, but each die can still be held against the chains. Gives how many were.
pub fn loose_throws(audit: &Audit, dispatches: &[&Dispatch]) -> Result<usize, Reason> {
    let Some((ledger, genesis)) = audit.ledger.as_ref().and_then(|ledger| Some((ledger, ledger.round().genesis?)))
    else {
        return Ok(0);
    };
    let entries: BTreeMap<_, _> = dispatches.iter().flat_map(|dispatch| dispatch.numbered_entries()).collect();
    let (mut n, mut links) = (0, ledger.round().first_links());
    let mut checked = 0;
    for entry in entries.range(ledger.head().0 as usize..).filter_map(|(_, entry)| Entry::parse(entry)) {
        let throw = match entry {
            Entry::Throw(throw) if throw.n > n && throw.n <= CHAIN_LENGTH => throw,
            // The chains have been renewed.
            Entry::Throw(_) | Entry::Renewal(_) => break,
            _ => continue,
        };
        let back = throw.links.iter().map(|link| (n..throw.n).fold(*link, |link, _| link.previous_link()));
        let mut stream = Stream::new(seed::throw(genesis, throw.n, &throw.links));
        if !back.eq(links) || throw.dice.iter().any(|die| stream.roll(die.sides) != die.face) {
            return Err(reason!("evidence.loose_throw", n = throw.n));
        }
        (n, links, checked) = (throw.n, throw.links, checked + 1);
    }
    Ok(checked)
}
