//! One mail's commands for one game, from a player who has shown a token.
//!
//! Commands are carried out in turn and never undone. So a die that has fallen stands even when
//! the next line is refused, and no line can be made to depend on a die that is then taken back.

use super::{Game, Matter, News, Post, Salting};
use crate::dice::{CHAIN_LENGTH, Chain, Digest};
use crate::notation::{Command, Enquiry, Fault, Gesture, Instruction};
use crate::reason::{Reason, reason};
use crate::record::{Acceptance, Minutes, SaltSource, Secret, SigningKey};
use crate::rules::{Checked, Detail, Seat};

pub(super) struct Sitting {
    pub game: Game,
    pub player: usize,
    /// Whether the token answers the position as it stood when the mail came.
    is_current: bool,
    minutes: Minutes,
    change: Change,
    news: News,
    enquiries: Vec<Enquiry>,
}

/// The furthest-reaching thing that the mail did.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Nothing,
    /// An acceptance or a sealed order: nobody else has anything new to answer.
    Private,
    Position,
}

impl Sitting {
    pub fn new(game: Game, player: usize, is_current: bool) -> Self {
        let (minutes, news) = (Minutes::new(Detail::Story), News { speaker: player, ..News::default() });
        Self { game, player, is_current, minutes, change: Change::Nothing, news, enquiries: Vec::new() }
    }

    /// A fault's span is in the instruction's source.
    pub fn hear(&mut self, instruction: &Instruction, post: &Post) -> Result<(), Fault> {
        let refuse = |reason| Fault::of(instruction.source, reason);
        match &instruction.command {
            Command::Accept(Some(words)) if self.means_the_draw(words) => self.order(instruction, "draw"),
            Command::Accept(phrase) => self.accept(phrase.as_deref(), post).map_err(refuse),
            Command::Decline => self.game.ledger.decline(self.player, &mut self.minutes).map_err(refuse),
            Command::Order(_) | Command::Gesture(_) => self.order(instruction, instruction.source),
            Command::Say(text) => self.say(text).map_err(refuse),
            Command::Enquiry(enquiry, _) => self.enquire(*enquiry).map_err(refuse),
            Command::Challenge(_) | Command::Rematch | Command::Games | Command::Rules(_) | Command::Help => Ok(()),
        }
    }

    /// Signs what was written, renews the tokens, and says who is told what.
    pub fn close(mut self, key: &SigningKey) -> (Game, Minutes, Vec<(usize, Matter)>) {
        let is_written = !self.minutes.entries.is_empty();
        if is_written {
            self.game.ledger.sign(key, &mut self.minutes);
        }
        for (player, seat) in self.game.dossier.players.iter_mut().enumerate() {
            if self.change == Change::Position || (self.change == Change::Private && player == self.player) {
                seat.prompt += 1;
            }
        }
        self.news.steps = std::mem::take(&mut self.minutes.steps).into();
        let mut notices: Vec<_> =
            self.game.players().filter_map(|player| Some((player, self.tidings(player, is_written)?))).collect();
        notices.extend(self.enquiries.iter().filter_map(|enquiry| match enquiry {
            Enquiry::Board => None,
            Enquiry::Record => Some((self.player, Matter::Record)),
            Enquiry::Moves => Some((self.player, Matter::Moves)),
        }));
        (self.game, self.minutes, notices)
    }

    /// The legal orders most like a line of his that could not be read.
    pub fn spelt_like(&self, text: &str) -> Vec<String> {
        let ledger = &self.game.ledger;
        ledger.seat_of(self.player).map(|seat| ledger.table().spelt_like(seat, text)).unwrap_or_default()
    }

    fn tidings(&self, player: usize, is_written: bool) -> Option<Matter> {
        let ledger = &self.game.ledger;
        let is_writer = player == self.player;
        let news = if is_writer {
            self.news.clone()
        } else {
            News { understood: Vec::new(), salting: None, ..self.news.clone() }
        };
        let is_public = news.has_just_begun
            || self.change == Change::Position
            || news.steps.iter().flat_map(|step| &step.events).any(|event| event.what() == "offered_draw");
        if is_written && ledger.declined_by().is_some() {
            // Somebody who never answered the invitation hears no more of it.
            (is_writer || player == 0 || ledger.has_accepted(player)).then_some(Matter::Declined)
        } else if is_written && !ledger.has_begun() && is_writer {
            Some(Matter::Accepted(news))
        } else if is_public || (is_writer && (is_written || self.enquiries.contains(&Enquiry::Board))) {
            Some(Matter::Report(news))
        } else {
            (!news.said.is_empty()).then_some(Matter::Talk(news))
        }
    }

