//! Orders, secrets and throws.
//!
//! With sealed dice, an act that needs a die is fixed first, under a request. It is carried out only
//! when every player has answered that request with his link.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Ledger, Links, Pending, Phase};
use crate::dice::{Cup, Dice, Digest, SCHEME, TableDice, seed};
use crate::engine::{Checked, GameState};
use crate::free;
use crate::notation::{InputError, ResignOrDraw, Timing};
use crate::reason::{Reason, reason};
use crate::record::entry::Entry;
use crate::record::{DiceMode, Proof, Step, Throw};
use crate::rules::{Detail, Seat, StepLog};

/// Begins the reason of a ruling with no winner that is no draw either. A game of any age can be voided so.
pub const VOID: &str = "Void: ";

/// A sealed order. The nonce keeps a short one from being guessed from its hash.
#[derive(Clone, Serialize, Deserialize)]
pub struct SealedOrder {
    pub seat: Seat,
    pub nonce: Digest,
    pub order: String,
}

/// A throw that waits for the players' links.
#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    act: Act,
    pub n: u32,
    /// Each player's, once it is in.
    pub links: Vec<Option<Digest>>,
    /// How many entries there were with this one, and their hash. It is what a link is given for.
    pub entries: u64,
    pub head: Digest,
}

/// Something that may throw. Its orders have been checked, so it cannot fail.
#[derive(Clone, Serialize, Deserialize)]
enum Act {
    Lot,
    Begin,
    Order(Seat, String),
    Together(Vec<(Seat, String)>),
}

impl Request {
    /// The orders that the throw will decide; none for a lot, or for what comes before the first order.
    pub fn orders(&self) -> Vec<(Seat, &str)> {
        self.act.orders()
    }

    pub fn is_lot(&self) -> bool {
        matches!(self.act, Act::Lot)
    }

    /// Whether the table stands at a turn, as it was before the order.
    pub fn is_for_one_order(&self) -> bool {
        matches!(self.act, Act::Order(..))
    }
}

impl Act {
    fn orders(&self) -> Vec<(Seat, &str)> {
        match self {
            Self::Lot | Self::Begin => Vec::new(),
            Self::Order(seat, order) => vec![(*seat, order)],
            Self::Together(orders) => orders.iter().map(|(seat, order)| (*seat, order.as_str())).collect(),
        }
    }

    /// For a lot, gives the challenger's side.
    fn perform(&self, table: &mut GameState, dice: &mut dyn Dice, log: &mut StepLog) -> Option<String> {
        match self {
            Self::Lot => {
                let face = dice.roll(2);
                let side = table.sides()[usize::from(face - 1)];
                log.rulings.push(format!("the challenger is {side}"));
                log.tell(|| json!({"what": "lot", "face": face, "side": side, "sides": table.sides()}));
                return Some(side.to_owned());
            }
            Self::Begin => table.begin(dice, log),
            Self::Order(seat, order) => _ = table.play(*seat, order, dice, log),
            Self::Together(_) => _ = table.open(&self.orders(), dice, log),
        }
        None
    }

    /// Whether a first die is asked for cannot depend on any face, so a rehearsal tells.
    fn needs_dice(&self, table: &GameState) -> bool {
        let mut dice = TableDice::new(&[]);
        self.perform(&mut table.clone(), &mut dice, &mut StepLog::new(Detail::Nothing));
        !dice.fallen().is_empty()
    }
}

impl Ledger {
    /// A player may resign whatever the game is waiting for.
    pub fn check(&self, seat: Seat, order: &str) -> Result<Checked, InputError> {
        let refuse = |reason| Err(InputError::of(order, reason));
        match self.phase() {
            _ if !self.has_begun() => refuse(self.why_not_begun()),
            Phase::Playing | Phase::Over => self.table.check(seat, order),
            _ if let Some(act) = free::Act::parse(order).filter(|_| self.table.rules().is_free()) => {
                self.allow_act(&act, 0).map_or_else(refuse, |()| self.table.check(seat, order))
            }
            _ if ResignOrDraw::read(order) == Some(ResignOrDraw::Resign) => self.table.check(seat, order),
            Phase::Requesting => refuse(reason!("judge.awaiting_links")),
            _ => refuse(reason!("judge.awaiting_renewal")),
        }
    }

