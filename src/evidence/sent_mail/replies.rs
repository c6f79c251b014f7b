//! A player's replies in one game, and what each of them says.

use std::ops::RangeInclusive;

use crate::mail::Incoming;
use crate::notation::{Command, Reply};
use crate::record::{Ledger, PlayerId};

pub struct SentReply<'a> {
    pub player: PlayerId,
    /// The newest that it answers.
    pub prompt: u64,
    pub mail: &'a Incoming,
    /// Read once the rules are known. An order is taken out when the record is found to have it.
    commands: Option<Vec<Command>>,
    /// The same, in a free game.
    pub summaries: Option<Vec<String>>,
    /// For an audit: the same mail as release 0.1.0 read it, since the record may be of that release.
    pub first_edition: Option<Box<Self>>,
}

impl<'a> SentReply<'a> {
    pub fn new(player: PlayerId, prompt: u64, mail: &'a Incoming) -> Self {
        Self { player, prompt, mail, commands: None, summaries: None, first_edition: None }
    }

    /// Takes out the first such command, and says whether there was one.
    pub fn take(&mut self, ledger: &Ledger, is_wanted: &dyn Fn(&Command) -> bool) -> bool {
        let was_read_so = self.first_edition.as_mut().is_some_and(|reply| reply.take(ledger, is_wanted));
        let commands = self.commands(ledger);
        commands.iter().position(is_wanted).map(|index| commands.remove(index)).is_some() || was_read_so
    }

    pub fn commands(&mut self, ledger: &Ledger) -> &mut Vec<Command> {
        self.commands.get_or_insert_with(|| {
            let reply = self.mail.texts.iter().flat_map(|texts| Reply::read_first(texts, ledger.state().rules()));
            reply.flat_map(|reply| reply.instructions).map(|instruction| instruction.command).collect()
        })
    }
}

pub struct Replies<'a>(pub Vec<SentReply<'a>>);

impl<'a> Replies<'a> {
    /// A player's, to any of these prompts.
    pub fn answering(
        &mut self,
        player: PlayerId,
        prompts: RangeInclusive<u64>,
    ) -> impl Iterator<Item = &mut SentReply<'a>> {
        self.0.iter_mut().filter(move |reply| reply.player == player && prompts.contains(&reply.prompt))
    }
}
