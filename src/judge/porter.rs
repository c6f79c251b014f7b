//! Who is answered, and who is written to unasked. `From` can be forged, so nothing here may let a
//! mail without a token pester its supposed writer, or use up anything that he needs.

use super::correspondent::{Admission, Challenged, Chatter, DAY, HOUR};
use super::{AccountNotice, Context, Effects, Mail, Notice, Pass, SocialNotice, Storage, Topic};
use crate::dice::Digest;
use crate::notation::{AccountCommand, Address, Diagnostic, GameId};
use crate::reason::{Reason, reason};
use crate::record::Phase;

/// To mail without a token, from somebody who has never played. One mail can ask for many.
const STRANGERS_ANSWERS_A_DAY: u32 = 30;
/// A stranger who has ignored an invitation for this long may be sent another.
const STRANGERS_PEACE: u64 = 90 * DAY;
/// A challenge that nobody answers stops counting against its maker.
const CHALLENGE_LIFE: u64 = super::deadline::DAYS_FOR_AN_ANSWER as u64 * DAY;
const BETWEEN_REMINDERS: u64 = 30 * DAY;

/// The refusal, if there is one.
pub(super) type Heard<E> = Result<Option<Reason>, E>;

pub(super) struct Porter<'a, C> {
    pub desk: &'a Context<'a>,
    pub cabinet: &'a C,
    pub post: &'a Mail,
    /// Whether the mail bore a token or a pass, and so really came from its writer.
    pub is_proved: bool,
    /// Whether its token is that of the present position in a game that is not over.
    pub answers_the_present: bool,
    /// Whether it bore only a code that has lapsed or is spent.
    pub has_dead_code: bool,
}

