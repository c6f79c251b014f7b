//! What introduces a quotation, and how sure it is that a mail program wrote it.
//!
//! Orders in the field may well begin "From: Ney", or "On Monday, Soult wrote:". A program's words have an address,
//! the judge's name, or a date of this century.

use super::line::{Line, Role, has_quote_mark, is_among, words};
use super::writer::Writer;
use crate::mail::read::quotation::before_marker;
use crate::mail::read::quote_headers::{self, OPENINGS, is_from_header, label, says_wrote};
use crate::mail::read::vocabulary_trait::is_order;
use crate::notation::lex::is_dash;

/// As the `From` of its letters has it.
pub const JUDGE: &str = "Galloper";

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `----- Original Message -----`, or a rule.
    Banner,
    /// `From:`, `Sent:` and the rest.
    Headers,
    /// "On ... wrote:"
    Sentence,
    /// A date and a name, with no colon.
    Stamp,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Author {
    Writer,
    Either,
    Program,
}

pub struct Introduction<'a> {
    /// The writer's own words, on its first line.
    pub before: &'a str,
    /// With the blank ones below it.
    pub lines: usize,
    /// Of its last part.
    pub form: Form,
    pub author: Author,
    pub has_address: bool,
    /// It is to the writer's own earlier mail.
    pub is_of_own_mail: bool,
}

/// The one that begins on the first of these lines. `texts` are the same lines, less all that is no text.
pub fn find<'a>(lines: &[Line], texts: &[&'a str], writer: &Writer) -> Option<Introduction<'a>> {
    let past_blanks = |count: usize| count + texts[count..].iter().take_while(|it| it.trim().is_empty()).count();
    let (before, length, mut form) = part(lines, texts, writer)?;
    let mut count = past_blanks(length);
    // Whatever follows a sentence or headers is of the quoted mail, though it be another introduction.
    for _ in 0..2 {
        if form == Form::Banner
            && let Some(length) = table_of_headers(&texts[count..])
        {
            (count, form) = (past_blanks(count + length), Form::Headers);
        }
        // Hungarian has a colon inside its brackets, at which a line may end.
        let is_open = form == Form::Sentence && texts[count - 1].rfind('(') > texts[count - 1].rfind(')');
        let next = (form == Form::Banner || is_open).then(|| part(&lines[count..], &texts[count..], writer)).flatten();
        let Some((_, length, next_form)) = next.filter(|(before, ..)| before.trim().is_empty()) else { break };
        count = past_blanks(count + length);
        form = next_form;
    }
    let all = texts[..count].join(" ");
    let all = &all[before.len()..];
    let all = &all[..all.floor_char_boundary(2_000)];
    let sender = match texts[..count].iter().position(|text| is_from_header(text)) {
        Some(at) if at + 1 < count && texts[at].trim_end().ends_with(':') => texts[at + 1],
        Some(at) => texts[at],
        None => all,
    };
    let has_address = has_address(all);
    let is_judges = sender.contains(JUDGE);
    let is_of_own_mail = !is_judges && writer.is_named_in(sender);
    let is_dated = has_modern_date(all);
    let is_titled = form == Form::Banner && all.contains(char::is_alphabetic);
    let is_told = form != Form::Sentence || is_dated || says_wrote(all);
    let author = if is_told && (has_address || is_judges || (is_of_own_mail && is_dated)) {
        Author::Program
    } else if is_titled || (is_dated && is_told_by_date(all, form)) || (is_of_own_mail && says_wrote(all)) {
        Author::Either
    } else {
        Author::Writer
    };
    Some(Introduction { before, lines: count, form, author, has_address, is_of_own_mail })
}

/// How many lines Roundcube's headers have. They begin with the subject, and may have each value below its name.
fn table_of_headers(texts: &[&str]) -> Option<usize> {
    let mut length = 0;
    for (at, text) in texts.iter().enumerate().take(24).filter(|(_, text)| !text.trim().is_empty()) {
        let is_value = at > 0 && at == length && text.starts_with(' ');
        if has_quote_mark(text) || before_marker(text).is_some() || !(is_value || label(text).is_some()) {
            break;
        }
        length = at + 1;
    }
    texts[..length].iter().skip(1).any(|text| is_from_header(text)).then_some(length)
}

