//! Where each mail is dealt with: who sent it, which game it is for, and what it asks.

mod codes;
mod commands;
mod games;

use self::codes::Credentials;
use super::challenge::Opened;
use super::correspondent::Chatter;
use super::game::Absence;
use super::porter::Porter;
use super::sitting::Sitting;
use super::{ChangedGame, Context, Effects, Game, Mail, Notice, Storage, Topic};
use crate::dice::Digest;
use crate::notation::{AccountCommand, Address, CompetitionCommand, SocialCommand};
use crate::reason::Reason;
use crate::record::{Pending, SigningKey};
use crate::rules::Detail;

pub(super) struct Hearing<'a, C> {
    desk: &'a Context<'a>,
    post: &'a Mail,
    cabinet: &'a C,
    decision: Effects,
    /// The game whose token the mail bore, if it came from that seat's address.
    sitting: Option<Sitting>,
    /// Whose pass the mail bore: the writer's own, or a confirmation for an address that he speaks for.
    pass_holder: Option<Address>,
    /// The writer's seat in a game whose token the mail bore in vain.
    dead_seat: Option<(Game, usize)>,
    has_dead_code: bool,
    disputes: usize,
    /// The key that that game was begun with.
    key: &'a SigningKey,
    /// Why a token that is genuine is no good.
    bar: Option<Reason>,
    /// The game that a mail without its token seems to be for.
    meant_for: Option<(Game, usize)>,
    /// Attended to once the game's own commands are done.
    company: Vec<SocialCommand>,
    opened: Vec<Opened>,
    /// The sitting's game again, with sealed dice.
    resealed: Option<Opened>,
    /// Attended to last, for they reach into every game.
    wishes: Vec<AccountCommand>,
    contests: Vec<CompetitionCommand>,
    answers: Vec<Topic>,
    /// Every command as it was read, or the line that could not be.
    read: Vec<String>,
    chatter: Option<Chatter>,
}

impl<'a, C: Storage> Hearing<'a, C> {
    pub fn new(desk: &'a Context, post: &'a Mail, cabinet: &'a C) -> Result<Self, C::Error> {
        let Credentials { sitting, pass_holder, bar, dead_seat } = Credentials::of(desk, post, cabinet)?;
        let is_proved = sitting.is_some() || pass_holder.is_some();
        Ok(Self {
            desk,
            post,
            cabinet,
            decision: Effects::default(),
            key: sitting.as_ref().and_then(|sitting| desk.key_of(&sitting.game)).unwrap_or(&desk.keys.current),
            sitting,
            pass_holder,
            has_dead_code: !is_proved && (dead_seat.is_some() || !post.passes.is_empty()),
            dead_seat,
            disputes: 0,
            bar,
            meant_for: None,
            company: Vec::new(),
            opened: Vec::new(),
            resealed: None,
            wishes: Vec::new(),
            contests: Vec::new(),
            answers: Vec::new(),
            read: Vec::new(),
            chatter: None,
        })
    }

    pub fn decide(self) -> Result<Effects, C::Error> {
        let (porter, post, is_casual) = (self.porter(), self.post, self.sitting.is_none());
        let is_owed_a_pass = self.pass_holder.is_some() || self.has_dead_code;
        let mut decision = self.weigh()?;
        (decision.is_replay, decision.is_casual) = (post.is_replay, is_casual);
        if !decision.forgotten.is_empty() {
            return Ok(decision);
        }
        // He has a good code, whichever answer he next replies to.
        for notice in std::mem::take(&mut decision.notices) {
            match notice {
                Notice::ToSender(matter) if is_owed_a_pass => porter.write(&mut decision, &post.from, matter)?,
                notice => decision.notices.push(notice),
            }
        }
        if post.is_copied {
            codes::spend(&porter, &mut decision)?;
        }
        Ok(decision)
    }

    fn weigh(mut self) -> Result<Effects, C::Error> {
        let porter = self.porter();
        if self.post.is_forged && !porter.is_proved {
            return Ok(Effects::passing_over("its sender's domain disowns it, and it has no good reply code"));
        }
        if self.post.is_from_a_list && !porter.is_proved {
            return Ok(Effects::passing_over("it has List- headers, and no good reply code"));
        }
        self.hear_all()?;
        if self.post.is_backlog && self.read.is_empty() {
            return Ok(Effects::passing_over("it is from before the judge first ran, and holds no command"));
        }
        let owner = self.owner().clone();
        let company = std::mem::take(&mut self.company);
        let would_be_forgotten = company.contains(&SocialCommand::Forget);
        if would_be_forgotten && porter.take_confirmation(&mut self.decision, &owner, &SocialCommand::Forget)? {
            let alias = Some(self.post.from.clone()).filter(|from| !from.same_mailbox(&owner));
            return self.desk.forget([owner].into_iter().chain(alias).collect(), self.cabinet);
        }
        let has_stopped = self.cabinet.correspondent(&owner)?.has_stopped;
        let asks_for_more = !self.read.is_empty() && !self.wishes.contains(&AccountCommand::Stop);
        if has_stopped && !(porter.is_proved && asks_for_more) {
            return porter.turn_away(asks_for_more);
        }
        let mut wishes = std::mem::take(&mut self.wishes);
        if has_stopped && !would_be_forgotten && !wishes.contains(&AccountCommand::Start) {
            wishes.insert(0, AccountCommand::Start);
        }
        let has_accepted = self.sitting.as_ref().is_some_and(Sitting::has_accepted_now);
        let practice = self.sitting.as_ref().filter(|it| has_accepted && it.game.is_against_the_judge());
        let practised = practice.map(|sitting| sitting.game.ledger.opening().rules.clone());
        let (gist, chatter) = (self.gist(), self.chatter);
        let is_only_talk = self.sitting.as_ref().is_some_and(|sitting| sitting.is_only_talk);

        let contests = std::mem::take(&mut self.contests);
        let mut decision = self.close()?;
        // Nobody is kept from withdrawing a game, and a hold is never forgotten.
        let is_deed = !decision.memos.is_empty()
            || (decision.writes_entries() && !is_only_talk)
            || decision.notices.iter().filter(|it| matches!(it, Notice::ToPlayer { matter: Topic::Held, .. })).count()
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
        // Nor is anybody kept from stopping.
        let stops = wishes.contains(&AccountCommand::Stop) && decision.has_stopped(&owner, porter.cabinet)?;
        let mut decision = porter.admit(decision, gist, chatter, is_deed || stops)?;
        decision.writer = Some(owner);
        Ok(decision)
    }

