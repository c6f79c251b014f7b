//! Runs a test where nothing can be reached but loopback, since desktop programs call home.

use std::env;
use std::process::Command;

const IS_INSIDE: &str = "GALLOPER_TEST_HAS_ONLY_LOOPBACK";

/// Starts this test program again in new namespaces, for the one test of this full name, and runs `test` there.
/// All its ports are free, and whatever it starts ends with it.
pub fn with_only_loopback(name: &str, test: fn()) {
    if env::var_os(IS_INSIDE).is_some() {
        return test();
    }
    let output = Command::new("unshare")
        .args(["--net", "--pid", "--mount-proc", "--kill-child"])
        // The shell stays as the first process, to reap the servers' orphans.
        .args(["sh", "-c", r#"ip link set lo up && "$@"; exit"#, "sh"])
        .arg(env::current_exe().unwrap())
        .args([name, "--exact", "--ignored", "--nocapture"])
        .env(IS_INSIDE, "1")
        .output()
        .unwrap();
    let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    // A wrong name would run no test, and succeed.
    assert!(output.status.success() && out.contains("ok. 1 passed"), "{out}{err}");
}
