//! `galloper odds`

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Outcome};
use super::common::playouts;
use crate::notation::Diagnostic;
use crate::orders_file::Simulation;
use crate::report;

/// Play a position out many times, and give each side's chances and expected losses
///
/// The built-in player takes both sides from the file's last order on, so these are the odds of its
/// play, not of the best. Each error is half the width of a 95% interval. With a Seed: header the
/// figures are the same on every run, whatever the number of cores.
#[derive(clap::Args)]
pub struct Args {
    /// An orders file or a record; - is standard input
    file: PathBuf,
    /// How many times to play it; four times as many halve the error
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = clap::value_parser!(u64).range(2..=100_000_000))]
    games: u64,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    match forecast(args) {
        Ok(forecast) if args.json => writeln!(out, "{forecast}")?,
        Ok(forecast) => write!(out, "{}", report::render_text("cli/odds.txt", forecast))?,
        Err(trouble) => return Ok(trouble.report(&args.file, args.json, out)?),
    }
    Ok(Exit::Success)
}

fn forecast(args: &Args) -> Result<Value, FileError> {
    let simulation = input::with_orders(&args.file, Simulation::of)?;
    let tally = playouts::tally(&simulation, args.games);
    let rules = simulation.state().rules();
    let mut object = json!({"file": args.file.display().to_string(), "rules": rules.name, "version": rules.version});
    if let Value::Object(figures) = json!(simulation.forecast(&tally.map_err(Diagnostic::general)?)) {
        for (name, figure) in figures {
            object[name] = figure;
        }
    }
    Ok(object)
}
