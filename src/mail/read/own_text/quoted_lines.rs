//! Finds the quotations: those with marks, the judge's own letter, and another mail with no marks at all.

use super::introduction::{self, Author, Form, Introduction, JUDGE, begins_with_other_words, has_modern_date};
use super::line::{Line, Role, has_quote_mark, is_among, is_picture, words};
use super::signature_shapes::is_sign_off;
use super::writer::Writer;
use crate::mail::limits::MOST_OWN_LINES;
use crate::mail::read::quotation::{Unmarked, before_marker, is_overflow, unquoted};
use crate::mail::read::quote_headers;
use crate::mail::read::vocabulary_trait::{is_order, is_roll};
use crate::notation::END_MARKER;
use crate::reason::{Reason, reason};

/// Less may be a list, or a program's stray space.
const LEAST_INDENT: usize = 3;

#[derive(Default)]
pub struct Quotations {
    /// The first that has no marks.
    pub unmarked: Option<Unmarked>,
    /// Another mail was passed over, though nothing shows where it ends.
    pub has_unmarked_mail: bool,
    /// What stands below an attribution was taken for the answer, since there is nothing else.
    pub has_lone_answer: bool,
}

struct Walk<'l, 'a> {
    lines: &'l mut [Line<'a>],
    /// Blank for whatever is no text.
    texts: Vec<&'a str>,
    writer: &'l Writer,
    has_more_than_body: bool,
    /// Until a quotation has been seen, `>` may be the writer's own: "> 2:1".
    is_quoting: bool,
    /// Some programs put the sender's initials before the `>`.
    initials: &'a str,
    found: Quotations,
}

pub fn mark(lines: &mut [Line], writer: &Writer, has_more_than_body: bool) -> Result<Quotations, Reason> {
    let is_text = |line: &Line| matches!(line.role, Role::Own | Role::Attribution) && !is_picture(line.text);
    let texts: Vec<_> = lines.iter().map(|line| if is_text(line) { line.text } else { "" }).collect();
    let initials = texts.iter().find(|text| before_marker(text).is_some()).copied().and_then(mark_of).unwrap_or(">");
    let found = Quotations::default();
    let mut walk = Walk { lines, texts, writer, has_more_than_body, is_quoting: false, initials, found };
    let mut at = 0;
    // Looking for attributions takes time, and a mail that gets so far is no reply.
    for _ in 0..2 * MOST_OWN_LINES {
        at += walk.texts[at..].iter().take_while(|text| text.trim().is_empty()).count();
        if at == walk.texts.len() {
            break;
        }
        at = walk.step(at)?;
    }
    walk.set(at, walk.texts.len(), Role::Unsure);
    Ok(walk.found)
}

fn mark_of(text: &str) -> Option<&str> {
    unquoted(text).and_then(|_| text.trim_start().split_inclusive('>').next())
}

fn indent(text: &str) -> usize {
    text.len() - text.trim_start().len()
}

fn is_end_of_letter(text: &str) -> bool {
    text.trim_matches(['*', ' ', '>', '|']) == END_MARKER
}

impl Walk<'_, '_> {
    /// Deals with the line, and all that goes with it. Gives the next.
    fn step(&mut self, at: usize) -> Result<usize, Reason> {
        let text = self.texts[at];
        if let Some(introduction) = introduction::find(&self.lines[at..], &self.texts[at..], self.writer)
            && let Some(next) = self.introduced(at, &introduction)?
        {
            return Ok(next);
        }
        if self.is_marked(text) {
            return self.marked(at);
        }
        if let Some(before) = before_marker(text) {
            return Ok(self.letter(at, at, before.trim_end_matches(['*', ' ', '|']).len()));
        }
        if self.is_quoting && is_overflow(&self.texts, at) {
            // What is left over from a quoted line is a word or two.
            let may_be_his = words(text).count() > 3 || is_order(text);
            self.lines[at].role = if may_be_his { Role::Unsure } else { Role::Unmarked };
        } else {
            self.lines[at].role = Role::Own;
        }
        Ok(at + 1)
    }

    fn is_marked(&self, text: &str) -> bool {
        text.trim_start().starts_with('>') || text.trim_start().starts_with(self.initials)
    }

    fn set(&mut self, from: usize, to: usize, role: Role) {
        for line in self.lines[from..to].iter_mut().filter(|line| matches!(line.role, Role::Own | Role::Attribution)) {
            line.role = role;
        }
    }

