//! Turns what players do into entries. Everything is checked in full before anything is written.

mod commitment_round;
mod entry_chain;
mod hidden_orders;
mod phase;
mod public_action_log;
mod seals;
mod seating;
mod takeback_history;
mod throw_request;

use serde::{Deserialize, Serialize};

pub use self::commitment_round::Round;
#[cfg(test)]
pub use self::commitment_round::THROWS_IN_A_ROUND;
use self::entry_chain::Writer;
pub use self::entry_chain::{Pending, first_head, next_head};
pub use self::hidden_orders::{Cloak, HiddenOrders, SealedOrder};
pub use self::phase::Phase;
pub(super) use self::public_action_log::{LoggedAction, SecretHash, SecretLog};
use self::seals::Seals;
use self::seating::PlayerFacts;
use self::takeback_history::History;
pub use self::takeback_history::MOST_UNDONE;
use self::throw_request::SavedAction;
pub use self::throw_request::{Action, Request};
use super::acceptance::Acceptance;
use super::bot_seat::BotSeat;
use super::entry::{DiceMode, Entry};
use super::luck::Luck;
use super::opening::{Format, Opening};
use super::player::PlayerId;
use super::signature::{Receipt, SigningKey};
use super::step::{Proof, Step, Throw};
use crate::dice::{CHAIN_LENGTH, Digest, LazyDice, SCHEME, seed_derivation};
use crate::engine::{CheckedOrder, Event, GameKind, GameState, OpenOrder, SealedMove, StateSnapshot, StepLog};
use crate::free::{Act, FreeGame};
use crate::notation::{Correction, InputError, NameTarget, Naming, ResignOrDraw, Timing};
use crate::reason::{Reason, reason};
use crate::rules::{Seat, Seats, SecretKind};

/// Begins the reason of a ruling with no winner that is no draw either. A game of any age can be voided so.
pub const VOID: &str = "Void: ";
/// For each player in a game, so that names cannot swell a record.
const MOST_NAMES: usize = 30;
const MOST_CORRECTIONS: usize = 200;

pub struct Ledger {
    opening: Opening,
    state: GameState,
    facts: Facts,
    history: History,
}

/// All that the entries so far come to, besides the game's own state.
#[derive(Clone, Serialize, Deserialize)]
struct Facts {
    writer: Writer,
    players: Vec<PlayerFacts>,
    /// Settled when the game begins, by choice or by lot.
    challenger_side: Option<String>,
    /// Who ended it before it began.
    declined_by: Option<PlayerId>,
    forfeited_by: Vec<PlayerId>,
    /// Why the operator ended it.
    adjudged: Option<String>,
    takebacks: u32,
    /// Each with the number of the order that it followed.
    corrections: Vec<(usize, String)>,
    replaced: Vec<PlayerId>,
    round: Round,
    seals: Seals,
    hidden: HiddenOrders,
    request: Option<Request>,
    luck: Luck,
    /// Only in a game with secrets.
    secret_log: Option<SecretLog>,
    /// How many entries there were when an umpire last called for orders.
    orders_called_at: u64,
}

/// A cache of a ledger, good only for the build that made it.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    opening: Opening,
    state: StateSnapshot,
    facts: Facts,
}

/// Gives the judge's link N. It is called once for each throw, when every other link is in.
pub type Links<'a> = &'a mut dyn FnMut(u32) -> Digest;

/// Why an order cannot be played with no mail from its player.
pub enum StoredRefusal {
    Illegal(Reason),
    /// It is legal, but it throws, and he gives a link only for an order that he has just sent.
    NeedsLinks,
}

impl From<StoredRefusal> for Reason {
    fn from(refusal: StoredRefusal) -> Self {
        match refusal {
            StoredRefusal::Illegal(reason) => reason,
            StoredRefusal::NeedsLinks => reason!("stored.needs_links"),
        }
    }
}

/// Opening, signing and caching.
impl Ledger {
    pub fn open(opening: Opening, pending: &mut Pending) -> Result<Self, Reason> {
        let mut state = opening.set_up()?;
        if let Some(prologue) = &opening.prologue {
            pending.steps.extend(prologue.replay(&mut state, pending.detail)?);
        }
        let mut writer = Writer::new();
        for entry in opening.entries() {
            writer.write(&entry, pending);
        }
        let facts = Facts {
            round: Round::new(&opening, 1, opening.commitment, writer.entries),
            writer,
            players: vec![PlayerFacts::default(); opening.invited.len()],
            challenger_side: None,
            declined_by: None,
            forfeited_by: Vec::new(),
            adjudged: None,
            takebacks: 0,
            corrections: Vec::new(),
            replaced: Vec::new(),
            seals: Seals::default(),
            hidden: HiddenOrders::default(),
            request: None,
            luck: Luck::default(),
            secret_log: opening.secret_commitment.map(|_| SecretLog::default()),
            orders_called_at: 0,
        };
        Ok(Self { opening, state, facts, history: History::default() })
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { opening: self.opening.clone(), state: self.state.snapshot(), facts: self.facts.clone() }
    }

