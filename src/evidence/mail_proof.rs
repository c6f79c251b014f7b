//! What a letter carries so that its reader can check the game: the judge's signature, and the entries
//! that are new to him.
//!
//! It is in the headers, for scripts. Some providers keep only one header of each name, and some none of
//! ours, so it is also in a comment at the end of the HTML.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mail_parser::Message;

use super::game_receipt::GameReceipt;
use crate::judge::Game;
use crate::notation::{Address, text};
use crate::record::{Entry, PlayerId};

const KIND: &str = "X-Galloper-Kind";
const RECEIPT: &str = "X-Galloper-Receipt";
const PLAYER: &str = "X-Galloper-Player";
const ENTRY: &str = "X-Galloper-Entry";
const COMMENT: &str = "<!-- X-Galloper-Proof";
/// Providers limit a mail's headers. More than this goes only in the comment.
const MOST_ENTRY_BYTES: usize = 8_000;
const WIDTH: usize = 72;

pub struct MailProof {
    pub kind: String,
    /// `None` before anything is signed.
    pub game_receipt: Option<GameReceipt>,
    /// The reader's place in the invitation, and the blind that hides his address there. Neither is signed.
    pub player: PlayerId,
    pub blind: String,
    /// Those up to the receipt's own, which is the last. As read from a mail, none of them is proved.
    pub entries: Vec<String>,
}

impl MailProof {
    pub fn of(game: &Game, player: PlayerId, kind: &str, entries: Vec<String>) -> Self {
        let opening = game.ledger.opening();
        let game_receipt =
            game.ledger.receipt().map(|receipt| GameReceipt { game: opening.game.clone(), key: opening.key, receipt });
        Self { kind: kind.to_owned(), game_receipt, player, blind: game.private.blind(player), entries }
    }

    /// All but the kind, which every mail has.
    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let fits = self.entries.iter().map(|entry| ENTRY.len() + entry.len()).sum::<usize>() <= MOST_ENTRY_BYTES;
        self.fields().filter(|(name, _)| fits || *name != ENTRY).collect()
    }

    /// It names its reader, so that a quotation of it in another's mail is not taken for the judge's own.
    pub fn comment(&self, to: &Address) -> String {
        let fields = [("To", to.to_string()), (KIND, self.kind.clone())].into_iter().chain(self.fields());
        let encoded = STANDARD.encode(fields.map(|(name, value)| format!("{name}: {value}\n")).collect::<String>());
        let lines: Vec<_> = encoded.as_bytes().chunks(WIDTH).map(String::from_utf8_lossy).collect();
        format!("\n{COMMENT}\n{}\n-->\n", lines.join("\n"))
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, String)> {
        let receipt = self.game_receipt.iter().map(|game_receipt| (RECEIPT, game_receipt.to_string()));
        // Numbered, for a mail server may reorder headers.
        let entries = self.entries.iter().enumerate().map(|(index, entry)| (ENTRY, format!("{index} {entry}")));
        receipt.chain([(PLAYER, format!("{} {}", self.player.number(), self.blind))]).chain(entries)
    }

    /// `to` is the mail's reader.
    pub fn read(message: &Message, to: &Address) -> Option<Self> {
        let in_headers = Self::of_fields(&message.headers_raw().collect::<Vec<_>>());
        match (in_headers, Self::in_comment(message, to)) {
            (Some(headers), Some(comment)) if headers.game_receipt == comment.game_receipt => {
                Some(Self { entries: comment.entries, ..headers })
            }
            (headers, comment) => headers.or(comment),
        }
    }

    fn in_comment(message: &Message, to: &Address) -> Option<Self> {
        let html = message.html_part(0)?.text_contents()?;
        let encoded: String = html.rsplit_once(COMMENT)?.1.split_once("-->")?.0.split_whitespace().collect();
        let text = String::from_utf8(STANDARD.decode(encoded).ok()?).ok()?;
        let fields: Vec<_> = text.lines().filter_map(|line| line.split_once(": ")).collect();
        if !fields.contains(&("To", to.as_str())) {
            return None;
        }
        Self::of_fields(&fields)
    }

    fn of_fields(fields: &[(&str, &str)]) -> Option<Self> {
        let values = |wanted: &'static str| {
            fields
                .iter()
                .filter(move |(name, _)| name.eq_ignore_ascii_case(wanted))
                .map(|(_, value)| text::one_line(value))
        };
        let game_receipt = GameReceipt::read(&mut values(RECEIPT).next()?.split(' '))?;
        let seat = values(PLAYER).next()?;
        let (player, blind) = seat.split_once(' ')?;
        let numbered = |value: String| {
            value.split_once(' ').and_then(|(index, entry)| Some((index.parse::<usize>().ok()?, entry.to_owned())))
        };
        let mut entries: Vec<_> = values(ENTRY).filter_map(numbered).collect();
        entries.sort();
        // With any missing, the rest would be put in the wrong places.
        let is_whole = entries.iter().map(|(index, _)| *index).eq(0..entries.len())
            && entries.last().is_some_and(|(_, last)| *last == Entry::from(&game_receipt.receipt).to_string());
        if !is_whole {
            entries.clear();
        }
        Some(Self {
            kind: values(KIND).next().unwrap_or_default(),
            game_receipt: Some(game_receipt),
            player: PlayerId::from_number(player.parse().ok()?)?,
            blind: blind.to_owned(),
            entries: entries.into_iter().map(|(_, entry)| entry).collect(),
        })
    }
}
