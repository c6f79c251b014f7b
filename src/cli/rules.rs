//! `galloper rules`

use std::io::Write;

use super::common::outcome::{Exit, Failure, Outcome};
use crate::engine::registry;
use crate::report;

/// List the rule sets, one a line, or print the manual of one
#[derive(clap::Args)]
pub struct Args {
    /// A rule set whose manual to print, in Markdown
    name: Option<String>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    match args.name.as_deref().map(registry::named) {
        Some(rules) => write!(out, "{}", rules.map_err(|reason| Failure::Usage(report::reason(&reason)))?.manual)?,
        None => registry::all().try_for_each(|rules| writeln!(out, "{}", rules.name))?,
    }
    Ok(Exit::Success)
}