    /// Gives an open order, and gives back its canonical spelling.
    pub fn play(&mut self, seat: Seat, order: &str, links: Links, minutes: &mut Pending) -> Result<String, InputError> {
        let Checked::Open(order) = self.check(seat, order)? else {
            return Err(InputError::of(order, reason!("table.must_be_sealed")));
        };
        self.write(&Entry::Order { seat: self.table.name(seat).to_owned(), order: order.clone() }, minutes);
        let awaited = self.table.waiting();
        if !self.table.rules().is_free() {
            self.tally.request = None;
            self.note_order(seat, &order);
        }
        self.start(Act::Order(seat, order.clone()), links, minutes);
        self.note_who_is_done(awaited);
        Ok(order)
    }

    /// Whether an order may be played with no mail from its player, and if so its canonical spelling.
    /// With sealed dice it must throw nothing: he gives a link only for an order that he has just sent.
    pub fn check_stored(&self, seat: Seat, order: &str) -> Result<String, Reason> {
        match self.check(seat, order).map_err(|fault| fault.reason)? {
            Checked::Open(order) if ResignOrDraw::read(&order).is_none() && !self.table.rules().is_free() => {
                let is_sealed = self.opening.dice == DiceMode::Sealed;
                if is_sealed && Act::Order(seat, order.clone()).needs_dice(&self.table) {
                    Err(reason!("stored.needs_links"))
                } else {
                    Ok(order)
                }
            }
            _ => Err(reason!("stored.not_storable")),
        }
    }

    /// Gives an order that its player had left with the judge, and marks it so.
    pub fn play_stored(&mut self, seat: Seat, order: &str, links: Links, minutes: &mut Pending) -> Result<(), Reason> {
        let order = self.check_stored(seat, order)?;
        self.write(&Entry::Stored { seat: self.table.name(seat).to_owned() }, minutes);
        self.play(seat, &order, links, minutes).map(drop).map_err(|fault| fault.reason)
    }

    pub fn seal_of(&self, secret: &SealedOrder) -> Digest {
        let game = &self.opening.game;
        let seat = self.table.name(secret.seat);
        Digest::of_text(format_args!("{SCHEME} sealed {game} {seat} {} {}", secret.nonce, secret.order))
    }

    pub fn seal(&mut self, seat: Seat, hash: Digest, minutes: &mut Pending) -> Result<(), Reason> {
        if self.phase() != Phase::Playing || self.table.rules().is_free() {
            return Err(reason!("audit.out_of_place"));
        }
        let mut log = StepLog::new(minutes.detail);
        self.table.seal(seat, &mut log)?;
        self.tally.seals.push((seat, hash));
        self.note_turn(seat);
        self.forget_history();
        self.write(&Entry::Sealed { seat: self.table.name(seat).to_owned(), hash }, minutes);
        minutes.steps.push(Step {
            given: None,
            orders: self.table.orders(),
            events: log.events,
            tale: log.tale,
            throw: None,
            proof: None,
        });
        Ok(())
    }

    /// The seals still to be opened, in seat order.
    pub fn seals(&self) -> Vec<(Seat, Digest)> {
        let mut seals = self.tally.seals.clone();
        seals.sort_by_key(|(seat, _)| *seat);
        seals
    }

