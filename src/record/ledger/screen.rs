//! An umpire's screen. A secret act enters the record as a hash, and is opened when the game ends.
//!
//! Until then the true affair is worked out afresh, from the acts in the order that they were done. The
//! audit does the same with what is opened, so no secret can be changed, left out or moved.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Ledger, Pending, Phase, SealedOrder};
use crate::dice::{Cup, Digest, TableDice, seed};
use crate::engine::GameState;
use crate::free::{Act, Cover, FreeGame, Passage, PassageKind};
use crate::reason::{Reason, reason};
use crate::record::{Entry, Step, Throw};
use crate::rules::{Seat, Seats, StepLog};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Screen {
    /// Of the first round, for the secret chain is never renewed.
    pub genesis: Digest,
    journal: Vec<Leaf>,
    /// How many entries there were when orders were last called for.
    called_at: u64,
    is_open: bool,
}

#[derive(Clone, Serialize, Deserialize)]
enum Leaf {
    Open { seat: Seat, act: String, faces: Vec<u16> },
    Secret { seat: Seat, cover: Cover, hash: Digest },
}

/// What stands behind one hash. The judge stores it, so a field that is added needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct SecretEntry {
    pub nonce: Digest,
    pub act: String,
    /// For a secret throw.
    pub link: Option<Digest>,
    /// The act as its readers get it, where the record's has a mail address blotted out.
    pub verbatim: Option<String>,
}

/// The game as it really is, up to some act.
pub struct Backstage {
    pub affair: FreeGame,
    /// Each with the number of acts before its own.
    pub passages: Vec<(usize, Passage)>,
    pub throws: Vec<Throw>,
    acts: usize,
    link: Digest,
    genesis: Digest,
}

impl Backstage {
    /// Follows the open acts as far as the next secret one.
    fn reach(&mut self, journal: &[Leaf]) -> Result<Option<(Seat, Cover, Digest)>, Reason> {
        while let Some(leaf) = journal.get(self.acts) {
            let (seat, act, faces) = match leaf {
                Leaf::Secret { seat, cover, hash } => return Ok(Some((*seat, *cover, *hash))),
                Leaf::Open { seat, act, faces } => (*seat, act, faces),
            };
            let deed = self.affair.check(seat, &read(act)?, &[])?;
            let mut passages = Vec::new();
            self.affair.apply(deed, &mut TableDice::new(faces), &mut passages);
            self.turn_the_leaf(passages);
        }
        Ok(None)
    }

    /// Gives the entries that say what came of it.
    fn learn(&mut self, seat: Seat, cover: Cover, confidence: &SecretEntry) -> Result<Vec<Entry>, Reason> {
        let mut deed = self.affair.check(seat, &read(&confidence.act)?, &[])?;
        if deed.act.cover() != Some(cover) || deed.to_string() != confidence.act {
            return Err(reason!("audit.false_cover"));
        }
        if let Some(verbatim) = &confidence.verbatim {
            deed.act = read(verbatim)?;
        }
        let n = self.throws.len() as u32 + 1;
        let link = confidence.link.unwrap_or_default();
        let mut passages = Vec::new();
        let mut cup = Cup::new(|| seed::secret(self.genesis, n, link));
        self.affair.apply(deed, &mut cup, &mut passages);
        let dice = cup.fallen();
        let mut entries = Vec::new();
        if !dice.is_empty() {
            let previous = std::mem::replace(&mut self.link, link);
            if link.previous_link() != previous {
                return Err(reason!("audit.false_secret_link", n, previous));
            }
            self.throws.push(Throw { n, links: vec![link], dice });
            entries.extend(self.throws.last().cloned().map(Entry::Screened));
        }
        entries.extend(Passage::rulings(&passages).into_iter().map(Entry::Ruling));
        self.turn_the_leaf(passages);
        Ok(entries)
    }

    fn turn_the_leaf(&mut self, passages: Vec<Passage>) {
        self.passages.extend(passages.into_iter().map(|passage| (self.acts, passage)));
        self.acts += 1;
    }
}

fn read(act: &str) -> Result<Act, Reason> {
    Act::parse(act).ok_or_else(|| reason!("notation.not_an_order"))
}

impl Ledger {
    /// Whether an act in a free game may be done after `ahead` more throws, as far as the dice are concerned.
    pub fn allow_act(&self, act: &Act, ahead: u32) -> Result<(), Reason> {
        let is_requested = self.tally.request.is_some() || (ahead > 0 && !self.tally.round.pledges.is_empty());
        let has_no_chain = self.phase() == Phase::Renewing || ahead >= self.tally.round.throws_left();
        match act {
            _ if is_requested && act.waits_for_the_dice() => Err(reason!("free.awaiting_links")),
            Act::Rolls { is_secret: false, .. } if has_no_chain => Err(reason!("free.awaiting_renewal", left = ahead)),
            _ => Ok(()),
        }
    }

    pub fn conceal(&mut self, seat: Seat, cover: Cover, hash: Digest, minutes: &mut Pending) -> Result<(), Reason> {
        self.require_begun()?;
        let awaited = self.table.waiting();
        self.table.conceal(seat, cover)?;
        self.note_who_is_done(awaited);
        self.tally.screen.iter_mut().for_each(|screen| screen.journal.push(Leaf::Secret { seat, cover, hash }));
        self.write(&Entry::Secret { seat: self.table.name(seat).to_owned(), cover, hash }, minutes);
        Ok(())
    }

