//! Tells a mail that has come back for good from a delay, a read receipt or an out-of-office reply.

use super::mime;

/// The report and the returned headers come first.
const MOST_READ: usize = 256 * 1024;

/// The start of a bounce, as text. Somewhere in it are the headers of the mail that failed.
pub fn returned_text(raw: &[u8]) -> Option<String> {
    let raw = &raw[..raw.len().min(MOST_READ)];
    let headers = mime::headers(raw)?;
    // Some servers wrap the returned mail as quoted-printable.
    let text = String::from_utf8_lossy(raw).replace("=\r\n", "").replace("=\n", "");
    let lower = text.to_ascii_lowercase();
    let actions: Vec<_> = lower.lines().filter_map(|line| line.strip_prefix("action:")).map(str::trim).collect();
    let has_failed = if lower.contains("delivery-status") && !actions.is_empty() {
        actions.iter().any(|action| action.starts_with("failed"))
    } else {
        // qmail, Exim and the like write prose.
        let sender = headers.header_raw("From").unwrap_or_default().to_ascii_lowercase();
        let subject = headers.subject().unwrap_or_default().to_ascii_lowercase();
        (headers.header_raw("X-Failed-Recipients").is_some()
            || ["mailer-daemon", "postmaster"].iter().any(|name| sender.contains(name)))
            && !["delay", "warning"].iter().any(|word| subject.contains(word))
    };
    has_failed.then_some(text)
}
