//! A player's own mail, held against a record.
//!
//! A record alone shows that the judge kept to its own story. The mail shows that this is the story
//! that it told at the time, and that the orders and salts in it are the ones that were sent.

mod checks;
mod cover;
mod dispatch;
mod mailstore;
mod papers;
mod places;
mod proof;
mod provisions;
mod rebuild;
mod receipts;
mod sent;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::checks::Checks;
pub use self::cover::{Cover, Form};
pub use self::dispatch::Dispatch;
pub use self::papers::{Papers, Pledges, Shelf};
use self::places::Places;
pub use self::proof::Proof;
pub use self::rebuild::carry_on;
pub use self::receipts::{Voucher, export};
use self::sent::Found;
pub use self::sent::Testimony;
use crate::notation::GameId;
use crate::reason::reason;
use crate::record::{Audit, Blame, PublicKey, Receipt, Transcript};
use crate::report;
use crate::rules::Detail;

/// What the mail added to an audit. Players are numbered from 1.
#[derive(Default, Serialize)]
pub struct Findings {
    /// The judge's mails about the game that had a good signature, and those that had none.
    pub dispatches: usize,
    pub disregarded: usize,
    /// Those of the good ones that had lost their headers, so that only their text was read.
    pub bare: usize,
    /// How many of the record's entries the receipts in the mail cover.
    pub reach: u64,
    /// Whose mail or chains these are, by the marks in the record.
    pub players: Vec<usize>,
    /// Other players' receipts, and how many entries each of those players was told of.
    pub receipts: usize,
    pub told: BTreeMap<usize, u64>,
    /// Receipts that are the player's own, or do not say whose they are.
    pub idle_receipts: usize,
    /// Whether the mail has the signature that the judge gave before it saw any salt.
    pub has_invitation: bool,
    #[serde(flatten)]
    pub own: Found,
    pub sent_is_an_inbox: bool,
    /// How the text of a mail, which is not signed, differs from what is.
    pub other_text: Option<String>,
    /// Another key that has signed mail about a game of this ID, beside the record's.
    pub other_key: Option<PublicKey>,
    /// With no record: whether a mail is missing, and how many throws after the gap could still be checked.
    pub has_gap: bool,
    pub loose_throws: usize,
}

/// `text` is a cleaned record.
pub fn hold(text: &str, papers: &Papers, key: Option<PublicKey>) -> (Audit, Findings) {
    examine(&Transcript::of(text), papers, key, true)
}

/// With no record: puts one together from what the mail carried, and audits that.
pub fn alone(game: &GameId, papers: &Papers, key: Option<PublicKey>) -> (Audit, Findings) {
    let dispatches = papers.dispatches(game, key.or_else(|| papers.first_key(game)));
    let text = rebuild::record(&dispatches);
    let transcript = Transcript::of(&text);
    let (mut audit, mut findings) = examine(&transcript, papers, key, false);
    findings.has_gap = dispatches.iter().any(|dispatch| dispatch.voucher.receipt.entries >= transcript.len() as u64);
    if transcript.len() == 0 {
        audit.fault = Some(transcript.slip(0, reason!("evidence.no_invitation", game)));
    } else if audit.fault.is_none() {
        match rebuild::loose_throws(&audit, &dispatches) {
            Ok(throws) => findings.loose_throws = throws,
            Err(reason) => audit.object(&transcript, transcript.len(), reason, Blame::Judge),
        }
    }
    (audit, findings)
}

/// `is_whole` says that the record claims to be all there is, so that a later receipt tells against it.
fn examine(transcript: &Transcript, papers: &Papers, key: Option<PublicKey>, is_whole: bool) -> (Audit, Findings) {
    let Some((game, signer)) = transcript.claim() else {
        return (Audit::before(&mut (), transcript, key, Detail::Rulings), Findings::default());
    };
    let dispatches = papers.dispatches(&game, Some(signer));
    let (mine, vouchers) = (papers.receipts(&game, signer), papers.vouchers(&game, signer));
    let mut testimony =
        Testimony::for_audit(papers, &Places::of(papers, &game, transcript), papers.pledges(&game, signer));
    let mut audit = Audit::before(&mut testimony, transcript, key, Detail::Rulings);
    if audit.blame == Blame::Judge && audit.fault.as_ref().is_some_and(|slip| slip.reason.key.starts_with("evidence."))
    {
        audit.blame = Blame::Disputed;
    }

    let everything = papers.dispatches(&game, None);
    // With --key the player has said which judge is his, and anybody else's mail is beside the point.
    let stranger = everything.iter().find(|dispatch| dispatch.voucher.key != signer).filter(|_| key.is_none());
    let all = mine.iter().map(|receipt| (*receipt, false)).chain(vouchers.iter().map(|(receipt, _)| (*receipt, true)));
    if let Some(dispatch) = stranger.filter(|_| dispatches.is_empty()) {
        audit.object(transcript, 2, reason!("evidence.other_key", key = dispatch.voucher.key), Blame::Supplier);
    } else if mine.is_empty() && vouchers.is_empty() && testimony.players.is_empty() {
        audit.object(transcript, 1, reason!("evidence.nothing", game), Blame::Nobody);
    } else if let Err((at, reason, blame)) = receipts::agree(transcript, &dispatches, all.collect(), is_whole) {
        audit.object(transcript, at, reason, blame);
    }

    let is_good = |cover: &&Cover| cover.form == Form::Bare && cover.receipts.iter().any(|it| mine.contains(it));
    let bare = papers.judges_mail(&game).filter(is_good).count();
    // Past a gap in the mail, a receipt has nothing to be held against.
    let is_within = |receipt: &Receipt| receipt.entries < transcript.len() as u64;
    let mut findings = Findings {
        dispatches: dispatches.len() + bare,
        disregarded: papers.judges_mail(&game).count() - dispatches.len() - bare,
        bare,
        reach: mine.iter().filter(|receipt| is_within(receipt)).map(|receipt| receipt.entries).max().unwrap_or(0),
        players: testimony.players.iter().map(|player| player + 1).collect(),
        has_invitation: dispatches.iter().any(|dispatch| dispatch.kind == "invitation"),
        own: testimony.found,
        sent_is_an_inbox: papers.sent_is_an_inbox,
        other_text: dispatches.iter().find_map(|it| receipts::other_text(transcript, it)).map(|it| report::reason(&it)),
        other_key: stranger.map(|dispatch| dispatch.voucher.key),
        ..Findings::default()
    };
    for (receipt, holder) in vouchers.into_iter().filter(|(receipt, _)| is_within(receipt)) {
        // Unless it is known who he is, they could be his own.
        let is_anothers = |holder: &usize| !findings.players.is_empty() && !findings.players.contains(holder);
        match holder.map(|holder| holder + 1).filter(is_anothers) {
            Some(holder) => {
                let told = findings.told.entry(holder).or_default();
                *told = receipt.entries.max(*told);
                findings.receipts += 1;
            }
            None => findings.idle_receipts += 1,
        }
    }
    (audit, findings)
}
