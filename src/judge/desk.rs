//! Where each mail is dealt with: who sent it, which game it is for, and what it asks.

use super::challenge::{Endowment, Opened, Proposal};
use super::sitting::Sitting;
use super::{Decision, Game, Matter, Notice, Summary, Token, Touched, dialect_for};
use crate::dice::Digest;
use crate::notation::{Address, Command, GameId, Instruction, Reply, Slip, Texts};
use crate::reason::{Reason, reason};
use crate::record::{Audit, Keyring, Minutes, SigningKey, Walk};
use crate::rules::{Detail, RuleSet};

const MOST_COMMANDS: usize = 200;
/// How many games of each sort, live and finished, a list shows.
const LONGEST_LIST: usize = 100;

/// A mail from a person, with the quotation gone.
pub struct Post {
    pub from: Address,
    pub name: Option<String>,
    /// Without its angle brackets.
    pub message_id: Option<String>,
    /// Of the whole mail.
    pub hash: Digest,
    pub tokens: Vec<Token>,
    /// Or why the mail cannot be read at all.
    pub texts: Result<Texts, Reason>,
}

/// What the judge needs from outside.
pub trait Cabinet {
    type Error;

    fn game(&self, id: &GameId) -> Result<Option<Game>, Self::Error>;

    fn record(&self, id: &GameId) -> Result<Option<String>, Self::Error>;

    /// Each of this player's games, and whether it is finished.
    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, Self::Error>;

    /// 32 bytes that nobody can foresee.
    fn entropy(&self) -> Result<Digest, Self::Error>;
}

pub struct Desk<'a> {
    pub address: &'a Address,
    pub keys: &'a Keyring,
    /// Seconds since 1970.
    pub now: u64,
    pub days_for_a_link: u32,
}

impl Desk<'_> {
    pub fn decide<C: Cabinet>(&self, post: &Post, cabinet: &C) -> Result<Decision, C::Error> {
        let mut hearing = Hearing::new(self, post, cabinet)?;
        hearing.hear_all()?;
        Ok(hearing.close(cabinet.entropy()?))
    }
}

struct Hearing<'a, C> {
    desk: &'a Desk<'a>,
    post: &'a Post,
    cabinet: &'a C,
    /// The game whose token the mail bore, if it came from that seat's address.
    sitting: Option<Sitting>,
    /// The key that that game was begun with.
    key: &'a SigningKey,
    /// Why a token that is genuine is no good.
    bar: Option<Reason>,
    /// The game that a mail without its token seems to be for.
    meant_for: Option<(Game, usize)>,
    opened: Vec<Opened>,
    answers: Vec<Matter>,
}

impl<'a, C: Cabinet> Hearing<'a, C> {
    fn new(desk: &'a Desk, post: &'a Post, cabinet: &'a C) -> Result<Self, C::Error> {
        let mut hearing = Self {
            desk,
            post,
            cabinet,
            sitting: None,
            key: &desk.keys.current,
            bar: None,
            meant_for: None,
            opened: Vec::new(),
            answers: Vec::new(),
        };
        for token in &post.tokens {
            let Some(game) = cabinet.game(&token.game)? else { continue };
            let Some(player) = game.owner_of(token) else { continue };
            match desk.keys.get(game.ledger.opening().key) {
                _ if *game.address(player) != post.from => {
                    hearing.bar = Some(reason!("judge.anothers_token", from = post.from))
                }
                None => hearing.bar = Some(reason!("judge.key_lost", key = game.ledger.opening().key)),
                Some(key) => {
                    let is_current = post.tokens.contains(&game.current_token(player));
                    (hearing.sitting, hearing.key) = (Some(Sitting::new(game, player, is_current)), key);
                    break;
                }
            }
        }
        Ok(hearing)
    }

    fn hear_all(&mut self) -> Result<(), C::Error> {
        let texts = match &self.post.texts {
            Ok(texts) => texts,
            Err(reason) => return self.refuse(Slip::general(reason.clone()), &[], &[]),
        };
        let dialect = &*dialect_for(texts, self.sitting.as_ref().map(|sitting| (&sitting.game.ledger, sitting.player)));
        let reply = match Reply::read_first(texts, dialect) {
            Ok(reply) => reply,
            Err(mut slip) => {
                let line = slip.source.trim();
                let sitting = self.sitting.as_ref().filter(|_| !dialect.read(line).is_prose());
                slip.nearest = sitting.map(|sitting| sitting.spelt_like(line)).unwrap_or_default();
                return self.refuse(slip, &[], &[]);
            }
        };
        let all = &reply.instructions[..];
        if let Some(excess) = all.get(MOST_COMMANDS) {
            return self.refuse(
                reply.refuse(excess, reason!("judge.too_many_commands", most = MOST_COMMANDS)),
                &[],
                &[],
            );
        }
        if all.is_empty() {
            let suggestion = Reply::buried_order(&texts.body, dialect);
            self.answers.push(Matter::NoOrder { suggestion });
        }
        for (index, instruction) in all.iter().enumerate() {
            if let Some(slip) = self.hear(&reply, instruction, texts)? {
                return self.refuse(slip, &all[..index], &all[index + 1..]);
            }
        }
        Ok(())
    }

