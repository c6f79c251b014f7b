//! The thread on which the bot thinks. It is handed records and nothing else.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use std::{io, thread};

use super::handler::bot_turns::{Label, commit_bot_move, next_bot_task, solve};
use super::handler::state::SharedOffice;
use crate::judge::{BotMove, BotTask};
use crate::notation::GameId;
use crate::store::{StoreError, backups, bot_queue};

/// How long new mail may go unseen while the loop waits for a thought.
const GLANCE: Duration = Duration::from_millis(200);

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
        let is_replaying = backups::is_restored(&office.store)?;
        for (label, solution) in self.arrived.take().into_iter().chain(self.solutions.try_iter()) {
            self.in_hand.remove(&label.0);
            if !is_replaying {
                commit_bot_move(&office, &label, solution, std::convert::identity, now)?;
            }
        }
        if is_replaying {
            return Ok(());
        }
        for id in bot_queue::busy_games(&office.store)? {
            if !self.in_hand.contains(&id)
                && let Some(problem) = next_bot_task(&office, &id, None, now)?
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
