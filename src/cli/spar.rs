//! `galloper spar`

use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::json;

use super::common::outcome::{Exit, Failure, Outcome};
use super::common::progress;
use crate::engine::registry;
use crate::notation::Level;
use crate::orders_file::{PracticeMatch, Score};
use crate::report;
use crate::rules::RuleSet;

/// Measure the built-in opponent against random play, or against another of its levels
///
/// It takes each side in turn. The games are the same on every run. They are played one at a time,
/// so that each order is timed as the judge would think of it.
#[derive(clap::Args)]
pub struct Args {
    /// The name of a rule set
    rules: String,
    /// Its options, as in a challenge
    options: Vec<String>,
    /// The level to measure: easy, medium or hard
    #[arg(long, default_value = "hard")]
    level: Level,
    /// The other side's level; without this, it picks among its legal orders at random
    #[arg(long, value_name = "LEVEL")]
    against: Option<Level>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let refused = |reason| Failure::Usage(report::reason(&reason));
    let rules = registry::named(&args.rules).and_then(RuleSet::require_judged).map_err(refused)?;
    let practice = PracticeMatch::new(rules, &args.options.join(" "), args.level, args.against).map_err(refused)?;
    let mut scores = Vec::new();
    let mut orders = 0_u32;
    let mut total = Duration::ZERO;
    let mut longest = Duration::ZERO;
    let progress = progress::bar(args.games.into(), "games");
    for n in 0..args.games {
        let score = practice.play(n, |think| {
            let start = Instant::now();
            think();
            let time = start.elapsed();
            orders += 1;
            total += time;
            longest = longest.max(time);
        });
        scores.push(score.map_err(refused)?);
        progress.inc(1);
    }
    progress.finish_and_clear();

    let count = |score| scores.iter().filter(|other| **other == score).count();
    let figures = json!({
        "rules": rules.name, "level": args.level, "against": args.against, "games": args.games,
        "won": count(Score::Won), "drawn": count(Score::Drawn), "lost": count(Score::Lost),
        "orders": orders, "mean_ms": (total / orders.max(1)).as_millis(), "longest_ms": longest.as_millis(),
    });
    if args.json {
        writeln!(out, "{figures}")?;
    } else {
        write!(out, "{}", report::render_text("cli/spar.txt", figures))?;
    }
    Ok(Exit::Success)
}