impl<C: Storage> Porter<'_, C> {
    /// Why the writer may not open a game with these people. If he may, it is counted against him.
    pub fn bar_challenge<'p>(
        &self,
        decision: &mut Effects,
        id: &GameId,
        players: impl Iterator<Item = &'p Address>,
    ) -> Result<Option<Reason>, C::Error> {
        let from = &self.post.from;
        if !self.desk.policy.may_open(from) {
            return Ok(Some(reason!("judge.not_an_opener", from)));
        }
        for at in players.filter(|address| !address.same_mailbox(from)) {
            if at.is_nobody() {
                return Ok(Some(reason!("company.forgotten")));
            }
            if self.cabinet.correspondent(at)?.has_stopped {
                return Ok(Some(reason!("judge.has_stopped", at)));
            }
        }
        self.count_challenge(decision, id)
    }

    /// Counts a new game against the writer, or says that he has too many open.
    pub fn count_challenge(&self, decision: &mut Effects, id: &GameId) -> Result<Option<Reason>, C::Error> {
        let (from, policy, now) = (&self.post.from, self.desk.policy, self.desk.now);
        let challenges = &mut decision.person(from, self.cabinet)?.challenges;
        challenges.retain(|earlier| now < earlier.at + CHALLENGE_LIFE);
        let most = policy.open_challenges as usize;
        let is_full = |all: &[Challenged]| all.iter().filter(|one| one.had_token == self.is_proved).count() >= most;
        if is_full(challenges) {
            for earlier in std::mem::take(challenges) {
                // One that this very mail has opened is not yet stored.
                if self.cabinet.game(&earlier.game)?.is_none_or(|game| game.ledger.phase() == Phase::Inviting) {
                    challenges.push(earlier);
                }
            }
        }
        if is_full(challenges) {
            return Ok(Some(reason!("judge.too_many_challenges", most, had_token = self.is_proved)));
        }
        challenges.push(Challenged { game: id.clone(), at: now, had_token: self.is_proved });
        Ok(None)
    }

    /// Whether a mail that he has not asked for may go to this address now.
    pub fn may_approach(&self, decision: &mut Effects, address: &Address) -> Result<bool, C::Error> {
        let person = decision.person(address, self.cabinet)?;
        let (most, period) =
            if person.has_played { (self.desk.policy.open_challenges, DAY) } else { (1, STRANGERS_PEACE) };
        Ok(!person.has_stopped && person.approaches.add(1, self.desk.now, period) < most)
    }

    /// A letter with the address's own pass, so that a reply to it proves who wrote.
    pub fn write(&self, decision: &mut Effects, to: &Address, matter: impl Into<Topic>) -> Result<(), C::Error> {
        self.write_with_pass(decision, to, None, matter.into())
    }

    /// Asks whether he meant `command`, in the usual words.
    pub fn ask(&self, decision: &mut Effects, owner: &Address, command: &impl ToString) -> Result<(), C::Error> {
        self.ask_with(decision, owner, command, SocialNotice::Confirm { command: command.to_string() })
    }

    /// A letter to the address on file, whose pass allows `command` once.
    pub fn ask_with(
        &self,
        decision: &mut Effects,
        owner: &Address,
        command: &impl ToString,
        matter: impl Into<Topic>,
    ) -> Result<(), C::Error> {
        // The mail may have spelt his mailbox in a way of its own.
        let games = self.cabinet.games_of(owner)?;
        let game = games.first().map(|(id, _)| self.cabinet.game(id)).transpose()?.flatten();
        let on_file = game.as_ref().and_then(|game| game.player_with(owner).map(|player| game.address(player)));
        self.write_with_pass(decision, on_file.unwrap_or(owner), Some(&command.to_string()), matter.into())
    }

    /// Whether the mail answers the letter that asked about `command`. If so, that letter is used up.
    pub fn take_confirmation(
        &self,
        decision: &mut Effects,
        owner: &Address,
        command: &impl ToString,
    ) -> Result<bool, C::Error> {
        let (command, stored) = (command.to_string(), self.cabinet.correspondent(owner)?);
        let is_confirmed = stored.passes.confirmed(&self.post.passes, self.time()).any(|it| it == command);
        if is_confirmed {
            decision.person(owner, self.cabinet)?.passes.use_up(&command);
        }
        Ok(is_confirmed)
    }

    fn write_with_pass(
        &self,
        decision: &mut Effects,
        to: &Address,
        confirms: Option<&str>,
        matter: Topic,
    ) -> Result<(), C::Error> {
        let fresh = self.pass_for(&format!("{} {confirms:?}", to.mailbox()))?;
        let person = decision.person(to, self.cabinet)?;
        if self.post.is_copied {
            person.passes.spend(&self.post.passes);
        }
        let pass = person.passes.issue(confirms, fresh, self.time());
        decision.notices.push(Notice::ToPerson { to: to.clone(), pass, matter });
        Ok(())
    }

    /// Not from entropy, so that a store that is put back from a backup makes the same one again.
    pub fn pass_for(&self, purpose: &str) -> Result<Pass, C::Error> {
        Ok(Pass::new(self.cabinet.secret()?.keyed_hash(format_args!("pass {} {purpose}", self.post.hash))))
    }

    pub fn time(&self) -> u64 {
        self.post.time(self.desk.now)
    }

    /// For a writer who has stopped his mail, and has not shown that he wants it again.
    pub fn turn_away(&self, has_command: bool) -> Result<Effects, C::Error> {
        let (mut decision, from) = (Effects::passing_over("its sender has said stop"), &self.post.from);
        if has_command && decision.person(from, self.cabinet)?.reminders.add(1, self.desk.now, BETWEEN_REMINDERS) == 0 {
            self.write(&mut decision, from, AccountNotice::ConfirmStart)?;
        }
        Ok(decision)
    }

    /// Past a limit nothing of the decision is kept. A proved mail that moves a game on is never
    /// counted, so no flood can keep a player from his turn.
    pub fn admit(
        &self,
        mut decision: Effects,
        gist: Digest,
        chatter: Option<Chatter>,
        is_deed: bool,
    ) -> Result<Effects, C::Error> {
        let (from, now) = (&self.post.from, self.desk.now);
        // It was counted when it came, and a month's mail is now replayed in a moment.
        if self.post.is_replay {
            return Ok(decision);
        }
        let is_plea =
            decision.notices.iter().any(|it| matches!(it.matter(), Topic::Personal(AccountNotice::ConfirmStop)));
        let is_answer = |notice: &&Notice| match notice {
            Notice::ToPlayer { game, player, .. } => decision.games[*game].game.address(*player).same_mailbox(from),
            _ => true,
        };
        let answers = decision.notices.iter().filter(is_answer).count().max(1) as u32;
        let person = decision.person(from, self.cabinet)?;
        if self.is_proved && is_deed {
            person.with_token.forgive();
            return Ok(decision);
        }
        let (cost, most, period) = match self.is_proved || person.has_played {
            true => (1, self.desk.policy.mails_an_hour, HOUR),
            false => (answers, STRANGERS_ANSWERS_A_DAY, DAY),
        };
        let traffic = if self.is_proved { &mut person.with_token } else { &mut person.without_token };
        let refusal = match traffic.admit(Some(gist).filter(|_| !is_deed), chatter, cost, now, most, period) {
            Admission::Answer => return Ok(decision),
            Admission::Warn(reason) => {
                decision.postscript.warning = Some(reason);
                return Ok(decision);
            }
            Admission::Refuse(reason) => Some(Topic::refusal(Diagnostic::general(reason))),
            Admission::Ignore => None,
        };
        let traffic = std::mem::take(traffic);
        let mut barred = Effects::passing_over("its sender is past a limit, or is taken for a robot");
        barred.notices.extend(refusal.map(Notice::ToSender));
        let person = barred.person(from, self.cabinet)?;
        *(if self.is_proved { &mut person.with_token } else { &mut person.without_token }) = traffic;
        // The victim of a flood in his name is the one who most wants to stop.
        if is_plea && person.pleas.add(1, now, DAY) == 0 {
            barred.notices.clear();
            self.ask_with(&mut barred, from, &AccountCommand::Stop, AccountNotice::ConfirmStop)?;
        }
        Ok(barred)
    }
}
