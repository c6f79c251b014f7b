//! A record put together from the judge's mails alone. It takes only entries that the judge's signature
//! proves, so that a mail which was damaged on the way leaves a gap, and accuses nobody.

use std::collections::BTreeMap;

use super::judge_mail::JudgeMail;
use super::player_evidence::PlayerEvidence;
use crate::dice::{CHAIN_LENGTH, Dice, Digest, Stream, seed_derivation};
use crate::reason::{Reason, reason};
use crate::record::{self, Audit, Entry, Transcript};

/// From the first entry to the last signature before any gap.
pub fn record(mails: &[&JudgeMail]) -> String {
    extend(Vec::new(), mails)
}

/// A record that stops short, with as much more as the same judge's mails hold.
pub fn extend_record(record: &str, evidence: &PlayerEvidence) -> String {
    let start = Transcript::of(record);
    let mails = start.claim().map(|(game, key)| evidence.signed_mails(&game, Some(key))).unwrap_or_default();
    extend(entries_of(&start), &mails)
}

fn entries_of(transcript: &Transcript) -> Vec<String> {
    (0..).map_while(|index| transcript.entry(index)).map(str::to_owned).collect()
}

/// `mails` are oldest first.
fn extend(mut entries: Vec<String>, mails: &[&JudgeMail]) -> String {
    let mut heads = vec![record::first_head()];
    let catch_up = |heads: &mut Vec<Digest>, entries: &[String]| {
        for (index, entry) in entries.iter().enumerate().skip(heads.len() - 1) {
            heads.push(record::next_head(heads[index], entry));
        }
    };
    for mail in mails {
        catch_up(&mut heads, &entries);
        if let Some((start, _)) = mail.numbered_entries().next()
            && heads.get(start).is_some_and(|head| mail.follows(*head))
        {
            entries.extend(mail.entries.iter().skip(entries.len() - start).cloned());
        }
        // An attached record fills what lost mails have left out.
        let receipt = mail.game_receipt.receipt;
        let Some(text) = &mail.record else { continue };
        if entries.len() as u64 > receipt.entries {
            continue;
        }
        let attached = Transcript::of(text);
        if attached.head(receipt.entries) == Some(receipt.head)
            && attached.head(heads.len() as u64 - 1) == heads.last().copied()
        {
            entries = entries_of(&attached);
            entries.truncate(receipt.entries as usize);
            entries.push(Entry::from(&receipt).to_string());
        }
    }
    record::fold(&entries)
}

/// Past a gap the position is unknown, but each die can still be held against the chains. Gives how many were.
pub fn check_throws_after_gap(audit: &Audit, mails: &[&JudgeMail]) -> Result<usize, Reason> {
    let Some(ledger) = &audit.ledger else { return Ok(0) };
    let Some(genesis) = ledger.round().genesis else { return Ok(0) };
    // A mail's entries begin just after a signature, which some earlier mail may have.
    let receipts = mails.iter().map(|mail| mail.game_receipt.receipt);
    let heads: BTreeMap<_, _> = receipts
        .map(|it| (it.entries as usize + 1, record::next_head(it.head, &Entry::from(&it).to_string())))
        .collect();
    let mut entries = BTreeMap::new();
    for mail in mails {
        let head = mail.numbered_entries().next().and_then(|(start, _)| heads.get(&start));
        let is_proved = head.is_some_and(|head| mail.follows(*head));
        entries.extend(mail.numbered_entries().map(|(index, entry)| (index, (entry, is_proved))));
    }
    let mut n = 0;
    let mut links = ledger.round().first_links();
    let mut checked = 0;
    let mut next = ledger.head().0 as usize;
    // The chains may have been renewed in a mail that is missing.
    let mut is_same_round = false;
    for (index, (entry, is_proved)) in entries.range(next..) {
        if *index != next || !is_proved {
            is_same_round = false;
        }
        next = index + 1;
        let throw = match Entry::parse(entry) {
            Some(Entry::Throw(throw)) if throw.n > n && throw.n <= CHAIN_LENGTH => throw,
            Some(Entry::Throw(_) | Entry::Renewal(_)) => break,
            _ => continue,
        };
        let back = throw.links.iter().map(|link| (n..throw.n).fold(*link, |link, _| link.previous_link()));
        let is_of_the_chains = back.eq(links.iter().copied());
        let mut stream = Stream::new(seed_derivation::throw(genesis, throw.n, &throw.links));
        if is_of_the_chains && throw.dice.iter().all(|die| stream.roll(die.sides) == die.face) {
            n = throw.n;
            links = throw.links;
            checked += 1;
            is_same_round = true;
        } else if *is_proved && (is_of_the_chains || is_same_round) {
            return Err(reason!("evidence.loose_throw", n = throw.n));
        }
    }
    Ok(checked)
}