    pub fn restore(Snapshot { opening, state, facts }: Snapshot) -> Option<Self> {
        let state = GameState::restore(opening.rule_set().ok()?, state)?;
        Some(Self { opening, state, facts, history: History::default() })
    }

    pub fn sign(&mut self, key: &SigningKey, pending: &mut Pending) {
        self.open_hidden_orders_if_due(pending);
        let (entries, head) = self.head();
        self.enter_receipt(key.sign(&self.opening.game, entries, head), pending);
    }

    pub(super) fn enter_receipt(&mut self, receipt: Receipt, pending: &mut Pending) {
        self.write(&Entry::from(&receipt), pending);
        self.facts.writer.receipt = Some(receipt);
    }

    pub(super) fn write(&mut self, entry: &Entry, pending: &mut Pending) {
        self.facts.writer.write(entry, pending);
    }

    /// An answer may be taken only to a question that the judge is already bound to.
    fn require_signed(&self, entries: u64) -> Result<(), Reason> {
        if self.facts.writer.has_signed(entries) { Ok(()) } else { Err(reason!("audit.answer_before_question")) }
    }
}

/// Where the game stands.
impl Ledger {
    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    pub fn state(&self) -> &GameState {
        &self.state
    }

    /// How many entries there are, and their hash.
    pub fn head(&self) -> (u64, Digest) {
        (self.facts.writer.entries, self.facts.writer.head)
    }

    /// The latest signature.
    pub fn receipt(&self) -> Option<Receipt> {
        self.facts.writer.receipt
    }

    pub fn round(&self) -> &Round {
        &self.facts.round
    }

    pub fn request(&self) -> Option<&Request> {
        self.facts.request.as_ref()
    }

    pub fn luck(&self) -> &Luck {
        &self.facts.luck
    }

    pub fn phase(&self) -> Phase {
        let facts = &self.facts;
        if facts.declined_by.is_some() || (facts.adjudged.is_some() && !self.has_begun()) {
            Phase::Declined
        } else if facts.request.is_some() {
            Phase::Requesting
        } else if !self.has_begun() {
            Phase::Inviting
        } else if self.state.outcome().is_some() {
            Phase::Over
        } else if facts.round.genesis.is_none() {
            Phase::Renewing
        } else if facts.round.throws_left() == 0 {
            Phase::Spent
        } else {
            Phase::Playing
        }
    }

    /// Whether sides are settled.
    pub fn has_begun(&self) -> bool {
        self.facts.challenger_side.is_some()
    }

    pub fn require_begun(&self) -> Result<(), Reason> {
        if self.has_begun() { Ok(()) } else { Err(self.why_not_begun()) }
    }

    fn why_not_begun(&self) -> Reason {
        match self.phase() {
            Phase::Declined => reason!("judge.was_declined"),
            Phase::Requesting => reason!("judge.awaiting_links"),
            _ => reason!("judge.not_begun"),
        }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase(), Phase::Declined | Phase::Over)
    }

    pub fn declined_by(&self) -> Option<PlayerId> {
        self.facts.declined_by
    }

    pub fn forfeited_by(&self) -> &[PlayerId] {
        &self.facts.forfeited_by
    }

    /// Why the operator ended the game, if he did.
    pub fn adjudged(&self) -> Option<&str> {
        self.facts.adjudged.as_deref()
    }

    /// Whether a player who stays silent now is keeping back a throw, and so may forfeit.
    pub fn is_owed_for_dice(&self) -> bool {
        self.opening.dice == DiceMode::Sealed && matches!(self.phase(), Phase::Requesting | Phase::Renewing)
    }

    /// How many entries there were when an umpire last called for orders.
    pub fn orders_called_at(&self) -> u64 {
        self.facts.orders_called_at
    }
}

/// The players, their seats and their names.
impl Ledger {
    pub fn has_accepted(&self, player: PlayerId) -> bool {
        self.has_begun() || !self.facts.round.wants_salt(player)
    }

    pub fn name(&self, player: PlayerId) -> Option<&str> {
        self.facts.players[player].name.as_deref()
    }

    pub fn turns(&self, player: PlayerId) -> u32 {
        self.facts.players[player].turns
    }

    /// `None` until the game begins.
    pub fn player_at(&self, seat: Seat) -> Option<PlayerId> {
        seating::player_at(&self.opening, &self.state, self.facts.challenger_side.as_ref()?, seat)
    }

    /// Before the game begins: the player's first seat, unless sides go by lot.
    pub fn promised_seat(&self, player: PlayerId) -> Option<Seat> {
        let side = self.opening.challenger_side.as_ref()?;
        self.state.seats().find(|seat| seating::player_at(&self.opening, &self.state, side, *seat) == Some(player))
    }

