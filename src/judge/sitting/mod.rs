//! One mail's commands for one game, from a player who has shown a token.
//!
//! Commands are carried out in turn and never undone. So a die that has fallen stands even when
//! the next line is refused, and no line can be made to depend on a die that is then taken back.

mod closing;
mod privacy;
mod prose;

use std::rc::Rc;

use self::closing::Standing;
use super::deadline::PROMPTLY;
use super::{Game, GameNotice, Mail, Memo, Packet, Preview, Salting, Token, Topic, TurnReport};
use crate::dice::{Chain, Digest};
use crate::engine::Checked;
use crate::notation::{
    AcceptOptions, Command, ConsentCommand, DiceChoice, Door, InputError, Instruction, NameTarget, Naming, Query,
    ResignOrDraw, SocialCommand, StoredCommand,
};
use crate::reason::{Reason, reason};
use crate::record::{Acceptance, DiceMode, Pending, Phase, SaltSource, SealedOrder, ThrowTrace};
use crate::rules::{Detail, Seat};

/// An order may throw past this, but no order follows it in the same mail.
pub(super) const MOST_DICE: usize = 20_000;
/// In one mail, for each is played out thousands of times.
const MOST_PREVIEWS: usize = 10;

pub(super) struct Sitting {
    pub game: Game,
    pub player: usize,
    /// Whether the token answers the position as it stood when the mail came.
    pub was_current: bool,
    /// And whether that is still the one that he has seen.
    is_current: bool,
    /// The prompt of the newest token that the mail bore.
    answered: u64,
    before: Standing,
    /// In a free game: how many acts there had been, and the files and remarks that go with this mail's.
    acts: usize,
    own_packet: Option<Packet>,
    was_paused: bool,
    wants_pause: bool,
    /// How many orders he had given when the mail came.
    turns: u32,
    minutes: Pending,
    change: Change,
    news: TurnReport,
    enquiries: Vec<Query>,
    previews: Vec<Preview>,
    /// Whether he is to be told what he has stored.
    has_opened_book: bool,
    disputes: Vec<Rc<ThrowTrace>>,
    /// Whether the dossier has changed, though the record may not have.
    pub is_amended: bool,
    /// About the hold, or the archive.
    asides: Vec<(usize, Topic)>,
    /// His last word on publication, if he has said one.
    pub publishes: Option<bool>,
    pub memos: Vec<Memo>,
    pub warning: Option<Reason>,
    /// In a free game: the mail only passes on words and files, as a robot's would.
    pub is_only_talk: bool,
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
    /// `tokens` are the mail's, of which one at least is this player's.
    pub fn new(mut game: Game, player: usize, tokens: &[Token]) -> Self {
        let is_current = tokens.contains(&game.current_token(player));
        let his = tokens.iter().filter(|token| game.owner_of(token) == Some(player));
        let newest = his.map(|token| token.prompt).max().unwrap_or_default();
        let is_behind = game.note_prompt(newest);
        let seat = &mut game.private.players[player];
        (seat.resend_at, seat.resends) = (None, 0);
        Self {
            is_amended: seat.absence.take().is_some() || is_behind,
            asides: if is_behind { game.tell_the_willing(|| Topic::Held) } else { Vec::new() },
            answered: newest,
            before: Standing::of(&game),
            acts: game.ledger.acts(),
            own_packet: None,
            was_paused: game.is_paused(),
            wants_pause: false,
            turns: game.ledger.turns(player),
            // Until the game begins, its invitation is all the position that it has.
            was_current: is_current || game.ledger.phase() == Phase::Inviting,
            game,
            player,
            is_current,
            publishes: None,
            memos: Vec::new(),
            warning: None,
            is_only_talk: false,
            minutes: Pending::new(Detail::Story),
            change: Change::Nothing,
            news: TurnReport { speaker: player, ..TurnReport::default() },
            enquiries: Vec::new(),
            previews: Vec::new(),
            has_opened_book: false,
            disputes: Vec::new(),
        }
    }

