//! What the judge's own mail server has found out about a sender (RFC 8601).

use super::mime;

/// Whether `server`, or a host under it, says that the `From` domain disowns this mail. A pass is never
/// relied on, so a header that the sender has made up can harm only himself.
pub fn is_forged(raw: &[u8], server: &str) -> bool {
    let Some(message) = mime::headers(raw) else { return false };
    let server = server.to_ascii_lowercase();
    message.headers_raw().filter(|(name, _)| name.eq_ignore_ascii_case("Authentication-Results")).any(|(_, value)| {
        let value = value.to_ascii_lowercase();
        let mut first_words = value.split(';').map(|part| part.split_whitespace().next().unwrap_or_default());
        let below = first_words.next().and_then(|host| host.strip_suffix(&server));
        below.is_some_and(|below| below.is_empty() || below.ends_with('.'))
            && first_words.any(|word| word == "dmarc=fail")
    })
}