    /// Takes out an introduction, but for so many bytes of the writer's at its start.
    fn take_out(&mut self, from: usize, to: usize, kept: usize) {
        self.lines[from].text = &self.lines[from].text[..kept];
        self.lines[from].role = if kept > 0 { Role::Own } else { Role::Added };
        self.set(from + 1, to.max(from + 1), Role::Added);
    }

    fn marked(&mut self, at: usize) -> Result<usize, Reason> {
        let end = at + self.texts[at..].iter().take_while(|text| self.is_marked(text)).count();
        let mut inside = self.texts[at..end].iter().filter_map(|text| unquoted(text)).filter(|text| !text.is_empty());
        // Apple puts the attribution inside.
        let head: Vec<_> = inside.clone().take(6).collect();
        let is_stamped = head.iter().take(3).any(|text| introduction::has_address(text) || has_modern_date(text));
        let is_attributed = is_stamped && quote_headers::find(&head).is_some();
        let is_letter = inside.any(|text| text.starts_with('|') || before_marker(text).is_some());
        let above =
            self.lines[..at].iter().rev().take(3).find(|line| !line.is_blank()).filter(|line| line.has_own_words());
        let is_attribution =
            |text: &str| text.trim_end().ends_with(':') && text.contains(JUDGE) && has_modern_date(text);
        if above.is_some_and(|line| is_attribution(line.text)) {
            return Err(reason!("reading.glued"));
        }
        // Nobody marks an empty line of his own.
        let has_paragraphs = end - at > 2 && self.texts[at..end].iter().any(|text| unquoted(text) == Some(""));
        self.is_quoting |= is_attributed || is_letter || has_paragraphs;
        self.set(at, end, if self.is_quoting { Role::Quoted } else { Role::Own });
        Ok(end)
    }

    /// `None` if it is the writer's own prose after all.
    fn introduced(&mut self, at: usize, introduction: &Introduction) -> Result<Option<usize>, Reason> {
        let &Introduction { before, author, form, .. } = introduction;
        let body = at + introduction.lines;
        let first = self.texts.get(body).copied().unwrap_or_default();
        let is_marked = has_quote_mark(first);
        let is_letter = before_marker(first).is_some();
        let is_run_on = self.texts[at..body].iter().any(|text| before_marker(text).is_some());
        let is_stamped = introduction.has_address || has_modern_date(self.texts[at]);
        let is_quotation = is_letter || is_run_on || (is_marked && is_stamped);
        if author == Author::Writer && !is_quotation {
            return Ok(None);
        }
        let is_unparted = form == Form::Sentence && before.is_empty() && self.lines[at].role == Role::Own;
        if is_unparted
            && (is_marked || is_letter || author == Author::Program)
            && begins_with_other_words(self.texts[at], self.writer)
        {
            return Err(reason!("reading.glued"));
        }
        // Below the headers of his own mail, a marked letter is what that mail quoted.
        let is_nested = is_letter && introduction.is_of_own_mail && form == Form::Headers;
        if is_marked && !is_run_on && !is_nested {
            self.take_out(at, body, before.len());
            return Ok(Some(self.marked_below(body)));
        }
        if is_run_on || (!is_nested && self.leads_to_letter(body)) {
            return Ok(Some(self.letter(at, body, before.len())));
        }
        let margin = indent(self.texts[at]) + LEAST_INDENT;
        self.take_out(at, body, before.len());
        Ok(Some(self.other_mail(body, margin, introduction)))
    }

    fn marked_below(&mut self, body: usize) -> usize {
        self.is_quoting = true;
        if let Some(initials) = mark_of(self.texts[body]).filter(|mark| *mark != ">") {
            self.initials = initials;
        }
        let is_barred = |text: &&&str| text.trim_start().starts_with('|') || text.trim().is_empty();
        let bars = self.texts[body..].iter().take_while(is_barred).count();
        let bars =
            self.texts[body..body + bars].iter().rposition(|text| !text.trim().is_empty()).map_or(0, |it| it + 1);
        self.set(body, body + bars, Role::Quoted);
        body + bars
    }

    /// Whether the judge's letter begins here, but for what a provider or a wrapped header has put above it.
    fn leads_to_letter(&self, body: usize) -> bool {
        for at in (body..self.texts.len()).filter(|at| !self.texts[*at].trim().is_empty()).take(12) {
            let text = self.texts[at];
            if before_marker(text).is_some() {
                return !has_quote_mark(text);
            }
            let nested = introduction::find(&self.lines[at..], &self.texts[at..], self.writer);
            if is_order(text) || nested.is_some_and(|it| it.author > Author::Writer) {
                break;
            }
        }
        false
    }

