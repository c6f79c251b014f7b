//! A deployment that is written with the zone or the number first.

use super::phrase;
use crate::games::range_bands::ground::Zone;
use crate::rules::english::{Names, Word, Words, numbers, split_words};

/// `Left: 4 Buffs, 1 Sapper` and `4 Buffs on the left` become `Buffs 4 left`, and so on. Whatever follows is kept.
pub fn with_units_first(mut words: Words, names: &Names, is_deployed: bool) -> Option<Vec<Word>> {
    let mut postings = Vec::new();
    while let Some(placed) = words
        .attempt(|words| in_a_row(words, names))
        .or_else(|| words.attempt(|words| in_one_zone(words, names, is_deployed)))
    {
        for (figures, id, zone) in placed {
            postings.extend(split_words(&names.things[id].name));
            postings.extend(figures.map(|figures| Word::new(&figures.to_string())));
            postings.extend([Word::new(&zone.to_string()), Word::new(";")]);
        }
        words.take_all(";/and");
    }
    (!postings.is_empty()).then(|| [&postings, words.0].concat())
}

/// So many figures, of a unit, in a zone.
type Posting = (Option<i64>, usize, Zone);

/// "From left to right: Buffs, Borderers, Sappers"
fn in_a_row(words: &mut Words, names: &Names) -> Option<Vec<Posting>> {
    words.need("from? left to right")?;
    words.take_all(";/:, i want, i would like, i will have, it 's/is");
    let posting = |zone| {
        words.take_all(";/and/then");
        counted_unit(words, names).map(|(figures, id)| (figures, id, zone))
    };
    [Zone::Left, Zone::Centre, Zone::Right].into_iter().map(posting).collect()
}

fn in_one_zone(words: &mut Words, names: &Names, is_deployed: bool) -> Option<Vec<Posting>> {
    words.take_fillers();
    words.take("put/place/deploy/move/shift/send/transfer, set up with, with");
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
        words.take("over/across");
        words.take("will? go/goes/stand/stands/move/moves/shift/shifts/take/takes, to reinforce/support/help");
        words.take("on/in/to, over/across to");
        phrase::zone(words).filter(|_| units.iter().all(|(figures, _)| figures.is_some()))
    })?;
    (!units.is_empty()).then(|| units.into_iter().map(|(figures, id)| (figures, id, zone)).collect())
}

fn counted_unit(words: &mut Words, names: &Names) -> Option<(Option<i64>, usize)> {
    let figures = if words.take("a") { Some(1) } else { numbers::whole(words) };
    words.take("men/man/figures/figure? of/from");
    let unit = names.subject(words).filter(|unit| unit.is_by_name)?;
    Some((figures, unit.ids[0]))
}
