//! Turns what players do into entries. Each act is checked in full before anything is written.

mod state;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::entry::Entry;
use super::{Camp, Opening, Receipt, SaltSource, SigningKey, Step, Throw, lines};
use crate::dice::{Cup, Dice, Digest, SCHEME, seed};
use crate::notation::Fault;
use crate::reason::{Reason, reason};
use crate::rules::{self, Checked, Detail, Log, Seat, Table};

pub struct Ledger {
    opening: Opening,
    table: Table,
    tally: Tally,
}

/// Gives link N. It is called once for each throw, and only when a die is wanted.
pub type Links<'a> = &'a mut dyn FnMut(u32) -> Digest;

#[derive(Clone, Serialize, Deserialize)]
struct Tally {
    entries: u64,
    head: Digest,
    receipt: Option<Receipt>,
    salts: Vec<Option<Digest>>,
    names: Vec<Option<String>>,
    stage: Stage,
    throws: u32,
    seals: Vec<(Seat, Digest)>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Stage {
    Inviting,
    Declined { by: usize },
    Playing { genesis: Digest, challenger_side: String },
}

/// A cache of a ledger, good only for the build that made it.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    opening: Opening,
    table: rules::Snapshot,
    tally: Tally,
}

/// What some acts added to a record.
pub struct Minutes {
    detail: Detail,
    /// Unfolded, as they are hashed.
    pub entries: Vec<String>,
    pub steps: Vec<Step>,
}

pub struct Acceptance {
    pub source: SaltSource,
    pub salt: Digest,
    pub name: Option<String>,
}

/// A sealed order. The nonce keeps a short one from being guessed from its hash.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret {
    pub seat: Seat,
    pub nonce: Digest,
    pub order: String,
}

impl Minutes {
    pub fn new(detail: Detail) -> Self {
        Self { detail: detail.max(Detail::Rulings), entries: Vec::new(), steps: Vec::new() }
    }

    /// The entries as they stand in the file.
    pub fn page(&self) -> String {
        let mut page = String::new();
        self.entries.iter().for_each(|entry| lines::fold(entry, &mut page));
        page
    }
}

impl Ledger {
    pub fn open(opening: Opening, minutes: &mut Minutes) -> Result<Self, Reason> {
        let rules = opening.rule_set()?;
        if let Some(term) = opening.terms.iter().find(|term| !rules.headers.contains(&&*term.key)) {
            return Err(reason!("audit.unknown_term", at = term.key));
        }
        let table = Table::set_up(rules, &opening.terms).map_err(|refused| refused.fault.reason)?;
        let sides = table.sides();
        if let Some(at) = opening.challenger_side.as_deref().filter(|side| !sides.contains(side)) {
            return Err(reason!("judge.unknown_side", at, sides));
        }
        let most = table.seats().count() / sides.len();
        let strength = |camp| opening.invited.iter().filter(|player| player.camp == camp).count();
        if [Camp::Challenger, Camp::Opponent].into_iter().any(|camp| !(1..=most).contains(&strength(camp))) {
            return Err(reason!("judge.too_many_players", most, rules = rules.name));
        }

        let players = opening.invited.len();
        let tally = Tally {
            entries: 0,
            head: Digest::of_text(format_args!("{SCHEME} record")),
            receipt: None,
            salts: vec![None; players],
            names: vec![None; players],
            stage: Stage::Inviting,
            throws: 0,
            seals: Vec::new(),
        };
        let entries = opening.entries();
        let mut ledger = Self { opening, table, tally };
        entries.iter().for_each(|entry| ledger.write(entry, minutes));
        Ok(ledger)
    }

    /// The last acceptance begins the game.
    pub fn accept(
        &mut self,
        player: usize,
        answer: Acceptance,
        links: Links,
        minutes: &mut Minutes,
    ) -> Result<(), Reason> {
        self.allow_answer(player)?;
        if self.has_accepted(player) {
            return Err(reason!("judge.already_accepted"));
        }
        let Acceptance { source, salt, name } = answer;
        self.write(&Entry::Salt { player, source, salt }, minutes);
        if let Some(name) = name.clone() {
            self.write(&Entry::Name { player, name }, minutes);
        }
        self.tally.salts[player] = Some(salt);
        self.tally.names[player] = name;
        if let Some(salts) = self.tally.salts.iter().copied().collect::<Option<Vec<_>>>() {
            self.begin(&salts, links, minutes).map_err(|fault| fault.reason)?;
        }
        Ok(())
    }

    /// Until the game begins, even a player who has accepted may withdraw.
    pub fn decline(&mut self, player: usize, minutes: &mut Minutes) -> Result<(), Reason> {
        self.allow_answer(player)?;
        self.write(&Entry::Declined(player), minutes);
        self.tally.stage = Stage::Declined { by: player };
        Ok(())
    }

    pub fn check(&self, seat: Seat, order: &str) -> Result<Checked, Fault> {
        self.require_play().map_err(|reason| Fault::of(order, reason))?;
        self.table.check(seat, order)
    }

    /// Carries out an order that [`Ledger::check`] found open, in the spelling that it gave.
    pub fn play(&mut self, seat: Seat, order: &str, links: Links, minutes: &mut Minutes) -> Result<(), Fault> {
        let entry = Entry::Order { seat: self.table.name(seat).to_owned(), order: order.to_owned() };
        self.step(&[entry], links, minutes, |table, dice, log| table.play(seat, order, dice, log))
    }

