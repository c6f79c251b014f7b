//! Whatever a player has kept: the judge's mail, his own replies, his chains, and other players' receipts.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use mail_parser::{Message, MessageParser};

use super::chat::PastedMessage;
use super::game_receipt::GameReceipt;
use super::judge_mail::JudgeMail;
use super::mail_summary::{MailOrigin, MailSummary};
use super::mailbox_reader::{self, Found};
use crate::dice::Digest;
use crate::judge::Token;
use crate::mail::Incoming;
use crate::notation::{Address, GameId};
use crate::record::{PlayerId, PublicKey, Receipt, Verifier};

#[derive(Default)]
pub struct PlayerEvidence {
    judge_mails: Vec<JudgeMail>,
    summaries: Vec<MailSummary>,
    pub(super) sent: Vec<SentMail>,
    /// Whether the judge's own mail lay among what was given as sent. Anybody can put mail in an inbox.
    pub sent_is_an_inbox: bool,
    /// With the player who says that each was given to him.
    others_receipts: Vec<(GameReceipt, Option<PlayerId>)>,
    chat: Vec<PastedMessage>,
    pub chains: Vec<SavedCommitments>,
    /// The archives that lay among the mail, and were not looked into.
    pub archives: Vec<PathBuf>,
}

/// Where a mail was kept. Only what is in the player's own Sent folder is his word.
#[derive(Clone, Copy)]
pub enum MailFolder {
    Received,
    Sent,
}

pub(super) struct SentMail {
    pub tokens: Vec<Token>,
    pub to: Vec<Address>,
    pub mail: Incoming,
    /// The same, as release 0.1.0 read it.
    pub first_edition: Incoming,
}

impl SentMail {
    pub fn went_to(&self, judge: Option<&Address>) -> bool {
        judge.is_some_and(|judge| self.to.iter().any(|to| to.same_mailbox(judge)))
    }

    /// The newest that it answers. A long thread bears old tokens too.
    pub fn prompt(&self, game: &GameId) -> Option<u64> {
        self.tokens.iter().filter(|token| token.game == *game).map(|token| token.prompt).max()
    }
}

/// The commitments that a player's second made for him in one game, by round.
pub struct SavedCommitments {
    pub game: GameId,
    /// The first digits of the judge's key.
    pub key: String,
    pub player: PlayerId,
    pub commitments: BTreeMap<u32, Digest>,
}

impl PlayerEvidence {
    /// An mbox, one mail, or a folder of either at any depth, as a Maildir is.
    pub fn add_path(&mut self, folder: MailFolder, path: &Path) -> io::Result<()> {
        mailbox_reader::read(path, &mut |found| match (found, folder) {
            (Found::Archive(path), _) => self.archives.push(path),
            // It may never have gone. What the judge signed is as good deleted as kept.
            (Found::Mail { is_draft_or_deleted: true, .. }, MailFolder::Sent) => {}
            (Found::Mail { raw, .. }, _) => self.add_mail(folder, raw),
        })
    }

    /// Anything that has nothing to do with a game is passed over.
    pub fn add_mail(&mut self, folder: MailFolder, raw: &[u8]) {
        let parser = MessageParser::default();
        let Some(headers) = parser.parse_headers(raw) else { return };
        let has_judges_header =
            headers.headers_raw().any(|(name, _)| name.to_ascii_lowercase().starts_with("x-galloper-"));
        // A provider may have removed the judge's own headers.
        let has_judges_id = headers.message_id().is_some_and(|id| Token::find_in(id).next().is_some());
        let is_the_judges = has_judges_header || has_judges_id;
        let may_have_token = |value: &str| value.contains("=?") || Token::find_in(value).next().is_some();
        if !is_the_judges && !headers.headers_raw().any(|(_, value)| may_have_token(value)) {
            return;
        }
        match folder {
            MailFolder::Sent if is_the_judges => self.sent_is_an_inbox = true,
            MailFolder::Sent => self.add_sent(&headers, raw),
            MailFolder::Received => {
                let Some(message) = parser.parse(raw) else { return };
                let mail = JudgeMail::read(&message);
                self.summaries.extend(MailSummary::read(&message, mail.as_ref()));
                self.judge_mails.extend(mail);
            }
        }
    }

