//! What the operator may do to a game, and the hold that guards it after a restore.
//!
//! A store that has gone back in time does not know which links it has shown. So a restored game
//! takes no order until its players, or the operator, say that nothing is missing.

use serde::{Deserialize, Serialize};

use super::game::Hold;
use super::{ChangedGame, Context, Effects, Game, Topic, TurnReport};
use crate::reason::{Reason, reason};
use crate::record::{Audit, Pending, Transcript, VOID};
use crate::rules::Detail;

/// How the operator ends a game.
#[derive(Serialize, Deserialize)]
pub enum OperatorRuling {
    Winner(String),
    Draw,
    /// It has no result, and is not rated.
    Void,
}

impl Context<'_> {
    pub fn adjudge(&self, mut game: Game, ruling: &OperatorRuling, why: &str) -> Result<Effects, Reason> {
        let signer = game.ledger.opening().key;
        let key = self.keys.get(signer).ok_or_else(|| reason!("judge.key_lost", key = signer))?;
        let mut minutes = Pending::new(Detail::Story);
        let is_operators = game.is_operators(self.policy);
        let ledger = &mut game.ledger;
        match ruling {
            _ if ledger.is_finished() => return Err(reason!("operator.already_over")),
            OperatorRuling::Void => ledger.void(why, &mut minutes)?,
            _ if !ledger.has_begun() => return Err(reason!("operator.not_begun")),
            _ if is_operators => return Err(reason!("operator.own_game")),
            OperatorRuling::Draw if why.starts_with(VOID) => return Err(reason!("operator.void_or_draw")),
            OperatorRuling::Draw => ledger.adjudge(None, why, &mut minutes)?,
            OperatorRuling::Winner(side) => ledger.adjudge(Some(side), why, &mut minutes)?,
        }
        game.sign(key, &mut minutes);
        (game.private.due, game.private.hold) = (None, None);
        let tidings = game.tell_the_end(&mut minutes);
        Ok(Effects::about(game, minutes, tidings))
    }

    pub fn hold(&self, mut game: Game) -> Effects {
        game.private.hold.get_or_insert_default().agreed.clear();
        game.private.players.iter_mut().for_each(|player| player.clock.halt());
        // A mail that cancelled them may be among what is lost.
        game.forget_stored_orders();
        game.private.favours.offer.take_if(|offer| offer.opens.is_some());
        let tidings = game.tell_the_willing(|| Topic::Held);
        Effects::about(game, Pending::new(Detail::Story), tidings)
    }

    /// The operator's word that nothing is missing.
    pub fn resume(&self, mut game: Game) -> Result<Effects, Reason> {
        let hold = game.private.hold.take().ok_or_else(|| reason!("judge.not_held"))?;
        if let Some(entries) = hold.behind {
            return Err(reason!("operator.still_behind", entries, has = game.ledger.head().0));
        }
        self.start_the_clock(&mut game);
        let tidings = game.tell_the_willing(|| game.as_it_stands());
        Ok(Effects::about(game, Pending::new(Detail::Story), tidings))
    }

    /// Catches up with a player's copy of the record. The hold stays: he may have given only part.
    pub fn recover(&self, mut game: Game, later: &str) -> Result<Effects, Reason> {
        let mut minutes = Pending::new(Detail::Story);
        minutes.entries = game.catch_up(later)?;
        let behind = game.private.hold.take().and_then(|hold| hold.behind);
        let is_over = game.ledger.is_finished();
        game.private.due = None;
        game.private.hold = (!is_over)
            .then(|| Hold { behind: behind.filter(|entries| *entries > game.ledger.head().0), agreed: Vec::new() });
        let tidings = game.tell_the_willing(|| if is_over { game.as_it_stands() } else { Topic::Held });
        Ok(Effects::about(game, minutes, tidings))
    }
}

impl Effects {
    pub(super) fn about(game: Game, minutes: Pending, tidings: Vec<(usize, Topic)>) -> Self {
        let mut decision = Self::default();
        decision.add(ChangedGame::new(game, minutes, true), tidings);
        decision
    }
}

impl Game {
    /// For a game that was ended by no order.
    pub(super) fn tell_the_end(&self, minutes: &mut Pending) -> Vec<(usize, Topic)> {
        let news = TurnReport { steps: std::mem::take(&mut minutes.steps).into(), ..TurnReport::default() };
        self.tell_the_willing(|| if self.ledger.has_begun() { Topic::Report(news.clone()) } else { Topic::Declined })
    }

    /// A genuine token for an entry that the record does not have proves that the store has gone back.
    /// Says whether that is news.
    pub(super) fn note_prompt(&mut self, prompt: u64) -> bool {
        let known = self.private.hold.as_ref().and_then(|hold| hold.behind).unwrap_or(self.ledger.head().0);
        if prompt > known {
            self.private.hold = Some(Hold { behind: Some(prompt), agreed: Vec::new() });
            self.forget_stored_orders();
        }
        prompt > known
    }

    /// A player's word that nothing is missing. Says whether that lifts the hold.
    pub(super) fn agree_to_resume(&mut self, player: usize) -> Result<bool, Reason> {
        let is_needed = |player: &usize| self.ledger.has_accepted(*player) && !self.is_automaton(*player);
        let needed: Vec<_> = self.players().filter(is_needed).collect();
        let hold = self.private.hold.as_mut().ok_or_else(|| reason!("judge.not_held"))?;
        if hold.behind.is_some() {
            return Err(hold.reason());
        }
        if !hold.agreed.contains(&player) {
            hold.agreed.push(player);
        }
        Ok(self.private.hold.take_if(|hold| needed.iter().all(|player| hold.agreed.contains(player))).is_some())
    }

    /// Gives the entries that were missing.
    fn catch_up(&mut self, record: &str) -> Result<Vec<String>, Reason> {
        let (transcript, (entries, head)) = (Transcript::of(record), self.ledger.head());
        let ledger = match Audit::of(record, Some(self.ledger.opening().key), Detail::Story) {
            Audit { fault: Some(slip), .. } => {
                return Err(reason!("operator.false_record", line = slip.line).because(slip.reason));
            }
            Audit { ledger, .. } => {
                ledger.filter(|_| transcript.head(entries) == Some(head) && transcript.len() as u64 > entries + 1)
            }
        };
        let ledger = ledger.ok_or_else(|| reason!("operator.not_later"))?;
        let seals = ledger.seals();
        let is_kept = |secret: &crate::record::SealedOrder| seals.contains(&(secret.seat, ledger.seal_of(secret)));
        self.private.sealed.retain(is_kept);
        if (self.private.sealed.len() < seals.len() || !self.has_the_secrets_of(&ledger)) && !ledger.is_finished() {
            return Err(reason!("operator.secret_lost"));
        }
        if ledger.round().number > self.ledger.round().number {
            self.private.renew_chain(ledger.round().number);
        }
        self.private.players.iter_mut().for_each(|player| player.prompt = ledger.head().0);
        self.ledger = ledger;
        self.forget_stored_orders();
        Ok((entries as usize..).map_while(|index| transcript.entry(index)).map(str::to_owned).collect())
    }
}