    /// The player's seat that is waited for, or else his first.
    pub fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        self.state.waiting().iter().chain(self.state.seats()).find(|seat| self.player_at(*seat) == Some(player))
    }

    pub fn are_opposed(&self, one: PlayerId, other: PlayerId) -> bool {
        seating::are_opposed(&self.opening, &self.state, one, other)
    }

    pub fn waits_for(&self, player: PlayerId) -> bool {
        if let Some(request) = &self.facts.request {
            return request.links[player].is_none();
        }
        let round = &self.facts.round;
        match self.phase() {
            Phase::Declined => false,
            Phase::Inviting | Phase::Renewing => round.wants_salt(player) || round.wants_pledge(player),
            _ => self.state.waiting().iter().any(|seat| self.player_at(seat) == Some(player)),
        }
    }

    /// Each side, with the names of those of its players who gave one.
    pub fn commanders(&self) -> Vec<(String, Vec<String>)> {
        match self.state.kind() {
            GameKind::Free(game) => game.display_names(|seat| self.name(self.opening.players().nth(seat.0.into())?)),
            GameKind::Judged(_) => {
                self.state.sides().into_iter().map(|side| (side.to_owned(), self.names_on(side))).collect()
            }
        }
    }

    fn names_on(&self, side: &str) -> Vec<String> {
        let is_on_side = |player: &PlayerId| self.seat_of(*player).is_some_and(|seat| self.state.side(seat) == side);
        self.opening.players().filter(is_on_side).filter_map(|player| self.name(player)).map(str::to_owned).collect()
    }

    /// Names a commander, an army or a piece. It is no order, and needs no turn.
    pub fn give_name(&mut self, player: PlayerId, naming: &Naming, pending: &mut Pending) -> Result<(), Reason> {
        self.require_player(player)?;
        if self.is_finished() {
            return Err(reason!("judge.too_late_to_name"));
        }
        if !self.has_accepted(player) {
            return Err(reason!("judge.accept_before_naming"));
        }
        if self.facts.players[player].names_given == MOST_NAMES {
            return Err(reason!("judge.too_many_names", most = MOST_NAMES));
        }
        match &naming.target {
            NameTarget::Commander => self.facts.players[player].name = Some(naming.name.clone()),
            NameTarget::Army => self.facts.players[player].army = Some(naming.name.clone()),
            NameTarget::Piece(at) => {
                let seat = self.seat_of(player).ok_or_else(|| self.why_not_begun())?;
                self.state.name_piece(Some(seat), at, &naming.name)?;
            }
        }
        self.facts.players[player].names_given += 1;
        self.write(&Entry::Named { player, naming: naming.clone() }, pending);
        self.name_the_armies();
        Ok(())
    }

    /// An army may be named before the lot has said which side it is.
    fn name_the_armies(&mut self) {
        for player in self.opening.players() {
            if let Some(seat) = self.seat_of(player)
                && let Some(name) = self.facts.players[player].army.take()
            {
                self.state.name_army(seat, &name);
            }
        }
    }

    /// Each player whose place has changed hands, once for each time.
    pub fn replaced(&self) -> &[PlayerId] {
        &self.facts.replaced
    }

    pub fn allow_replacement(&self) -> Result<(), Reason> {
        self.require_begun()?;
        if self.is_finished() {
            return Err(reason!("mending.over"));
        }
        match self.opening.dice {
            DiceMode::Sealed => Err(reason!("mending.chain_is_his")),
            DiceMode::Judge => Ok(()),
        }
    }

    pub fn replace(
        &mut self,
        player: PlayerId,
        mark: Digest,
        name: Option<String>,
        pending: &mut Pending,
    ) -> Result<(), Reason> {
        self.require_player(player)?;
        self.allow_replacement()?;
        self.write(&Entry::Replaced { player, mark, name: name.clone() }, pending);
        self.facts.players[player].name = name;
        self.facts.replaced.push(player);
        Ok(())
    }

    fn require_player(&self, player: PlayerId) -> Result<(), Reason> {
        if self.opening.players().any(|invited| invited == player) {
            Ok(())
        } else {
            Err(reason!("audit.unknown_player", player = player.number()))
        }
    }

    fn count_turn(&mut self, seat: Seat) -> Option<PlayerId> {
        let player = self.player_at(seat)?;
        self.facts.players[player].turns += 1;
        Some(player)
    }

    /// In a free game a seat has had its turn when it is no longer waited for, whoever saw to that.
    fn count_turns_since(&mut self, awaited: Seats) {
        for seat in awaited.without(self.state.waiting()).iter() {
            self.count_turn(seat);
        }
    }
}

/// Accepting, and the commitments that fix the dice.
impl Ledger {
    pub fn accept(
        &mut self,
        player: PlayerId,
        answer: Acceptance,
        links: Links,
        pending: &mut Pending,
    ) -> Result<(), Reason> {
        self.allow_answer(player)?;
        if !self.facts.round.wants_salt(player) {
            return Err(reason!("judge.already_accepted"));
        }
        let Acceptance { source, salt, name } = answer;
        if self.opening.is_bot(player) && salt != BotSeat::acceptance().salt {
            return Err(reason!("automaton.chosen_salt"));
        }
        self.write(&Entry::Salt { player, source, salt }, pending);
        self.facts.round.salts[player] = Some(salt);
        if self.facts.round.number == 1
            && let Some(name) = name
        {
            self.write(&Entry::Name { player, name: name.clone() }, pending);
            self.facts.players[player].name = Some(name);
        }
        self.fix_the_dice_if_all_are_in(links, pending);
        Ok(())
    }