    /// A fault's span is in the instruction's source.
    pub fn hear(&mut self, instruction: &Instruction, post: &Mail) -> Result<(), InputError> {
        self.check_token(&instruction.command).map_err(|reason| InputError::of(instruction.source, reason))?;
        let Game { private: dossier, ledger } = &mut self.game;
        let heard = match &instruction.command {
            Command::Order(_)
            | Command::Forethought(_)
            | Command::Gesture(_)
            | Command::Accept(_)
            | Command::Decline
            | Command::Favour(_)
            | Command::Commit(_)
            | Command::Name(_)
            | Command::Link(..)
                if let Some(hold) = &dossier.hold =>
            {
                Err(hold.reason())
            }
            Command::Forethought(forethought) => self.look_ahead(instruction, forethought),
            Command::Resume => self.resume(),
            Command::Favour(ConsentCommand::Pause) => self.game.pause(self.player).map(|_| self.wants_pause = true),
            Command::Private => {
                self.make_private();
                Ok(())
            }
            Command::Publish => self.publish(),
            Command::Order(_) => return self.order(instruction, instruction.source),
            Command::Gesture(gesture) => return self.order(instruction, &gesture.to_string()),
            accept if accept.takes_the_draw() && ledger.state().draw_offered_by().is_some() => {
                return self.order(instruction, "draw");
            }
            Command::Accept(phrase) => self.accept(AcceptOptions::read(phrase.as_deref()).phrase, post),
            Command::Decline => self.decline(),
            Command::Commit(commitment) => {
                ledger.pledge(self.player, *commitment, &mut links(&dossier.chain), &mut self.minutes)
            }
            Command::Link(n, link) => self.link(*n, *link),
            Command::Say(text) => self.say(text),
            Command::Company(wish) => self.keep_company(wish),
            Command::Name(naming) => self.christen(naming),
            Command::Enquiry(enquiry, _) => self.enquire(*enquiry),
            // The desk deals with these.
            Command::Challenge(_)
            | Command::Rematch
            | Command::Personal(_)
            | Command::Contest(_)
            | Command::Favour(_)
            | Command::Dispute(_)
            | Command::Games
            | Command::Rules(_)
            | Command::HelpOn(_)
            | Command::Help => Ok(()),
        };
        heard.map_err(|reason| InputError::of(instruction.source, reason))
    }

    /// People pass old mail on, so an old token may do nothing that cannot be put right.
    fn check_token(&self, command: &Command) -> Result<(), Reason> {
        let ledger = &self.game.ledger;
        match command {
            Command::Accept(_) | Command::Commit(_) | Command::Decline
                if let Some(id) = self.game.private.rematch.as_ref().filter(|_| !ledger.has_begun()) =>
            {
                Err(reason!("trust.reopened", id))
            }
            Command::Publish | Command::Company(SocialCommand::Gallery(Some(Door::Open))) => {
                self.require_the_present(command)
            }
            Command::Gesture(ResignOrDraw::Resign) | Command::Name(_) if !ledger.is_finished() => {
                self.require_the_present(command)
            }
            Command::Accept(_) | Command::Commit(_)
                if ledger.phase() == Phase::Renewing && self.answered < ledger.round().committed_at =>
            {
                self.require_the_present(command)
            }
            _ => Ok(()),
        }
    }

    /// The refusal goes to the address on file with the present token, so a reply to it is the confirmation.
    pub fn require_the_present(&self, command: &Command) -> Result<(), Reason> {
        if self.was_current { Ok(()) } else { Err(reason!("code.old", command = command.to_string())) }
    }

    pub fn asks_for_sealed_dice(&self, words: Option<&str>) -> bool {
        let ledger = &self.game.ledger;
        AcceptOptions::read(words).choice == Some(DiceChoice::Sealed)
            && ledger.phase() == Phase::Inviting
            && ledger.opening().dice == DiceMode::Judge
    }

    pub fn decline(&mut self) -> Result<(), Reason> {
        match &self.game.private.hold {
            Some(hold) => Err(hold.reason()),
            None => self.game.ledger.decline(self.player, &mut self.minutes),
        }
    }

