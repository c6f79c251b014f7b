//! Finds the signatures, with dashes or without, that say how to reach the writer.
//!
//! A signature is found by its telephone number or address, and reaches up to his name. It never takes in a line
//! that could be an order or a sentence: to leave "Secretary" in a note does less harm.

use super::contact_details::{Details, is_label};
use super::fenced_signatures;
use super::line::{Line, Role, is_among, is_escaped, words};
use super::signature_shapes::{Shape, is_handle, is_sign_off};
use super::writer::Writer;
use crate::mail::limits::MOST_OWN_LINES;
use crate::mail::read::vocabulary_trait::{is_order, speaks_of_a_roll};

/// From his name to the first way of reaching him, or from one such to the next. Blank ones count.
const REACH: usize = 10;
const LEADS_ON: &str = "is on at to with and or add as me number";

/// Lines between one quotation and the next.
struct Passage<'l, 'a> {
    lines: &'l mut [Line<'a>],
    shapes: Vec<Shape>,
    writer: &'l Writer,
    is_below_quotation: bool,
}

pub fn mark(lines: &mut [Line], writer: &Writer) {
    let is_quoted = |line: &Line| matches!(line.role, Role::Quoted | Role::Unmarked);
    // A mail with more is refused anyway.
    let mut allowance = 2 * MOST_OWN_LINES;
    for (index, lines) in lines.split_mut(is_quoted).enumerate() {
        let Some(left) = allowance.checked_sub(lines.iter().filter(|line| !line.is_blank()).count()) else { return };
        allowance = left;
        for line in lines.iter_mut().filter(|line| line.role == Role::Own) {
            line.text = without_signature(line.text, writer);
        }
        let shapes = shapes(lines, writer);
        let mut passage = Passage { lines, shapes, writer, is_below_quotation: index > 0 };
        let mut at = 0;
        while at < passage.lines.len() {
            at = passage.take_signature(at).unwrap_or(at + 1);
        }
        fenced_signatures::take_what_html_shows(passage.lines, &passage.shapes);
        fenced_signatures::free_postscripts(passage.lines, &passage.shapes);
    }
}

/// "... on Orel. Cheers, Bob 07700 900456", typed on one line.
fn without_signature<'a>(text: &'a str, writer: &Writer) -> &'a str {
    let Some(start) = text.rmatch_indices(['.', '!', '?']).map(|(at, _)| at + 1).take(3).find(|at| {
        let tail = &text[*at..];
        let sign_off = tail.split(|c: char| c.is_ascii_digit() || "+(".contains(c)).next().unwrap_or_default();
        let sign_off = sign_off.trim_end_matches([' ', ',', ':', '-']);
        let sign_off = sign_off.rsplit_once(' ').filter(|(_, last)| is_label(last)).map_or(sign_off, |(name, _)| name);
        tail.starts_with(' ')
            && words(tail).count() <= REACH
            && is_sign_off(sign_off, writer)
            && Details::of(tail, writer).telephone
    }) else {
        return text;
    };
    let is_signature_itself = is_sign_off(&text[..start], writer);
    if is_signature_itself { text } else { &text[..start] }
}

fn shapes(lines: &[Line], writer: &Writer) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let (mut is_below_dashes, mut is_below_name) = (false, false);
    for line in lines {
        let is_fenced = is_below_dashes
            || line.is_in_signature
            || (is_below_name && !line.text.trim_end().ends_with(['.', '?', '!']));
        let shape = match line.role {
            Role::Added | Role::Private => Shape::Blank,
            _ => Shape::of(line, is_fenced, writer),
        };
        let goes_on = !matches!(shape, Shape::Blank | Shape::Postscript);
        is_below_dashes = shape == Shape::Dashes || (is_below_dashes && goes_on);
        is_below_name = shape == Shape::Name || (is_below_name && goes_on);
        shapes.push(shape);
    }
    shapes
}