    pub fn seal_of(&self, secret: &Secret) -> Digest {
        let (game, seat) = (&self.opening.game, self.table.name(secret.seat));
        Digest::of_text(format_args!("{SCHEME} sealed {game} {seat} {} {}", secret.nonce, secret.order))
    }

    pub fn seal(&mut self, seat: Seat, hash: Digest, minutes: &mut Minutes) -> Result<(), Reason> {
        self.require_play()?;
        let mut log = Log::new(minutes.detail);
        self.table.seal(seat, &mut log)?;
        self.tally.seals.push((seat, hash));
        self.write(&Entry::Sealed { seat: self.table.name(seat).to_owned(), hash }, minutes);
        minutes.steps.push(Step { events: log.events, throw: None });
        Ok(())
    }

    /// The seals still to be opened, in seat order.
    pub fn seals(&self) -> Vec<(Seat, Digest)> {
        let mut seals = self.tally.seals.clone();
        seals.sort_by_key(|(seat, _)| *seat);
        seals
    }

    /// Carries out a sealed turn. The secrets are those of [`Ledger::seals`], in that order.
    pub fn open_seals(&mut self, secrets: &[Secret], links: Links, minutes: &mut Minutes) -> Result<(), Fault> {
        let mut entries = Vec::new();
        for Secret { seat, nonce, order } in secrets {
            let seat = self.table.name(*seat).to_owned();
            entries.push(Entry::Opened { seat: seat.clone(), nonce: *nonce });
            entries.push(Entry::Order { seat, order: order.clone() });
        }
        let orders: Vec<_> = secrets.iter().map(|secret| (secret.seat, secret.order.as_str())).collect();
        self.step(&entries, links, minutes, |table, dice, log| table.open(&orders, dice, log))?;
        self.tally.seals.clear();
        Ok(())
    }

    pub fn sign(&mut self, key: &SigningKey, minutes: &mut Minutes) {
        self.enter_receipt(key.sign(&self.opening.game, self.tally.entries, self.tally.head), minutes);
    }

    pub(super) fn enter_receipt(&mut self, receipt: Receipt, minutes: &mut Minutes) {
        self.write(&Entry::Signed { head: receipt.head, signature: receipt.signature }, minutes);
        self.tally.receipt = Some(receipt);
    }

    fn begin(&mut self, salts: &[Digest], links: Links, minutes: &mut Minutes) -> Result<(), Fault> {
        let genesis = seed::genesis(self.opening.game.as_str(), &[self.opening.commitment], salts);
        self.write(&Entry::Genesis(genesis), minutes);
        let chosen = self.opening.challenger_side.clone();
        let mut challenger_side = chosen.clone().unwrap_or_default();
        self.tally.stage = Stage::Playing { genesis, challenger_side: challenger_side.clone() };
        if chosen.is_none() {
            self.step(&[], links, minutes, |table, dice, log| {
                let face = dice.roll(2);
                let side = table.sides()[usize::from(face - 1)];
                log.rulings.push(format!("the challenger is {side}"));
                log.tell(|| json!({"what": "lot", "face": face, "side": side, "sides": table.sides()}));
                side.clone_into(&mut challenger_side);
                Ok(())
            })?;
            self.tally.stage = Stage::Playing { genesis, challenger_side };
        }
        self.step(&[], links, minutes, |table, dice, log| {
            table.begin(dice, log);
            Ok(())
        })
    }

    /// Does one thing that may throw. If it is allowed, writes `entries` and then what came of it.
    fn step(
        &mut self,
        entries: &[Entry],
        links: Links,
        minutes: &mut Minutes,
        act: impl FnOnce(&mut Table, &mut dyn Dice, &mut Log) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (n, genesis) = (self.tally.throws + 1, self.genesis().unwrap_or_default());
        let mut link = None;
        let mut cup = Cup::new(|| seed::throw(genesis, n, &[*link.insert(links(n))]));
        let mut log = Log::new(minutes.detail);
        act(&mut self.table, &mut cup, &mut log)?;
        let dice = cup.fallen();
        let throw = link.map(|link| Throw { n, links: vec![link], dice });

        entries.iter().for_each(|entry| self.write(entry, minutes));
        if let Some(throw) = &throw {
            self.tally.throws = n;
            self.write(&Entry::Throw(throw.clone()), minutes);
        }
        log.rulings.into_iter().for_each(|ruling| self.write(&Entry::Ruling(ruling), minutes));
        if let Some(outcome) = self.table.outcome() {
            self.write(&Entry::Result(format!("{} {}", outcome.result(), outcome.how)), minutes);
        }
        minutes.steps.push(Step { events: log.events, throw });
        Ok(())
    }

    fn write(&mut self, entry: &Entry, minutes: &mut Minutes) {
        let text = entry.to_string();
        self.tally.head = Digest::of_text(format_args!("{} {text}", self.tally.head));
        self.tally.entries += 1;
        minutes.entries.push(text);
    }

    fn allow_answer(&self, player: usize) -> Result<(), Reason> {
        match self.tally.stage {
            _ if player >= self.tally.salts.len() => Err(reason!("audit.unknown_player", player = player + 1)),
            Stage::Inviting => Ok(()),
            Stage::Declined { .. } => Err(reason!("judge.was_declined")),
            Stage::Playing { .. } => {
                Err(reason!("judge.already_begun", offer = self.table.draw_offered_by().is_some()))
            }
        }
    }

    pub fn require_play(&self) -> Result<(), Reason> {
        match self.tally.stage {
            Stage::Inviting => Err(reason!("judge.not_begun")),
            Stage::Declined { .. } => Err(reason!("judge.was_declined")),
            Stage::Playing { .. } => Ok(()),
        }
    }
}