    pub fn hash_of(&self, seat: Seat, confidence: &SecretEntry) -> Digest {
        self.seal_of(&SealedOrder { seat, nonce: confidence.nonce, order: confidence.act.clone() })
    }

    /// In a free game a seat has had its turn when it is no longer waited for, whoever saw to that.
    pub(super) fn note_who_is_done(&mut self, awaited: Seats) {
        if self.table.rules().is_free() {
            awaited.without(self.table.waiting()).iter().for_each(|seat| _ = self.note_turn(seat));
        }
    }

    pub(super) fn note_in_the_open(&mut self, seat: Seat, act: &str, throw: Option<&Throw>) {
        let Some(screen) = &mut self.tally.screen else { return };
        let faces = throw.iter().flat_map(|throw| &throw.dice).map(|die| die.face).collect();
        screen.journal.push(Leaf::Open { seat, act: act.to_owned(), faces });
        if Act::parse(act) == Some(Act::NextTurn) {
            screen.called_at = self.tally.entries;
        }
    }

    /// How many acts there have been under an umpire.
    pub fn acts(&self) -> usize {
        self.tally.screen.as_ref().map_or(0, |screen| screen.journal.len())
    }

    /// How many entries there were when the umpire last called for orders.
    pub fn called_at(&self) -> u64 {
        self.tally.screen.as_ref().map_or(0, |screen| screen.called_at)
    }

    /// The secret acts that are still to be opened.
    pub fn unopened(&self) -> Vec<(Seat, Digest)> {
        let journal = self.tally.screen.iter().filter(|screen| !screen.is_open).flat_map(|screen| &screen.journal);
        journal
            .filter_map(|leaf| if let Leaf::Secret { seat, hash, .. } = leaf { Some((*seat, *hash)) } else { None })
            .collect()
    }

    /// `None` where there is no umpire. It stops short at a secret that is not among the `confidences`.
    pub fn backstage(&self, confidences: &[SecretEntry]) -> Option<Backstage> {
        let screen = self.tally.screen.as_ref()?;
        let mut stage = self.empty_stage()?;
        let mut confidences = confidences.iter();
        stage.affair.skip_the_stock();
        while let Some(((seat, cover, _), confidence)) = stage.reach(&screen.journal).ok()?.zip(confidences.next()) {
            stage.learn(seat, cover, confidence).ok()?;
        }
        Some(stage)
    }

    /// Once the game is over, and until the screen is down: the stage for [`Ledger::open_secret`].
    pub fn stage_for_the_opening(&self) -> Option<Backstage> {
        self.tally.screen.as_ref().filter(|screen| !screen.is_open && self.phase() == Phase::Over)?;
        self.empty_stage()
    }

    /// Opens the next, and gives whose it was.
    pub fn open_secret(
        &mut self,
        stage: &mut Backstage,
        it: &SecretEntry,
        minutes: &mut Pending,
    ) -> Result<Seat, Reason> {
        let journal = self.tally.screen.as_ref().map_or(&[][..], |screen| &screen.journal);
        let (seat, cover, hash) = stage.reach(journal)?.ok_or_else(|| reason!("audit.out_of_place"))?;
        let name = self.table.name(seat).to_owned();
        if self.hash_of(seat, it) != hash {
            return Err(reason!("audit.broken_secret", seat = name));
        }
        let upshot = stage.learn(seat, cover, &SecretEntry { verbatim: None, ..it.clone() })?;
        self.write(&Entry::Opened { seat: name.clone(), nonce: it.nonce }, minutes);
        self.write(&Entry::Order { seat: name, order: it.act.clone() }, minutes);
        upshot.iter().for_each(|entry| self.write(entry, minutes));
        Ok(seat)
    }

    /// When every secret is open. The whole story is one event, and this gives the secret throws.
    pub fn take_down_the_screen(&mut self, mut stage: Backstage, minutes: &mut Pending) -> Result<Vec<Throw>, Reason> {
        let Some(screen) = &mut self.tally.screen else { return Ok(Vec::new()) };
        if stage.reach(&screen.journal)?.is_some() {
            return Err(reason!("audit.unopened"));
        }
        screen.is_open = true;
        let mut story: Vec<_> = stage.passages.into_iter().map(|(_, passage)| passage).collect();
        stage.affair.wind_up(&mut story);
        story.retain(|passage| !matches!(passage.what, PassageKind::Digest { .. }));
        self.table.disclose(stage.affair);
        let mut log = StepLog::new(minutes.detail);
        log.tell(|| json!({"what": "opened", "story": story}));
        minutes.steps.push(Step { orders: self.table.orders(), events: log.events, ..Step::default() });
        Ok(stage.throws)
    }

    fn empty_stage(&self) -> Option<Backstage> {
        let affair = GameState::set_up(self.table.rules(), &self.opening.terms).ok()?.affair()?.clone();
        let link = self.opening.screen?;
        let genesis = self.tally.screen.as_ref()?.genesis;
        Some(Backstage { affair, passages: Vec::new(), throws: Vec::new(), acts: 0, link, genesis })
    }
}
