//! A record put together from the judge's mails alone. It takes only entries that the judge's signature
//! proves, so that a mail which was damaged on the way leaves a gap, and accuses nobody.

use std::collections::BTreeMap;

use super::{Dispatch, Papers};
use crate::dice::{CHAIN_LENGTH, Dice, Digest, Stream, seed};
use crate::reason::{Reason, reason};
use crate::record::{self, Audit, Entry, Transcript};

/// From the first entry to the last signature before any gap.
pub fn record(dispatches: &[&Dispatch]) -> String {
    extend(Vec::new(), dispatches)
}

/// A record that stops short, with as much more as the same judge's mails hold.
pub fn carry_on(record: &str, papers: &Papers) -> String {
    let start = Transcript::of(record);
    let dispatches = start.claim().map(|(game, key)| papers.dispatches(&game, Some(key))).unwrap_or_default();
    extend(entries_of(&start), &dispatches)
}

fn entries_of(transcript: &Transcript) -> Vec<String> {
    (0..).map_while(|index| transcript.entry(index)).map(str::to_owned).collect()
}

/// `dispatches` are oldest first.
fn extend(mut entries: Vec<String>, dispatches: &[&Dispatch]) -> String {
    let mut heads = vec![record::first_head()];
    let catch_up = |heads: &mut Vec<Digest>, entries: &[String]| {
        for (index, entry) in entries.iter().enumerate().skip(heads.len() - 1) {
            heads.push(record::next_head(heads[index], entry));
        }
    };
    for dispatch in dispatches {
        catch_up(&mut heads, &entries);
        let start = dispatch.numbered_entries().next().map(|(start, _)| start);
        if let Some(start) = start.filter(|start| heads.get(*start).is_some_and(|head| dispatch.follows(*head))) {
            entries.extend(dispatch.entries.iter().skip(entries.len() - start).cloned());
        }
        // An attached record fills what lost mails have left out.
        let receipt = dispatch.voucher.receipt;
        let Some(text) = dispatch.record.as_deref().filter(|_| entries.len() as u64 <= receipt.entries) else {
            continue;
        };
        let attached = Transcript::of(text);
        if attached.head(receipt.entries) == Some(receipt.head)
            && attached.head(heads.len() as u64 - 1) == heads.last().copied()
        {
            entries = entries_of(&attached);
            entries.truncate(receipt.entries as usize);
            entries.push(receipt.entry());
        }
    }
    record::fold(&entries)
}

/// Past a gap the position is unknown, but each die can still be held against the chains. Gives how many were.
pub fn loose_throws(audit: &Audit, dispatches: &[&Dispatch]) -> Result<usize, Reason> {
    let Some((ledger, genesis)) = audit.ledger.as_ref().and_then(|ledger| Some((ledger, ledger.round().genesis?)))
    else {
        return Ok(0);
    };
    // A mail's entries begin just after a signature, which some earlier mail may have.
    let receipts = dispatches.iter().map(|dispatch| dispatch.voucher.receipt);
    let heads: BTreeMap<_, _> =
        receipts.map(|it| (it.entries as usize + 1, record::next_head(it.head, &it.entry()))).collect();
    let mut entries = BTreeMap::new();
    for dispatch in dispatches {
        let head = dispatch.numbered_entries().next().and_then(|(start, _)| heads.get(&start));
        let is_proved = head.is_some_and(|head| dispatch.follows(*head));
        entries.extend(dispatch.numbered_entries().map(|(index, entry)| (index, (entry, is_proved))));
    }
    let (mut n, mut links) = (0, ledger.round().first_links());
    let (mut checked, mut next) = (0, ledger.head().0 as usize);
    // The chains may have been renewed in a mail that is missing.
    let mut is_same_round = false;
    for (index, (entry, is_proved)) in entries.range(next..) {
        is_same_round &= std::mem::replace(&mut next, index + 1) == *index && *is_proved;
        let throw = match Entry::parse(entry) {
            Some(Entry::Throw(throw)) if throw.n > n && throw.n <= CHAIN_LENGTH => throw,
            Some(Entry::Throw(_) | Entry::Renewal(_)) => break,
            _ => continue,
        };
        let back = throw.links.iter().map(|link| (n..throw.n).fold(*link, |link, _| link.previous_link()));
        let is_of_the_chains = back.eq(links.iter().copied());
        let mut stream = Stream::new(seed::throw(genesis, throw.n, &throw.links));
        if is_of_the_chains && throw.dice.iter().all(|die| stream.roll(die.sides) == die.face) {
            (n, links, checked, is_same_round) = (throw.n, throw.links, checked + 1, true);
        } else if *is_proved && (is_of_the_chains || is_same_round) {
            return Err(reason!("evidence.loose_throw", n = throw.n));
        }
    }
    Ok(checked)
}
