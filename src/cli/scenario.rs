//! `galloper scenario`

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Failure, Outcome};
use super::common::playouts;
use crate::engine::registry;
use crate::notation::{Diagnostic, Level};
use crate::orders_file::{self, FileInputs, ScenarioFile, Simulation};
use crate::reason::{Reason, reason};
use crate::report;
use crate::rules::{RuleSet, StarterFile};

const USUAL_GAMES: u64 = 100;
/// For a file with no seed, so that a check gives the same figures until the file is changed.
const SEED: &str = "balance";

/// Print a scenario to start from, or check one of your own
///
/// The file that it prints has every figure of a built-in scenario, with comments. Save it and change what you like.
/// Then play it with `galloper play FILE`, or attach it to a challenge. With no RULES, it lists the built-in scenarios.
///
/// A check names every bad line. If there is none, it draws the field, lists the differences from the usual game, and
/// has the built-in opponent play both sides to find the balance.
#[derive(clap::Args)]
#[command(override_usage = "galloper scenario [RULES] [NAME]
       galloper scenario [RULES] --check FILE [--games N] [--level LEVEL] [--json]")]
pub struct Args {
    /// The game, which `galloper rules` lists. A check needs it only for a file with no Rules: header
    rules: Option<String>,
    /// One of its built-in scenarios [default: the usual one]
    name: Option<String>,
    /// Check this file; - is standard input. `galloper scenario check FILE` does the same
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// How many games a check plays; 0 for none. Four times as many halve the error [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    games: Option<u64>,
    /// How well both sides play in a check: easy, medium or hard [default: medium]
    #[arg(long, value_name = "LEVEL")]
    level: Option<Level>,
    /// Print a check as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let named = |name| registry::named(name).and_then(RuleSet::require_judged).map_err(usage);
    match (args.rules.as_deref(), args.name.as_deref(), args.check.as_deref()) {
        (Some("check"), Some(path), None) => check(Path::new(path), None, args, out),
        (Some("check"), ..) | (_, Some(_), Some(_)) => Err(usage(reason!("house.check_what"))),
        (rules, None, Some(path)) => check(path, rules.map(named).transpose()?, args, out),
        _ if args.games.is_some() || args.level.is_some() || args.json => Err(usage(reason!("house.only_for_a_check"))),
        (Some(file), ..) if registry::named(file).is_err() && Path::new(file).is_file() => {
            Err(usage(reason!("house.is_a_file", file)))
        }
        (Some(rules), name, None) => {
            write!(out, "{}", report::starter_text(&StarterFile::new(named(rules)?, name).map_err(usage)?))?;
            Ok(Exit::Success)
        }
        (None, ..) => {
            for rules in registry::judged() {
                writeln!(out, "{}", [vec![rules.name], rules.scenario_names()].concat().join(" "))?;
            }
            Ok(Exit::Success)
        }
    }
}

fn check(path: &Path, rules: Option<&'static RuleSet>, args: &Args, out: &mut dyn Write) -> Outcome {
    let file = match read(path, rules) {
        Ok(file) => file,
        Err(trouble) => return Ok(trouble.report(path, args.json, out)?),
    };
    if !args.json {
        write!(out, "{}", report::scenario_summary(&file))?;
        out.flush()?;
    }
    let mut facts = json!({
        "file": path.display().to_string(),
        "rules": file.rules().name,
        "version": file.rules().version,
        "house_rules": file.house_rules(),
        "not_by_mail": file.require_fit_for_mail().err().as_ref().map(report::reason),
        "balance": null,
    });
    let (games, level) = (args.games.unwrap_or(USUAL_GAMES), args.level.unwrap_or(Level::Medium));
    if games > 0 {
        let simulation = Simulation::from_start(file.start, Some(level)).map_err(usage)?;
        let tally = playouts::tally(&simulation, games).map_err(usage)?;
        let forecast = json!(simulation.forecast(&tally));
        facts["balance"] = json!({
            "level": level, "games": games, "seed": forecast["seed"], "chances": forecast["chances"],
            "favours": simulation.favoured_side(&tally),
        });
    }
    if args.json {
        writeln!(out, "{facts}")?;
    } else if games > 0 {
        write!(out, "\n{}", report::render_text("cli/balance.txt", &facts["balance"]))?;
    }
    Ok(Exit::Success)
}

/// With `rules`, it is read as it would be with a challenge to them.
fn read(path: &Path, rules: Option<&'static RuleSet>) -> Result<ScenarioFile, FileError> {
    let text = input::with_text(path, str::to_owned)?;
    let file = match rules {
        Some(rules) if orders_file::value_of("Rules", &text).is_none() => {
            let include = |_: &str| (path.display().to_string(), Ok(text.clone()));
            let inputs = FileInputs { fresh_seed: SEED, include: &include, ..FileInputs::NOTHING };
            let file = ScenarioFile::read(&format!("Rules: {}\nInclude: it\n", rules.name), &inputs);
            // Those two lines are none of his.
            file.map_err(|error| if error.file.is_some() { error } else { Diagnostic::general(error.reason) })?
        }
        _ => input::with_inputs(path, SEED, |inputs| ScenarioFile::read(&text, inputs))?,
    };
    match rules.filter(|rules| rules.name != file.rules().name) {
        Some(rules) => Err(Diagnostic::general(reason!("file.other_rules", rules = rules.name)).into()),
        None => Ok(file),
    }
}

fn usage(reason: Reason) -> Failure {
    Failure::Usage(report::reason(&reason))
}
