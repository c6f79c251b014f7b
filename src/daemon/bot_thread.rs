//! The thread on which the bot thinks. It is handed records and nothing else.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use std::{io, thread};

use super::handler::bot_turns::{TaskKey, commit_bot_move, next_bot_task, solve};
use super::handler::state::SharedHandler;
use crate::judge::{BotMove, BotTask};
use crate::notation::GameId;
use crate::store::{StoreError, backups, bot_queue};
use crate::time::Timestamp;

/// How long new mail may go unseen while the loop waits for a move.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

pub struct BotThread {
    handler: SharedHandler,
    tasks: Sender<(TaskKey, BotTask)>,
    moves: Receiver<(TaskKey, BotMove)>,
    /// One task for each game, so that games take turns.
    thinking_about: BTreeSet<GameId>,
    arrived: Option<(TaskKey, BotMove)>,
}

impl BotThread {
    /// The thread ends when this is dropped. A move that is lost is worked out again at the next start.
    pub fn open(handler: SharedHandler) -> io::Result<Self> {
        let (tasks, waiting_tasks) = channel::<(TaskKey, BotTask)>();
        let (found_moves, moves) = channel();
        let work = move || {
            for (key, task) in waiting_tasks {
                if found_moves.send((key, solve(&task))).is_err() {
                    break;
                }
            }
        };
        thread::Builder::new().name("opponent".to_owned()).spawn(work)?;
        Ok(Self { handler, tasks, moves, thinking_about: BTreeSet::new(), arrived: None })
    }

    /// Plays the moves that are ready, and sets the next tasks. It never waits for one.
    pub fn exchange_work(&mut self, now: Timestamp) -> Result<(), StoreError> {
        let handler = self.handler.lock();
        // The replay makes its own moves, in their places.
        let is_replaying = backups::is_restored(&handler.store)?;
        for (key, bot_move) in self.arrived.take().into_iter().chain(self.moves.try_iter()) {
            self.thinking_about.remove(&key.0);
            if !is_replaying {
                commit_bot_move(&handler, &key, bot_move, std::convert::identity, now)?;
            }
        }
        if is_replaying {
            return Ok(());
        }
        for id in bot_queue::busy_games(&handler.store)? {
            if !self.thinking_about.contains(&id)
                && let Some(task) = next_bot_task(&handler, &id, None, now)?
                && self.tasks.send(task).is_ok()
            {
                self.thinking_about.insert(id);
            }
        }
        Ok(())
    }

    /// If it is thinking, waits a moment for the answer and says so. The waker would not end an IMAP IDLE.
    pub fn wait(&mut self) -> bool {
        if !self.thinking_about.is_empty() && self.arrived.is_none() {
            self.arrived = self.moves.recv_timeout(LONGEST_WAIT).ok();
        }
        !self.thinking_about.is_empty()
    }
}