    /// Declines or resigns, if the game allows either just now.
    pub fn give_up(&mut self) {
        if self.decline().is_err() && self.game.private.hold.is_none() {
            let resign = Instruction { command: Command::Gesture(ResignOrDraw::Resign), seat: None, source: "resign" };
            let _ = self.order(&resign, resign.source);
        }
    }

    fn christen(&mut self, naming: &Naming) -> Result<(), Reason> {
        if naming.bearer == NameTarget::Commander && self.game.is_anothers_name(self.player, &naming.name) {
            return Err(reason!("seat.anothers_name"));
        }
        self.game.ledger.christen(self.player, naming, &mut self.minutes)?;
        self.news.understood.push(format!("name {naming}"));
        Ok(())
    }

    pub fn dispute(&mut self, walk: ThrowTrace) {
        if self.disputes.iter().all(|earlier| earlier.number != walk.number) {
            self.disputes.push(walk.into());
        }
    }

    /// His mail came then, and his clock stood still until the judge read it.
    pub fn excuse(&mut self, arrived: u64, now: u64) {
        let (dossier, player) = (&mut self.game.private, self.player);
        self.is_amended |= dossier.players[player].clock.excuse(arrived.min(now), now) >= PROMPTLY;
    }

    pub fn announce(&mut self, bulletin: GameNotice, about: usize) {
        self.asides.extend(self.game.announce(bulletin, about));
        self.is_amended = true;
    }

    pub fn take_back(&mut self, record: &str, now: u64) -> Result<(), Reason> {
        match &self.game.private.hold {
            Some(hold) => return Err(hold.reason()),
            None if !self.is_current => return Err(reason!("judge.old_position")),
            None => {}
        }
        if self.game.take_back(self.player, record, &mut self.minutes, now)? {
            // He has not seen the position that this makes.
            (self.change, self.is_current) = (Change::Position, false);
        } else {
            self.announce(GameNotice::TakebackAsked, self.player);
        }
        Ok(())
    }

    pub fn has_accepted_now(&self) -> bool {
        self.news.salting.is_some()
    }

    /// The legal orders most like a line of his that could not be read.
    pub fn spelt_like(&self, text: &str) -> Vec<String> {
        let ledger = &self.game.ledger;
        let seat = ledger.seat_of(self.player).filter(|_| ledger.phase() == Phase::Playing);
        seat.map(|seat| ledger.state().spelt_like(seat, text)).unwrap_or_default()
    }

    fn accept(&mut self, phrase: Option<&str>, post: &Mail) -> Result<(), Reason> {
        let (source, text) = match (phrase, &post.message_id) {
            (Some(phrase), _) => (SaltSource::Phrase, Some(phrase.to_owned())),
            (None, Some(id)) => (SaltSource::MessageId, Some(format!("<{id}>"))),
            (None, None) => (SaltSource::Mail, None),
        };
        let salt = text.as_ref().map_or(post.hash, Digest::of);
        let acceptance = Acceptance { source, salt, name: post.name.clone() };
        let Game { private: dossier, ledger } = &mut self.game;
        ledger.accept(self.player, acceptance, &mut links(&dossier.chain), &mut self.minutes)?;
        self.news.salting = Some(Salting { source, text, salt });
        self.change = self.change.max(Change::Private);
        Ok(())
    }

    fn resume(&mut self) -> Result<(), Reason> {
        if self.game.private.hold.is_none() && self.game.unpause() {
            self.announce(GameNotice::Resumed, self.player);
        } else if !self.game.agree_to_resume(self.player)? {
            self.asides.push((self.player, Topic::Held));
        }
        self.is_amended = true;
        Ok(())
    }

    fn link(&mut self, n: u32, link: Digest) -> Result<(), Reason> {
        let Game { private: dossier, ledger } = &mut self.game;
        ledger.give_link(self.player, n, link, &mut links(&dossier.chain), &mut self.minutes)?;
        if ledger.round().throws == n {
            // Nothing further in this mail can be an answer to the position that the throw has made.
            (self.change, self.is_current) = (Change::Position, false);
        }
        Ok(())
    }