    /// The judge's letter with no marks. Its last line shows where it ends.
    fn letter(&mut self, at: usize, body: usize, kept: usize) -> usize {
        let last = self.texts[at..].iter().position(|text| is_end_of_letter(text));
        let end = last.map_or(self.texts.len(), |last| at + last + 1).max(body);
        let first = at + usize::from(kept > 0);
        if kept > 0 {
            self.take_out(at, at, kept);
        }
        let is_in_letter = kept > 0 && before_marker(self.texts[at]).is_some();
        self.found.unmarked.get_or_insert(Unmarked { first_line: first, is_in_letter });
        for at in first..end {
            // No paragraph of the judge's begins with a roll.
            let is_roll = at > body && self.texts[at - 1].trim().is_empty() && is_roll(self.texts[at].trim());
            self.set(at, at + 1, if is_roll { Role::Unsure } else { Role::Unmarked });
        }
        end
    }

    /// Any other mail with no marks, such as the writer's own last.
    fn other_mail(&mut self, body: usize, margin: usize, introduction: &Introduction) -> usize {
        let &Introduction { author, form, .. } = introduction;
        let end = self.texts.len();
        let above: Vec<_> =
            self.lines[..body].iter().filter(|line| line.has_own_words()).map(|line| line.text).collect();
        let is_attribution = matches!(form, Form::Sentence | Form::Stamp);
        if is_attribution && let Some(below) = self.end_of_indented(body, margin) {
            self.set(body, below, Role::Quoted);
            if above.is_empty() {
                return below;
            }
            // The mail that is quoted may only have begun with an indented paragraph.
            self.set(below, end, Role::Doubtful);
        } else if is_attribution && above.is_empty() && self.is_lone_answer(body, introduction) {
            self.found.has_lone_answer = true;
            // A move that is repeated is refused, but a roll would be thrown again.
            let is_sure = author == Author::Program && !introduction.is_of_own_mail;
            self.set(body, end, if is_sure { Role::Own } else { Role::Unsure });
        } else if form == Form::Stamp {
            self.set(body, end, Role::Doubtful);
        } else {
            self.found.unmarked.get_or_insert(Unmarked { first_line: body, is_in_letter: false });
            if !is_attribution && author == Author::Program && is_whole_answer(&above) {
                // Below the letter that it quoted, he may have written then or now.
                let letter = self.texts[body..].iter().rposition(|text| is_end_of_letter(text) || self.is_marked(text));
                self.set(body, letter.map_or(end, |last| body + last + 1), Role::Unmarked);
                self.found.has_unmarked_mail = true;
            }
            self.set(body, end, Role::Unsure);
        }
        end
    }

    /// Where a quotation ends that is shown by its margin alone.
    fn end_of_indented(&self, body: usize, margin: usize) -> Option<usize> {
        let is_inside = |text: &&&str| text.trim().is_empty() || indent(text) >= margin;
        let end = body + self.texts[body..].iter().take_while(is_inside).count();
        (end > body && (end == self.texts.len() || self.texts[end - 1].trim().is_empty())).then_some(end)
    }

    /// Whether he has deleted the quotation and written in its place. Nobody sends a mail with nothing in it.
    fn is_lone_answer(&self, body: usize, introduction: &Introduction) -> bool {
        let below = &self.texts[body..];
        let length = below.iter().take_while(|text| !text.trim().is_empty()).count();
        let next = below[length..].iter().find(|text| !text.trim().is_empty());
        let is_alone = match introduction.is_of_own_mail {
            true => length == 1 && next.is_none(),
            false => next.is_none_or(|text| is_sign_off(text, self.writer)),
        };
        let is_quoted = |text: &&str| has_quote_mark(text) || before_marker(text).is_some();
        is_alone && !self.has_more_than_body && !below.iter().any(is_quoted) && below.iter().all(|it| indent(it) == 0)
    }
}

/// And not a greeting, or "See below".
fn is_whole_answer(above: &[&str]) -> bool {
    let points_down = |text: &&str| words(text).any(|word| is_among(word, "below inline beneath"));
    let is_greeting = |text: &&str| {
        let is_hail = words(text).next().is_some_and(|word| is_among(word, "hi hello hey dear good"));
        words(text).count() <= 3 && (is_hail || text.trim_end().ends_with([',', ':']))
    };
    !above.iter().all(is_greeting) && !above.iter().any(points_down)
}
