//! One of the judge's mails about a game, and the proof that it carries in its headers.

use mail_parser::{Message, MimeHeaders};

use super::Voucher;
use crate::judge::Game;
use crate::notation::{Address, text};
use crate::record;

const RECEIPT: &str = "X-Galloper-Receipt";
const PLAYER: &str = "X-Galloper-Player";
const ENTRY: &str = "X-Galloper-Entry";
/// Providers limit a mail's headers. More than this goes as an attached record instead.
const MOST_ENTRY_BYTES: usize = 8_000;

pub struct Dispatch {
    pub voucher: Voucher,
    pub kind: String,
    pub from: Option<Address>,
    pub to: Address,
    /// The reader's place in the invitation, and the blind that hides his address there. Neither is signed.
    pub player: usize,
    pub blind: String,
    /// Those up to the receipt's own, which is the last.
    pub entries: Vec<String>,
    pub record: Option<String>,
    pub text: String,
    pub subject: String,
    pub message_id: Option<String>,
}

impl Dispatch {
    /// The headers for a mail to `player`, and whether they could hold all the entries `untold` to him.
    pub fn headers(game: &Game, player: usize, untold: &[String]) -> (Vec<(&'static str, String)>, bool) {
        let opening = game.ledger.opening();
        let voucher =
            game.ledger.receipt().map(|receipt| Voucher { game: opening.game.clone(), key: opening.key, receipt });
        let mut headers: Vec<_> = voucher.iter().map(|voucher| (RECEIPT, voucher.to_string())).collect();
        headers.push((PLAYER, format!("{} {}", player + 1, game.dossier.blind(player))));
        let fits = untold.iter().map(|entry| ENTRY.len() + entry.len()).sum::<usize>() <= MOST_ENTRY_BYTES;
        // Numbered, for a mail server may reorder headers.
        headers.extend(
            untold.iter().enumerate().filter(|_| fits).map(|(index, entry)| (ENTRY, format!("{index} {entry}"))),
        );
        (headers, fits)
    }

    pub fn read(message: &Message) -> Option<Self> {
        let values = |wanted: &'static str| {
            message
                .headers_raw()
                .filter(move |(name, _)| name.eq_ignore_ascii_case(wanted))
                .map(|(_, value)| text::one_line(value))
        };
        let voucher = Voucher::read(&mut values(RECEIPT).next()?.split(' '))?;
        let seat = values(PLAYER).next()?;
        let (player, blind) = seat.split_once(' ')?;
        let numbered = |value: String| {
            value.split_once(' ').and_then(|(index, entry)| Some((index.parse::<usize>().ok()?, entry.to_owned())))
        };
        let mut entries: Vec<_> = values(ENTRY).filter_map(numbered).collect();
        entries.sort();
        Some(Self {
            voucher,
            kind: values("X-Galloper-Kind").next().unwrap_or_default(),
            from: first_address(message.from()),
            to: first_address(message.to())?,
            player: player.parse::<usize>().ok()?.checked_sub(1)?,
            blind: blind.to_owned(),
            entries: entries.into_iter().map(|(_, entry)| entry).collect(),
            record: records_in(message).next(),
            text: text::clean(&message.body_text(0).unwrap_or_default()).into_owned(),
            subject: text::one_line(&text::clean(message.subject().unwrap_or_default())),
            message_id: message.message_id().map(str::to_owned),
        })
    }

    /// Each entry that it carries, with its index in the record.
    pub fn numbered_entries(&self) -> impl Iterator<Item = (usize, &str)> {
        let end = usize::try_from(self.voucher.receipt.entries).unwrap_or(usize::MAX).saturating_add(1);
        let start = end.checked_sub(self.entries.len());
        start.into_iter().flat_map(move |start| (start..end).zip(self.entries.iter().map(String::as_str)))
    }

    /// The record from its first line, if this one mail holds it.
    pub fn whole_record(&self) -> Option<String> {
        let is_whole = self.numbered_entries().next().is_some_and(|(index, _)| index == 0);
        self.record.clone().or_else(|| is_whole.then(|| record::fold(&self.entries)))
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