    pub fn order(&mut self, instruction: &Instruction, text: &str) -> Result<(), InputError> {
        let gesture = ResignOrDraw::read(text);
        let seat = self.seat_for(instruction, gesture).map_err(|reason| InputError::of(instruction.source, reason))?;
        let Game { private: dossier, ledger } = &mut self.game;
        let (order, change) = match ledger.check(seat, text)? {
            Checked::Open(order) => {
                ledger.play(seat, &order, &mut links(&dossier.chain), &mut self.minutes)?;
                let is_offer = gesture == Some(ResignOrDraw::Draw) && !ledger.is_finished();
                (order, if is_offer { Change::Nothing } else { Change::Position })
            }
            Checked::Secret(order) => (order.clone(), self.seal(seat, order)?),
        };
        self.news.understood.push(order);
        self.change = self.change.max(change);
        Ok(())
    }

    fn seat_for(&self, instruction: &Instruction, gesture: Option<ResignOrDraw>) -> Result<Seat, Reason> {
        let (ledger, table) = (&self.game.ledger, self.game.ledger.state());
        ledger.require_begun()?;
        let seat = ledger.seat_of(self.player).ok_or_else(|| reason!("judge.not_begun"))?;
        let side = table.side(seat);
        if instruction.seat.is_some_and(|named| table.seat_named(named).is_none_or(|named| table.side(named) != side)) {
            return Err(reason!("judge.not_your_side", side));
        }
        let throws = self.minutes.steps.iter().filter_map(|step| step.throw.as_ref());
        if throws.map(|throw| throw.dice.len()).sum::<usize>() >= MOST_DICE {
            return Err(reason!("judge.too_many_dice", most = MOST_DICE));
        }
        // In any other phase there is something better to be told.
        if !self.is_current && gesture != Some(ResignOrDraw::Resign) && ledger.phase() == Phase::Playing {
            return Err(reason!("judge.old_position"));
        }
        if gesture == Some(ResignOrDraw::Draw) && self.game.is_against_the_judge() && !ledger.is_finished() {
            return Err(reason!("judge.takes_no_draw"));
        }
        Ok(seat)
    }

    fn look_ahead(&mut self, instruction: &Instruction, forethought: &StoredCommand) -> Result<(), Reason> {
        let ledger = &self.game.ledger;
        ledger.require_begun()?;
        match forethought {
            StoredCommand::Preview(_) if self.previews.len() == MOST_PREVIEWS => {
                return Err(reason!("stored.too_many", most = MOST_PREVIEWS, what = "previews"));
            }
            StoredCommand::Preview(order) => {
                self.previews.extend(ledger.seat_of(self.player).map(|seat| Preview::of(ledger, seat, order)));
                return Ok(());
            }
            StoredCommand::List | StoredCommand::Cancel(_) => {}
            _ if !self.is_current && !ledger.is_finished() => return Err(reason!("judge.old_position")),
            _ => _ = self.seat_for(instruction, None)?,
        }
        self.game.store(self.player, forethought, &mut self.minutes)?;
        self.is_amended |= *forethought != StoredCommand::List;
        self.has_opened_book = true;
        Ok(())
    }

    fn seal(&mut self, seat: Seat, order: String) -> Result<Change, InputError> {
        let Game { private: dossier, ledger } = &mut self.game;
        let nonce = dossier.keyed_hash(format_args!("nonce {}", ledger.head().0));
        let secret = SealedOrder { seat, nonce, order };
        ledger
            .seal(seat, ledger.seal_of(&secret), &mut self.minutes)
            .map_err(|reason| InputError::new(0..0, reason))?;
        dossier.sealed.push(secret);
        if !ledger.state().is_ready_to_open() {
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

    fn enquire(&mut self, enquiry: Query) -> Result<(), Reason> {
        let is_asked_again = enquiry == Query::Board && self.game.ledger.phase() != Phase::Declined;
        if enquiry != Query::Record && !is_asked_again {
            self.game.ledger.require_begun()?;
        }
        if !self.enquiries.contains(&enquiry) {
            self.enquiries.push(enquiry);
        }
        Ok(())
    }
}

/// The ledger asks for no link of a spent chain.
pub(super) fn links(chain: &Chain) -> impl FnMut(u32) -> Digest {
    |n| chain.link(n).unwrap_or_default()
}
