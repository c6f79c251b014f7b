use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::{env, fs};

fn main() -> ExitCode {
    share_one_heap();
    galloper::run(env::args_os())
}

/// glibc gives each thread a heap of its own. Under `ulimit -v` their addresses soon leave none to use, and
/// in a judge each grows to the size of sled's cache. Without `unsafe`, only a fresh start with this variable
/// can tell it not to.
fn share_one_heap() {
    const ARENAS: &str = "MALLOC_ARENA_MAX";
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let is_limited = limits.lines().any(|line| {
        line.strip_prefix("Max address space").is_some_and(|limit| !limit.trim_start().starts_with("unlimited"))
    });
    let is_judge = env::args_os().any(|word| word == "serve");
    if (is_limited || is_judge)
        && env::var_os(ARENAS).is_none()
        && let Ok(program) = env::current_exe()
    {
        // It returns only if it fails, and then we go on as we are.
        let _ = Command::new(program).args(env::args_os().skip(1)).env(ARENAS, "1").exec();
    }
}
