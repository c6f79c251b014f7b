//! One of the judge's mails about a game, and the proof that it carries.

use mail_parser::{Message, MimeHeaders};

use super::game_receipt::GameReceipt;
use super::mail_proof::MailProof;
use crate::dice::Digest;
use crate::notation::{Address, text};
use crate::record;
use crate::record::PlayerId;

pub struct JudgeMail {
    pub game_receipt: GameReceipt,
    /// As in its `X-Galloper-Kind`.
    pub kind: String,
    pub from: Option<Address>,
    pub to: Address,
    /// The reader's place in the invitation, and the blind that hides his address there. Neither is signed.
    pub player: PlayerId,
    pub blind: String,
    /// Those up to the receipt's own, which is the last. See [`Self::follows`].
    pub entries: Vec<String>,
    pub record: Option<String>,
    pub text: String,
    pub subject: String,
    pub message_id: Option<String>,
}

impl JudgeMail {
    pub fn read(message: &Message) -> Option<Self> {
        let to = first_address(message.to())?;
        let MailProof { kind, game_receipt, player, blind, entries } = MailProof::read(message, &to)?;
        Some(Self {
            game_receipt: game_receipt?,
            kind,
            from: first_address(message.from()),
            to,
            player,
            blind,
            entries,
            record: records_in(message).next(),
            text: text::clean(&message.body_text(0).unwrap_or_default()).into_owned(),
            subject: text::one_line(&text::clean(message.subject().unwrap_or_default())),
            message_id: message.message_id().map(str::to_owned),
        })
    }

    pub fn is_invitation(&self) -> bool {
        self.kind == "invitation"
    }

    /// Each entry that it carries, with its index in the record.
    pub fn numbered_entries(&self) -> impl Iterator<Item = (usize, &str)> {
        let end = usize::try_from(self.game_receipt.receipt.entries).unwrap_or(usize::MAX).saturating_add(1);
        let start = end.checked_sub(self.entries.len());
        start.into_iter().flat_map(move |start| (start..end).zip(self.entries.iter().map(String::as_str)))
    }

    /// Whether its entries, after a record with this head, lead to the head that is signed. Nothing else proves them.
    pub fn follows(&self, head: Digest) -> bool {
        let Some((_signature, signed)) = self.entries.split_last() else { return false };
        signed.iter().fold(head, |head, entry| record::next_head(head, entry)) == self.game_receipt.receipt.head
    }

    /// The record from its first line, if this one mail holds it.
    pub fn whole_record(&self) -> Option<String> {
        if self.record.is_some() {
            return self.record.clone();
        }
        let is_whole =
            self.numbered_entries().next().is_some_and(|(index, _)| index == 0) && self.follows(record::first_head());
        is_whole.then(|| record::fold(&self.entries))
    }
}

pub(super) fn first_address(list: Option<&mail_parser::Address>) -> Option<Address> {
    list?.first()?.address()?.parse().ok()
}

/// The records that are attached to a mail, cleaned.
pub(super) fn records_in(message: &Message) -> impl Iterator<Item = String> {
    let files = message.attachments().filter(|part| part.attachment_name().is_some_and(|name| name.ends_with(".txt")));
    files.map(|part| text::clean(&text::decode(part.contents())).into_owned()).filter(|file| record::is_record(file))
}
