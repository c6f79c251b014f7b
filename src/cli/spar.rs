//! `galloper spar`

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use super::common::outcome::{Exit, Failure, Outcome};
use super::common::{input, progress};
use crate::engine::registry;
use crate::notation::Level;
use crate::orders_file::{PracticeMatch, Score, SparringPartner};
use crate::report;
use crate::rules::RuleSet;

/// Measure the built-in opponent against random play, or against another of its levels
///
/// It takes each side in turn. The games are the same on every run. They are played one at a time,
/// so that each order is timed as the judge would think of it.
#[derive(clap::Args)]
pub struct Args {
    /// The name of a rule set, or a scenario file with a Rules: line
    rules: String,
    /// Its options, as in a challenge
    options: Vec<String>,
    /// The level to measure: easy, medium or hard
    #[arg(long, default_value = "hard")]
    level: Level,
    /// The other side's level, or steady for one sensible order and then "continue"; without this, it picks among
    /// its legal orders at random
    #[arg(long, value_name = "LEVEL")]
    against: Option<SparringPartner>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let refused = |reason| Failure::Usage(report::reason(&reason));
    let path = Path::new(&args.rules);
    let practice = match registry::named(&args.rules) {
        Err(_) if path.is_file() || args.rules.contains(['/', '.']) => {
            if !args.options.is_empty() {
                return Err(Failure::Usage("a scenario file takes no options; write them in it as headers".into()));
            }
            let read =
                input::with_orders(path, |text, inputs| PracticeMatch::of_file(text, inputs, args.level, args.against));
            match read {
                Ok(practice) => practice,
                Err(trouble) => return Ok(trouble.report(path, args.json, out)?),
            }
        }
        named => {
            let rules = named.and_then(RuleSet::require_judged).map_err(refused)?;
            PracticeMatch::new(rules, &args.options.join(" "), args.level, args.against).map_err(refused)?
        }
    };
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
    let wins = |side: &str| {
        let games = scores.iter().zip(0..);
        let won =
            games.filter(|(score, n)| **score == if practice.side_in(*n) == side { Score::Won } else { Score::Lost });
        json!({"side": side, "won": won.count()})
    };
    let figures = json!({
        "sides": practice.state().sides().into_iter().map(wins).collect::<Vec<_>>(),
        "rules": practice.state().rules().name, "level": args.level, "against": args.against, "games": args.games,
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
