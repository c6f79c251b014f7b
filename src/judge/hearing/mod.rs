//! Where each mail is dealt with: who sent it, which game it is for, and what it asks.

mod commands;
mod games;

use super::challenge::Opened;
use super::porter::Porter;
use super::sitting::Sitting;
use super::{Cabinet, Decision, Desk, Game, Matter, Notice, Pass, Post, Touched};
use crate::dice::Digest;
use crate::notation::{Address, Company, Contest, Personal};
use crate::reason::{Reason, reason};
use crate::record::{Minutes, SigningKey};
use crate::rules::Detail;

pub(super) struct Hearing<'a, C> {
    desk: &'a Desk<'a>,
    post: &'a Post,
    cabinet: &'a C,
    decision: Decision,
    /// The game whose token the mail bore, if it came from that seat's address.
    sitting: Option<Sitting>,
    /// The writer's own, if the mail bore it.
    pass: Option<Pass>,
    disputes: usize,
    /// The key that that game was begun with.
    key: &'a SigningKey,
    /// Why a token that is genuine is no good.
    bar: Option<Reason>,
    /// The game that a mail without its token seems to be for.
    meant_for: Option<(Game, usize)>,
    /// Attended to once the game's own commands are done.
    company: Vec<Company>,
    opened: Vec<Opened>,
    /// Attended to last, for they reach into every game.
    wishes: Vec<Personal>,
    contests: Vec<Contest>,
    answers: Vec<Matter>,
    /// Every command as it was read, or the line that could not be.
    read: Vec<String>,
}

impl<'a, C: Cabinet> Hearing<'a, C> {
    pub fn new(desk: &'a Desk, post: &'a Post, cabinet: &'a C) -> Result<Self, C::Error> {
        let writer = cabinet.correspondent(&post.from)?;
        let mut hearing = Self {
            desk,
            post,
            cabinet,
            decision: Decision::default(),
            sitting: None,
            pass: writer.pass_among(&post.passes),
            disputes: 0,
            key: &desk.keys.current,
            bar: None,
            meant_for: None,
            company: Vec::new(),
            opened: Vec::new(),
            wishes: Vec::new(),
            contests: Vec::new(),
            answers: Vec::new(),
            read: Vec::new(),
        };
        for token in &post.tokens {
            let Some(game) = cabinet.game(&token.game)? else { continue };
            let Some(player) = game.owner_of(token) else { continue };
            let seat = game.address(player);
            match desk.key_of(&game) {
                _ if !seat.same_mailbox(&post.from) && !writer.speaks_for.iter().any(|it| it.same_mailbox(seat)) => {
                    hearing.bar = Some(reason!("judge.anothers_token", from = post.from))
                }
                None => hearing.bar = Some(reason!("judge.key_lost", key = game.ledger.opening().key)),
                Some(key) => {
                    let mut sitting = Sitting::new(game, player, &post.tokens);
                    sitting.excuse(post.arrived.unwrap_or(desk.now), desk.now);
                    (hearing.sitting, hearing.key) = (Some(sitting), key);
                    hearing.bar = None;
                    break;
                }
            }
        }
        Ok(hearing)
    }

    pub fn decide(self) -> Result<Decision, C::Error> {
        let (post, pass, is_casual) = (self.post, self.pass.clone(), self.sitting.is_none());
        let mut decision = self.weigh()?;
        (decision.is_replay, decision.is_casual) = (post.is_replay, is_casual);
        // He keeps his proof, whichever answer he next replies to.
        let keep_pass = |notice| match (notice, &pass) {
            (Notice::ToSender(matter), Some(pass)) => {
                Notice::ToPerson { to: post.from.clone(), pass: pass.clone(), matter }
            }
            (notice, _) => notice,
        };
        decision.notices = decision.notices.into_iter().map(keep_pass).collect();
        Ok(decision)
    }

