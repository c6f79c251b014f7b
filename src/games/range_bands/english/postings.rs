//! A deployment that is written with the zone or the number first.

use super::phrase;
use crate::rules::english::{Names, Word, Words, numbers, split_words};

/// `Left: 4 Buffs, 1 Sapper` and `4 Buffs on the left` become `Buffs 4 left`, and so on.
pub fn with_units_first(mut words: Words, names: &Names, is_deployed: bool) -> Option<Vec<Word>> {
    let mut postings = Vec::new();
    while !words.is_done() {
        words.take("put/place/deploy");
        let heading = words.attempt(|words| {
            words.take("on/in");
            let zone = phrase::zone(words).filter(|_| !is_deployed)?;
            words.take(":/;");
            Some(zone)
        });
        let mut units = Vec::new();
        while let Some(unit) = words.attempt(|words| counted_unit(words, names)) {
            units.push(unit);
            words.take_all(";/and");
        }
        let zone = heading.or_else(|| {
            words.take("on/in/to");
            phrase::zone(&mut words).filter(|_| units.iter().all(|(figures, _)| figures.is_some()))
        })?;
        if units.is_empty() {
            return None;
        }
        for (figures, id) in units {
            postings.extend(split_words(&names.things[id].name));
            postings.extend(figures.map(|figures| Word::new(&figures.to_string())));
            postings.extend([Word::new(&zone.to_string()), Word::new(";")]);
        }
        words.take_all(";/and");
    }
    Some(postings)
}

fn counted_unit(words: &mut Words, names: &Names) -> Option<(Option<i64>, usize)> {
    let figures = numbers::whole(words);
    words.take("men/figures? of");
    let unit = names.subject(words).filter(|unit| unit.is_by_name)?;
    Some((figures, unit.ids[0]))
}
