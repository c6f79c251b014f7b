//! Tidies what a writer says in his own words.

/// Prose as it was written, less the mark that keeps a line from being taken for an act.
pub fn words(text: &str) -> String {
    let lines = text.lines().map(|line| line.strip_prefix("+ ").unwrap_or(line));
    tidy(lines)
}

/// With no space at the end of a line, and no more than one blank line together.
pub fn tidy<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let mut lines: Vec<_> = lines.map(str::trim_end).collect();
    lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
    lines.join("\n").trim().to_owned()
}
