//! A play-by-email judge for wargames, with dice that either side can check.
//!
//! What Galloper promises to keep is its command line, its JSON, its mail commands and its formats.
//! The library offers only [`run`]; `docs/design.md` describes what is behind it.

#![cfg_attr(not(test), warn(unused_crate_dependencies))]

#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
mod cli;
mod daemon;
mod dice;
mod engine;
mod evidence;
mod free;
#[cfg(fuzzing)]
pub mod fuzzing;
mod games;
mod judge;
mod letters;
mod mail;
mod notation;
mod orders_file;
mod reason;
mod record;
mod report;
mod rules;
mod second;
mod site;
mod store;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the command line. The first argument is the program's name.
///
/// ```
/// use std::process::ExitCode;
///
/// assert_eq!(galloper::run(["galloper", "--version"]), ExitCode::SUCCESS);
/// assert_eq!(galloper::run(["galloper", "audit", "no-such-file"]), ExitCode::from(2));
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    cli::run(arguments.into_iter().map(Into::into))
}
