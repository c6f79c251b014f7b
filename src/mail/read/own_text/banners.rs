//! A provider's warning that a mail has come from outside.
//!
//! It must speak of mail, for "CAUTION: cavalry outside the town" is an order.

use super::line::{Line, Role, has_quote_mark, is_among, letters, words};
use super::notice_text::{ADVICE, HEADINGS, MOST_LINES, count, is_personal, lower, paragraph, set, wrapped_length};
use crate::mail::read::vocabulary_trait::is_order;

const EMAIL: &str = "email|e-mail|courriel|correo";
const MESSAGE: &str = "sender|this message|this mail|this communication|absender|diese nachricht|expéditeur|ce message|\
    remitente|este mensaje|afzender";
const OUTSIDE: &str = "extern|outside|außerhalb|extérieur|fuera de|buiten|estern";
const ORIGIN: &str =
    "originat|someone outside|came from|comes from|is from|sent from|received from|organi|stammt|provient|proviene";
const WARNINGS: &str = "often get email from|often get e-mail from|aka.ms/learnaboutsenderidentification|\
    learn why this is important|nicht häufig e-mails von|nicht oft eine e-mail von|pas souvent de courriers de|\
    pas souvent d\u{2019}e-mail de|no suele recibir correo|is from an untrusted sender|\
    not previously corresponded with this sender|first time you received an email from";
const TAGS: &str = "external ext extern externe externo esterno";
const WITH_TAGS: &str = "email e mail sender message use caution warning this is an from source with be cautious";
/// Proofpoint puts its warning between these.
const FENCES: [&str; 2] = ["ZjQcmQRYFpfptBannerStart", "ZjQcmQRYFpfptBannerEnd"];

/// Above the first fence stands a copy of the mail's first words, for the list of mails.
pub fn mark_fenced(lines: &mut [Line]) {
    let [Some(start), Some(end)] = FENCES.map(|fence| lines.iter().position(|line| line.text.contains(fence))) else {
        return;
    };
    if start > end || end - start > 2 * MOST_LINES || has_quote_mark(lines[start].text) {
        return;
    }
    let opening = |lines: &[Line]| lines.iter().take(MOST_LINES).map(|line| letters(line.text)).collect::<String>();
    let above = opening(&lines[..=start]);
    let copy = above.split(FENCES[0]).next().unwrap_or_default();
    let first = if start < MOST_LINES && opening(&lines[end + 1..]).starts_with(copy) { 0 } else { start };
    set(&mut lines[first..=end], Role::Added, |_| true);
}

/// Less `[EXTERNAL]` or the like.
pub fn without_tag(text: &str) -> &str {
    let tagged = text.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let tagged = tagged.or_else(|| text.split_once(':').filter(|(tag, _)| *tag == "EXTERNAL"));
    match tagged {
        Some((tag, rest)) if is_tag(tag) => rest.trim_start_matches([' ', ':']),
        _ => text,
    }
}

fn is_tag(text: &str) -> bool {
    words(text).all(|word| is_among(word, TAGS) || is_among(word, WITH_TAGS))
        && words(text).any(|word| is_among(word, TAGS))
}

/// How many lines a provider's warning has that begins here.
pub fn warning(lines: &[Line], is_top: bool, follows_one: bool) -> Option<usize> {
    let lines = paragraph(&lines[..lines.len().min(8)]);
    let first = lines.first().map(|line| line.text)?;
    let is_bracketed = first.trim().starts_with('[') && first.trim().ends_with(']');
    let is_label = is_bracketed
        && words(first).take(1).any(|word| is_among(word, HEADINGS))
        && count(&first.to_lowercase(), EMAIL) > 0;
    if is_tag(first) || is_label {
        return Some(1);
    }
    let all = lower(lines);
    if count(&all, ADVICE) + count(&all, WARNINGS) + count(&all, OUTSIDE) == 0 {
        return None;
    }
    let length = wrapped_length(lines);
    let text = lower(&lines[..length]);
    let opening = words(&text).next().unwrap_or_default();
    let is_headed = is_among(opening, HEADINGS);
    let is_of_email = count(&text, EMAIL) > 0;
    let is_of_mail = is_of_email || count(&text, MESSAGE) > 0;
    let advice = count(&text, ADVICE) - usize::from(opening == "caution");
    let is_from_outside = is_of_mail && count(&text, OUTSIDE) > 0;
    let has_origin = count(&text, ORIGIN) > 0;
    // A courier's message may come from outside the walls.
    let is_of_a_firm = is_of_email || count(&text, "extern|organi") > 0;
    let is_in_place = is_top || is_headed || follows_one;
    let is_warning = count(&text, WARNINGS) > 0
        || (is_in_place
            && is_from_outside
            && [is_headed, advice > 0, has_origin, is_of_a_firm].iter().filter(|it| **it).count() >= 2)
        || (is_in_place && is_of_mail && advice >= 3)
        || (follows_one && (advice >= 2 || (is_of_mail && advice > 0) || text == "report suspicious"));
    (is_warning && !is_personal(&text) && !is_order(first)).then_some(length)
}

/// His order may follow on its last line.
pub fn take_warning(lines: &mut [Line]) {
    set(lines, Role::Added, |_| true);
    let Some(last) = lines.last_mut() else { return };
    let text = last.text;
    let mut rests = text.match_indices(['.', ']', '!']).take(MOST_LINES).map(|(at, _)| text[at + 1..].trim());
    if let Some(rest) = rests.find(|rest| is_order(rest)) {
        (last.text, last.role) = (rest, Role::Own);
    }
}