/// "From: Brigade" with today's date may head orders in a modern war, but has no subject that begins "Re:".
fn is_told_by_date(text: &str, form: Form) -> bool {
    if form == Form::Headers { text.to_lowercase().contains(" re: ") } else { says_wrote(text) }
}

fn part<'a>(lines: &[Line], texts: &[&'a str], writer: &Writer) -> Option<(&'a str, usize, Form)> {
    let attribution = lines.iter().take(3).take_while(|line| line.role == Role::Attribution);
    if let Some(last) = attribution.map(|line| line.text.trim_end()).position(|text| text.ends_with(':')) {
        return Some(("", last + 1, Form::Sentence));
    }
    // His own last line must not be taken for the start of the one below it.
    let reach = lines.iter().take(16).take_while(|line| line.role != Role::Attribution).count();
    let first = *texts[..reach].first()?;
    let Some(found) = quote_headers::find(&texts[..reach]) else {
        return is_stamp(first, writer).then_some(("", 1, Form::Stamp));
    };
    let rest = first[found.before.len()..].trim();
    let labels = texts[..found.lines].iter().filter(|text| label(text).is_some() && !text.trim().ends_with(':'));
    let form = if rest.starts_with(|c| is_dash(c) || c == '_' || c == '=') || rest.ends_with(" message") {
        Form::Banner
    } else if is_from_header(rest) || labels.count() >= 3 {
        Form::Headers
    } else {
        Form::Sentence
    };
    // To `quote_headers`, the hex 1204 is a year.
    let may_begin_one = has_modern_date(first) || first.contains(JUDGE) || first.contains('<');
    let is_his = form == Form::Sentence && found.lines > 1 && !may_begin_one;
    (!(is_his && quote_headers::find(&texts[1..]).is_some())).then_some((found.before, found.lines, form))
}

/// `2026-05-03 10:00 GMT+01:00 Ann`
fn is_stamp(text: &str, writer: &Writer) -> bool {
    let text = text.trim();
    let last = text.rsplit(' ').next().unwrap_or_default();
    (text.starts_with(char::is_numeric) || text.starts_with("On "))
        && text.len() <= 120
        && has_modern_date(text)
        && (has_address(last) || (has_time(text) && (last == JUDGE || writer.is_called(last))))
        && !is_order(text)
}

pub fn has_address(text: &str) -> bool {
    text.split_whitespace().any(|word| word.split_once('@').is_some_and(|(_, host)| host.contains('.')))
}

pub fn has_time(text: &str) -> bool {
    text.replace(char::is_numeric, "9").contains("9:99")
}

/// `12/29/26`, or a year from 2000 with a day or a time.
pub fn has_modern_date(text: &str) -> bool {
    let numbers = || text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty());
    let has_year = numbers().any(is_modern_year) && numbers().any(|digits| digits.len() <= 2);
    has_year || text.split([' ', ',']).any(is_short_date)
}

pub fn is_modern_year(digits: &str) -> bool {
    digits.len() == 4 && digits.starts_with("20") && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_short_date(word: &str) -> bool {
    let is_field = |field: &str| (1..=2).contains(&field.len()) && field.bytes().all(|byte| byte.is_ascii_digit());
    ['/', '.', '-'].iter().any(|mark| word.split(*mark).count() == 3 && word.split(*mark).all(is_field))
}

/// Whether words that are no part of an attribution seem to stand at the start of this one.
pub fn begins_with_other_words(text: &str, writer: &Writer) -> bool {
    const SMALL_WORDS: &str = "the on at am um hat a le el il op em den dem de van von der giorno dniu";
    let lead = text.split_whitespace().take_while(|word| !word.contains('@') && !word.starts_with(char::is_numeric));
    let lead: Vec<_> = lead.filter(|word| !writer.name.contains(word) && !writer.address.contains(word)).collect();
    let has_square =
        |word: &&str| word.as_bytes().windows(2).any(|it| it[0].is_ascii_alphabetic() && it[1].is_ascii_digit());
    let is_plain =
        |word: &&str| word.starts_with(char::is_lowercase) && !is_among(word, SMALL_WORDS) && !says_wrote(word);
    let is_run_together = |word: &str| word.ends_with(JUDGE) && word.starts_with(|c: char| c.is_ascii_lowercase());
    lead.iter().any(has_square)
        || (lead.iter().copied().filter(is_plain).count() >= 3 && !OPENINGS.iter().any(|it| text.starts_with(it)))
        || words(text).any(is_run_together)
}
