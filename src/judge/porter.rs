//! Who is answered, and who is written to unasked. `From` can be forged, so nothing here may let a
//! mail without a token pester its supposed writer, or use up anything that he needs.

use super::correspondent::{Admission, Challenged, DAY, HOUR};
use super::game::Absence;
use super::{Cabinet, Decision, Desk, Invitation, Matter, Notice, Pass, Post, Word};
use crate::dice::Digest;
use crate::notation::{Address, GameId, Slip};
use crate::reason::{Reason, reason};
use crate::record::Phase;

/// To mail without a token, from somebody who has never played. One mail can ask for many.
const STRANGERS_ANSWERS_A_DAY: u32 = 30;
/// A stranger who has ignored an invitation for this long may be sent another.
const STRANGERS_PEACE: u64 = 90 * DAY;
/// A challenge that nobody answers stops counting against its maker.
const CHALLENGE_LIFE: u64 = super::deadline::DAYS_FOR_AN_ANSWER as u64 * DAY;
const BETWEEN_REMINDERS: u64 = 30 * DAY;

pub(super) struct Porter<'a, C> {
    pub desk: &'a Desk<'a>,
    pub cabinet: &'a C,
    pub post: &'a Post,
    /// Whether the mail bore a token or a pass, and so really came from its writer.
    pub is_proved: bool,
}

impl<C: Cabinet> Porter<'_, C> {
    /// Why the writer may not open a game with these people. If he may, it is counted against him.
    pub fn bar_challenge<'p>(
        &self,
        decision: &mut Decision,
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
    pub fn count_challenge(&self, decision: &mut Decision, id: &GameId) -> Result<Option<Reason>, C::Error> {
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
    pub fn may_approach(&self, decision: &mut Decision, address: &Address) -> Result<bool, C::Error> {
        let person = decision.person(address, self.cabinet)?;
        let (most, period) =
            if person.has_played { (self.desk.policy.open_challenges, DAY) } else { (1, STRANGERS_PEACE) };
        Ok(!person.has_stopped && person.approaches.add(1, self.desk.now, period) < most)
    }

    pub fn invite(&self, decision: &mut Decision, game: usize) -> Result<(), C::Error> {
        for player in decision.games[game].game.players() {
            if decision.games[game].game.is_automaton(player) {
                continue;
            }
            let address = decision.games[game].game.address(player).clone();
            let is_welcome = player == 0 || self.may_approach(decision, &address)?;
            let id = decision.games[game].game.id().clone();
            let person = decision.person(&address, self.cabinet)?;
            let has_played = person.has_played;
            if !is_welcome && person.uninvited.len() < self.desk.policy.open_challenges as usize {
                person.uninvited.push(id);
            }
            let dossier = &mut decision.games[game].game.dossier;
            if is_welcome {
                let form =
                    if has_played || dossier.origin.given.is_empty() { Invitation::Whole } else { Invitation::Bare };
                decision.tell(game, vec![(player, Matter::Invitation(form))]);
            } else {
                dossier.players[player].absence = Some(Absence::Uninvited);
            }
        }
        Ok(())
    }

    /// For somebody who has just accepted a game: he is sent the invitations that were kept back.
    pub fn welcome(&self, decision: &mut Decision, address: &Address) -> Result<(), C::Error> {
        let person = decision.person(address, self.cabinet)?;
        (person.has_played, person.approaches) = (true, Default::default());
        for id in std::mem::take(&mut person.uninvited) {
            let Some(index) = decision.take_up(&id, self.cabinet)? else { continue };
            let game = &mut decision.games[index].game;
            let is_inviting = game.ledger.phase() == Phase::Inviting;
            let mut tidings = Vec::new();
            for (player, seat) in game.dossier.players.iter_mut().enumerate() {
                if seat.address.same_mailbox(address) && seat.absence.take().is_some() && is_inviting {
                    tidings.push((player, Matter::Invitation(Invitation::Whole)));
                }
            }
            decision.tell(index, tidings);
        }
        Ok(())
    }

    /// A letter with the address's own pass, so that a reply to it proves who wrote.
    pub fn write(&self, decision: &mut Decision, to: &Address, matter: impl Into<Matter>) -> Result<(), C::Error> {
        let fresh = self.pass_for(&to.mailbox());
        let pass = decision.person(to, self.cabinet)?.pass.get_or_insert(fresh).clone();
        decision.notices.push(Notice::ToPerson { to: to.clone(), pass, matter: matter.into() });
        Ok(())
    }

    /// Not from entropy, so that a store that is put back from a backup makes the same one again.
    pub fn pass_for(&self, purpose: &str) -> Pass {
        Pass::new(self.desk.keys.current.secret_for(&format!("pass {purpose}")))
    }

    /// For a writer who has stopped his mail, and has not shown that he wants it again.
    pub fn turn_away(&self, has_command: bool) -> Result<Decision, C::Error> {
        let (mut decision, from) = (Decision::default(), &self.post.from);
        if has_command && decision.person(from, self.cabinet)?.reminders.add(1, self.desk.now, BETWEEN_REMINDERS) == 0 {
            self.write(&mut decision, from, Word::ConfirmStart)?;
        }
        Ok(decision)
    }

    /// Past a limit nothing of the decision is kept. A proved mail that moves a game on is never
    /// counted, so no flood can keep a player from his turn.
    pub fn admit(&self, mut decision: Decision, gist: Digest, is_deed: bool) -> Result<Decision, C::Error> {
        let (from, now) = (&self.post.from, self.desk.now);
        // It was counted when it came, and a month's mail is now replayed in a moment.
        if self.post.is_replay {
            return Ok(decision);
        }
        let is_plea = decision.notices.iter().any(|it| matches!(it.matter(), Matter::Personal(Word::ConfirmStop)));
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
        let refusal = match traffic.admit(Some(gist).filter(|_| !is_deed), cost, now, most, period) {
            Admission::Answer => return Ok(decision),
            Admission::Warn(reason) => {
                decision.postscript.warning = Some(reason);
                return Ok(decision);
            }
            Admission::Refuse(reason) => Some(Matter::refusal(Slip::general(reason))),
            Admission::Ignore => None,
        };
        let traffic = std::mem::take(traffic);
        let mut barred =
            Decision { notices: refusal.into_iter().map(Notice::ToSender).collect(), ..Decision::default() };
        let person = barred.person(from, self.cabinet)?;
        *(if self.is_proved { &mut person.with_token } else { &mut person.without_token }) = traffic;
        // The victim of a flood in his name is the one who most wants to stop.
        if is_plea && person.pleas.add(1, now, DAY) == 0 {
            barred.notices.clear();
            self.write(&mut barred, from, Word::ConfirmStop)?;
        }
        Ok(barred)
    }
}