    /// A player's commitment to a chain of his own.
    pub fn pledge(
        &mut self,
        player: PlayerId,
        commitment: Digest,
        links: Links,
        pending: &mut Pending,
    ) -> Result<(), Reason> {
        if self.opening.dice != DiceMode::Sealed {
            return Err(reason!("judge.not_sealed"));
        }
        self.allow_answer(player)?;
        if !self.facts.round.wants_pledge(player) {
            return Err(reason!("judge.already_committed"));
        }
        // Its owner's links would then be no secret from him.
        if self.facts.round.commitments().contains(&commitment) {
            return Err(reason!("judge.borrowed_commitment"));
        }
        self.write(&Entry::Commit { player, commitment }, pending);
        self.facts.round.pledges[player] = Some(commitment);
        self.fix_the_dice_if_all_are_in(links, pending);
        Ok(())
    }

    /// Until the game begins, even a player who has accepted may withdraw.
    pub fn decline(&mut self, player: PlayerId, pending: &mut Pending) -> Result<(), Reason> {
        self.require_player(player)?;
        if self.phase() != Phase::Inviting {
            return Err(self.too_late_to_answer());
        }
        self.write(&Entry::Declined(player), pending);
        self.facts.declined_by = Some(player);
        Ok(())
    }

    /// Begins another round. It is allowed when the chains are spent, and at no other time: otherwise
    /// a judge who did not like what was coming could start again.
    pub fn renew(&mut self, commitment: Digest, pending: &mut Pending) -> Result<(), Reason> {
        if self.phase() != Phase::Spent {
            return Err(reason!("audit.early_renewal", throws = CHAIN_LENGTH));
        }
        let number = self.facts.round.number + 1;
        self.write(&Entry::Renewal(number), pending);
        self.write(&Entry::Commitment(commitment), pending);
        self.facts.round = Round::new(&self.opening, number, commitment, self.facts.writer.entries);
        Ok(())
    }

    fn fix_the_dice_if_all_are_in(&mut self, links: Links, pending: &mut Pending) {
        let Some(genesis) = self.facts.round.fix_genesis() else { return };
        self.write(&Entry::Genesis(genesis), pending);
        if self.facts.round.number > 1 {
            return;
        }
        if let Some(secret_log) = &mut self.facts.secret_log {
            secret_log.genesis = genesis;
        }
        match self.opening.challenger_side.clone() {
            Some(side) => self.begin(side, links, pending),
            None => self.start(Action::Lot, links, pending),
        }
    }

    fn begin(&mut self, challenger_side: String, links: Links, pending: &mut Pending) {
        self.facts.challenger_side = Some(challenger_side);
        self.name_the_armies();
        if self.opening.prologue.is_none() {
            self.start(Action::Begin, links, pending);
        }
    }

    fn allow_answer(&self, player: PlayerId) -> Result<(), Reason> {
        self.require_player(player)?;
        match self.phase() {
            Phase::Inviting | Phase::Renewing => self.require_signed(self.facts.round.committed_at),
            _ => Err(self.too_late_to_answer()),
        }
    }

    fn too_late_to_answer(&self) -> Reason {
        match self.phase() {
            Phase::Declined => reason!("judge.was_declined"),
            _ => reason!("judge.already_begun", offer = self.state.draw_offered_by().is_some()),
        }
    }
}

/// Orders: open, stored, sealed and secret.
impl Ledger {
    /// A player may resign whatever the game is waiting for.
    pub fn check_order(&self, seat: Seat, text: &str) -> Result<CheckedOrder, InputError> {
        let refuse = |reason| InputError::of(text, reason);
        self.require_begun().map_err(refuse)?;
        let phase = self.phase();
        if self.may_change_seal(seat) && ResignOrDraw::read(text).is_none() {
            return self.state.check_sealed(seat, text).map(CheckedOrder::Sealed);
        }
        if let Phase::Playing | Phase::Over = phase {
            return self.state.check_for_record(seat, text);
        }
        if let GameKind::Free(_) = self.state.kind()
            && let Some(act) = Act::parse(text)
        {
            return self.check_act(seat, &act).map_err(refuse);
        }
        if ResignOrDraw::read(text) == Some(ResignOrDraw::Resign) {
            self.state.check_order(seat, text)
        } else if phase == Phase::Requesting {
            Err(refuse(reason!("judge.awaiting_links")))
        } else {
            Err(refuse(reason!("judge.awaiting_renewal")))
        }
    }

    /// The same in a free game, whose mail comes as acts already.
    pub fn check_act(&self, seat: Seat, act: &Act) -> Result<CheckedOrder, Reason> {
        self.require_begun()?;
        if !matches!(self.phase(), Phase::Playing | Phase::Over) {
            self.allow_act(act, 0)?;
        }
        self.state.check_act(seat, act)
    }

    /// Whether an act in a free game may be done after `ahead` more throws, as far as the dice are concerned.
    pub fn allow_act(&self, act: &Act, ahead: u32) -> Result<(), Reason> {
        let is_requested = self.facts.request.is_some() || (ahead > 0 && !self.facts.round.pledges.is_empty());
        if is_requested && act.waits_for_the_dice() {
            return Err(reason!("free.awaiting_links"));
        }
        let has_no_chain = self.phase() == Phase::Renewing || ahead >= self.facts.round.throws_left();
        if has_no_chain && matches!(act, Act::Rolls { is_secret: false, .. }) {
            return Err(reason!("free.awaiting_renewal", left = ahead));
        }
        Ok(())
    }