    /// Alike for mails that come to the same thing.
    fn gist(&self) -> Digest {
        match (self.chatter, &self.post.texts, &self.sitting) {
            // Whichever game it answers, and whatever its ticket's number or its date.
            (Some(Chatter::NoCommand), Ok(texts), _) => {
                let words = texts.body.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
                Digest::of(words.collect::<String>())
            }
            // Its own entries move the record on.
            (Some(Chatter::Prose), ..) | (.., None) => Digest::of_text(format_args!("{:?}", self.read)),
            (.., Some(sitting)) => Digest::of_text(format_args!("{:?} {:?}", sitting.game.ledger.head(), self.read)),
        }
    }

    /// The address that the mail speaks for: its seat's, its pass's, or else its own.
    fn owner(&self) -> &Address {
        let seat = self.sitting.as_ref().map(|sitting| sitting.game.address(sitting.player));
        seat.or(self.pass_holder.as_ref()).unwrap_or(&self.post.from)
    }

    fn porter(&self) -> Porter<'a, C> {
        Porter {
            desk: self.desk,
            cabinet: self.cabinet,
            post: self.post,
            is_proved: self.pass_holder.is_some() || self.sitting.is_some(),
            answers_the_present: self
                .sitting
                .as_ref()
                .is_some_and(|it| it.was_current && !it.game.ledger.is_finished()),
            has_dead_code: self.has_dead_code,
        }
    }

    fn close(self) -> Result<Effects, C::Error> {
        let porter = self.porter();
        let mut decision = self.decision;
        let mut writer = None;
        if let Some(mut sitting) = self.sitting {
            let player = sitting.player;
            decision.memos.append(&mut sitting.memos);
            if let Some(publishes) = sitting.publishes {
                decision.set_standing_consent(sitting.game.address(player), publishes, self.cabinet)?;
            }
            let is_proved_now = sitting.has_accepted_now() && std::mem::take(&mut sitting.game.private.awaits_proof);
            if is_proved_now {
                self.desk.start_the_clock(&mut sitting.game);
            }
            let (touched, mut tidings) = sitting.close(self.desk, self.key);
            tidings.retain(|(_, matter)| self.resealed.is_none() || !matches!(matter, Topic::Declined));
            let index = decision.add(touched, tidings);
            if is_proved_now && !decision.games[index].game.ledger.is_finished() {
                porter.invite_the_others(&mut decision, index)?;
            }
            self.resealed.map_or(Ok(()), |resealed| put_in_place(&porter, &mut decision, index, resealed))?;
            writer = Some((index, player));
        }
        for Opened { game, minutes } in self.opened {
            let index = decision.add(ChangedGame::new(game, minutes, true), Vec::new());
            porter.invite(&mut decision, index)?;
        }
        let mut meant_for = self.meant_for;
        for matter in self.answers {
            if let Some((game, player)) = meant_for.take_if(|_| matches!(matter, Topic::Refusal { .. })) {
                let touched = ChangedGame::new(game, Pending::new(Detail::Story), false);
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

/// The new game takes the old one's place in a tournament, and among the challenger's open games.
fn put_in_place<C: Storage>(
    porter: &Porter<C>,
    decision: &mut Effects,
    old: usize,
    Opened { mut game, minutes }: Opened,
) -> Result<(), C::Error> {
    let earlier = &mut decision.games[old].game;
    decision.contests.pair_afresh(earlier, &mut game, porter.cabinet)?;
    let was_invited = |player| earlier.concerns(player) && earlier.absence(player) != Some(Absence::Uninvited);
    let (invited, old_id): (Vec<_>, _) = (earlier.players().map(was_invited).collect(), earlier.id().clone());
    let challenges = decision.person(game.address(0), porter.cabinet)?.challenges.iter_mut();
    challenges.filter(|it| it.game == old_id).for_each(|it| it.game = game.id().clone());
    let index = decision.add(ChangedGame::new(game, minutes, true), Vec::new());
    invited
        .into_iter()
        .enumerate()
        .try_for_each(|(player, expects)| porter.invite_player(decision, index, player, expects))
}
