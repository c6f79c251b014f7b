//! Tells a robot's mail from a person's. A robot is never obeyed, and never answered.

use mail_parser::{Message, MimeHeaders};

/// Senders that are never people, once the marks between their words are gone.
const ROBOTS: [&str; 6] = ["mailerdaemon", "maildaemon", "postmaster", "noreply", "donotreply", "bounce"];

/// `X-Auto-Response-Suppress` is no sign: people's Outlook sets it.
pub fn is_automatic(message: &Message) -> bool {
    let has_robot_header = message.headers_raw().any(|(name, value)| {
        let value = value.trim().to_ascii_lowercase();
        match name.to_ascii_lowercase().as_str() {
            "auto-submitted" => !value.starts_with("no"),
            "return-path" => value.trim_matches(['<', '>', ' ']).is_empty() || is_robot(&value),
            "precedence" | "x-precedence" => ["bulk", "list", "junk", "auto_reply"].contains(&value.as_str()),
            "x-autoreply" | "x-autorespond" | "x-failed-recipients" => true,
            "x-apple-action" => value == "vacation",
            name => name.starts_with("list-"),
        }
    });
    let is_report =
        message.content_type().is_some_and(|kind| kind.subtype().is_some_and(|sub| sub.eq_ignore_ascii_case("report")));
    // Gmail's emoji, and RFC 9078's.
    let is_reaction = message.parts.iter().any(|part| {
        part.content_type().and_then(|kind| kind.subtype()).is_some_and(|sub| sub.contains("email-reaction"))
            || part.content_disposition().is_some_and(|how| how.ctype().eq_ignore_ascii_case("reaction"))
    });
    let sender = message.from().and_then(|from| from.first()).and_then(|from| from.address());
    has_robot_header
        || is_report
        || is_reaction
        || sender.is_none_or(|sender| !sender.contains('@') || is_robot(sender))
}

fn is_robot(address: &str) -> bool {
    let local = address.split(['@', '+']).next().unwrap_or_default();
    let letters = local.replace(|c: char| !c.is_ascii_alphabetic(), "").to_ascii_lowercase();
    ROBOTS.contains(&letters.as_str())
}
