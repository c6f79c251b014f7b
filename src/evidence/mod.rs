//! A player's own mail, held against a record.
//!
//! A record alone shows that the judge kept to its own story. The mail shows that this is the story
//! that it told at the time, and that the orders and salts in it are the ones that were sent.

mod dispatch;
mod papers;
mod rebuild;
mod receipts;
mod sent;

use serde::Serialize;

pub use self::dispatch::Dispatch;
pub use self::papers::Papers;
pub use self::receipts::Voucher;
pub use self::sent::Testimony;
use crate::notation::GameId;
use crate::reason::reason;
use crate::record::{Audit, Blame, PublicKey, Transcript};
use crate::rules::Detail;

/// What the mail added to an audit.
#[derive(Default, Serialize)]
pub struct Findings {
    /// The judge's mails about the game, and those that were set aside for a bad signature or another key.
    pub dispatches: usize,
    pub disregarded: usize,
    /// Other players' receipts.
    pub receipts: usize,
    /// Whether the mail has the signature that the judge gave before it saw any salt.
    pub has_invitation: bool,
    /// The player's own mails, and his orders that were found in them.
    pub sent: usize,
    pub orders: usize,
    /// His salts and commitments that could not be held against what he sent.
    pub unchecked: usize,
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
            Err(reason) => audit.object(&transcript, transcript.len(), reason, Blame::Letter),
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
    let vouchers = papers.vouchers(&game, signer);
    let mut testimony = Testimony::new(papers, &game, &dispatches, true);
    let mut audit = Audit::before(&mut testimony, transcript, key, Detail::Rulings);

    let everything = papers.dispatches(&game, None);
    // With --key the player has said which judge is his, and anybody else's mail is beside the point.
    let stranger = everything.iter().find(|dispatch| dispatch.voucher.key != signer).filter(|_| key.is_none());
    if let Some(dispatch) = stranger {
        audit.object(transcript, 2, reason!("evidence.other_key", key = dispatch.voucher.key), Blame::Supplier);
    } else if dispatches.is_empty() && vouchers.is_empty() {
        audit.object(transcript, 1, reason!("evidence.nothing", game), Blame::Nobody);
    } else if let Err((at, reason, blame)) = receipts::agree(transcript, &dispatches, &vouchers, is_whole) {
        audit.object(transcript, at, reason, blame);
    }

    let findings = Findings {
        dispatches: dispatches.len(),
        disregarded: papers.count(&game) - dispatches.len(),
        receipts: vouchers.len(),
        has_invitation: dispatches.iter().any(|dispatch| dispatch.kind == "invitation"),
        sent: testimony.mails(),
        orders: testimony.confirmed(),
        unchecked: testimony.unchecked,
        ..Findings::default()
    };
    (audit, findings)
}
