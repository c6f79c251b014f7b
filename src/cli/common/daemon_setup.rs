//! The log and the signals of a command that runs until it is stopped.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

/// Starts the log, and gives the flag that a signal sets.
pub fn prepare() -> std::io::Result<Arc<AtomicBool>> {
    // It fails only if there is a logger already. A log that cannot be written is no reason to stop judging.
    let _ =
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).log_internal_errors(false).try_init();
    // Or a log that has reached `ulimit -f` would kill it.
    flag::register(SIGXFSZ, Arc::default())?;
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGTERM, SIGINT] {
        // A second signal does not wait.
        flag::register_conditional_default(signal, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    Ok(stop)
}
