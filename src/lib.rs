//! A play-by-email judge for wargames, with dice that either side can check.
//!
//! The library is for a bot, a club's web site or another checker. It touches no clock, disk or network.
//! With `default-features = false` it leaves out the judge by mail, and with it sled, imap and lettre.
//!
//! - [`Game`] sets up a game, lists and plays its orders, and draws its board.
//! - [`adjudicate`] plays an orders file or a record.
//! - [`audit`] checks a record, and [`Throw::verify`] one throw.
//!
//! ```
//! let mut game = galloper::Game::new("battle", "", "any seed")?;
//! let orders = game.legal_orders("white")?;
//! game.play("white", &orders[0])?;
//! assert_eq!(game.to_move(), ["black"]);
//! println!("{}", game.board(None)?.ascii());
//! # Ok::<(), galloper::Error>(())
//! ```

#![cfg_attr(not(test), warn(unused_crate_dependencies))]
// Much of the pure code has only the service for its caller.
#![cfg_attr(not(feature = "service"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "service")]
mod cli;
#[cfg(feature = "service")]
mod daemon;
mod dice;
mod engine;
#[cfg(feature = "service")]
mod evidence;
mod free;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
#[cfg(feature = "service")]
mod judge;
#[cfg(feature = "service")]
mod letters;
#[cfg(feature = "service")]
mod mail;
mod notation;
mod orders_file;
#[cfg(feature = "service")]
mod reading;
mod reason;
mod record;
#[cfg(feature = "service")]
mod referee;
mod report;
mod rules;
#[cfg(feature = "service")]
mod second;
#[cfg(feature = "service")]
mod site;
#[cfg(feature = "service")]
mod store;
#[cfg(any(test, feature = "bench"))]
#[doc(hidden)]
pub mod testing;
#[cfg(test)]
mod tests;
#[cfg(feature = "service")]
mod time;

pub use api::{Audit, Blame, Board, Die, Error, Game, Outcome, Throw, adjudicate, audit, rule_sets};

/// Runs the command line. The first argument is the program's name.
///
/// ```
/// use std::process::ExitCode;
///
/// assert_eq!(galloper::run(["galloper", "--version"]), ExitCode::SUCCESS);
/// assert_eq!(galloper::run(["galloper", "audit", "no-such-file"]), ExitCode::from(2));
/// ```
#[cfg(feature = "service")]
pub fn run(arguments: impl IntoIterator<Item = impl Into<std::ffi::OsString>>) -> std::process::ExitCode {
    cli::run(arguments.into_iter().map(Into::into))
}