    /// Carries out a sealed turn. The secrets are those of [`Ledger::seals`], in that order.
    pub fn open_seals(
        &mut self,
        secrets: &[SealedOrder],
        links: Links,
        minutes: &mut Pending,
    ) -> Result<(), InputError> {
        let spell = |secret: &SealedOrder| Ok((secret.seat, self.table.spell(secret.seat, &secret.order)?));
        let orders = secrets.iter().map(spell).collect::<Result<Vec<_>, InputError>>()?;
        for (secret, (seat, order)) in secrets.iter().zip(orders.clone()) {
            let seat = self.table.name(seat).to_owned();
            self.write(&Entry::Opened { seat: seat.clone(), nonce: secret.nonce }, minutes);
            self.write(&Entry::Order { seat, order }, minutes);
        }
        self.tally.seals.clear();
        self.start(Act::Together(orders), links, minutes);
        Ok(())
    }

    /// A player's answer to the open request. The last one makes the throw.
    pub fn give_link(
        &mut self,
        player: usize,
        n: u32,
        link: Digest,
        links: Links,
        minutes: &mut Pending,
    ) -> Result<(), Reason> {
        self.require_player(player)?;
        if self.opening.dice != DiceMode::Sealed {
            return Err(reason!("judge.not_sealed"));
        }
        let Some(mut request) = self.tally.request.clone().filter(|request| request.n == n) else {
            return Err(reason!(
                "judge.link_not_wanted",
                n,
                wanted = self.tally.request.as_ref().map(|request| request.n)
            ));
        };
        self.require_signed(request.entries)?;
        let previous = self.tally.round.last_links[1 + player];
        match request.links[player].replace(link) {
            Some(_) => return Err(reason!("judge.link_is_in", n)),
            None if link.previous_link() != previous => {
                return Err(reason!("judge.wrong_link", at = link, n, previous));
            }
            None => self.write(&Entry::Link { player, link }, minutes),
        }
        match request.links.iter().copied().collect::<Option<Vec<_>>>() {
            Some(theirs) => {
                self.tally.request = None;
                self.resolve(&request.act, &theirs, links, minutes);
            }
            None => self.tally.request = Some(request),
        }
        Ok(())
    }

    /// Ends the game against players who are out of time. That they were is the judge's word alone.
    pub fn forfeit(&mut self, players: Vec<usize>, minutes: &mut Pending) -> Result<(), Reason> {
        let awaited: Vec<_> = (0..self.tally.names.len()).filter(|player| self.waits_for(*player)).collect();
        // One deadline serves all who owe an answer or a link, but each has a clock of his own.
        let is_fair = if self.is_owed_for_dice() || self.phase() == Phase::Inviting {
            players == awaited
        } else {
            self.opening.timing != Timing::None && awaited.iter().filter(|it| players.contains(it)).eq(&players)
        };
        if players.is_empty() || !is_fair {
            return Err(reason!("audit.out_of_place"));
        }
        players.iter().for_each(|player| self.write(&Entry::Forfeit(*player), minutes));
        self.tally.request = None;
        if self.has_begun() {
            let mut log = StepLog::new(minutes.detail);
            let seats: Vec<_> = players.iter().filter_map(|player| self.seat_of(*player)).collect();
            self.table.forfeit(&seats, &mut log);
            self.conclude(log, None, minutes);
        } else {
            // There are no sides yet, so nobody has won.
            self.tally.declined_by = players.first().copied();
        }
        self.tally.forfeited_by = players;
        Ok(())
    }

    /// Ends the game on the operator's word. One that has not begun has no sides, and so no winner.
    pub fn adjudge(&mut self, winner: Option<&str>, why: &str, minutes: &mut Pending) -> Result<(), Reason> {
        let sides = self.table.sides();
        match winner {
            _ if self.is_finished() => return Err(reason!("operator.already_over")),
            Some(_) if !self.has_begun() => return Err(reason!("operator.no_sides_yet")),
            Some(at) if !sides.contains(&at) => return Err(reason!("operator.unknown_side", at, sides)),
            _ => {}
        }
        self.write(&Entry::Adjudged { winner: winner.map(str::to_owned), why: why.to_owned() }, minutes);
        self.tally.request = None;
        self.tally.adjudged = Some(why.to_owned());
        if self.has_begun() {
            self.table.adjudge(winner);
            self.conclude(StepLog::new(minutes.detail), None, minutes);
            if let Some(why) = why.strip_prefix(VOID).filter(|_| winner.is_none()) {
                self.tally.adjudged = Some(why.to_owned());
                self.table.void();
            }
        }
        Ok(())
    }

