//! Auditing a record together with a player's mail, or his mail alone.

use super::findings::Findings;
use super::mail_summary::{MailOrigin, MailSummary};
use super::mailbox_owner::Recipients;
use super::player_evidence::PlayerEvidence;
use super::sent_mail::SentMailWitness;
use super::{chat, comparison, rebuild};
use crate::notation::GameId;
use crate::reason::reason;
use crate::record::{Audit, Blame, PublicKey, Receipt, Transcript};
use crate::report;
use crate::rules::Detail;

/// `text` is a cleaned record.
pub fn audit_record(text: &str, evidence: &PlayerEvidence, key: Option<PublicKey>) -> (Audit, Findings) {
    audit_transcript(&Transcript::of(text), evidence, key, true)
}

/// With no record: puts one together from what the mail carried, and audits that.
pub fn audit_without_record(game: &GameId, evidence: &PlayerEvidence, key: Option<PublicKey>) -> (Audit, Findings) {
    let mails = evidence.signed_mails(game, key.or_else(|| evidence.first_key(game)));
    let text = rebuild::record(&mails);
    let transcript = Transcript::of(&text);
    let (mut audit, mut findings) = audit_transcript(&transcript, evidence, key, false);
    findings.has_gap = mails.iter().any(|mail| mail.game_receipt.receipt.entries >= transcript.len() as u64);
    if transcript.len() == 0 {
        audit.error = Some(transcript.diagnostic(0, reason!("evidence.no_invitation", game)));
    } else if audit.error.is_none() {
        match rebuild::check_throws_after_gap(&audit, &mails) {
            Ok(throws) => findings.throws_after_gap = throws,
            Err(reason) => audit.object(&transcript, transcript.len(), reason, Blame::Judge),
        }
    }
    (audit, findings)
}

/// `is_whole` says that the record claims to be all there is, so that a later receipt tells against it.
fn audit_transcript(
    transcript: &Transcript,
    evidence: &PlayerEvidence,
    key: Option<PublicKey>,
    is_whole: bool,
) -> (Audit, Findings) {
    let Some((game, signer)) = transcript.claim() else {
        return (Audit::with_witness(&mut (), transcript, key, Detail::Rulings), Findings::default());
    };
    let recipients = Recipients::of(evidence, &game, transcript);
    let mut witness = SentMailWitness::for_audit(evidence, &recipients, evidence.commitments(&game, signer));
    let mut audit = Audit::with_witness(&mut witness, transcript, key, Detail::Rulings);

    let mails = evidence.signed_mails(&game, Some(signer));
    let own_receipts = evidence.own_receipts(&game, signer);
    let others_receipts = evidence.others_receipts(&game, signer);
    let messages = evidence.chat(&game, signer);
    let other_key = match key {
        // With --key the player has said which judge is his, and anybody else's mail is beside the point.
        Some(_) => None,
        None => evidence.signed_mails(&game, None).iter().map(|mail| mail.game_receipt.key).find(|key| *key != signer),
    };
    if let Some(key) = other_key
        && mails.is_empty()
    {
        audit.object(transcript, 2, reason!("evidence.other_key", key), Blame::Supplier);
    } else if messages.is_empty() && evidence.has_chat() {
        audit.object(transcript, 1, reason!("evidence.other_chat", game), Blame::Supplier);
    } else if own_receipts.is_empty()
        && others_receipts.is_empty()
        && messages.is_empty()
        && witness.players().next().is_none()
    {
        audit.object(transcript, 1, reason!("evidence.nothing", game), Blame::Nobody);
    } else {
        let in_chat = messages.iter().map(|message| &message.game_receipt.receipt);
        let own = own_receipts.iter().chain(in_chat).map(|receipt| (*receipt, false));
        let others = others_receipts.iter().map(|(receipt, _)| (*receipt, true));
        if let Err(found) = comparison::compare(transcript, &mails, own.chain(others).collect(), is_whole) {
            audit.object(transcript, found.at, found.reason, found.blame);
        }
    }

    let is_good = |mail: &&MailSummary| {
        mail.origin == MailOrigin::JudgeWithoutProof && mail.receipts.iter().any(|it| own_receipts.contains(it))
    };
    let bare = evidence.claimed_judge_mails(&game).filter(is_good).count();
    // Past a gap in the mail, a receipt has nothing to be compared with.
    let is_within = |receipt: &Receipt| receipt.entries < transcript.len() as u64;
    let other_text = mails.iter().find_map(|mail| comparison::difference_in_text(transcript, mail));
    let mut findings = Findings {
        signed_mails: mails.len() + bare,
        disregarded: evidence.claimed_judge_mails(&game).count() - mails.len() - bare,
        bare,
        reach: own_receipts.iter().filter(|it| is_within(it)).map(|it| it.entries).max().unwrap_or(0),
        players: witness.players().map(|player| player.number()).collect(),
        has_invitation: mails.iter().any(|mail| mail.is_invitation()),
        own: witness.findings,
        sent_is_an_inbox: evidence.sent_is_an_inbox,
        other_text: other_text.as_ref().map(report::reason),
        other_key,
        chat: (!messages.is_empty()).then(|| chat::compare(transcript, &messages)),
        ..Findings::default()
    };
    for (receipt, holder) in others_receipts {
        if is_within(&receipt) {
            findings.add_others_receipt(receipt.entries, holder);
        }
    }
    (audit, findings)
}
