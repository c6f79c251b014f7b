//! Tells a mail that has come back for good from a delay, a read receipt or an out-of-office reply.

use crate::mail::mime;
use crate::mail::transport::refusal_blame;
use crate::notation::text;
use crate::time::Timestamp;

/// The report and the returned headers come first.
const MOST_READ: usize = 256 * 1024;
const LONGEST_CAUSE: usize = 300;

pub struct Bounce {
    /// Its start. Somewhere in it are the headers of the mail that failed.
    pub text: String,
    /// What it gives as the cause, unless that is plainly the reader's own address or mailbox.
    pub our_trouble: Option<String>,
    /// The earliest in it, which is that of the mail that failed.
    pub date: Option<Timestamp>,
}

impl Bounce {
    pub fn read(raw: &[u8]) -> Option<Self> {
        let raw = &raw[..raw.len().min(MOST_READ)];
        let headers = mime::headers(raw)?;
        // Some servers wrap the returned mail as quoted-printable.
        let text = String::from_utf8_lossy(raw).replace("=\r\n", "").replace("=\n", "");
        let unfolded = text.replace("\r\n", "\n").replace("\n ", " ").replace("\n\t", " ");
        let fields = |wanted: &str| -> Vec<_> {
            let fields = unfolded.lines().filter_map(|line| line.split_once(':'));
            fields.filter(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim()).collect()
        };
        let actions = fields("Action");
        let report = if text.to_ascii_lowercase().contains("delivery-status") && !actions.is_empty() {
            actions.iter().find(|action| action.to_ascii_lowercase().starts_with("failed"))?;
            [fields("Status"), fields("Diagnostic-Code")].concat().join(" ")
        } else {
            // qmail, Exim and the like write prose.
            let sender = headers.header_raw("From").unwrap_or_default().to_ascii_lowercase();
            let subject = headers.subject().unwrap_or_default().to_ascii_lowercase();
            let is_a_daemons = headers.header_raw("X-Failed-Recipients").is_some()
                || ["mailer-daemon", "postmaster"].iter().any(|name| sender.contains(name));
            if !is_a_daemons || ["delay", "warning"].iter().any(|word| subject.contains(word)) {
                return None;
            }
            prose_above_the_returned_mail(&unfolded)
        };
        let cause = || text::one_line(&text::clean(&report)).chars().take(LONGEST_CAUSE).collect();
        // From the mail as it came, for an encoded subject above the date ends as a wrapped line does.
        let lines = raw.split(|byte| *byte == b'\n').filter_map(|line| str::from_utf8(line).ok());
        let dates = lines.filter_map(|line| mail_parser::DateTime::parse_rfc822(line.strip_prefix("Date:")?));
        let date = dates.filter_map(|date| date.to_timestamp().try_into().ok()).min().map(Timestamp);
        Some(Self { date, our_trouble: (!refusal_blame::is_readers_bounce(&report)).then(cause), text })
    }
}

fn prose_above_the_returned_mail(bounce: &str) -> String {
    const HEADERS: [&str; 7] = ["return-path:", "received:", "from:", "to:", "subject:", "message-id:", "in-reply-to:"];
    let is_header = |line: &str| HEADERS.iter().any(|name| line.to_ascii_lowercase().starts_with(name));
    let body = bounce.split_once("\n\n").map_or("", |(_, body)| body);
    body.lines().take_while(|line| !is_header(line)).collect::<Vec<_>>().join(" ")
}
