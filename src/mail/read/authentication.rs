//! What the judge's own mail server has found out about a sender (RFC 8601).

use crate::mail::mime;
use crate::notation::Address;

const RESULTS: &str = "Authentication-Results";

/// Whether `server`, or a host under it, says that the `From` domain disowns this mail. Any header will
/// do, for one that the sender has made up can harm only himself. A domain whose policy is `none` asks
/// that nothing be done (RFC 7489, 6.3), and its people's own mail often fails.
pub fn is_forged(raw: &[u8], server: &str) -> bool {
    let Some(message) = mime::headers(raw) else { return false };
    let mut results = message.headers_raw().filter(|(name, _)| name.eq_ignore_ascii_case(RESULTS));
    results.any(|(_, value)| dmarc(value, server).iter().any(|words| words[0] == "dmarc=fail") && !has_no_policy(value))
}

/// Each server has its own way to say so, most often in a comment.
fn has_no_policy(header: &str) -> bool {
    const WAYS: [&str; 5] =
        ["p=none", "policy=none", "action=none", "policy.dmarc=none", "policy.published-domain-policy=none"];
    let header = header.to_ascii_lowercase();
    let result = header.split_once("dmarc=fail").map_or("", |(_, rest)| rest);
    result.split([' ', '\t', '\r', '\n', '(', ')', ',', ';']).any(|word| WAYS.contains(&word))
}

/// Whether `server` says that the domain of `from` owns this mail. Only the topmost header is surely
/// the server's: the sender can write any that is below it.
pub fn is_vouched_for(raw: &[u8], server: &str, from: &Address) -> bool {
    let Some(message) = mime::headers(raw) else { return false };
    let named = |wanted| message.headers_raw().filter(move |(name, _)| name.eq_ignore_ascii_case(wanted));
    let has_one_sender = named("From").count() == 1 && message.from().is_some_and(|all| all.iter().count() == 1);
    let is_about_him = |word: &String| word.strip_prefix("header.from=").is_none_or(|domain| domain == from.domain());
    let results = named(RESULTS).next().map(|(_, value)| dmarc(value, server)).unwrap_or_default();
    has_one_sender && matches!(&results[..], [words] if words[0] == "dmarc=pass" && words.iter().all(is_about_him))
}

/// The words of each DMARC result in one header, if it is `server`'s.
fn dmarc(header: &str, server: &str) -> Vec<Vec<String>> {
    let header = without_asides(header).to_ascii_lowercase();
    let mut parts = header.split(';').map(|part| part.split_whitespace().map(str::to_owned).collect::<Vec<_>>());
    let host = parts.next().and_then(|words| words.into_iter().next()).unwrap_or_default();
    let is_ours = host.strip_suffix(&server.to_ascii_lowercase()).is_some_and(|it| it.is_empty() || it.ends_with('.'));
    parts.filter(|words| is_ours && words.first().is_some_and(|word| word.starts_with("dmarc="))).collect()
}

/// A server repeats the sender's own words in comments and quoted strings.
fn without_asides(header: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut letters = header.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => {
                letters.next();
            }
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth = depth.saturating_sub(1),
            _ if !is_quoted && depth == 0 => kept.push(letter),
            _ => {}
        }
    }
    kept
}
