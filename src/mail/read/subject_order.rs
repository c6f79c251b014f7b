//! An order in the subject.

use mail_parser::Message;

use super::lookalike_characters;
use super::vocabulary_trait::has_reply_code;

/// What mail programs put before the subject of the mail that is answered, or passed on.
const PREFIXES: &str = "re aw antw antwort sv vs r rif res odp ynt vá atb ats απ σχετ отв ответ на відп رد השב תשובה \
    回复 回覆 答复 返信 답장 회신 fw fwd wg tr rv enc i vb vl pd doorst ilt 转发 轉寄 転送 전달";

pub enum Subject {
    /// The writer's own words, or else the judge's, which are never an order.
    Fresh(String),
    /// It may have come from an earlier mail, and have been obeyed then.
    Inherited(String),
}

/// `subject` is that of `mail`, cleaned.
pub fn read(subject: &str, mail: &Message, has_no_body: bool) -> Subject {
    let mut words = subject.trim();
    let mut is_reply = false;
    loop {
        if let Some(rest) = without_prefix(words) {
            words = rest.trim_start();
            is_reply = true;
        } else if let Some((_, rest)) = words.strip_prefix('[').and_then(|tagged| tagged.split_once(']')) {
            words = rest.trim_start();
        } else {
            break;
        }
    }
    // An order may stand in place of the judge's words, or be added after his token.
    let words = match words.split_once('[').map(|(before, rest)| (before, rest.split_once(']').unwrap_or((rest, "")))) {
        Some((_, (inside, after))) if has_reply_code(inside) && !after.trim().is_empty() => after,
        Some((before, (inside, _))) if inside.contains(char::is_alphabetic) => before,
        _ => words,
    };
    let words = if tells_of_a_move(words) { "" } else { words };
    let words = lookalike_characters::correct(words.trim()).into_owned();
    // With no body and no thread, nothing but its "Re:" makes it a reply.
    is_reply &= !(has_no_body && mail.in_reply_to().is_empty() && mail.references().is_empty());
    if is_reply && !answers_the_judge(subject, mail) { Subject::Inherited(words) } else { Subject::Fresh(words) }
}

/// The judge's subject quotes the last order, which is nobody's next one: `Ann played c3-c4 (move 12 of ...)`.
fn tells_of_a_move(words: &str) -> bool {
    let mut after = words.split("(move ").skip(1).map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    after.any(|rest| rest.starts_with(" of "))
}

/// Whether it is what a mail program sends for an invitation's `List-Unsubscribe`. The judge sends no such subject.
pub fn is_unsubscription(subject: &str) -> bool {
    let code = subject.trim().strip_prefix("unsubscribe [").and_then(|rest| rest.strip_suffix(']'));
    code.is_some_and(|code| has_reply_code(code) && !code.contains(' '))
}

/// `Re:`, `RE :`, `Re[2]:`, `回复：`
fn without_prefix(subject: &str) -> Option<&str> {
    let (prefix, rest) = subject.split_once([':', '\u{ff1a}'])?;
    let prefix = prefix.trim_end_matches(|c: char| c.is_ascii_digit() || " []()^".contains(c));
    let is_known = prefix.len() <= 20 && PREFIXES.split(' ').any(|known| known == prefix.to_lowercase());
    // "R1:" is a ship.
    (is_known && !subject[prefix.len()..].starts_with(|c: char| c.is_ascii_digit())).then_some(rest)
}

/// And not the writer's own earlier mail, or somebody else's.
fn answers_the_judge(subject: &str, mail: &Message) -> bool {
    let ancestors = mail.references().as_text_list().unwrap_or_default();
    let parent = mail.in_reply_to().as_text().or(ancestors.last().map(|id| &**id));
    if parent.is_some_and(has_reply_code) {
        return true;
    }
    // The judge's provider may rewrite his Message-IDs, and then only the subject has the token.
    let host = |id: &str| id.rsplit('@').next().map(str::to_ascii_lowercase);
    let is_his_own = parent.is_some_and(|parent| mail.message_id().is_some_and(|own| host(own) == host(parent)));
    has_reply_code(subject) && !is_his_own && !ancestors.iter().any(|id| has_reply_code(id))
}