    /// Ends the game with no result. One that has not begun is struck out.
    pub fn void(&mut self, why: &str, minutes: &mut Pending) -> Result<(), Reason> {
        self.adjudge(None, &format!("{}{why}", if self.has_begun() { VOID } else { "" }), minutes)
    }

    pub(super) fn begin(&mut self, links: Links, minutes: &mut Pending) {
        self.tally.challenger_side = self.opening.challenger_side.clone();
        self.start(if self.has_begun() { Act::Begin } else { Act::Lot }, links, minutes);
    }

    fn start(&mut self, act: Act, links: Links, minutes: &mut Pending) {
        if matches!(act, Act::Begin) {
            self.name_the_armies();
        }
        if self.opening.dice == DiceMode::Judge || !act.needs_dice(&self.table) {
            return self.resolve(&act, &[], links, minutes);
        }
        let n = self.tally.round.throws + 1;
        self.write(&Entry::Request(n), minutes);
        let (entries, head) = self.head();
        self.tally.request = Some(Request { act, n, links: vec![None; self.tally.names.len()], entries, head });
    }

    fn resolve(&mut self, act: &Act, theirs: &[Digest], links: Links, minutes: &mut Pending) {
        let round = &mut self.tally.round;
        let n = round.throws + 1;
        let genesis = round.genesis.unwrap_or_default();
        let mut used = Vec::new();
        let mut cup = Cup::new(|| {
            used = [&[links(n)], theirs].concat();
            seed::throw(genesis, n, &used)
        });
        let mut log = StepLog::new(minutes.detail);
        let lot = act.perform(&mut self.table, &mut cup, &mut log);
        let dice = cup.fallen();
        let thrown = (!dice.is_empty()).then(|| {
            round.throws = n;
            let orders = act.orders().into_iter().map(|(seat, order)| format!("{}: {order}", self.table.name(seat)));
            let previous = std::mem::replace(&mut round.last_links, used.clone());
            let proof = Proof {
                round: round.number,
                genesis,
                previous,
                orders: orders.collect(),
                rulings: log.rulings.clone(),
            };
            (Throw { n, links: used, dice }, proof)
        });
        if let Act::Order(seat, order) = act {
            self.note_in_the_open(*seat, order, thrown.as_ref().map(|(throw, _)| throw));
        }
        self.conclude(log, thrown, minutes);
        if let (Act::Order(seat, order), Some(step)) = (act, minutes.steps.last_mut()) {
            step.given = Some((*seat, order.clone()));
        }
        if lot.is_some() {
            self.tally.challenger_side = lot;
            self.start(Act::Begin, links, minutes);
        }
    }

    /// Writes what came of an act.
    pub(super) fn conclude(&mut self, log: StepLog, thrown: Option<(Throw, Proof)>, minutes: &mut Pending) {
        let (throw, proof) = thrown.unzip();
        if let Some(throw) = throw.clone() {
            self.write(&Entry::Throw(throw), minutes);
            self.forget_history();
        }
        log.rulings.into_iter().for_each(|ruling| self.write(&Entry::Ruling(ruling), minutes));
        if let Some(outcome) = self.table.outcome().filter(|_| self.has_begun()) {
            self.write(&Entry::Result(format!("{} {}", outcome.result(), outcome.how)), minutes);
        }
        log.trials.iter().for_each(|trial| self.tally.luck.add(trial));
        minutes.steps.push(Step {
            given: None,
            orders: self.table.orders(),
            events: log.events,
            tale: log.tale,
            throw,
            proof,
        });
    }
}
