//! Undoes what a keyboard or an editor has done to an order.

use std::borrow::Cow;

use super::vocabulary_trait::{is_meant_as_order, is_order};

/// Cyrillic letters that cannot be told from the Latin ones beside them.
const LOOKALIKES: (&str, &str) = ("асеорхіјАВСЕНКМОРТХІЈ", "aceopxijABCEHKMOPTXIJ");

/// Only a line that thereby becomes an order is changed, so talk and salts stay as they were typed.
pub fn correct(line: &str) -> Cow<'_, str> {
    const LONGEST: usize = 1_000;
    let bare = line.trim();
    let unstressed = ['*', '_', '`'].iter().find_map(|mark| {
        let inner = bare.strip_prefix(*mark)?.strip_suffix(*mark)?.trim_matches(*mark);
        (inner == inner.trim()).then_some(inner)
    });
    if line.len() > LONGEST || (line.is_ascii() && unstressed.is_none()) {
        return line.into();
    }
    let plain: String = unstressed.unwrap_or(line).chars().filter_map(plain).collect();
    if plain != line && is_meant_as_order(&plain) && !is_order(line) { plain.into() } else { line.into() }
}

fn plain(c: char) -> Option<char> {
    let shifted = |from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32);
    match c {
        // Full-width forms, and the digits of Arabic and Persian.
        '\u{ff01}'..='\u{ff5e}' => shifted('\u{ff01}', '!'),
        '\u{660}'..='\u{669}' => shifted('\u{660}', '0'),
        '\u{6f0}'..='\u{6f9}' => shifted('\u{6f0}', '0'),
        '\u{30fc}' | '\u{2796}' | '\u{27a1}' | '\u{21d2}' | '\u{2794}' | '\u{27f6}' => Some('-'),
        '\u{274c}' | '\u{2a2f}' => Some('x'),
        '\u{3002}' | '\u{2026}' => Some('.'),
        '\u{3001}' | '\u{60c}' => Some(','),
        // What makes a sign an emoji, and what stands for a picture.
        '\u{fe0e}' | '\u{fe0f}' | '\u{fffc}' => None,
        _ => Some(
            LOOKALIKES.0.chars().zip(LOOKALIKES.1.chars()).find(|(twin, _)| *twin == c).map_or(c, |(_, latin)| latin),
        ),
    }
}