    pub fn play_order(&mut self, order: OpenOrder, links: Links, pending: &mut Pending) {
        self.play_cloaked(order, Cloak::None, links, pending);
    }

    pub fn play_cloaked(&mut self, order: OpenOrder, cloak: Cloak, links: Links, pending: &mut Pending) {
        let seat = order.seat();
        let outward = self.state.judged().filter(|_| self.may_hide(cloak)).and_then(|game| game.outward(&order));
        let is_hidden = self.enter_order(seat, order.to_string(), cloak, outward, pending);
        let steps_before = pending.steps.len();
        match self.state.kind() {
            GameKind::Judged(_) => {
                // A resignation drops the throw that was waited for.
                self.facts.request = None;
                let mover = if order.is_move() { self.count_turn(seat) } else { None };
                self.history.add(mover, &self.state);
                self.start(Action::Order(order), links, pending);
            }
            GameKind::Free(_) => {
                let awaited = self.state.waiting();
                self.start(Action::Order(order), links, pending);
                self.count_turns_since(awaited);
            }
        }
        pending.orders_since(steps_before).for_each(|given| given.is_hidden = is_hidden);
    }

    /// With sealed dice a player's second must replay each order before it gives a link, so none is hidden.
    pub fn hides_orders(&self) -> bool {
        self.opening.format >= Format::Second
            && self.opening.dice == DiceMode::Judge
            && self.state.judged().is_some_and(|game| game.hides_orders())
    }

    fn may_hide(&self, cloak: Cloak) -> bool {
        matches!(cloak, Cloak::Nonce(_)) && self.hides_orders()
    }

    pub fn hidden_orders(&self) -> &HiddenOrders {
        &self.facts.hidden
    }

    /// Writes an order, or its hash and its `outward`. Says whether it is hidden.
    fn enter_order(
        &mut self,
        seat: Seat,
        order: String,
        cloak: Cloak,
        outward: Option<String>,
        pending: &mut Pending,
    ) -> bool {
        let name = self.state.name(seat).to_owned();
        let entry = match (cloak, outward) {
            (Cloak::Hash(hash), _) => {
                self.facts.hidden.unknown += 1;
                Entry::Hidden { seat: name, hash, outward: order }
            }
            (Cloak::Nonce(nonce), Some(outward)) => {
                let sealed = SealedOrder { seat, nonce, order };
                let hash = self.seal_of(&sealed);
                self.facts.hidden.known.push(sealed);
                Entry::Hidden { seat: name, hash, outward }
            }
            _ => Entry::Order { seat: name, order },
        };
        self.write(&entry, pending);
        matches!(entry, Entry::Hidden { .. })
    }

    /// They stand between the result and the signature.
    pub(super) fn open_hidden_orders_if_due(&mut self, pending: &mut Pending) {
        if self.phase() != Phase::Over || std::mem::replace(&mut self.facts.hidden.are_opened, true) {
            return;
        }
        for SealedOrder { seat, nonce, order } in self.facts.hidden.known.clone() {
            let seat = self.state.name(seat).to_owned();
            self.write(&Entry::Opened { seat: seat.clone(), nonce }, pending);
            self.write(&Entry::Order { seat, order }, pending);
        }
    }

    /// For an order that is to be played with no mail from its player.
    pub fn check_stored_order(&self, seat: Seat, text: &str) -> Result<OpenOrder, StoredRefusal> {
        let order = match self.check_order(seat, text) {
            Ok(CheckedOrder::Open(order)) if order.is_move() => order,
            Ok(_) => return Err(StoredRefusal::Illegal(reason!("stored.not_storable"))),
            Err(error) => return Err(StoredRefusal::Illegal(error.reason)),
        };
        if self.opening.dice == DiceMode::Sealed && Action::Order(order.clone()).needs_dice(&self.state) {
            return Err(StoredRefusal::NeedsLinks);
        }
        Ok(order)
    }

    /// Plays an order that its player had left with the judge, and marks it so.
    pub fn play_stored_order(&mut self, order: OpenOrder, cloak: Cloak, links: Links, pending: &mut Pending) {
        self.write(&Entry::Stored { seat: self.state.name(order.seat()).to_owned() }, pending);
        let steps_before = pending.steps.len();
        self.play_cloaked(order, cloak, links, pending);
        pending.orders_since(steps_before).for_each(|given| given.is_stored = true);
    }

    pub fn seal_of(&self, sealed: &SealedOrder) -> Digest {
        let game = &self.opening.game;
        let seat = self.state.name(sealed.seat);
        Digest::of_text(format_args!("{SCHEME} sealed {game} {seat} {} {}", sealed.nonce, sealed.order))
    }

