//! The figures of `docs/speed.md`, which gives the method. `scripts/bench` runs this.

mod adjudicate;
mod audit;
mod daemon;
mod growth;
mod heaviest_mail;
mod long_games;
mod many_games;
mod meter;

use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use galloper::bench::Result;

type Benchmark = fn(&Path) -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 7] = [
    ("adjudicate", adjudicate::run),
    ("audit", audit::run),
    ("daemon", daemon::run),
    ("order", many_games::order),
    ("memory", many_games::memory),
    ("growth", growth::run),
    ("worst", heaviest_mail::run),
];

fn main() -> ExitCode {
    // `cargo bench` adds `--bench`.
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let Err(error) = run(&wanted) {
        eprintln!("bench: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(wanted: &[String]) -> Result<()> {
    let names = BENCHMARKS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(format!("there is no benchmark {unknown:?}; there are {}", names.join(", ")).into());
    }
    // Not the system's temporary folder, which may be in memory and so make a flush free.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    println!("{}", meter::machine()?);
    for (name, benchmark) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            let start = Instant::now();
            println!("\n## {name}\n");
            benchmark(folder.path())?;
            eprintln!("({name} took {} s)", start.elapsed().as_secs());
        }
    }
    Ok(())
}
