//! Whatever a player has kept: the judge's mail, his own replies, his chains, and other players' receipts.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use mail_parser::{Message, MessageParser};

use super::cover::{Cover, Form};
use super::mailstore::{self, Found};
use super::{Dispatch, Voucher};
use crate::dice::Digest;
use crate::judge::Token;
use crate::mail::Incoming;
use crate::notation::{Address, GameId};
use crate::record::{PublicKey, Receipt, Verifier};

#[derive(Default)]
pub struct Papers {
    dispatches: Vec<Dispatch>,
    covers: Vec<Cover>,
    pub(super) sent: Vec<SentMail>,
    /// Whether the judge's own mail lay among what was given as sent. Anybody can put mail in an inbox.
    pub sent_is_an_inbox: bool,
    /// With the player who says that each was given to him.
    vouchers: Vec<(Voucher, Option<usize>)>,
    pub chains: Vec<Pledges>,
    /// The archives that lay among the mail, and were not looked into.
    pub archives: Vec<PathBuf>,
}

/// Where a mail was kept. Only what is in the player's own Sent folder is his word.
#[derive(Clone, Copy)]
pub enum Shelf {
    Received,
    Sent,
}

pub(super) struct SentMail {
    pub tokens: Vec<Token>,
    pub to: Vec<Address>,
    pub mail: Incoming,
}

/// The commitments that a player's second made for him in one game, by round.
pub struct Pledges {
    pub game: GameId,
    /// The first digits of the judge's key.
    pub key: String,
    pub player: usize,
    pub commitments: BTreeMap<u32, Digest>,
}

impl Papers {
    /// An mbox, one mail, or a folder of either at any depth, as a Maildir is.
    pub fn gather(&mut self, shelf: Shelf, path: &Path) -> io::Result<()> {
        mailstore::read(path, &mut |found| match (found, shelf) {
            (Found::Archive(path), _) => self.archives.push(path),
            // It may never have gone. What the judge signed is as good deleted as kept.
            (Found::Mail { is_draft_or_deleted: true, .. }, Shelf::Sent) => {}
            (Found::Mail { raw, .. }, _) => self.add(shelf, raw),
        })
    }

    /// Anything that has nothing to do with a game is passed over.
    pub fn add(&mut self, shelf: Shelf, raw: &[u8]) {
        let parser = MessageParser::default();
        let Some(headers) = parser.parse_headers(raw) else { return };
        let is_judges = |name: &str| name.to_ascii_lowercase().starts_with("x-galloper-");
        let is_dispatch = headers.headers_raw().any(|(name, _)| is_judges(name));
        let may_have_token = |value: &str| value.contains("=?") || Token::find_in(value).next().is_some();
        // A provider may have removed the judge's own headers.
        let is_dispatch = is_dispatch || (headers.message_id().is_some_and(|id| Token::find_in(id).next().is_some()));
        match shelf {
            _ if !is_dispatch && !headers.headers_raw().any(|(_, value)| may_have_token(value)) => {}
            Shelf::Sent if is_dispatch => self.sent_is_an_inbox = true,
            Shelf::Sent => self.add_sent(&headers, raw),
            Shelf::Received => {
                let Some(message) = parser.parse(raw) else { return };
                let dispatch = Dispatch::read(&message);
                self.covers.extend(Cover::read(&message, dispatch.as_ref()));
                self.dispatches.extend(dispatch);
            }
        }
    }

    fn add_sent(&mut self, headers: &Message, raw: &[u8]) {
        let mail = Incoming::parse(raw, None);
        let tokens: Vec<_> = mail.threading.iter().flat_map(|text| Token::find_in(text)).collect();
        let readers = [headers.to(), headers.cc(), headers.bcc()].into_iter().flatten().flat_map(|list| list.iter());
        let to = readers.filter_map(|reader| reader.address()?.trim().parse().ok()).collect();
        if !tokens.is_empty() && self.sent.iter().all(|known| known.mail.identity != mail.identity) {
            self.sent.push(SentMail { tokens, to, mail });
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
    pub(super) fn dispatches(&self, game: &GameId, key: Option<PublicKey>) -> Vec<&Dispatch> {
        let is_wanted = |voucher: &Voucher| {
            voucher.game == *game && key.is_none_or(|key| key == voucher.key) && voucher.is_signed()
        };
        let mut found: Vec<_> = self.dispatches.iter().filter(|dispatch| is_wanted(&dispatch.voucher)).collect();
        found.sort_by_key(|dispatch| dispatch.voucher.receipt.entries);
        found
    }

    /// Whatever claims to be the judge's, signed or not.
    pub(super) fn judges_mail(&self, game: &GameId) -> impl Iterator<Item = &Cover> {
        self.covers.iter().filter(move |cover| cover.game == *game && cover.form != Form::Other)
    }

    pub(super) fn first_key(&self, game: &GameId) -> Option<PublicKey> {
        self.dispatches(game, None).first().map(|dispatch| dispatch.voucher.key)
    }

    /// Every good signature of this judge's that is anywhere in the player's mail, oldest first.
    pub(super) fn receipts(&self, game: &GameId, key: PublicKey) -> Vec<Receipt> {
        let (verifier, mut seen) = (Verifier::new(key), HashSet::new());
        let all = self.covers.iter().filter(|cover| cover.game == *game).flat_map(|cover| &cover.receipts);
        let mut good: Vec<_> =
            all.filter(|receipt| seen.insert(**receipt) && verifier.accepts(game, receipt)).copied().collect();
        good.sort_by_key(|receipt| receipt.entries);
        good
    }

    /// Other players' receipts from this judge. One that it did not sign proves nothing against it.
    pub(super) fn vouchers(&self, game: &GameId, key: PublicKey) -> Vec<(Receipt, Option<usize>)> {
        let good = self
            .vouchers
            .iter()
            .filter(|(voucher, _)| voucher.game == *game && voucher.key == key && voucher.is_signed());
        good.map(|(voucher, holder)| (voucher.receipt, *holder)).collect()
    }

    pub(super) fn pledges(&self, game: &GameId, key: PublicKey) -> Vec<&Pledges> {
        self.chains.iter().filter(|kept| kept.game == *game && key.to_string().starts_with(&kept.key)).collect()
    }
}
