//! Whether a picture that a mail shows is the writer's own, or his signature's, or the quoted mail's.

use super::layout::Layout;
use super::line::{Line, Role};
use super::signature_shapes::{Shape, is_sign_off};
use super::writer::Writer;
use crate::mail::read::html::Size;
use crate::mail::read::signature;

/// In pixels. An icon is no wider or taller; a logo is no taller; a map is at least so wide and so tall.
const ICON: u32 = 48;
const LOGO: u32 = 120;
const MAP: u32 = 250;
/// For a picture whose size the HTML does not give.
const HEAVIEST_LOGO: usize = 60_000;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Owner {
    /// It is quoted, or surely a signature's.
    Nobody,
    /// It is small, and stands by his name.
    Signature,
    Writer,
}

/// `id` is its Content-ID, and `bytes` its length.
pub fn owner(layout: &Layout, id: &str, size: Option<Size>, bytes: usize, writer: &Writer) -> Owner {
    let mention = format!("[cid:{id}]");
    let lines = &layout.lines;
    let places = (0..lines.len()).filter(|at| lines[*at].role == Role::Own && lines[*at].text.contains(&mention));
    let is_large = size.map_or(bytes > HEAVIEST_LOGO, |size| size.width.min(size.height) >= MAP);
    let is_within = |most: u32| size.is_some_and(|size| size.height <= most && size.width <= 3 * most);
    let owner_at = |at: usize| {
        let is_filled = |line: &&Line| line.has_own_words() || !matches!(line.role, Role::Own | Role::Added);
        let is_signed = is_below_sign_off(lines[..at].iter().rev().filter(is_filled), writer);
        let next = lines[at + 1..].iter().find(is_filled);
        let is_last = next.is_none_or(|line| line.role != Role::Own);
        let is_fenced = lines[at].is_in_signature
            || lines[..at].iter().rev().take(8).any(|line| signature::begins_block(line.text));
        if lines[at].has_own_words() {
            Owner::Writer
        } else if (lines[at].is_in_signature && !(is_large && size.is_some()))
            || (is_within(ICON) && (is_signed || is_last))
        {
            Owner::Nobody
        } else if !is_large
            && (is_signed
                || (is_fenced && is_last)
                || (is_within(LOGO) && next.is_some_and(|it| it.role == Role::Private)))
        {
            Owner::Signature
        } else {
            Owner::Writer
        }
    };
    places.take(20).map(owner_at).max().unwrap_or(Owner::Nobody)
}

/// `above` has the nearest line first.
fn is_below_sign_off<'l>(above: impl Iterator<Item = &'l Line<'l>>, writer: &Writer) -> bool {
    for line in above.take(5) {
        if line.role == Role::Private || (line.role == Role::Own && is_sign_off(line.text, writer)) {
            return true;
        } else if line.role != Role::Own
            || !matches!(Shape::of(line, false, writer), Shape::Title | Shape::Site | Shape::Rule)
        {
            break;
        }
    }
    false
}

/// Programs attach the writer's own card to every mail. Only one that is plainly somebody else's is a file.
pub fn is_own_card(card: &str, writer: &Writer) -> bool {
    let is_name =
        |line: &&str| ["FN", "N:", "N;", "EMAIL"].iter().any(|key| line.to_ascii_uppercase().starts_with(key));
    let mut names = card.lines().take(200).filter(is_name).peekable();
    writer.name.is_empty() || names.peek().is_none() || names.any(|line| writer.is_named_in(line))
}