impl Passage<'_, '_> {
    /// The one whose first way of reaching him is at this line. Gives the line below it.
    fn take_signature(&mut self, first: usize) -> Option<usize> {
        let Shape::Contact(details) = self.shapes[first] else { return None };
        let line = self.lines[first].text;
        let is_named_here =
            words(line.split('@').next().unwrap_or_default()).any(|it| self.writer.is_called(it)) && line.contains(' ');
        let name =
            self.name_above(first).or_else(|| self.full_name_above(first, details)).or(is_named_here.then_some(first));
        let is_bare_number = details == Details { number: true, ..Details::default() };
        if is_bare_number && (name.is_none() || self.shape_above(first) == Some(Shape::Blank) && !is_named_here) {
            return None;
        }
        let (last, details) = self.last_contact(first, details, name.is_some());
        let start = name.or_else(|| self.head_of_paragraph(first)).unwrap_or(first);
        let above = self.filled_above(start);
        let is_fenced = self.lines[first].is_in_signature || above.is_some_and(|at| self.shapes[at] == Shape::Dashes);
        let is_labelled = words(line).next().is_some_and(is_label) && line.contains([':', '.']);
        let is_backed = name.is_some() || (is_fenced && details.street) || (is_labelled && !details.number);
        // With nothing above it, "Ann" and "1204 Vitebsk Road" may be all his orders.
        let is_certain = details.telephone || details.postcode || self.may_have_words_above(start);
        if details.weight() + usize::from(is_backed) < 2
            || !is_certain
            || self.is_led_up_to(start, details, name.is_some())
        {
            return None;
        }
        let end = self.end_below(last);
        let start = self.start_above(start);
        self.take(start, end);
        Some(end)
    }

    fn take(&mut self, start: usize, end: usize) {
        for at in start..end {
            if self.shapes[at] != Shape::Blank {
                self.lines[at].role = if self.shapes[at] == Shape::Rule { Role::Added } else { Role::Private };
            }
        }
    }

    fn shape_above(&self, at: usize) -> Option<Shape> {
        Some(self.shapes[at.checked_sub(1)?])
    }

    fn filled_above(&self, at: usize) -> Option<usize> {
        self.shapes[..at].iter().rposition(|shape| *shape != Shape::Blank)
    }

    fn may_have_words_above(&self, at: usize) -> bool {
        self.is_below_quotation || self.filled_above(at).is_some()
    }

    /// His own; or any, below "Regards" or dashes.
    fn name_above(&self, contact: usize) -> Option<usize> {
        let (mut has_gap, mut has_phrase) = (false, false);
        let mut title = None;
        for at in (contact.saturating_sub(REACH)..contact).rev() {
            match self.shapes[at] {
                Shape::Name => return Some(at),
                Shape::Closing | Shape::Dashes => return title,
                Shape::Blank
                    if !has_phrase || self.filled_above(at).is_some_and(|it| self.shapes[it] == Shape::Name) =>
                {
                    has_gap = true
                }
                Shape::Phrase | Shape::Numbered if !has_gap => (has_phrase, title) = (true, None),
                Shape::Title => title = Some(at),
                Shape::Site | Shape::Motto | Shape::Rule => {}
                _ => break,
            }
        }
        None
    }

    /// Between his whole name and his telephone, in one paragraph, even a sentence is of the signature.
    fn full_name_above(&self, contact: usize, details: Details) -> Option<usize> {
        let is_inside = |at: &usize| {
            let text = self.lines[*at].text;
            let is_act = is_escaped(text) || speaks_of_a_roll(text) || is_order(text);
            !is_act && !matches!(self.shapes[*at], Shape::Blank | Shape::Postscript | Shape::Contact(_))
        };
        let name = (contact.saturating_sub(4)..contact)
            .rev()
            .take_while(is_inside)
            .find(|at| self.shapes[*at] == Shape::Name)?;
        let is_whole = words(self.lines[name].text).filter(|word| self.writer.is_called(word)).count() > 1;
        (is_whole && details.weight() > 1 && self.may_have_words_above(name)).then_some(name)
    }

