//! A referee's messages, as a player has copied them out of a chat.
//!
//! Each ends with a signed receipt. Its words are not signed, so what they show is held against the record too.

use serde::Serialize;

use super::game_receipt::GameReceipt;
use crate::dice::Digest;
use crate::notation::text::one_line;
use crate::reason::{Reason, reason};
use crate::record::{Entry, PlayerId, Transcript};
use crate::report;

/// Begins each message, though a chat program may put a name and a time in front.
pub const CHAT_HEADING: &str = "Galloper, game";

pub struct PastedMessage {
    pub game_receipt: GameReceipt,
    pub reader: PlayerId,
    shown: Vec<Shown>,
}

/// The lines of `templates/chat/` that can be checked.
enum Shown {
    Order {
        seat: String,
        order: String,
    },
    Throw {
        n: u32,
        faces: Vec<u16>,
    },
    /// Of a free game.
    Roll {
        n: u32,
        total: i64,
    },
    Phrase(String),
}

/// What a chat added to an audit.
#[derive(Default, Serialize)]
pub struct ChatFindings {
    pub messages: usize,
    /// How many of the record's entries its receipts cover.
    pub reach: u64,
    /// Whether it has the signature that was given before any phrase.
    pub has_opening: bool,
    /// How many of each it shows, as the record has them.
    pub orders: usize,
    pub throws: usize,
    pub phrases: usize,
    /// The first thing that it shows otherwise.
    pub difference: Option<String>,
}

impl PastedMessage {
    /// Whatever stands between the messages is passed over.
    pub fn all_in(text: &str) -> Vec<Self> {
        let mut messages = Vec::new();
        let mut start = 0;
        for (at, _) in text.match_indices(GameReceipt::LABEL) {
            if let Some((game_receipt, reader)) = GameReceipt::in_chat(&text[at..]) {
                messages.push(Self { game_receipt, reader, shown: shown_in(&text[start..at]) });
                start = at;
            }
        }
        messages
    }
}

/// `text` ends with one message.
fn shown_in(text: &str) -> Vec<Shown> {
    let lines: Vec<_> = text.lines().map(|line| line.trim_start_matches(['>', ' '])).collect();
    // Players' own words are barred.
    let heading = lines.iter().rposition(|line| line.contains(CHAT_HEADING) && !line.starts_with('|'));
    let lines = &lines[heading.unwrap_or(lines.len())..];
    // A forum may have wrapped a line, but it ends before the next blank one.
    let unwrapped =
        |at: usize| one_line(&lines[at..].split(|line| line.is_empty()).next().unwrap_or_default().join(" "));
    let may_be_shown =
        |at: &usize| ["- Order ", "Order ", "Throw ", "Your phrase"].iter().any(|it| lines[*at].starts_with(it));
    let rolls = (0..lines.len()).filter_map(|at| Shown::read_roll(&lines[at..]));
    (0..lines.len()).filter(may_be_shown).filter_map(|at| Shown::read(&unwrapped(at))).chain(rolls).collect()
}

impl Shown {
    fn read(line: &str) -> Option<Self> {
        if let Some(phrase) = line.strip_prefix("Your phrase: ") {
            // It ends with a mark of its own, since a copy may have lost the blank line below it.
            return Some(Self::Phrase(phrase.rsplit_once(" (it goes into the dice)")?.0.to_owned()));
        }
        if let Some((n, rest)) = line.strip_prefix("Throw ").and_then(|rest| rest.split_once(": ")) {
            // A great many dice are counted, not listed.
            let faces = rest.split('.').next()?.split(' ').map(|face| face.parse().ok()).collect::<Option<_>>()?;
            return Some(Self::Throw { n: n.parse().ok()?, faces });
        }
        let (seat, rest) = line.split_once(" (")?.1.split_once("): ")?;
        let order = rest.split(['"', '\u{201c}', '\u{201d}']).nth(1)?;
        Some(Self::Order { seat: seat.to_owned(), order: order.to_owned() })
    }

    /// Its total begins the next barred line.
    fn read_roll(lines: &[&str]) -> Option<Self> {
        let (n, _) =
            lines.first()?.strip_prefix("No. ")?.split_once(". ").filter(|(_, rest)| rest.contains(" rolled "))?;
        let total = lines.iter().find_map(|line| line.strip_prefix("| "))?.split([' ', ':']).next()?;
        Some(Self::Roll { n: n.parse().ok()?, total: total.parse().ok()? })
    }

    fn is_told_by(&self, entry: &Entry, reader: PlayerId, transcript: &Transcript) -> bool {
        match (self, entry) {
            (Self::Order { seat, order }, Entry::Order { seat: entered_seat, order: entered }) => {
                seat == entered_seat && order == entered
            }
            (Self::Order { seat, order }, Entry::Hidden { seat: entered_seat, .. }) => {
                let opened = Entry::Order { seat: seat.clone(), order: order.clone() }.to_string();
                let entries = || (0..).map_while(|index| transcript.entry(index));
                seat == entered_seat
                    && (entries().any(|it| it == opened) || !entries().any(|it| it.starts_with("Result:")))
            }
            (Self::Throw { n, faces }, Entry::Throw(throw)) => {
                throw.n == *n && throw.dice.iter().map(|die| &die.face).eq(faces)
            }
            (Self::Roll { n, total }, Entry::Ruling(ruling)) => {
                format!("{ruling} ").starts_with(&format!("roll {n} makes {total} "))
            }
            (Self::Phrase(phrase), Entry::Salt { player, salt, .. }) => {
                *player == reader && *salt == Digest::of(phrase)
            }
            _ => false,
        }
    }

    fn why_not_entered(&self) -> Reason {
        match self {
            Self::Order { order, .. } => reason!("evidence.chat_order", order),
            Self::Throw { n, .. } => reason!("evidence.chat_dice", n),
            Self::Roll { n, .. } => reason!("evidence.chat_total", n),
            Self::Phrase(_) => reason!("evidence.chat_phrase"),
        }
    }
}

/// `messages` have good signatures by the record's own key.
pub fn compare(transcript: &Transcript, messages: &[&PastedMessage]) -> ChatFindings {
    let signed: Vec<_> = transcript.receipts().map(|receipt| receipt.entries).collect();
    let mut findings = ChatFindings { messages: messages.len(), ..ChatFindings::default() };
    for message in messages {
        let entries = message.game_receipt.receipt.entries;
        let Some(place) = signed.iter().position(|signed| *signed == entries) else { continue };
        findings.reach = findings.reach.max(entries);
        findings.has_opening |= place == 0;
        for shown in &message.shown {
            // A message tells only of what was entered since the signature before its own, but may recall a roll.
            let since = signed[..place].last().copied().filter(|_| !matches!(shown, Shown::Roll { .. })).unwrap_or(0);
            let mut entered = (since..entries).rev().filter_map(|at| Entry::parse(transcript.entry(at as usize)?));
            match shown {
                _ if !entered.any(|entry| shown.is_told_by(&entry, message.reader, transcript)) => {
                    findings.difference.get_or_insert_with(|| report::reason(&shown.why_not_entered()));
                }
                Shown::Order { .. } => findings.orders += 1,
                Shown::Throw { .. } => findings.throws += 1,
                Shown::Phrase(_) => findings.phrases += 1,
                Shown::Roll { .. } => {}
            }
        }
    }
    findings
}
