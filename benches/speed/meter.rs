//! Timing a program, and printing figures as Markdown.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;
use std::time::Instant;

use galloper::bench::Result;

pub const GALLOPER: &str = env!("CARGO_BIN_EXE_galloper");

/// In seconds and megabytes.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub memory: f64,
}

impl Cost {
    pub const UNKNOWN: Self = Self { wall: f64::MAX, cpu: f64::MAX, memory: f64::MAX };

    /// Whatever else the machine does can only add to a cost, so the least is the truest.
    pub fn least(self, other: Self) -> Self {
        Self { wall: self.wall.min(other.wall), cpu: self.cpu.min(other.cpu), memory: self.memory.min(other.memory) }
    }
}

/// Runs a program, which must succeed, on so many cores. Gives its cost, and all that it printed.
pub fn measure(cores: usize, program: &str, words: &[impl AsRef<OsStr>]) -> Result<(Cost, String)> {
    let usage = tempfile::NamedTempFile::new()?;
    let printed = tempfile::NamedTempFile::new()?;
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", &format!("0-{}", cores - 1), "time", "--format=%U %S %M", "--output"]);
    command.arg(usage.path()).arg(program).args(words);
    command.stdout(printed.as_file().try_clone()?).stderr(printed.as_file().try_clone()?);
    let start = Instant::now();
    let status = command.status()?;
    let wall = start.elapsed().as_secs_f64();
    let printed = fs::read_to_string(printed)?;
    let usage: Vec<f64> = fs::read_to_string(usage)?.split_whitespace().flat_map(str::parse).collect();
    match usage[..] {
        [user, system, kilobytes] if status.success() => {
            Ok((Cost { wall, cpu: user + system, memory: megabytes(kilobytes) }, printed))
        }
        _ => Err(format!("{program} has failed ({status}):\n{printed:.2000}").into()),
    }
}

/// Of Linux's kilobytes, which are 1,024 bytes.
pub fn megabytes(kilobytes: f64) -> f64 {
    kilobytes * 1024.0 / 1e6
}

/// The seconds for which a task, such as `/proc/thread-self`, has had a core.
pub fn time_on_a_core(task: &std::path::Path) -> Result<f64> {
    let figures = fs::read_to_string(task.join("schedstat"))?;
    Ok(figures.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e9)
}

/// The seconds for which the machine's cores have been busy.
pub fn time_on_all_cores() -> Result<f64> {
    let stat = fs::read_to_string("/proc/stat")?;
    match stat.split_whitespace().skip(1).take(7).flat_map(str::parse).collect::<Vec<f64>>()[..] {
        [user, nice, system, _idle, _waiting, irq, soft] => Ok((user + nice + system + irq + soft) / 100.0),
        _ => Err("/proc/stat cannot be read".into()),
    }
}

pub fn percentile(samples: &mut [f64], percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

/// The value of a line such as `VmHWM: 12 kB`, in a file of `/proc`.
pub fn fact(path: &str, name: &str) -> Result<String> {
    let text = fs::read_to_string(path)?;
    let found = text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name);
    Ok(found.ok_or_else(|| format!("{path} has no {name}"))?.1.trim().to_owned())
}

pub fn machine() -> Result<String> {
    let model = fact("/proc/cpuinfo", "model name").unwrap_or_else(|_| std::env::consts::ARCH.to_owned());
    Ok(format!("Galloper {} on {} cores of {model}.", env!("CARGO_PKG_VERSION"), std::thread::available_parallelism()?))
}

pub fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**not met**" }
}