    pub fn seal(&mut self, seat: Seat, hash: Digest, pending: &mut Pending) -> Result<(), Reason> {
        if self.phase() != Phase::Playing {
            return Err(reason!("audit.out_of_place"));
        }
        // A change is no new turn, and so earns no time on the clock.
        if !self.may_change_seal(seat) {
            let mut log = StepLog::new(pending.detail);
            self.state.seal(seat, &mut log)?;
            self.count_turn(seat);
            self.history.clear();
            pending.steps.push(Step::new(self.state.orders(), log));
        }
        self.facts.seals.add(seat, hash)?;
        self.write(&Entry::Sealed { seat: self.state.name(seat).to_owned(), hash }, pending);
        Ok(())
    }

    /// Whether the seat has sealed an order for this turn, and may seal another in its place.
    pub fn may_change_seal(&self, seat: Seat) -> bool {
        self.facts.seals.has(seat) && self.phase() == Phase::Playing && self.opening.format >= Format::Second
    }

    /// The number of the latest order. A sealed one has no number until it is opened.
    pub fn orders_played(&self) -> usize {
        self.state.orders() - self.seals().len()
    }

    /// The seals still to be opened, in seat order.
    pub fn seals(&self) -> Vec<(Seat, Digest)> {
        self.facts.seals.standing()
    }

    /// Carries out a sealed turn. The orders are those of [`Ledger::seals`], in that order.
    pub fn open_seals(
        &mut self,
        orders: &[SealedOrder],
        links: Links,
        pending: &mut Pending,
    ) -> Result<(), InputError> {
        let mut moves = Vec::new();
        for sealed in orders {
            moves.push((Cloak::Nonce(sealed.nonce), self.state.check_sealed(sealed.seat, &sealed.order)?));
        }
        self.open_checked_seals(moves, links, pending);
        Ok(())
    }

    pub(super) fn open_checked_seals(&mut self, moves: Vec<(Cloak, SealedMove)>, links: Links, pending: &mut Pending) {
        let game = self.state.judged().filter(|_| moves.iter().all(|(cloak, _)| self.may_hide(*cloak)));
        let mut outwards =
            game.and_then(|game| game.outward_of_turn(moves.iter().map(|(_, it)| it))).into_iter().flatten();
        let mut is_hidden = false;
        for (cloak, sealed) in &moves {
            let outward = outwards.next();
            if let (Cloak::Nonce(nonce), None) = (*cloak, &outward) {
                self.write(&Entry::Opened { seat: self.state.name(sealed.seat()).to_owned(), nonce }, pending);
            }
            is_hidden = self.enter_order(sealed.seat(), sealed.to_string(), *cloak, outward, pending);
        }
        self.facts.seals = Seals::default();
        let steps_before = pending.steps.len();
        self.start(Action::SealedTurn(moves.into_iter().map(|(_, sealed)| sealed).collect()), links, pending);
        pending.orders_since(steps_before).for_each(|given| given.is_hidden = is_hidden);
    }

    /// Enters the hash of an order that stays secret until the game ends.
    pub fn conceal(&mut self, seat: Seat, kind: SecretKind, hash: Digest, pending: &mut Pending) -> Result<(), Reason> {
        self.require_begun()?;
        let awaited = self.state.waiting();
        self.state.conceal(seat, kind)?;
        self.count_turns_since(awaited);
        self.history.clear();
        if let Some(secret_log) = &mut self.facts.secret_log {
            secret_log.actions.push(LoggedAction::Secret(SecretHash { seat, kind, hash }));
        }
        self.write(&Entry::Secret { seat: self.state.name(seat).to_owned(), kind, hash }, pending);
        Ok(())
    }

    /// The secret orders that are still to be opened.
    pub fn unopened(&self) -> Vec<(Seat, Digest)> {
        self.secret_log().map(SecretLog::unopened).unwrap_or_default()
    }

    /// How many actions there have been, in a game with secrets. A `TrueGame` numbers its events by these.
    pub fn actions_logged(&self) -> usize {
        self.secret_log().map_or(0, |secret_log| secret_log.actions.len())
    }

    pub(super) fn secret_log(&self) -> Option<&SecretLog> {
        self.facts.secret_log.as_ref()
    }

    /// When every secret has been written out. The whole story is one event.
    pub(super) fn disclose(&mut self, truth: GameState, mut story: Vec<Event>, pending: &mut Pending) {
        if let Some(secret_log) = &mut self.facts.secret_log {
            secret_log.is_opened = true;
        }
        self.state.disclose(truth, &mut story);
        let mut log = StepLog::new(pending.detail);
        log.add(Event::SecretsOpened { story });
        pending.steps.push(Step::new(self.state.orders(), log));
    }
}

/// Throws.
impl Ledger {
    /// Carries out an action, or with sealed dice asks for the links that it needs.
    fn start(&mut self, action: Action, links: Links, pending: &mut Pending) {
        if self.opening.dice == DiceMode::Judge || !action.needs_dice(&self.state) {
            self.carry_out(action, &[], links, pending);
            return;
        }
        let n = self.facts.round.throws + 1;
        self.write(&Entry::Request(n), pending);
        let (entries, head) = self.head();
        let links = vec![None; self.facts.players.len()];
        self.facts.request = Some(Request { action: action.saved(), n, links, entries, head });
    }

