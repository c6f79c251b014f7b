//! A player's replies in one game, and what each of them says.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::evidence::player_evidence::SentMail;
use crate::free;
use crate::judge::GuessCode;
use crate::mail::Incoming;
use crate::notation::{Command, MailTexts, Reply};
use crate::reading::{Answer, ProseWriter, Reader, account_for_prose, read_mail};
use crate::record::{Ledger, PlayerId};

/// A guess may be at a mail that itself said yes to one, but not for ever.
const MOST_GUESSES_IN_A_ROW: usize = 3;

pub struct SentReply<'a> {
    pub player: PlayerId,
    /// The newest that it answers.
    pub prompt: u64,
    sent: &'a SentMail,
    /// With the guess in place of its `yes`, if it has one.
    texts: Option<Cow<'a, MailTexts>>,
    /// An order is taken out when the record is found to have it.
    pub commands: Vec<Command>,
    /// Whether they are all in notation, with no doubt beside them. Judges differ in how much English they read,
    /// so no other mail can be held against one.
    pub is_beyond_doubt: bool,
    /// What 0.1.0 took from it, if that is something else. It passed over lines that it did not understand.
    pub commands_in_part: Vec<Command>,
    guess: Option<String>,
    /// Whether the game had begun when it was read.
    read_in: Option<bool>,
    /// In a free game, in place of the commands.
    pub summaries: Option<Vec<String>>,
    /// For an audit: the same mail as release 0.1.0 read it, since the record may be of that release.
    pub first_edition: Option<&'a MailTexts>,
}

impl<'a> SentReply<'a> {
    pub(in crate::evidence) fn new(player: PlayerId, prompt: u64, sent: &'a SentMail) -> Self {
        Self {
            player,
            prompt,
            sent,
            texts: sent.mail.texts.as_ref().ok().map(Cow::Borrowed),
            commands: Vec::new(),
            is_beyond_doubt: false,
            commands_in_part: Vec::new(),
            guess: None,
            read_in: None,
            summaries: None,
            first_edition: None,
        }
    }

    pub fn mail(&self) -> &'a Incoming {
        &self.sent.mail
    }

    pub fn texts(&self) -> Option<&MailTexts> {
        self.texts.as_deref()
    }

    fn read(&mut self, ledger: &Ledger) {
        self.guess = None;
        self.read_in = Some(ledger.has_begun());
        let Some(texts) = self.texts.as_deref() else { return };
        let writer = self.sent.mail.writer();
        if let Some(game) = ledger.state().free().filter(|_| ledger.has_begun() && !ledger.is_finished()) {
            let seat = self.player.free_seat();
            let writer = ProseWriter::usual(&writer, ledger.state().rules(), seat);
            self.guess =
                account_for_prose(texts, &free::Reader::new(game, seat), &writer).0.guess.map(|guess| guess.text);
        }
        let reading = read_mail(texts, &Reader::new(&writer, Some((ledger, self.player))));
        let commands = |reply: Reply| reply.instructions.into_iter().map(|one| one.command).collect::<Vec<_>>();
        self.is_beyond_doubt =
            reading.reply.as_ref().is_some_and(|reply| !reply.instructions.iter().any(|one| one.is_interpreted));
        self.commands = reading.reply.map(commands).unwrap_or_default();
        self.guess = reading.account.guess.map(|guess| guess.text).or(self.guess.take());
        let in_part = self.first_edition.and_then(|texts| Reply::read_first(texts, ledger.state().rules()).ok());
        let in_part = in_part.map(commands).unwrap_or_default();
        self.commands_in_part = if in_part == self.commands { Vec::new() } else { in_part };
    }

    /// If it says yes to one of these, it is read as that. Says whether it does.
    fn confirm(&mut self, guesses: &[(PlayerId, String)]) -> bool {
        let Some(code) = GuessCode::answered(&self.sent.mail.threading) else { return false };
        let Some(Cow::Borrowed(texts)) = self.texts else { return false };
        let Some(Answer::Yes(line)) = Answer::in_mail(texts) else { return false };
        let is_answered = |(player, guess): &&(PlayerId, String)| {
            *player == self.player && self.sent.tokens.iter().any(|token| GuessCode::new(token, guess) == code)
        };
        let Some((_, guess)) = guesses.iter().find(is_answered) else { return false };
        self.texts = Some(Cow::Owned(Answer::put_guess(texts, line, guess)));
        true
    }
}

pub struct Replies<'a>(pub Vec<SentReply<'a>>);

impl<'a> Replies<'a> {
    /// A player's, to any of these prompts. One that has not yet been read is read in the ledger's position, which is
    /// the one that it answered.
    pub fn answering(
        &mut self,
        ledger: &Ledger,
        player: PlayerId,
        prompts: RangeInclusive<u64>,
    ) -> impl Iterator<Item = &mut SentReply<'a>> + use<'_, 'a> {
        let is_wanted = move |reply: &&mut SentReply| reply.player == player && prompts.contains(&reply.prompt);
        let is_unread = |reply: &&mut SentReply| is_wanted(reply) && reply.read_in != Some(ledger.has_begun());
        let mut rounds = 0;
        for reply in self.0.iter_mut().filter(is_unread) {
            reply.read(ledger);
            rounds = MOST_GUESSES_IN_A_ROW;
        }
        for _ in 0..rounds {
            // The guess may have been at an earlier prompt, if the enemy has sealed an order since.
            let guesses: Vec<_> =
                self.0.iter().filter_map(|reply| Some((reply.player, reply.guess.clone()?))).collect();
            for reply in self.0.iter_mut().filter(&is_wanted).filter(|_| !guesses.is_empty()) {
                if reply.confirm(&guesses) {
                    reply.read(ledger);
                    // The judge may have refused it, for a later guess had taken its place.
                    reply.is_beyond_doubt = false;
                }
            }
        }
        self.0.iter_mut().filter(is_wanted)
    }
}
