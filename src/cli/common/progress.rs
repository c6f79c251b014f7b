//! What a long command shows meanwhile. It is drawn only on a terminal, and goes when it is dropped.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(total: u64, things: &'static str) -> ProgressBar {
    styled(ProgressBar::new(total), "{wide_bar} {pos}/{len} {msg}, {eta} to go").with_message(things)
}

/// For a command that prints something for each file, which on a terminal is progress enough.
pub fn files(total: usize) -> ProgressBar {
    if total < 2 || io::stdout().is_terminal() { ProgressBar::hidden() } else { bar(total as u64, "files") }
}

/// For work whose length is not known.
pub fn spinner(doing: &'static str) -> ProgressBar {
    let spinner = styled(ProgressBar::new_spinner(), "{spinner} {msg}, {elapsed}").with_message(doing);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    spinner
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
