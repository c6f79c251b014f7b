//! Each command of a mail, to whoever deals with it.

use std::mem::discriminant;

use super::Hearing;
use crate::dice::Digest;
use crate::engine::RuleSet;
use crate::judge::challenge::{Endowment, Proposal};
use crate::judge::correspondent::Chatter;
use crate::judge::{Storage, Topic, dialect_for};
use crate::notation::vocabulary::Misspelling;
use crate::notation::{
    AcceptOptions, AccountCommand, Command, ConsentCommand, Diagnostic, GameId, Instruction, MailTexts, Reply,
    SocialCommand,
};
use crate::reason::{Reason, reason};
use crate::record::{Audit, ThrowTrace};
use crate::rules::Detail;

/// Each is a mail to every player.
const MOST_DISPUTES: usize = 5;

impl<C: Storage> Hearing<'_, C> {
    pub(super) fn hear_all(&mut self) -> Result<(), C::Error> {
        let texts = match &self.post.texts {
            Ok(texts) => texts,
            Err(reason) => return self.refuse(Diagnostic::general(reason.clone()), &[], &[]),
        };
        if let Some(sitting) = self.sitting.as_mut().filter(|sitting| sitting.is_prose(texts)) {
            self.read.push(gist_of_prose(texts).to_string());
            let (is_answered, mut done) = (sitting.game.private.last_heard != Some(sitting.player), Vec::new());
            let refused = sitting.hear_prose(texts, &mut done).err();
            let chatter = if is_answered { Chatter::Conversation } else { Chatter::Prose };
            self.chatter = (sitting.is_only_talk || refused.is_some()).then_some(chatter);
            self.decision.postscript.warning = sitting.warning.take();
            self.answers.extend(refused.map(|slip| Topic::Refusal { slip, done, undone: Vec::new() }));
            return Ok(());
        }
        if let Some(reason) = &self.post.unread_file {
            return self.refuse(Diagnostic::general(reason.clone()), &[], &[]);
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
                let slip = self.with_dead_token(None).map_or(slip, Diagnostic::general);
                return self.refuse(slip, &[], &[]);
            }
        };
        reply
            .instructions
            .retain(|one| !matches!(&one.command, Command::Company(SocialCommand::Seek(it)) if it.is_prose()));
        let all = &reply.instructions[..];
        self.read = all.iter().map(|instruction| instruction.command.to_string()).collect();
        self.chatter = all.is_empty().then_some(Chatter::NoCommand);
        if let Some(forget) =
            all.iter().find(|one| all.len() > 1 && one.command == Command::Company(SocialCommand::Forget))
        {
            return self.refuse(reply.refuse(forget, reason!("company.forget_alone")), &[], &[]);
        }
        let writer = format!("{} {}", self.post.name.as_deref().unwrap_or_default(), self.post.from);
        let misspelling = |text| Misspelling::find(text, &writer, dialect);
        let owner = self.owner().clone();
        // In a free game, that may be a turn's orders.
        let is_free = self.dead_seat.as_ref().is_some_and(|(game, _)| game.ledger.state().rules().is_free());
        if let Some(reason) = (all.is_empty() && is_free).then(|| self.with_dead_token(None)).flatten() {
            return self.refuse(Diagnostic::general(reason), &[], &[]);
        } else if all.is_empty() && self.porter().ask_again(&mut self.decision, &owner)? {
            self.decision.postscript.warning = Some(reason!("code.very_words"));
        } else if all.is_empty() {
            let meant = misspelling(&texts.body).or_else(|| misspelling(&texts.subject)).map(|slip| slip.meant);
            let suggestion = meant.or_else(|| Reply::suggestion(texts, dialect));
            self.answers.push(Topic::NoOrder { suggestion });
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
    fn hear(
        &mut self,
        reply: &Reply,
        instruction: &Instruction,
        texts: &MailTexts,
    ) -> Result<Option<Box<Diagnostic>>, C::Error> {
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
                    let is_from_seek = sitting.game.private.is_from_seek;
                    let discreet = |reason: Reason| match reason.key {
                        "judge.has_stopped" if is_from_seek => reason!("company.forgotten"),
                        _ => reason,
                    };
                    self.open(proposal)?.map(|id| self.note_rematch(id)).err().map(discreet)
                }
                Err(reason) => Some(reason),
            },
            (Command::Accept(words), Some(sitting)) if sitting.asks_for_sealed_dice(words.as_deref()) => {
                self.reseal()?
            }
            (Command::Accept(words), Some(sitting))
                if sitting.game.must_choose_dice(sitting.player, self.desk.policy)
                    && AcceptOptions::read(words.as_deref()).choice.is_none() =>
            {
                Some(reason!("trust.must_choose"))
            }
            (Command::Favour(ConsentCommand::Takeback), Some(sitting)) => {
                sitting.take_back(&self.cabinet.record(sitting.game.id())?.unwrap_or_default(), self.desk.now).err()
            }
            (Command::Favour(ConsentCommand::Replace { old, new }), Some(sitting)) => {
                match sitting.require_the_present(&instruction.command) {
                    Ok(()) => porter.offer_seat(&mut self.decision, sitting, old, new)?,
                    Err(reason) => Some(reason),
                }
            }
            (Command::Dispute(_), _) if self.disputes == MOST_DISPUTES => {
                Some(reason!("judge.too_many_disputes", most = MOST_DISPUTES))
            }
            (Command::Dispute(number), Some(sitting)) => {
                self.disputes += 1;
                walk(self.cabinet.record(sitting.game.id())?, *number).map(|walk| sitting.dispute(walk)).err()
            }
            (Command::Contest(contest), _) => note_once(&mut self.contests, contest),
            (Command::Company(wish), _) if !wish.needs_a_seat() => note_once(&mut self.company, wish),
            (Command::Personal(wish), _) => {
                match self.bar.take().filter(|_| matches!(wish, AccountCommand::Address { .. })) {
                    None => self.porter().bar_wish(self.owner(), wish)?.or_else(|| note_once(&mut self.wishes, wish)),
                    bar => bar,
                }
            }
            (Command::Help, _) => self.answer(Topic::Help),
            (Command::HelpOn(topic), _) => self.help_on(topic),
            (Command::Games, _) => self.answer(Topic::Games(self.summaries(true)?)),
            (Command::Rules(name), _) => match name.as_deref().map(RuleSet::named).transpose() {
                Ok(rules) => self.answer(Topic::Rules(rules)),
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
        let endowment = Endowment::draw(self.cabinet, &self.opened)?;
        let id = endowment.id.clone();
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

    /// Declines the sitting's game, and opens it again with sealed dice. Gives the refusal, if there is one.
    fn reseal(&mut self) -> Result<Option<Reason>, C::Error> {
        if self.post.is_replay {
            self.decision.is_apology = true;
            return Ok(Some(reason!("trust.lost")));
        }
        let endowment = Endowment::draw(self.cabinet, &self.opened)?;
        let Some(sitting) = &mut self.sitting else { return Ok(None) };
        // An opponent who cannot manage a chain would forfeit.
        if sitting.game.private.stakes.is_in_a_tournament() && !sitting.game.is_operators(self.desk.policy) {
            return Ok(Some(reason!("trust.in_a_tournament")));
        }
        let opened = self.desk.open_game(Proposal::with_sealed_dice(&sitting.game), endowment);
        Ok(match opened.and_then(|opened| sitting.decline().map(|()| opened)) {
            Ok(opened) => {
                sitting.game.private.rematch = Some(opened.game.id().clone());
                self.resealed.insert(opened).follow(&sitting.game);
                None
            }
            Err(reason) => Some(reason),
        })
    }

    fn note_rematch(&mut self, id: GameId) {
        if let Some(sitting) = &mut self.sitting {
            (sitting.game.private.rematch, sitting.is_amended) = (Some(id), true);
            if let Some(rematch) = self.opened.last_mut() {
                rematch.follow(&sitting.game);
            }
        }
    }

    /// A question asked twice is answered once.
    fn answer(&mut self, matter: Topic) -> Option<Reason> {
        self.answers.retain(|earlier| match (earlier, &matter) {
            (Topic::Rules(earlier), Topic::Rules(asked)) => earlier.map(|set| set.name) != asked.map(|set| set.name),
            _ => discriminant(earlier) != discriminant(&matter),
        });
        self.answers.push(matter);
        None
    }

    /// However many pages are asked for, they go in one letter.
    fn help_on(&mut self, topic: &'static str) -> Option<Reason> {
        let earlier = self.answers.iter().find_map(|answer| match answer {
            Topic::HelpOn(topics) => Some(topics),
            _ => None,
        });
        let earlier = earlier.into_iter().flatten().copied().filter(|earlier| *earlier != topic);
        self.answer(Topic::HelpOn(earlier.chain([topic]).collect()))
    }

    fn refuse(&mut self, slip: Box<Diagnostic>, done: &[Instruction], undone: &[Instruction]) -> Result<(), C::Error> {
        let spell = |instructions: &[Instruction]| instructions.iter().map(|one| one.command.to_string()).collect();
        self.answers.push(Topic::Refusal { slip, done: spell(done), undone: spell(undone) });
        Ok(())
    }
}

/// Alike for two mails that differ only in a ticket's number. Any other number may be a move.
fn gist_of_prose(texts: &MailTexts) -> Digest {
    let is_a_ticket = |word: &&str| word.starts_with('#') || word.matches(|c: char| c.is_ascii_digit()).count() > 4;
    let words: Vec<_> = texts.prose.split_whitespace().filter(|word| !is_a_ticket(word)).collect();
    Digest::of_text(format_args!("{words:?} {:?}", texts.attachments))
}

/// One mail may have one command of each sort.
fn note_once<T: Clone>(noted: &mut Vec<T>, command: &T) -> Option<Reason> {
    let is_again = noted.iter().any(|earlier| discriminant(earlier) == discriminant(command));
    noted.extend((!is_again).then(|| command.clone()));
    is_again.then(|| reason!("judge.said_already"))
}

/// Made from the record by the audit, just as `galloper audit --throw` makes it.
fn walk(record: Option<String>, number: u32) -> Result<ThrowTrace, Reason> {
    Audit::of(&record.unwrap_or_default(), None, Detail::Rulings).walk(number as usize)
}