    /// A player's answer to the open request. The last one makes the throw.
    pub fn give_link(
        &mut self,
        player: PlayerId,
        n: u32,
        link: Digest,
        links: Links,
        pending: &mut Pending,
    ) -> Result<(), Reason> {
        self.require_player(player)?;
        if self.opening.dice != DiceMode::Sealed {
            return Err(reason!("judge.not_sealed"));
        }
        let Some(mut request) = self.request().filter(|request| request.n == n).cloned() else {
            return Err(reason!("judge.link_not_wanted", n, wanted = self.request().map(|request| request.n)));
        };
        self.require_signed(request.entries)?;
        if request.links[player].is_some() {
            return Err(reason!("judge.link_is_in", n));
        }
        let previous = self.facts.round.last_links[player.number()];
        if link.previous_link() != previous {
            return Err(reason!("judge.wrong_link", at = link, n, previous));
        }
        request.links[player] = Some(link);
        let Some(players_links) = request.links.iter().copied().collect::<Option<Vec<_>>>() else {
            self.write(&Entry::Link { player, link }, pending);
            self.facts.request = Some(request);
            return Ok(());
        };
        let action = request.action.check(&self.state)?;
        self.write(&Entry::Link { player, link }, pending);
        self.facts.request = None;
        self.carry_out(action, &players_links, links, pending);
        Ok(())
    }

    fn carry_out(&mut self, action: Action, players_links: &[Digest], links: Links, pending: &mut Pending) {
        let saved = action.saved();
        let turn_before = self.state.free().map(FreeGame::turn_number);
        let n = self.facts.round.throws + 1;
        let genesis = self.facts.round.genesis.unwrap_or_default();

        let mut used_links = Vec::new();
        let mut lazy_dice = LazyDice::new(|| {
            used_links = [&[links(n)], players_links].concat();
            seed_derivation::throw(genesis, n, &used_links)
        });
        let mut log = StepLog::new(pending.detail);
        let side_by_lot = action.perform(&mut self.state, &mut lazy_dice, &mut log);
        let dice = lazy_dice.fallen();

        if self.state.free().map(FreeGame::turn_number) != turn_before {
            self.facts.orders_called_at = self.facts.writer.entries;
        }
        if let Some(secret_log) = &mut self.facts.secret_log {
            let faces = dice.iter().map(|die| die.face).collect();
            secret_log.actions.push(LoggedAction::Open { action: saved.clone(), faces });
        }
        let mut throw = None;
        let mut proof = None;
        if !dice.is_empty() {
            let thrown = Throw { n, links: used_links, dice };
            proof = Some(self.enter_throw(&thrown, &saved, &log, pending));
            throw = Some(thrown);
        }
        let given = saved.into_numbered_orders(self.orders_played());
        let step = self.enter_rulings(log, pending);
        pending.steps.push(Step { given, throw, proof, ..step });

        if let Some(side) = side_by_lot {
            self.begin(side, links, pending);
        }
    }

    fn enter_throw(&mut self, throw: &Throw, action: &SavedAction, log: &StepLog, pending: &mut Pending) -> Proof {
        self.write(&Entry::Throw(throw.clone()), pending);
        self.history.clear();
        let orders = action.orders().into_iter().map(|(seat, order)| format!("{}: {order}", self.state.name(seat)));
        let round = &mut self.facts.round;
        round.throws = throw.n;
        Proof {
            round: round.number,
            genesis: round.genesis.unwrap_or_default(),
            previous: std::mem::replace(&mut round.last_links, throw.links.clone()),
            orders: orders.collect(),
            rulings: log.rulings.clone(),
        }
    }

    /// Writes what came of a step, and the result if the game is over.
    fn enter_rulings(&mut self, mut log: StepLog, pending: &mut Pending) -> Step {
        for ruling in std::mem::take(&mut log.rulings) {
            self.write(&Entry::Ruling(ruling), pending);
        }
        if self.has_begun()
            && let Some(outcome) = self.state.outcome()
        {
            self.write(&Entry::Result(format!("{} {}", outcome.result(), outcome.how)), pending);
        }
        for trial in &log.trials {
            self.facts.luck.add(trial);
        }
        Step::new(self.state.orders(), log)
    }
}

/// Takebacks, corrections, and endings that are no order.
impl Ledger {
    /// From now on. A takeback needs it.
    pub(super) fn keep_history(&mut self) {
        self.history.turn_on();
    }

    pub fn takebacks(&self) -> u32 {
        self.facts.takebacks
    }

    /// How many orders would be undone. The ledger must have kept its history.
    pub fn allow_takeback(&self, asker: PlayerId) -> Result<usize, Reason> {
        self.require_player(asker)?;
        self.require_begun()?;
        if self.is_finished() {
            return Err(reason!("mending.over"));
        }
        if let GameKind::Free(_) = self.state.kind() {
            return Err(reason!("free.not_judged", rules = self.opening.rules));
        }
        match self.history.depth_of(asker) {
            Some(orders) if self.phase() == Phase::Playing => Ok(orders),
            _ => Err(reason!("mending.too_late", most = MOST_UNDONE)),
        }
    }

    /// Whose turn each of the last so many orders used. The ledger must have kept its history.
    pub fn latest_movers(&self, orders: usize) -> Vec<PlayerId> {
        self.history.latest_movers(orders)
    }

