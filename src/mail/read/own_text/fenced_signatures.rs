//! Signatures that dashes or the HTML set apart, and the writer's own words in and below them.

use super::line::{Line, Role};
use super::signature_shapes::{Shape, postscript};
use crate::mail::read::vocabulary_trait::{is_order, is_roll};

/// In bytes. Below a signature and with no "PS", a longer paragraph is likely to be small print.
const LONGEST_NOTE: usize = 160;

/// What he typed into the signature's element stays his, but a word such as "resign" may be a motto.
pub fn take_what_html_shows(lines: &mut [Line], shapes: &[Shape]) {
    let mut is_begun = false;
    for at in 0..lines.len() {
        let Line { text, role, is_in_signature } = lines[at];
        let shape = shapes[at];
        is_begun &= is_in_signature && !matches!(shape, Shape::Blank | Shape::Postscript);
        is_begun |= is_in_signature && (shape == Shape::Name || role == Role::Private);
        if !is_in_signature || role != Role::Own || matches!(shape, Shape::Blank | Shape::Postscript) {
            continue;
        }
        if shape == Shape::Words && is_order(text) {
            let may_be_motto = !text.trim().contains(|c: char| c == ' ' || c.is_numeric());
            lines[at].role = if may_be_motto { Role::Private } else { Role::Doubtful };
        } else if matches!(shape, Shape::Dashes | Shape::Rule) {
            lines[at].role = Role::Added;
        } else if (is_begun && !text.contains(char::is_numeric))
            || matches!(shape, Shape::Contact(_) | Shape::Site | Shape::Motto)
        {
            lines[at].role = Role::Private;
        }
    }
}

/// Dashes make a signature of all below them. So they go, if nothing of it is left or a postscript follows.
pub fn free_postscripts(lines: &mut [Line], shapes: &[Shape]) {
    let all: Vec<_> = (0..lines.len()).filter(|at| shapes[*at] == Shape::Dashes).collect();
    for (index, &dashes) in all.iter().enumerate() {
        if lines[dashes].text.contains("PGP") {
            continue;
        }
        let end = all.get(index + 1).copied().unwrap_or(lines.len());
        let is_left =
            |at: &usize| shapes[*at] != Shape::Blank && !matches!(lines[*at].role, Role::Private | Role::Added);
        let signed = (dashes..end).find(|at| lines[*at].role == Role::Private || shapes[*at] == Shape::Name);
        let is_postscript = |at: &usize| {
            let is_apart = shapes[at - 1] == Shape::Blank && signed.is_some_and(|signed| signed < *at);
            let paragraph = lines[*at..end].iter().take(4).take_while(|line| !line.is_blank());
            let is_note = matches!(shapes[*at], Shape::Words | Shape::Phrase | Shape::Numbered)
                && paragraph.map(|line| line.text.len()).sum::<usize>() <= LONGEST_NOTE;
            shapes[*at] == Shape::Postscript || (is_apart && (is_note || is_order(lines[*at].text)))
        };
        let left: Vec<_> = (dashes + 1..end).filter(is_left).collect();
        let Some(count) = left.iter().position(is_postscript).or(left.is_empty().then_some(0)) else { continue };
        lines[dashes].role = Role::Added;
        for &at in &left[..count] {
            if shapes[at] != Shape::Words && signed.is_some() {
                lines[at].role = Role::Private;
            } else if is_order(lines[at].text) {
                lines[at].role = Role::Doubtful;
            }
        }
    }
    let mut is_signed = false;
    for (line, shape) in lines.iter_mut().zip(shapes) {
        is_signed |= line.role == Role::Private || matches!(shape, Shape::Name | Shape::Dashes);
        // "PS say hello to Bob" is no command.
        let is_plain_order = |rest: &&str| {
            is_roll(rest)
                || (is_signed
                    && rest.split(' ').next().is_some_and(|it| it.contains(char::is_numeric))
                    && is_order(rest))
        };
        line.text = postscript(line.text).filter(is_plain_order).unwrap_or(line.text);
    }
}