    fn accept(&mut self, phrase: Option<&str>, post: &Post) -> Result<(), Reason> {
        let (source, text) = match (phrase, &post.message_id) {
            (Some(phrase), _) => (SaltSource::Phrase, Some(phrase.to_owned())),
            (None, Some(id)) => (SaltSource::MessageId, Some(format!("<{id}>"))),
            (None, None) => (SaltSource::Mail, None),
        };
        let salt = text.as_ref().map_or(post.hash, Digest::of);
        let acceptance = Acceptance { source, salt, name: post.name.clone() };
        let Game { dossier, ledger } = &mut self.game;
        ledger.accept(self.player, acceptance, &mut links(&dossier.chain), &mut self.minutes)?;
        self.news.salting = Some(Salting { source, text, salt });
        self.news.has_just_begun = ledger.has_begun();
        self.change = self.change.max(Change::Private);
        Ok(())
    }

    fn means_the_draw(&self, words: &str) -> bool {
        let table = self.game.ledger.table();
        let words = words.trim_end_matches(['.', '!']).to_lowercase();
        table.draw_offered_by().is_some() && ["draw", "the draw", "a draw"].contains(&words.as_str())
    }

    fn order(&mut self, instruction: &Instruction, text: &str) -> Result<(), Fault> {
        let gesture = Gesture::read(text);
        let seat = self.seat_for(instruction, gesture).map_err(|reason| Fault::of(instruction.source, reason))?;
        let Game { dossier, ledger } = &mut self.game;
        let (order, change) = match ledger.check(seat, text)? {
            Checked::Open(order) => {
                ledger.play(seat, &order, &mut links(&dossier.chain), &mut self.minutes)?;
                let is_offer = gesture == Some(Gesture::Draw) && !ledger.is_finished();
                (order, if is_offer { Change::Nothing } else { Change::Position })
            }
            Checked::Secret(order) => (order.clone(), self.seal(seat, order)?),
        };
        self.news.understood.push(order);
        self.change = self.change.max(change);
        Ok(())
    }

    fn seat_for(&self, instruction: &Instruction, gesture: Option<Gesture>) -> Result<Seat, Reason> {
        let ledger = &self.game.ledger;
        ledger.require_play()?;
        let seat = ledger.seat_of(self.player).ok_or_else(|| reason!("judge.not_begun"))?;
        let side = ledger.table().side(seat);
        if instruction.seat.is_some_and(|named| {
            ledger.table().seat_named(named).is_none_or(|named| ledger.table().side(named) != side)
        }) {
            return Err(reason!("judge.not_your_side", side));
        }
        // Once it is over, that is the better thing to be told.
        if !self.is_current && gesture != Some(Gesture::Resign) && !ledger.is_finished() {
            return Err(reason!("judge.old_position"));
        }
        if gesture.is_none() && ledger.throws() >= CHAIN_LENGTH {
            return Err(reason!("judge.chain_spent", throws = CHAIN_LENGTH));
        }
        Ok(seat)
    }

    fn seal(&mut self, seat: Seat, order: String) -> Result<Change, Fault> {
        let Game { dossier, ledger } = &mut self.game;
        let nonce = dossier.keyed_hash(format_args!("nonce {}", ledger.head().0));
        let secret = Secret { seat, nonce, order };
        ledger.seal(seat, ledger.seal_of(&secret), &mut self.minutes).map_err(|reason| Fault::new(0..0, reason))?;
        dossier.sealed.push(secret);
        if !ledger.table().is_ready_to_open() {
            return Ok(Change::Private);
        }
        let mut secrets = std::mem::take(&mut dossier.sealed);
        secrets.sort_by_key(|secret| secret.seat);
        ledger.open_seals(&secrets, &mut links(&dossier.chain), &mut self.minutes)?;
        Ok(Change::Position)
    }

    /// Nobody's words reach a person who has not agreed to play him.
    fn say(&mut self, text: &str) -> Result<(), Reason> {
        if self.game.players().any(|player| player != self.player && !self.game.ledger.has_accepted(player)) {
            return Err(reason!("judge.nobody_listening"));
        }
        self.news.said.push(text.to_owned());
        Ok(())
    }

    fn enquire(&mut self, enquiry: Enquiry) -> Result<(), Reason> {
        if enquiry != Enquiry::Record {
            self.game.ledger.require_play()?;
        }
        if !self.enquiries.contains(&enquiry) {
            self.enquiries.push(enquiry);
        }
        Ok(())
    }
}

/// An order is refused before it can ask a spent chain for a link.
fn links(chain: &Chain) -> impl FnMut(u32) -> Digest {
    |n| chain.link(n).unwrap_or_default()
}