    /// Gives the refusal, if the command is refused.
    fn hear(&mut self, reply: &Reply, instruction: &Instruction, texts: &Texts) -> Result<Option<Box<Slip>>, C::Error> {
        let named = match &instruction.command {
            Command::Enquiry(_, id) => id.as_ref(),
            _ => None,
        };
        let sitting = self.sitting.as_mut().filter(|sitting| named.is_none_or(|id| id == sitting.game.id()));
        let refusal = match (&instruction.command, sitting) {
            (Command::Challenge(challenge), _) => {
                let refuse = |reason| reply.refuse(instruction, reason);
                match Proposal::of_challenge(&self.post.from, challenge, texts, refuse) {
                    Ok(proposal) => self.open(proposal)?.err(),
                    Err(slip) => return Ok(Some(slip)),
                }
            }
            (Command::Rematch, Some(sitting)) => match Proposal::of_rematch(&sitting.game, sitting.player) {
                Ok(proposal) => self.open(proposal)?.map(|id| self.note_rematch(id)).err(),
                Err(reason) => Some(reason),
            },
            (Command::Dispute(number), Some(sitting)) => {
                walk(self.cabinet.record(sitting.game.id())?, *number).map(|walk| sitting.dispute(walk)).err()
            }
            (Command::Help, _) => self.answer(Matter::Help),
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

    fn open(&mut self, proposal: Proposal) -> Result<Result<GameId, Reason>, C::Error> {
        let id = loop {
            let id = GameId::from_entropy(&self.cabinet.entropy()?.0);
            if self.cabinet.game(&id)?.is_none() && self.opened.iter().all(|opened| *opened.game.id() != id) {
                break id;
            }
        };
        let endowment =
            Endowment { id: id.clone(), secret: self.cabinet.entropy()?, last_link: self.cabinet.entropy()? };
        Ok(self.desk.open_game(proposal, endowment).map(|opened| self.opened.push(opened)).map(|()| id))
    }

    fn note_rematch(&mut self, id: GameId) {
        if let Some(sitting) = &mut self.sitting {
            sitting.game.dossier.rematch = Some(id);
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
            self.cabinet.games_of(&self.post.from)?.into_iter().partition(|game| game.1);
        let finished = finished.iter().take(if with_finished { LONGEST_LIST } else { 0 });
        let summary = |game: &Game| game.player_with(&self.post.from).map(|player| Summary::of(game, player));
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
            _ => std::mem::discriminant(earlier) != std::mem::discriminant(&matter),
        });
        self.answers.push(matter);
        None
    }

    fn refuse(&mut self, slip: Box<Slip>, done: &[Instruction], undone: &[Instruction]) -> Result<(), C::Error> {
        let spell = |instructions: &[Instruction]| instructions.iter().map(|one| one.command.to_string()).collect();
        self.answers.push(Matter::Refusal { slip, done: spell(done), undone: spell(undone) });
        Ok(())
    }

    fn close(self, spare: Digest) -> Decision {
        let mut decision = Decision::default();
        let has_rematch = self.opened.iter().any(|opened| opened.origin.rematch_of.is_some());
        let mut writer = self.sitting.map(|sitting| {
            let player = sitting.player;
            let (game, minutes, tidings) = sitting.close(self.desk, self.key, spare);
            let is_changed = has_rematch || !minutes.entries.is_empty();
            (decision.add(Touched::new(game, minutes, is_changed), tidings), player)
        });
        for Opened { game, minutes, origin } in self.opened {
            let invitations = game.players().map(|player| (player, Matter::Invitation(origin.clone()))).collect();
            decision.add(Touched::new(game, minutes, true), invitations);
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
        decision
    }
}

/// Made from the record by the audit, just as `galloper audit --throw` makes it.
fn walk(record: Option<String>, number: u32) -> Result<Walk, Reason> {
    Audit::of(&record.unwrap_or_default(), None, Detail::Rulings).walk(number as usize)
}
