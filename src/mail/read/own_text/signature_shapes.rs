//! What one line would be, if it were in a signature.

use super::contact_details::{Details, is_label};
use super::line::{Line, is_among, is_escaped, is_picture, is_rule, words};
use super::writer::Writer;
use crate::mail::read::signature;
use crate::mail::read::vocabulary_trait::{is_order, speaks_of_a_roll};

const CLOSINGS: &str = "regards thanks thank cheers best yours sincerely wishes br rgds grüße gruß grüßen cordialement \
    amicalement saludos saluti groeten groet hälsningar hilsen";
const WITH_CLOSINGS: &str = "kind kindest warm warmest many you all the with and very truly faithfully mit freundlichen \
    viele beste liebe bien met vriendelijke cordiali med vänliga venlig";
const LINKS_BETWEEN_NAMES: &str = "of and the for at in upon de du la le des del di van von der am und rue chemin plc bis on she her he him they them";
const OF_A_SENTENCE: &str = "i me my you your we is are was will to on not please if then";
/// A line that begins with one of these is never a name or a title.
const OF_AN_ORDER: &str = "over next end close show hide excuse recall table secret override send roll side tell brief \
    hold attack advance retreat charge defend take move fire march withdraw form stand halt retire pursue wait";
const QUOTES: [char; 6] = ['"', '\u{201c}', '\u{201d}', '\u{201e}', '\u{ab}', '\u{bb}'];
/// In bytes.
const LONGEST: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Or a picture.
    Blank,
    /// `--`
    Dashes,
    Rule,
    /// "Regards,"
    Closing,
    /// The writer's own.
    Name,
    /// Words with capitals: a post, a club, a town.
    Title,
    /// A few words with no full stop.
    Phrase,
    /// Words with capitals and a number, as a town has below its street.
    Numbered,
    Contact(Details),
    Site,
    /// In quotation marks.
    Motto,
    Postscript,
    /// Anything else.
    Words,
}

impl Shape {
    /// `is_fenced`: what is above it, or the HTML, shows that this is a signature, so a number in a sentence counts too.
    pub fn of(line: &Line, is_fenced: bool, writer: &Writer) -> Self {
        let text = line.text.trim();
        if text.is_empty() || is_picture(text) {
            return Self::Blank;
        } else if signature::begins_block(text) {
            return Self::Dashes;
        } else if is_rule(text) {
            return Self::Rule;
        } else if postscript(text).is_some() {
            return Self::Postscript;
        } else if text.len() > LONGEST || is_escaped(line.text) || speaks_of_a_roll(text) {
            return Self::Words;
        }
        let details = Details::of(text, writer);
        let shape =
            if details.is_empty() { of_words(text, writer) } else { of_contact(text, details, is_fenced, writer) };
        let first = words(text).next().unwrap_or_default();
        // "address new@example.org" is a command.
        let is_labelled =
            matches!(shape, Self::Contact(_)) && is_label(first) && (details.telephone || text.contains(": "));
        let may_be_order = || (is_among(first, OF_AN_ORDER) && !writer.is_called(first)) || is_order(text);
        if shape == Self::Words || (!is_labelled && shape != Self::Motto && may_be_order()) {
            Self::Words
        } else {
            shape
        }
    }
}

/// The words after `PS`.
pub fn postscript(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '(', '*']);
    ["p.p.s", "p.s", "p. s", "pps", "ps", "postscript"].iter().find_map(|mark| {
        let rest = text.get(mark.len()..).filter(|_| text[..mark.len()].eq_ignore_ascii_case(mark))?;
        (!rest.starts_with(char::is_alphanumeric)).then(|| rest.trim_start_matches(['.', ':', ',', '-', ' ']))
    })
}

/// Whether a signature may begin with it.
pub fn is_sign_off(text: &str, writer: &Writer) -> bool {
    signature::begins_block(text)
        || (text.len() <= LONGEST && matches!(of_words(text.trim(), writer), Shape::Name | Shape::Closing))
}

pub fn is_site(word: &str) -> bool {
    let word = word.trim_matches(['<', '>', '(', ')', '[', ']', ',']);
    let word = word.split('<').next().unwrap_or(word);
    let rest = word.strip_prefix("https://").or(word.strip_prefix("http://")).or(word.strip_prefix("www."));
    // A longer one leads to something that he wants to be seen.
    rest.is_some_and(|rest| !rest.trim_end_matches('/').contains('/') || rest.contains("linkedin.com/"))
}

