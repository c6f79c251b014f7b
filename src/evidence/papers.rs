//! Whatever a player has kept: the judge's mail, his own replies, and other players' receipts.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use mail_parser::MessageParser;
use mail_parser::mailbox::mbox::MessageIterator;

use super::{Dispatch, Voucher};
use crate::judge::Token;
use crate::mail::Incoming;
use crate::notation::GameId;
use crate::record::PublicKey;

#[derive(Default)]
pub struct Papers {
    dispatches: Vec<Dispatch>,
    pub(super) replies: Vec<(Vec<Token>, Incoming)>,
    vouchers: Vec<Voucher>,
}

impl Papers {
    /// An mbox, one mail, or a folder of either at any depth, as a Maildir is.
    pub fn gather(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                // A link to a folder could lead round in a circle.
                if entry.file_type()?.is_dir() || entry.path().is_file() {
                    self.gather(&entry.path())?;
                }
            }
            return Ok(());
        }
        let mut file = BufReader::new(File::open(path)?);
        if file.fill_buf()?.starts_with(b"From ") {
            return MessageIterator::new(file).try_for_each(|mail| mail.map(|mail| self.add(mail.contents())));
        }
        let mut raw = Vec::new();
        file.read_to_end(&mut raw)?;
        self.add(&raw);
        Ok(())
    }

    /// Anything that has nothing to do with a game is passed over.
    pub fn add(&mut self, raw: &[u8]) {
        let parser = MessageParser::default();
        let Some(headers) = parser.parse_headers(raw) else { return };
        if headers.header_raw("X-Galloper-Game").is_some() {
            self.dispatches.extend(parser.parse(raw).as_ref().and_then(Dispatch::read));
        } else if headers.headers_raw().any(|(_, value)| value.contains("=?") || Token::find_in(value).next().is_some())
        {
            let mail = Incoming::parse(raw, None);
            let tokens: Vec<_> = mail.threading.iter().flat_map(|text| Token::find_in(text)).collect();
            if !tokens.is_empty() {
                self.replies.push((tokens, mail));
            }
        }
    }

    /// Gives how many receipts the text held.
    pub fn add_receipts(&mut self, text: &str) -> usize {
        let before = self.vouchers.len();
        self.vouchers.extend(Voucher::all_in(text));
        self.vouchers.len() - before
    }

    pub fn games(&self) -> BTreeSet<&GameId> {
        self.dispatches.iter().map(|dispatch| &dispatch.voucher.game).collect()
    }

    /// The judge's mails about a game whose signatures are good, oldest first; with `key`, only that judge's.
    pub fn dispatches(&self, game: &GameId, key: Option<PublicKey>) -> Vec<&Dispatch> {
        let is_wanted = |voucher: &Voucher| {
            voucher.game == *game && key.is_none_or(|key| key == voucher.key) && voucher.is_signed()
        };
        let mut found: Vec<_> = self.dispatches.iter().filter(|dispatch| is_wanted(&dispatch.voucher)).collect();
        found.sort_by_key(|dispatch| dispatch.voucher.receipt.entries);
        found
    }

    pub(super) fn count(&self, game: &GameId) -> usize {
        self.dispatches.iter().filter(|dispatch| dispatch.voucher.game == *game).count()
    }

    pub(super) fn first_key(&self, game: &GameId) -> Option<PublicKey> {
        self.dispatches(game, None).first().map(|dispatch| dispatch.voucher.key)
    }

    /// Other players' receipts from this judge. One that it did not sign proves nothing against it.
    pub(super) fn vouchers(&self, game: &GameId, key: PublicKey) -> Vec<&Voucher> {
        self.vouchers
            .iter()
            .filter(|voucher| voucher.game == *game && voucher.key == key && voucher.is_signed())
            .collect()
    }
}