    fn add_sent(&mut self, headers: &Message, raw: &[u8]) {
        let mail = Incoming::parse(raw, None);
        let tokens: Vec<_> = mail.threading.iter().flat_map(|text| Token::find_in(text)).collect();
        let recipients = [headers.to(), headers.cc(), headers.bcc()].into_iter().flatten().flat_map(|list| list.iter());
        let to = recipients.filter_map(|recipient| recipient.address()?.trim().parse().ok()).collect();
        if !tokens.is_empty() && self.sent.iter().all(|known| known.mail.identity != mail.identity) {
            self.sent.push(SentMail { tokens, to, mail, first_edition: Incoming::parse_as_first_edition(raw) });
        }
    }

    /// Another player's receipts, or a chat with a referee. Gives how many receipts the text held.
    pub fn add_receipts(&mut self, text: &str) -> usize {
        let messages = PastedMessage::all_in(text);
        if let count @ 1.. = messages.len() {
            self.chat.extend(messages);
            return count;
        }
        let before = self.others_receipts.len();
        self.others_receipts.extend(GameReceipt::all_in(text));
        self.others_receipts.len() - before
    }

    pub fn games(&self) -> BTreeSet<&GameId> {
        self.judge_mails.iter().map(|mail| &mail.game_receipt.game).collect()
    }

    /// The judge's mails about a game whose signatures are good, oldest first; with `key`, only that judge's.
    pub(super) fn signed_mails(&self, game: &GameId, key: Option<PublicKey>) -> Vec<&JudgeMail> {
        let is_wanted = |it: &GameReceipt| it.game == *game && key.is_none_or(|key| key == it.key) && it.is_signed();
        let mut found: Vec<_> = self.judge_mails.iter().filter(|mail| is_wanted(&mail.game_receipt)).collect();
        found.sort_by_key(|mail| mail.game_receipt.receipt.entries);
        found
    }

    /// Whatever claims to be the judge's, signed or not.
    pub(super) fn claimed_judge_mails(&self, game: &GameId) -> impl Iterator<Item = &MailSummary> {
        self.summaries.iter().filter(move |summary| summary.game == *game && summary.origin != MailOrigin::Other)
    }

    pub(super) fn first_key(&self, game: &GameId) -> Option<PublicKey> {
        self.signed_mails(game, None).first().map(|mail| mail.game_receipt.key)
    }

    /// Every good signature of this judge's that is anywhere in the player's mail, oldest first.
    pub(super) fn own_receipts(&self, game: &GameId, key: PublicKey) -> Vec<Receipt> {
        let verifier = Verifier::new(key);
        let mut seen = HashSet::new();
        let all = self.summaries.iter().filter(|summary| summary.game == *game).flat_map(|summary| &summary.receipts);
        let mut good: Vec<_> =
            all.filter(|receipt| seen.insert(**receipt) && verifier.accepts(game, receipt)).copied().collect();
        good.sort_by_key(|receipt| receipt.entries);
        good
    }

    /// Other players' receipts from this judge. One that it did not sign proves nothing against it.
    pub(super) fn others_receipts(&self, game: &GameId, key: PublicKey) -> Vec<(Receipt, Option<PlayerId>)> {
        let good = self.others_receipts.iter().filter(|(it, _)| it.game == *game && it.key == key && it.is_signed());
        good.map(|(it, holder)| (it.receipt, *holder)).collect()
    }

    /// A referee's messages about a game, whose receipts are signed by `key`.
    pub(super) fn chat(&self, game: &GameId, key: PublicKey) -> Vec<&PastedMessage> {
        let is_wanted = |it: &GameReceipt| it.game == *game && it.key == key && it.is_signed();
        self.chat.iter().filter(|message| is_wanted(&message.game_receipt)).collect()
    }

    pub(super) fn has_chat(&self) -> bool {
        !self.chat.is_empty()
    }

    pub(super) fn commitments(&self, game: &GameId, key: PublicKey) -> Vec<&SavedCommitments> {
        self.chains.iter().filter(|kept| kept.game == *game && key.to_string().starts_with(&kept.key)).collect()
    }
}