/// A link, or `Skype: ann.example`.
pub fn is_handle(text: &str) -> bool {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [link] => link.contains("://") || link.starts_with("www."),
        [label, handle] => {
            is_label(label.trim_end_matches([':', '.']))
                && handle.starts_with(|c: char| c.is_lowercase() || c == '@')
                && handle.contains(['.', '@', '_'])
        }
        _ => false,
    }
}

/// Less addresses and links.
fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace()
        .filter(|word| !word.contains('@') && !word.contains("://") && !is_site(word))
        .flat_map(words)
}

fn is_lower(word: &str, writer: &Writer) -> bool {
    let is_possessive = word == "s";
    word.starts_with(char::is_lowercase)
        && !is_possessive
        && !is_among(word, LINKS_BETWEEN_NAMES)
        && !writer.is_called(word)
}

fn is_sentence(text: &str, writer: &Writer) -> bool {
    // "ON" is Ontario too, and Stoke-on-Trent is one word.
    let is_telling = |word: &str| is_among(word, OF_A_SENTENCE) && !writer.is_called(word);
    let mut words = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.any(|word| is_telling(word) && word != "ON") || text.ends_with(['!', '?', ':'])
}

fn of_contact(text: &str, details: Details, is_fenced: bool, writer: &Writer) -> Shape {
    let is_labelled = words(text).next().is_some_and(is_label);
    let is_postal = details.street && details.postcode;
    let outside_brackets =
        if is_labelled && text.ends_with(')') { text.rsplit_once('(').map_or(text, |it| it.0) } else { text };
    let lower = plain_words(outside_brackets).filter(|word| is_lower(word, writer) && !is_label(word)).count();
    let is_his = words(text).next().is_some_and(|word| writer.is_called(word));
    let most_lower = if (is_labelled || is_his) && details.telephone { 2 } else { 0 };
    // "Blue: Ann ann@example.org" is a side.
    let heading = text.split_once(": ").and_then(|(head, _)| words(head).last());
    let is_headed = heading.is_some_and(|word| !is_label(word)) && !details.telephone && !is_postal;
    let is_plain = lower <= most_lower && !is_headed && !is_sentence(outside_brackets, writer);
    let is_long_address = details.street && text.matches(',').count() > 1 && !is_sentence(text, writer);
    let is_contact =
        is_plain || (is_fenced && (details.telephone || details.own_address || is_postal || is_long_address));
    if is_contact { Shape::Contact(details) } else { Shape::Words }
}

fn of_words(text: &str, writer: &Writer) -> Shape {
    let bare = text.trim_matches(['*', '_', '/']);
    let after_quotation = bare.rsplit(QUOTES).next().unwrap_or_default().trim();
    if bare.starts_with(QUOTES)
        && (after_quotation.is_empty() || after_quotation.starts_with(['-', '\u{2013}', '\u{2014}', '(']))
    {
        return Shape::Motto;
    }
    let all: Vec<_> = plain_words(text).collect();
    if text.split_whitespace().any(is_site) && all.iter().all(|word| is_label(word)) {
        return Shape::Site;
    }
    let is_polite = |word: &&str| is_among(word, CLOSINGS) || is_among(word, WITH_CLOSINGS) || writer.is_called(word);
    let is_named = all.iter().any(|word| writer.is_called(word));
    if all.iter().all(is_polite) && all.iter().any(|word| is_among(word, CLOSINGS)) {
        return if is_named { Shape::Name } else { Shape::Closing };
    }
    let has_link = text.contains("://") && !text.split_whitespace().any(is_site);
    if all.is_empty() || all.len() > 10 || has_link || text.contains(": ") || is_sentence(text, writer) {
        return Shape::Words;
    }
    let has_capitals = !all.iter().any(|word| is_lower(word, writer));
    let is_stopped = text.ends_with('.') && all.last().is_some_and(|word| word.len() > 4 && !writer.is_called(word));
    match (has_capitals, text.contains(char::is_numeric)) {
        _ if is_stopped => Shape::Words,
        (true, true) => Shape::Numbered,
        (true, false) if is_named && !is_among(all[0], "hi hello dear hey") => Shape::Name,
        (true, false) => Shape::Title,
        // "Ann Example | Head of sales"
        (false, false)
            if text
                .split_once([',', '|'])
                .is_some_and(|(name, _)| name.trim() == writer.name && name.trim().contains(' ')) =>
        {
            Shape::Name
        }
        (false, false) if !text.ends_with('.') && !text.starts_with(char::is_lowercase) => Shape::Phrase,
        _ => Shape::Words,
    }
}
