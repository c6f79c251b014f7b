//! A play-by-email judge for wargames, with dice that either side can check.
//!
//! What Galloper promises to keep is its command line, its JSON, its mail commands and its formats.
//! The library offers only [`run`]; `docs/design.md` describes what is behind it.

#![cfg_attr(not(test), warn(unused_crate_dependencies))]
// Much of the pure code has only the service for its caller.
#![cfg_attr(not(feature = "service"), allow(dead_code, unused_imports))]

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
mod reason;
mod record;
mod report;
mod rules;
#[cfg(feature = "service")]
mod second;
#[cfg(feature = "service")]
mod site;
#[cfg(feature = "service")]
mod store;
#[cfg(test)]
mod tests;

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