    /// A paragraph that is not his first, and has only titles above the contact, begins with some name of his.
    fn head_of_paragraph(&self, contact: usize) -> Option<usize> {
        let head = contact - self.shapes[..contact].iter().rev().take_while(|shape| **shape == Shape::Title).count();
        let text = self.lines[head].text;
        let is_name = (2..=4).contains(&words(text).count()) && text.contains(char::is_lowercase);
        let is_apart =
            matches!(self.shape_above(head), Some(Shape::Blank | Shape::Rule)) && self.may_have_words_above(head);
        (head < contact && is_name && is_apart).then_some(head)
    }

    fn last_contact(&self, first: usize, mut all: Details, is_named: bool) -> (usize, Details) {
        let mut last = first;
        let (mut has_gap, mut has_phrase) = (false, false);
        for at in first + 1..self.shapes.len() {
            match self.shapes[at] {
                _ if at > last + REACH => break,
                Shape::Contact(details) if !(has_gap && details.number && details.weight() == 1) => {
                    (last, all, has_gap, has_phrase) = (at, all | details, false, false);
                }
                // The town, below its street.
                Shape::Numbered if all.street && !has_gap && !all.telephone && at <= last + 2 && !self.is_hexes(at) => {
                    last = at
                }
                Shape::Blank if is_named && !has_phrase => has_gap = true,
                Shape::Phrase | Shape::Numbered if is_named && !has_gap => has_phrase = true,
                Shape::Title | Shape::Site | Shape::Rule => {}
                _ => break,
            }
        }
        (last, all)
    }

    fn is_hexes(&self, at: usize) -> bool {
        words(self.lines[at].text).filter(|word| word.contains(char::is_numeric)).count() > 1
    }

    /// "My new number is", or a challenge's list of players.
    fn is_led_up_to(&self, start: usize, details: Details, is_named: bool) -> bool {
        let Some(above) = self.filled_above(start).filter(|at| self.lines[*at].role != Role::Private) else {
            return false;
        };
        if matches!(self.shapes[above], Shape::Closing | Shape::Name | Shape::Dashes | Shape::Rule) {
            return false;
        }
        let text = self.lines[above].text.trim_end();
        let is_close = above + 1 == start;
        let leads_on = is_close && text.rsplit(' ').next().is_some_and(|word| is_among(word, LEADS_ON));
        if details.is_only_mail() {
            leads_on
                || text.ends_with(':')
                || (is_close && (text.ends_with(',') || text.contains('@') || text.starts_with("challenge")))
        } else {
            !is_named && (leads_on || text.ends_with(':'))
        }
    }

    fn end_below(&self, last: usize) -> usize {
        let mut end = last + 1;
        for at in last + 1..self.shapes.len() {
            let text = self.lines[at].text;
            let is_postal = matches!(
                self.shapes[end - 1],
                Shape::Numbered | Shape::Contact(Details { postcode: true, .. } | Details { street: true, .. })
            );
            let is_title = || text.contains(char::is_lowercase) && words(text).count() > 1;
            match self.shapes[at] {
                Shape::Blank if at <= end + 1 => {}
                Shape::Site | Shape::Motto => end = at + 1,
                Shape::Rule if at == end => end = at + 1,
                _ if at == end && is_handle(text) => end = at + 1,
                Shape::Title if at == end && (is_title() || (is_postal && words(text).count() == 1)) => end = at + 1,
                _ => break,
            }
        }
        end
    }

    /// With the rule and the "Regards" above it, unless those are all that he wrote.
    fn start_above(&self, mut start: usize) -> usize {
        while let Some(above) = self.filled_above(start).filter(|above| start - above <= 3) {
            match self.shapes[above] {
                Shape::Rule => start = above,
                Shape::Name | Shape::Closing if self.may_have_words_above(above) && !self.is_lone_thanks(above) => {
                    start = above
                }
                _ => break,
            }
        }
        start
    }

    fn is_lone_thanks(&self, at: usize) -> bool {
        self.filled_above(at).is_none() && self.lines[at].text.to_lowercase().contains("thank")
    }
}
