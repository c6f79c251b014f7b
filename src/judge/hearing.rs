//! Where each mail is dealt with: who sent it, which game it is for, and what it asks.

use std::mem::discriminant;

use super::challenge::{Endowment, Opened, Proposal};
use super::porter::Porter;
use super::sitting::Sitting;
use super::{Cabinet, Decision, Desk, Game, Matter, Notice, Pass, Post, Summary, Touched, dialect_for};
use crate::dice::Digest;
use crate::notation::vocabulary::Misspelling;
use crate::notation::{Address, Command, Company, Contest, Favour, GameId, Instruction, Personal, Reply, Slip, Texts};
use crate::reason::{Reason, reason};
use crate::record::{Audit, Minutes, SigningKey, Walk};
use crate::rules::{Detail, RuleSet};

/// Each is a mail to every player.
const MOST_DISPUTES: usize = 5;
/// How many games of each sort, live and finished, a list shows.
const LONGEST_LIST: usize = 100;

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
            match desk.keys.get(game.ledger.opening().key) {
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

    fn hear_all(&mut self) -> Result<(), C::Error> {
        let texts = match &self.post.texts {
            Ok(texts) => texts,
            Err(reason) => return self.refuse(Slip::general(reason.clone()), &[], &[]),
        };
        if let Some(sitting) = self.sitting.as_mut().filter(|sitting| sitting.is_prose(texts)) {
            self.read.push(Digest::of(&texts.prose).to_string());
            let mut done = Vec::new();
            let refused = sitting.hear_prose(texts, &mut done).err();
            self.answers.extend(refused.map(|slip| Matter::Refusal { slip, done, undone: Vec::new() }));
            return Ok(());
        }
        let dialect = &*dialect_for(texts, self.sitting.as_ref().map(|sitting| (&sitting.game.ledger, sitting.player)));
        let mut reply = match Reply::read_first(texts, dialect) {
            Ok(reply) => reply,
            Err(mut slip) => {
                let line = slip.source.trim();
                // A robot's ticket number or date must not make each of its mails a new one.
                self.read.push(line.replace(|c: char| c.is_ascii_digit(), ""));
                let sitting = self.sitting.as_ref().filter(|_| !dialect.read(line).is_prose());
                slip.nearest = sitting.map(|sitting| sitting.spelt_like(line)).unwrap_or_default();
                return self.refuse(slip, &[], &[]);
            }
        };
        reply.instructions.retain(|one| !matches!(&one.command, Command::Company(Company::Seek(it)) if it.is_prose()));
        let all = &reply.instructions[..];
        self.read = all.iter().map(|instruction| instruction.command.to_string()).collect();
        if let Some(forget) = all.iter().find(|one| all.len() > 1 && one.command == Command::Company(Company::Forget)) {
            return self.refuse(reply.refuse(forget, reason!("company.forget_alone")), &[], &[]);
        }
        let writer = format!("{} {}", self.post.name.as_deref().unwrap_or_default(), self.post.from);
        let misspelling = |text| Misspelling::find(text, &writer, dialect);
        if all.is_empty() {
            let meant = misspelling(&texts.body).or_else(|| misspelling(&texts.subject)).map(|slip| slip.meant);
            let suggestion = meant.or_else(|| Reply::suggestion(texts, dialect));
            self.answers.push(Matter::NoOrder { suggestion });
        } else if let Some(Misspelling { written, meant }) = misspelling(&texts.body) {
            self.decision.postscript.warning = Some(reason!("help.misspelt", written, meant));
        }
        for (index, instruction) in all.iter().enumerate() {
            if let Some(slip) = self.hear(&reply, instruction, texts)? {
                return self.refuse(slip, &all[..index], &all[index + 1..]);
            }
            self.decision.postscript.understood.push(self.read[index].clone());
        }
        Ok(())
    }

    /// Gives the refusal, if the command is refused.
    fn hear(&mut self, reply: &Reply, instruction: &Instruction, texts: &Texts) -> Result<Option<Box<Slip>>, C::Error> {
        let named = match &instruction.command {
            Command::Enquiry(_, id) => id.as_ref(),
            _ => None,
        };
        let porter = self.porter();
        let sitting = self.sitting.as_mut().filter(|sitting| named.is_none_or(|id| id == sitting.game.id()));
        let refusal = match (&instruction.command, sitting) {
            // The game's secrets went with the store.
            (Command::Challenge(_) | Command::Rematch, _) if self.post.is_replay => {
                self.decision.is_apology = true;
                Some(reason!("mail.lost_challenge"))
            }
            (Command::Challenge(challenge), _) => {
                let refuse = |reason| reply.refuse(instruction, reason);
                match Proposal::of_challenge(&self.post.from, challenge, texts, refuse) {
                    Ok(proposal) => self.open(proposal)?.err(),
                    Err(slip) => return Ok(Some(slip)),
                }
            }
            (Command::Rematch, Some(sitting)) => match Proposal::of_rematch(&sitting.game, sitting.player) {
                Ok(proposal) => {
                    // The porter's words would give a stranger's address away.
                    let is_from_seek = sitting.game.dossier.is_from_seek;
                    let discreet = |reason: Reason| match reason.key {
                        "judge.has_stopped" if is_from_seek => reason!("company.forgotten"),
                        _ => reason,
                    };
                    self.open(proposal)?.map(|id| self.note_rematch(id)).err().map(discreet)
                }
                Err(reason) => Some(reason),
            },
            (Command::Favour(Favour::Takeback), Some(sitting)) => {
                sitting.take_back(&self.cabinet.record(sitting.game.id())?.unwrap_or_default()).err()
            }
            (Command::Favour(Favour::Replace { old, new }), Some(sitting)) => {
                porter.offer_seat(&mut self.decision, sitting, old, new)?
            }
            (Command::Dispute(_), _) if self.disputes == MOST_DISPUTES => {
                Some(reason!("judge.too_many_disputes", most = MOST_DISPUTES))
            }
            (Command::Dispute(number), Some(sitting)) => {
                self.disputes += 1;
                walk(self.cabinet.record(sitting.game.id())?, *number).map(|walk| sitting.dispute(walk)).err()
            }
            (Command::Contest(contest), _) => {
                let is_again = self.contests.iter().any(|earlier| discriminant(earlier) == discriminant(contest));
                self.contests.extend((!is_again).then(|| contest.clone()));
                is_again.then(|| reason!("judge.said_already"))
            }
            (Command::Company(wish), _) if !wish.needs_a_seat() => {
                let is_again = self.company.iter().any(|earlier| discriminant(earlier) == discriminant(wish));
                self.company.extend((!is_again).then(|| wish.clone()));
                is_again.then(|| reason!("judge.said_already"))
            }
            (Command::Personal(wish), _) => {
                match self.bar.take().filter(|_| matches!(wish, Personal::Address { .. })) {
                    None if self.wishes.iter().any(|earlier| discriminant(earlier) == discriminant(wish)) => {
                        Some(reason!("judge.said_already"))
                    }
                    None => {
                        let refusal = self.porter().bar_wish(self.owner(), wish)?;
                        self.wishes.extend(refusal.is_none().then(|| wish.clone()));
                        refusal
                    }
                    bar => bar,
                }
            }
            (Command::Help, _) => self.answer(Matter::Help),
            (Command::HelpOn(topic), _) => self.help_on(topic),
            (Command::Games, _) => self.answer(Matter::Games(self.summaries(true)?)),
            (Command::Rules(name), _) => match name.as_deref().map(RuleSet::named).transpose() {
                Ok(rules) => self.answer(Matter::Rules(rules)),
                Err(reason) => Some(reason),
            },
            (_, Some(sitting)) => {
                return Ok(sitting.hear(instruction, self.post).err().map(|fault| reply.slip(instruction, fault)));
            }
            (_, None) => Some(self.without_token(named)?),
        };
        Ok(refusal.map(|reason| reply.refuse(instruction, reason)))
    }

    fn open(&mut self, mut proposal: Proposal) -> Result<Result<GameId, Reason>, C::Error> {
        proposal.offer_hints(&self.cabinet.correspondent(&self.post.from)?.tutored);
        let id = loop {
            let id = GameId::from_entropy(&self.cabinet.entropy()?.0);
            if self.cabinet.game(&id)?.is_none() && self.opened.iter().all(|opened| *opened.game.id() != id) {
                break id;
            }
        };
        let endowment =
            Endowment { id: id.clone(), secret: self.cabinet.entropy()?, last_link: self.cabinet.entropy()? };
        let opened = match self.desk.open_game(proposal, endowment) {
            Ok(opened) => opened,
            Err(reason) => return Ok(Err(reason)),
        };
        let players = opened.game.players().map(|player| opened.game.address(player));
        if let Some(reason) = self.porter().bar_challenge(&mut self.decision, &id, players)? {
            return Ok(Err(reason));
        }
        self.opened.push(opened);
        Ok(Ok(id))
    }

    fn note_rematch(&mut self, id: GameId) {
        if let Some(sitting) = &mut self.sitting {
            (sitting.game.dossier.rematch, sitting.is_amended) = (Some(id), true);
            if let Some(rematch) = self.opened.last_mut() {
                rematch.game.dossier.is_from_seek = sitting.game.dossier.is_from_seek;
            }
        }
    }

    /// Nothing is done, but where the game is plain the refusal goes to the seat with its token, so
    /// that a player who has lost his mail can go on. A forger never sees it.
    fn without_token(&mut self, named: Option<&GameId>) -> Result<Reason, C::Error> {
        if let Some(bar) = self.bar.take() {
            return Ok(bar);
        }
        let mut games = self.cabinet.games_of(&self.post.from)?;
        games.retain(|(id, is_finished)| named.map_or(!is_finished, |named| named == id));
        Ok(match (&games[..], named) {
            ([], Some(at)) => reason!("judge.unknown_game", at),
            ([], None) => reason!("judge.stranger", from = self.post.from),
            ([(id, _)], _) => {
                let game = self.cabinet.game(id)?;
                self.meant_for = game.and_then(|game| game.player_with(&self.post.from).map(|player| (game, player)));
                reason!("judge.no_token")
            }
            _ => reason!("judge.which_game", games = self.summaries(false)?),
        })
    }

    fn summaries(&self, with_finished: bool) -> Result<Vec<Summary>, C::Error> {
        let (finished, live): (Vec<_>, Vec<_>) =
            self.cabinet.games_of(self.owner())?.into_iter().partition(|game| game.1);
        let finished = finished.iter().take(if with_finished { LONGEST_LIST } else { 0 });
        let summary = |game: &Game| game.player_with(self.owner()).map(|player| Summary::of(game, player));
        let mut summaries: Vec<_> = self.opened.iter().filter_map(|opened| summary(&opened.game)).collect();
        for (id, _) in live.iter().take(LONGEST_LIST).chain(finished) {
            // This mail may already have moved one of them on.
            summaries.extend(match self.sitting.as_ref().filter(|sitting| sitting.game.id() == id) {
                Some(sitting) => summary(&sitting.game),
                None => self.cabinet.game(id)?.as_ref().and_then(summary),
            });
        }
        Ok(summaries)
    }

    /// A question asked twice is answered once.
    fn answer(&mut self, matter: Matter) -> Option<Reason> {
        self.answers.retain(|earlier| match (earlier, &matter) {
            (Matter::Rules(earlier), Matter::Rules(asked)) => earlier.map(|set| set.name) != asked.map(|set| set.name),
            _ => discriminant(earlier) != discriminant(&matter),
        });
        self.answers.push(matter);
        None
    }

    /// However many pages are asked for, they go in one letter.
    fn help_on(&mut self, topic: &'static str) -> Option<Reason> {
        let earlier = self.answers.iter().find_map(|answer| match answer {
            Matter::HelpOn(topics) => Some(topics),
            _ => None,
        });
        let earlier = earlier.into_iter().flatten().copied().filter(|earlier| *earlier != topic);
        self.answer(Matter::HelpOn(earlier.chain([topic]).collect()))
    }

    fn refuse(&mut self, slip: Box<Slip>, done: &[Instruction], undone: &[Instruction]) -> Result<(), C::Error> {
        let spell = |instructions: &[Instruction]| instructions.iter().map(|one| one.command.to_string()).collect();
        self.answers.push(Matter::Refusal { slip, done: spell(done), undone: spell(undone) });
        Ok(())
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

/// Made from the record by the audit, just as `galloper audit --throw` makes it.
fn walk(record: Option<String>, number: u32) -> Result<Walk, Reason> {
    Audit::of(&record.unwrap_or_default(), None, Detail::Rulings).walk(number as usize)
}
