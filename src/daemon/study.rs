//! Where the built-in opponent thinks: on a thread of its own, which is handed records and nothing else.
//!
//! A mail for a game that it is thinking about is kept until it has moved. So what that mail meets does
//! not depend on how fast it thinks, and a replay after a restore gives the same entries.

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use std::{io, thread};

use super::office::{MailHandler, Received, SharedOffice, few};
use crate::dice::Digest;
use crate::judge::{BotMove, BotTask, Effects, Token};
use crate::mail::{Arrival, Incoming, Mark};
use crate::notation::GameId;
use crate::store::{StoreError, Transaction};

/// How long new mail may go unseen while the loop waits for a thought.
const GLANCE: Duration = Duration::from_millis(200);

/// A game, and the head of its record when the problem was set.
pub type Label = (GameId, Digest);

pub struct Study {
    office: SharedOffice,
    problems: Sender<(Label, BotTask)>,
    solutions: Receiver<(Label, BotMove)>,
    /// One problem for each game, so that games take turns.
    in_hand: BTreeSet<GameId>,
    arrived: Option<(Label, BotMove)>,
}

impl Study {
    /// The thread ends when this is dropped. A thought that is lost is had again at the next start.
    pub fn open(office: SharedOffice) -> io::Result<Self> {
        let (problems, to_solve) = channel::<(Label, BotTask)>();
        let (solved, solutions) = channel();
        let work = move || {
            for (label, problem) in to_solve {
                if solved.send((label, solve(&problem))).is_err() {
                    break;
                }
            }
        };
        thread::Builder::new().name("opponent".to_owned()).spawn(work)?;
        Ok(Self { office, problems, solutions, in_hand: BTreeSet::new(), arrived: None })
    }

    /// Plays what has been thought of, and sets the next problems. It never waits for one.
    pub fn attend(&mut self, now: u64) -> Result<(), StoreError> {
        let office = self.office.enter();
        // The replay makes its own moves, in their places.
        let is_replaying = office.store.is_restored()?;
        for (label, solution) in self.arrived.take().into_iter().chain(self.solutions.try_iter()) {
            self.in_hand.remove(&label.0);
            if !is_replaying {
                office.play_solution(&label, solution, |decision| decision, now)?;
            }
        }
        if is_replaying {
            return Ok(());
        }
        for id in office.store.busy_games()? {
            if !self.in_hand.contains(&id)
                && let Some(problem) = office.next_problem(&id, None, now)?
                && self.problems.send(problem).is_ok()
            {
                self.in_hand.insert(id);
            }
        }
        Ok(())
    }

    /// If it is thinking, waits a moment for the answer and says so. A bell would not end an IMAP IDLE.
    pub fn wait(&mut self) -> bool {
        if !self.in_hand.is_empty() && self.arrived.is_none() {
            self.arrived = self.solutions.recv_timeout(GLANCE).ok();
        }
        !self.in_hand.is_empty()
    }
}

fn solve(problem: &BotTask) -> BotMove {
    catch_unwind(|| problem.solve()).unwrap_or_else(|_| {
        tracing::error!("the built-in opponent has a bug, and will give any legal order; please report it");
        BotMove::default()
    })
}

impl MailHandler {
    /// The transaction that keeps a mail for later, if its game is busy. A mail that is being replayed
    /// has the opponent's moves made before it instead.
    pub(super) fn keep_if_busy(
        &self,
        mail: Option<&Incoming>,
        arrival: &Arrival,
        now: u64,
    ) -> Result<Option<Transaction>, StoreError> {
        let Some(mail) = mail.filter(|mail| mail.from.is_some() && !arrival.is_oversized) else { return Ok(None) };
        for token in few(mail.threading.iter().flat_map(|text| Token::find_in(text)).collect()) {
            let id = &token.game;
            if !self.store.is_busy(id)? || !self.sound_game(id)?.is_some_and(|game| game.has_issued(&token)) {
                continue;
            }
            if arrival.mark.is_some() {
                self.think_again(id, Effects::told_before, now)?;
                continue;
            }
            let mut transaction = Transaction::default();
            transaction.keep_for(id, self.store.next_serial()?, &arrival.raw);
            tracing::info!(game = %id, "kept a mail until the built-in opponent has moved");
            return Ok(Some(transaction));
        }
        Ok(None)
    }

    /// After a restore: makes the moves that were made before, here and now.
    pub(super) fn think_again(&self, id: &GameId, tell: fn(Effects) -> Effects, now: u64) -> Result<(), StoreError> {
        while let Some((label, problem)) = self.next_problem(id, Some(Mark::Judged), now)? {
            self.play_solution(&label, solve(&problem), tell, now)?;
        }
        Ok(())
    }

    /// Judges the mail that was kept for a game, until there is something to think about. In a replay it has a `mark`.
    fn next_problem(&self, id: &GameId, mark: Option<Mark>, now: u64) -> Result<Option<(Label, BotTask)>, StoreError> {
        loop {
            let game = self.sound_game(id)?.filter(|game| self.keys.get(game.ledger.opening().key).is_some());
            if let Some(game) = game.filter(|game| game.needs_thought()) {
                let record = self.store.record(id)?.unwrap_or_default();
                return Ok(Some(((id.clone(), game.ledger.head().1), BotTask::of(record))));
            }
            let Some((name, raw)) = self.store.first_kept(id)? else { break };
            let arrival = Arrival { raw, mark, ..Arrival::default() };
            let received = Received::new(&arrival);
            let judge = || self.judge_or_set_aside(received.parse(), &received, now);
            let mut transaction = self.guarded(&received, Ok, judge, now)?;
            transaction.discard(&name);
            self.store.commit(transaction)?;
        }
        if self.store.is_busy(id)? {
            tracing::error!(game = %id, "the built-in opponent cannot move, for the game is damaged or its key is lost");
            let mut transaction = Transaction::default();
            transaction.needs_thought(id, false);
            self.store.commit(transaction)?;
        }
        Ok(None)
    }

    /// The operator may have changed the game meanwhile, and then the solution is dropped.
    fn play_solution(
        &self,
        (id, head): &Label,
        solution: BotMove,
        tell: fn(Effects) -> Effects,
        now: u64,
    ) -> Result<(), StoreError> {
        let game = self.sound_game(id)?.filter(|game| game.needs_thought() && game.ledger.head().1 == *head);
        let Some(game) = game else { return Ok(()) };
        self.carry_out(tell(self.desk(now).answer(game, solution)), now)
    }
}
