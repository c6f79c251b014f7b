//! What the searches for banners and for footers share. A list of phrases is in lower case, with bars between.

use super::line::{Line, Role, has_quote_mark, is_among, is_escaped, is_rule, words};
use crate::mail::read::vocabulary_trait::{is_order, speaks_of_a_roll};

pub const ADVICE: &str = "click|links|attachments|is safe|the sender|phishing|suspicious|help desk|caution|be careful|password|\
    klicken|anhänge|cliquez|liens|pièces jointes|enlaces|adjuntos|bijlagen";
pub const HEADINGS: &str = "caution warning attention alert notice external achtung vorsicht avertissement precaución \
    atención attenzione waarschuwing";
pub const MOST_LINES: usize = 20;
/// In bytes. No notice has a longer line.
pub const LONGEST: usize = 3_000;

pub fn set(lines: &mut [Line], role: Role, is_wanted: impl Fn(&str) -> bool) {
    for line in lines.iter_mut().filter(|line| is_wanted(line.text)) {
        line.role = role;
    }
}

pub fn count(text: &str, phrases: &str) -> usize {
    phrases.split('|').filter(|phrase| text.contains(phrase)).count()
}

pub fn lower(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.trim().to_lowercase()).collect::<Vec<_>>().join(" ")
}

/// The lines down to the next that is blank, quoted or a roll.
pub fn paragraph<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let is_prose = |line: &&Line| {
        let text = line.text;
        line.has_own_words()
            && !is_escaped(text)
            && text.len() <= LONGEST
            && !has_quote_mark(text)
            && !is_rule(text)
            && !speaks_of_a_roll(text)
    };
    &lines[..lines.iter().take(MOST_LINES).take_while(is_prose).count()]
}

/// How many of the lines are one that a program has wrapped.
pub fn wrapped_length(lines: &[Line]) -> usize {
    let runs_on = |pair: &&[Line]| {
        let (above, next) = (pair[0].text.trim(), pair[1].text.trim());
        let is_heading = words(above).all(|word| is_among(word, HEADINGS));
        let is_open = (40..=100).contains(&above.len()) && !above.ends_with(['.', '!', ']', '*']);
        let is_more =
            !next.starts_with(char::is_uppercase) || count(&next.to_lowercase(), ADVICE) > 0 || next.ends_with('.');
        (is_heading || (is_open && is_more)) && !is_order(next)
    };
    lines.len().min(1 + lines.windows(2).take_while(runs_on).count())
}

/// No firm says "I".
pub fn is_personal(text: &str) -> bool {
    text.split_whitespace()
        .any(|word| is_among(word.trim_end_matches([',', '.']), "i i'm i've i\u{2019}m my me sorry thanks"))
        || text.starts_with("your ")
}