    fn weigh(mut self) -> Result<Decision, C::Error> {
        let porter = self.porter();
        if self.post.is_forged && !porter.is_proved {
            return Ok(Decision::default());
        }
        self.hear_all()?;
        let owner = self.owner().clone();
        let company = std::mem::take(&mut self.company);
        if porter.is_proved && company.contains(&Company::Forget) {
            return porter.forget(&owner);
        }
        let has_stopped = self.cabinet.correspondent(&owner)?.has_stopped;
        let asks_for_more = !self.read.is_empty() && !self.wishes.contains(&Personal::Stop);
        if has_stopped && !(porter.is_proved && asks_for_more) {
            return porter.turn_away(asks_for_more);
        }
        let mut wishes = std::mem::take(&mut self.wishes);
        if has_stopped && !wishes.contains(&Personal::Start) {
            wishes.insert(0, Personal::Start);
        }
        let has_accepted = self.sitting.as_ref().is_some_and(Sitting::has_accepted_now);
        let practice = self.sitting.as_ref().filter(|it| has_accepted && it.game.is_against_the_judge());
        let practised = practice.map(|sitting| sitting.game.ledger.opening().rules.clone());
        // With nothing read, it is the same mail whichever game it answers.
        let position = self.sitting.as_ref().filter(|_| !self.read.is_empty()).map(|it| it.game.ledger.head());
        let gist = Digest::of_text(format_args!("{position:?} {:?}", self.read));

        let contests = std::mem::take(&mut self.contests);
        let mut decision = self.close()?;
        // Nobody is kept from stopping, and a hold is never forgotten.
        let is_deed = (porter.is_proved && wishes.contains(&Personal::Stop))
            || decision.games.iter().any(|touched| touched.is_changed && !touched.minutes.entries.is_empty())
            || decision.notices.iter().filter(|it| matches!(it, Notice::ToPlayer { matter: Matter::Held, .. })).count()
                > 1;
        if let Some(minutes) = porter.post.offset.filter(|_| porter.is_proved) {
            decision.person(&owner, porter.cabinet)?.note_offset(minutes);
        }
        if has_accepted {
            porter.welcome(&mut decision, &owner)?;
            decision.person(&owner, porter.cabinet)?.tutored.extend(practised);
        }
        company.iter().try_for_each(|wish| porter.keep_company(&mut decision, &owner, wish))?;
        wishes.iter().try_for_each(|wish| porter.attend(&mut decision, &owner, wish))?;
        contests.iter().try_for_each(|contest| porter.contest(&mut decision, &owner, contest))?;
        let mut decision = porter.admit(decision, gist, is_deed)?;
        decision.writer = Some(owner);
        Ok(decision)
    }

    /// The address that the mail speaks for: its seat's, or else its own.
    fn owner(&self) -> &Address {
        self.sitting.as_ref().map_or(&self.post.from, |sitting| sitting.game.address(sitting.player))
    }

    fn porter(&self) -> Porter<'a, C> {
        let is_proved = self.pass.is_some() || self.sitting.is_some();
        Porter { desk: self.desk, cabinet: self.cabinet, post: self.post, is_proved }
    }

    fn close(self) -> Result<Decision, C::Error> {
        let porter = self.porter();
        let mut decision = self.decision;
        let mut writer = self.sitting.map(|sitting| {
            let player = sitting.player;
            let (touched, tidings) = sitting.close(self.desk, self.key);
            (decision.add(touched, tidings), player)
        });
        for Opened { game, minutes } in self.opened {
            let index = decision.add(Touched::new(game, minutes, true), Vec::new());
            porter.invite(&mut decision, index)?;
        }
        let mut meant_for = self.meant_for;
        for matter in self.answers {
            if let Some((game, player)) = meant_for.take_if(|_| matches!(matter, Matter::Refusal { .. })) {
                let touched = Touched::new(game, Minutes::new(Detail::Story), false);
                writer = Some((decision.add(touched, Vec::new()), player));
            }
            decision.notices.push(match writer {
                Some((game, player)) => Notice::ToPlayer { game, player, matter },
                None => Notice::ToSender(matter),
            });
        }
        Ok(decision)
    }
}
