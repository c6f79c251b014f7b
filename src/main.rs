use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::{env, fs};

fn main() -> ExitCode {
    fit_address_space();
    galloper::run(env::args_os())
}

/// glibc reserves 64 MB of addresses for each thread, which under `ulimit -v` soon leaves none to use.
/// Without `unsafe`, only a fresh start with this variable can tell it not to.
fn fit_address_space() {
    const ARENAS: &str = "MALLOC_ARENA_MAX";
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let is_limited = limits.lines().any(|line| {
        line.strip_prefix("Max address space").is_some_and(|limit| !limit.trim_start().starts_with("unlimited"))
    });
    if let (true, None, Ok(program)) = (is_limited, env::var_os(ARENAS), env::current_exe()) {
        // It returns only if it fails, and then we go on as we are.
        let _ = Command::new(program).args(env::args_os().skip(1)).env(ARENAS, "1").exec();
    }
}