    /// Gives how many orders are undone.
    pub fn take_back(&mut self, asker: PlayerId, granter: PlayerId, pending: &mut Pending) -> Result<usize, Reason> {
        let orders = self.allow_takeback(asker)?;
        self.require_player(granter)?;
        if !self.are_opposed(asker, granter) {
            return Err(reason!("mending.own_side"));
        }
        if let Some(earlier) = self.history.undo(orders) {
            self.state.rewind(earlier);
        }
        if let Some(secret_log) = &mut self.facts.secret_log {
            secret_log.actions.truncate(secret_log.actions.len() - orders);
        }
        self.facts.takebacks += 1;
        self.write(&Entry::Takeback { asker, granter }, pending);
        let mut log = StepLog::new(pending.detail);
        log.add(Event::TookBack { side: self.seat_of(asker).map(|seat| self.state.side(seat).to_owned()), orders });
        let step = self.enter_rulings(log, pending);
        pending.steps.push(step);
        Ok(orders)
    }

    /// Each with the number of the order that it followed.
    pub fn corrections(&self) -> &[(usize, String)] {
        &self.facts.corrections
    }

    /// Whether the players could agree to any correction now.
    pub fn allow_corrections(&self) -> Result<(), Reason> {
        self.require_begun()?;
        match self.phase() {
            _ if self.opening.format < Format::Second => Err(reason!("correction.old_game")),
            _ if self.opening.bot.is_some() => Err(reason!("correction.against_the_judge")),
            _ if self.facts.corrections.len() == MOST_CORRECTIONS => {
                Err(reason!("correction.too_many", most = MOST_CORRECTIONS))
            }
            Phase::Playing | Phase::Over => Ok(()),
            Phase::Requesting => Err(reason!("judge.awaiting_links")),
            _ => Err(reason!("judge.awaiting_renewal")),
        }
    }

    /// It throws nothing, and undoes no throw. That every player has agreed is the judge's word.
    pub fn correct(&mut self, correction: &Correction, pending: &mut Pending) -> Result<(), Reason> {
        self.allow_corrections()?;
        let mut log = StepLog::new(pending.detail);
        self.state.correct(correction, &mut log)?;
        self.history.clear();
        self.facts.corrections.push((self.orders_played(), correction.to_string()));
        self.write(&Entry::Corrected(correction.clone()), pending);
        let step = self.enter_rulings(log, pending);
        pending.steps.push(step);
        Ok(())
    }

    /// Ends the game against players who are out of time. That they were is the judge's word alone.
    pub fn forfeit(&mut self, players: Vec<PlayerId>, pending: &mut Pending) -> Result<(), Reason> {
        let awaited: Vec<_> = self.opening.players().filter(|player| self.waits_for(*player)).collect();
        // One deadline serves all who owe an answer or a link, but each has a clock of his own.
        let is_fair = if self.is_owed_for_dice() || self.phase() == Phase::Inviting {
            players == awaited
        } else {
            self.opening.timing != Timing::None && awaited.iter().filter(|it| players.contains(it)).eq(&players)
        };
        if players.is_empty() || !is_fair {
            return Err(reason!("audit.out_of_place"));
        }
        for player in &players {
            self.write(&Entry::Forfeit(*player), pending);
        }
        self.facts.request = None;
        if self.has_begun() {
            let mut log = StepLog::new(pending.detail);
            let seats: Vec<_> = players.iter().filter_map(|player| self.seat_of(*player)).collect();
            self.state.forfeit(&seats, &mut log);
            let step = self.enter_rulings(log, pending);
            pending.steps.push(step);
        } else {
            // There are no sides yet, so nobody has won.
            self.facts.declined_by = players.first().copied();
        }
        self.facts.forfeited_by = players;
        Ok(())
    }

    /// Ends the game on the operator's word. One that has not begun has no sides, and so no winner.
    pub fn adjudge(&mut self, winner: Option<&str>, why: &str, pending: &mut Pending) -> Result<(), Reason> {
        if self.is_finished() {
            return Err(reason!("operator.already_over"));
        }
        if let Some(at) = winner {
            let sides = self.state.sides();
            if !self.has_begun() {
                return Err(reason!("operator.no_sides_yet"));
            }
            if !sides.contains(&at) {
                return Err(reason!("operator.unknown_side", at, sides));
            }
        }
        self.write(&Entry::Adjudged { winner: winner.map(str::to_owned), why: why.to_owned() }, pending);
        self.facts.request = None;
        self.facts.adjudged = Some(why.to_owned());
        if !self.has_begun() {
            return Ok(());
        }
        self.state.adjudge(winner);
        let step = self.enter_rulings(StepLog::new(pending.detail), pending);
        pending.steps.push(step);
        if winner.is_none()
            && let Some(why) = why.strip_prefix(VOID)
        {
            self.facts.adjudged = Some(why.to_owned());
            self.state.void();
        }
        Ok(())
    }

    /// Ends the game with no result. One that has not begun is struck out.
    pub fn void(&mut self, why: &str, pending: &mut Pending) -> Result<(), Reason> {
        let mark = if self.has_begun() { VOID } else { "" };
        self.adjudge(None, &format!("{mark}{why}"), pending)
    }
}
