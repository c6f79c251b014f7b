//! The judge on a clock that the test sets: real mail in, the real store, and the outbox read back.

mod accounts;
mod bot;
mod captured_mail;
mod clocks;
mod competitions;
mod dice_deadlines;
mod free_games;
mod help;
mod outages;
mod permissions;
mod rate_limits;
mod set_aside_and_archive;
mod social;
mod stored_orders;
mod takebacks_and_substitutes;

use std::sync::{Arc, Mutex};

use mail_parser::MessageParser;

use super::handler::state::SharedHandler;
use super::roles::role_trait::SharedRole;
use crate::dice::Digest;
use crate::engine::registry;
use crate::judge::Game;
use crate::mail::Arrival;
use crate::notation::GameId;
use crate::testing::{ANN, BOB, Club, Draft, Letter, PLAYERS, first_to, last_to, summary};
use crate::time::{DAY, HOUR, Seconds};

const CAT: &str = "cat@club.test";

/// For a test in which it does not matter what is played.
fn some_rules() -> &'static str {
    registry::judged().next().unwrap().name
}

fn challenge(opponent: &str) -> String {
    format!("challenge {opponent} {} as white", some_rules())
}

/// The game that a letter's reply code is for.
fn game_id(letter: &Letter) -> GameId {
    crate::judge::Token::find_in(&letter.subject).next().unwrap_or_else(|| panic!("{letter:?}")).game
}

/// The club's handler, as the daemon's loop has it.
fn shared_handler(club: &Club) -> (SharedRole, SharedHandler) {
    let handler = SharedHandler(Arc::new(Mutex::new(club.fresh_handler())));
    (SharedRole(Mutex::new(Box::new(handler.clone()))), handler)
}
