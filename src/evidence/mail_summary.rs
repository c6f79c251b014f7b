//! What any mail about a game shows, however much of it has been lost on the way.

use mail_parser::Message;

use super::judge_mail::{JudgeMail, first_address, records_in};
use crate::dice::Digest;
use crate::judge::Token;
use crate::notation::{Address, GameId, MARKER, text};
use crate::record::{Entry, Receipt, Transcript};

pub struct MailSummary {
    pub game: GameId,
    pub origin: MailOrigin,
    pub from: Option<Address>,
    pub to: Option<Address>,
    /// What hides its reader's address in the record.
    pub blind: Option<String>,
    /// Those that it gives its reader to answer with.
    pub tokens: Vec<Token>,
    /// From its headers, its text and its attachments. None has been checked.
    pub receipts: Vec<Receipt>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MailOrigin {
    /// The judge's, with its proof in its headers.
    JudgeWithProof,
    /// The judge's, without those headers.
    JudgeWithoutProof,
    /// Somebody else's, which may quote a receipt or pass on a record.
    Other,
}

impl MailSummary {
    /// `judge_mail` is the same mail, if its proof could be read.
    pub fn read(message: &Message, judge_mail: Option<&JudgeMail>) -> Option<Self> {
        let threading = [message.subject(), message.message_id()].into_iter().flatten();
        let tokens: Vec<_> = threading.flat_map(Token::find_in).collect();
        let named = message.header_raw("X-Galloper-Game").and_then(|game| game.trim().parse().ok());
        let text = text::clean(&message.body_text(0).unwrap_or_default()).into_owned();
        let is_marked = text.trim_start_matches(['*', ' ', '\n']).starts_with(MARKER);
        let origin = match judge_mail {
            Some(_) => MailOrigin::JudgeWithProof,
            None if named.is_some() || is_marked => MailOrigin::JudgeWithoutProof,
            None => MailOrigin::Other,
        };
        let game = judge_mail.map(|judge_mail| judge_mail.game_receipt.game.clone()).or(named);
        let game = game.or_else(|| Some(tokens.first()?.game.clone()))?;

        let mut receipts = printed_in(&text);
        for record in records_in(message) {
            receipts.extend(Transcript::of(&record).receipts());
        }
        if let Some(judge_mail) = judge_mail {
            receipts.push(judge_mail.game_receipt.receipt);
            receipts.extend(judge_mail.numbered_entries().filter_map(|(index, entry)| match Entry::parse(entry)? {
                Entry::Signed { head, signature } => Some(Receipt { entries: index as u64, head, signature }),
                _ => None,
            }));
        }
        Some(Self {
            game,
            origin,
            from: first_address(message.from()),
            to: first_address(message.to()),
            blind: judge_mail.map(|judge_mail| judge_mail.blind.clone()),
            tokens,
            receipts,
        })
    }
}

/// A letter prints "N entries", and the next three hashes are the head and the signature.
fn printed_in(text: &str) -> Vec<Receipt> {
    const WORDS_SEARCHED: usize = 16;
    let words: Vec<_> = text.split(['>', ' ', '\n']).filter(|word| !word.is_empty()).collect();
    let receipt_at = |at: usize| {
        let entries = words[at - 1].parse().ok()?;
        let mut hashes = words[at..].iter().take(WORDS_SEARCHED).filter_map(|word| word.parse::<Digest>().ok());
        Some(Receipt { entries, head: hashes.next()?, signature: [hashes.next()?, hashes.next()?] })
    };
    (1..words.len()).filter(|at| words[*at] == "entries").filter_map(receipt_at).collect()
}
