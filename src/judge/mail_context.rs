//! What the handler of a command knows of the mail in hand, and how it answers with a pass or asks for confirmation.

use super::inputs::{Context, Mail, Storage};
use super::outputs::{Effects, Notice, SocialNotice, Topic};
use super::state::Pass;
use crate::notation::Address;
use crate::time::Timestamp;

/// `From` can be forged, so a mail that is not authenticated must not be able to pester its supposed writer, or to
/// use up anything that he needs.
pub struct MailContext<'a, S> {
    pub context: &'a Context<'a>,
    pub storage: &'a S,
    pub mail: &'a Mail,
    /// The address that the mail speaks for: its seat's, its pass's, or else its own.
    pub owner: Address,
    /// Whether the mail bore a token or a pass, and so really came from its writer.
    pub is_authenticated: bool,
    /// Whether its token is that of the current position in a game that is not over.
    pub has_current_token: bool,
    /// Whether it bore only a code that has lapsed or is spent.
    pub has_dead_code: bool,
}

impl<S: Storage> MailContext<'_, S> {
    /// The time by which the mail's codes are judged.
    pub fn mail_time(&self) -> Timestamp {
        self.mail.time(self.context.now)
    }

    /// A letter to the owner, with his pass.
    pub fn reply(&self, effects: &mut Effects, topic: impl Into<Topic>) -> Result<(), S::Error> {
        self.write_to(effects, &self.owner, topic)
    }

    /// A letter with the address's own pass, so that a reply to it proves who wrote.
    pub fn write_to(&self, effects: &mut Effects, to: &Address, topic: impl Into<Topic>) -> Result<(), S::Error> {
        self.write_with_pass(effects, to, None, topic.into())
    }

    /// Asks the owner whether he meant `command`, in the usual words.
    pub fn ask_to_confirm(&self, effects: &mut Effects, command: &impl ToString) -> Result<(), S::Error> {
        self.send_confirmation(effects, &self.owner, command, SocialNotice::Confirm { command: command.to_string() })
    }

    /// A letter to the address on file, whose pass allows `command` once.
    pub fn send_confirmation(
        &self,
        effects: &mut Effects,
        to: &Address,
        command: &impl ToString,
        topic: impl Into<Topic>,
    ) -> Result<(), S::Error> {
        let to = self.address_on_file(to)?;
        self.write_with_pass(effects, &to, Some(&command.to_string()), topic.into())
    }

    /// Whether the mail answers the letter that asked the owner about `command`. If so, that letter is used up.
    pub fn take_confirmation(&self, effects: &mut Effects, command: &impl ToString) -> Result<bool, S::Error> {
        let command = command.to_string();
        let stored = self.storage.correspondent(&self.owner)?;
        let is_confirmed =
            stored.passes.confirmed(&self.mail.passes, self.mail_time()).any(|allowed| allowed == command);
        if is_confirmed {
            effects.correspondent(&self.owner, self.storage)?.passes.use_up(&command);
        }
        Ok(is_confirmed)
    }

    /// Not from entropy, so that a store that is put back from a backup makes the same one again.
    pub fn pass_for(&self, purpose: &str) -> Result<Pass, S::Error> {
        Ok(Pass::new(self.storage.secret()?.keyed_hash(format_args!("pass {} {purpose}", self.mail.hash))))
    }

    /// A mail may have spelt his mailbox in a way of its own.
    fn address_on_file(&self, address: &Address) -> Result<Address, S::Error> {
        if let Some((id, _)) = self.storage.games_of(address)?.first()
            && let Some(game) = self.storage.game(id)?
            && let Some(player) = game.player_with(address)
        {
            return Ok(game.address(player).clone());
        }
        Ok(address.clone())
    }

    fn write_with_pass(
        &self,
        effects: &mut Effects,
        to: &Address,
        confirms: Option<&str>,
        topic: Topic,
    ) -> Result<(), S::Error> {
        let fresh = self.pass_for(&format!("{} {confirms:?}", to.mailbox()))?;
        let person = effects.correspondent(to, self.storage)?;
        if self.mail.is_copied {
            person.passes.spend(&self.mail.passes);
        }
        let pass = person.passes.issue(confirms, fresh, self.mail_time());
        effects.notices.push(Notice::ToPerson { to: to.clone(), pass, topic });
        Ok(())
    }
}
