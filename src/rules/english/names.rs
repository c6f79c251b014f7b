//! The units and places of one position, and the ways in which people call them.

use super::numbers;
use super::words::{Word, Words, split_words};

const DETERMINERS: &str = "the/that/those/these/this/both/each/every/all/any, all/both/each of, the whole of?, remaining/surviving, \
    all/the/my two/three/four/five/six, the? other two/three/four?, two/three/four/2/3/4";
/// Before a name, these are only courtesy.
const TITLES: &str = "hms/sms/uss/royal/old/brave/gallant/brigadier/colonel/captain/major/lord/sir/gen/col, h m s";
const SUFFIXES: &str = "regiment/regt/battalion/brigade/company/squadron/unit/impi/troop/detachment/crew";
const ANY_ENEMY: &str = "enemy";
const PLACINGS: [(&str, &str); 8] = [
    ("left", "left hand/most?, leftmost"),
    ("right", "right hand/most?, rightmost"),
    ("centre", "centre/center/central/middle"),
    ("north", "north/northern"),
    ("east", "east/eastern"),
    ("south", "south/southern"),
    ("west", "west/western"),
    ("nearest", "nearest/nearer/closest/near/leading/lead"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whose {
    Own,
    Enemy,
    /// A place.
    Nobodys,
}

pub struct Thing {
    pub name: String,
    pub whose: Whose,
    /// The phrases for its kind, in the singular: `gun/cannon/battery, left wing`.
    pub kinds: String,
    /// Where it stands, by the first words of [`PLACINGS`].
    pub placings: Vec<&'static str>,
    /// On the map.
    pub letter: Option<char>,
    /// It answers only to its name, so that an order to it is refused.
    pub is_gone: bool,
}

impl Thing {
    pub fn new(name: &str, whose: Whose, kinds: &str) -> Self {
        Self {
            name: name.to_owned(),
            whose,
            kinds: kinds.to_owned(),
            placings: Vec::new(),
            letter: None,
            is_gone: false,
        }
    }
}

/// What some words may stand for.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Places in the list of things. Never empty.
    pub ids: Vec<usize>,
    pub is_by_name: bool,
    /// Whether he meant one of them, as by "the cruiser", and not all, as by "the infantry".
    pub is_singular: bool,
    pub is_nearest: bool,
    /// As he wrote it.
    pub word: String,
}

impl Found {
    /// "The enemy", or "whoever is nearest".
    pub fn is_any_enemy(&self) -> bool {
        self.word == ANY_ENEMY
    }
}

pub struct Names {
    pub things: Vec<Thing>,
    /// The writer's.
    pub side: &'static str,
    spellings: Vec<(usize, Vec<String>)>,
}

impl Names {
    /// `aliases` pair a thing's name with the one that its player has given it.
    pub fn new(things: Vec<Thing>, side: &'static str, aliases: &[(String, String)]) -> Self {
        let mut spellings = Vec::new();
        for (id, thing) in things.iter().enumerate() {
            let given =
                aliases.iter().filter(|(name, _)| name.eq_ignore_ascii_case(&thing.name)).map(|(_, alias)| alias);
            for name in given.chain([&thing.name]) {
                let words = split_words(name).into_iter().map(|word| word.text).skip_while(|word| word == "the");
                spellings.push((id, words.collect::<Vec<_>>()));
            }
        }
        // A scenario's own names go first, so that no given name can capture another unit's orders.
        spellings.sort_by_key(|(id, words)| !words.join("-").eq_ignore_ascii_case(&things[*id].name));
        spellings.retain(|(_, words)| !words.is_empty());
        Self { things, side, spellings }
    }

    /// Those that are still in play.
    pub fn all(&self, whose: Whose) -> Vec<usize> {
        (0..self.things.len()).filter(|id| self.things[*id].whose == whose && !self.things[*id].is_gone).collect()
    }

    /// One or more of the writer's own units.
    pub fn subject(&self, words: &mut Words) -> Option<Found> {
        words.attempt(|words| self.noun_phrase(words, vec![Whose::Own], false))
    }

    /// A kind is sought among `wanted` only. A name may be anybody's, so that the rules can say what is wrong with it.
    pub fn object(&self, words: &mut Words, wanted: &[Whose]) -> Option<Found> {
        let nearest = "whoever/whatever/whichever/anything/anyone/anybody that? is/'s/comes/are? the? closest/nearest, \
            whoever/whatever/whichever/anything/anyone/anybody that? is/'s/comes? in/into/within range/reach/sight, \
            whoever/whatever/anything/anyone is/'s? in front of it/them/her/you?, \
            whoever/whatever/anything/anyone they/it/she/you can see/reach/hit";
        if wanted.contains(&Whose::Enemy) && words.take(nearest) {
            return self.nearest_enemy();
        }
        words.attempt(|words| self.noun_phrase(words, wanted.to_vec(), true)).or_else(|| {
            let anybody = vec![Whose::Own, Whose::Enemy, Whose::Nobodys];
            words.attempt(|words| self.noun_phrase(words, anybody, true).filter(|found| found.is_by_name))
        })
    }

    /// The writer's units "on the left", if more of the sentence follows.
    pub(super) fn placed(&self, words: &mut Words) -> Option<Vec<usize>> {
        let placing = words.attempt(|words| placing_after(words).filter(|_| goes_on(*words)))?;
        Some(self.all(Whose::Own).into_iter().filter(|id| self.things[*id].placings.contains(&placing)).collect())
    }

    fn nearest_enemy(&self) -> Option<Found> {
        let ids = Some(self.all(Whose::Enemy)).filter(|ids| !ids.is_empty())?;
        Some(Found { ids, is_by_name: false, is_singular: true, is_nearest: true, word: ANY_ENEMY.into() })
    }

    /// The name or the kind that stands first, with nothing round it.
    pub(super) fn head(&self, words: &mut Words, wanted: &[Whose]) -> Option<Found> {
        let first = words.peek()?;
        let is_wanted = |id: &usize| wanted.contains(&self.things[*id].whose);
        let found = |ids, is_by_name, is_singular| Found {
            ids,
            is_by_name,
            is_singular,
            is_nearest: false,
            word: first.text.clone(),
        };
        let by_spelling = |words: &mut Words, fits: &dyn Fn(&Word, &str) -> bool| {
            let is_spelt = |spelling: &[String]| {
                spelling.len() <= words.0.len() && spelling.iter().zip(words.0).all(|(part, word)| fits(word, part))
            };
            let mut fitting = self.spellings.iter().filter(|(id, spelling)| is_wanted(id) && is_spelt(spelling));
            let (id, spelling) = fitting.next()?;
            let longer = fitting.rfind(|(_, other)| other.len() > spelling.len());
            let (id, spelling) = longer.map_or((id, spelling), |(id, spelling)| (id, spelling));
            words.skip(spelling.len());
            Some(found(vec![*id], true, true))
        };
        if let Some(found) = by_spelling(words, &|word, part| word.text == part) {
            return Some(found);
        }

        let after_kind = |id: usize| {
            let mut rest = *words;
            (!self.things[id].is_gone && rest.take_noun(&self.things[id].kinds)).then_some((id, rest))
        };
        let of_kind: Vec<_> = (0..self.things.len()).filter(is_wanted).filter_map(after_kind).collect();
        if let Some(&(_, rest)) = of_kind.iter().min_by_key(|(_, rest)| rest.0.len()) {
            let ids = of_kind.iter().filter(|(_, other)| other.0.len() == rest.0.len()).map(|(id, _)| *id).collect();
            let last = &words.0[words.0.len() - rest.0.len() - 1];
            *words = rest;
            let countable =
                "gun cannon battery general unit regiment battalion impi ship boat battleship cruiser destroyer";
            return Some(found(ids, false, last.is_among(countable)));
        }

        let is_short = |(id, spelling): &&(usize, Vec<String>)| is_wanted(id) && is_short_for(first, &spelling[0]);
        let mut short: Vec<_> = self.spellings.iter().filter(is_short).map(|(id, _)| *id).collect();
        short.dedup();
        by_spelling(words, &|word, part| singular(&word.text) == singular(part)).or_else(|| {
            (short.len() == 1).then(|| {
                words.skip(1);
                found(short, true, true)
            })
        })
    }

    /// The name that a word is a slip for.
    pub(super) fn meant_by(&self, word: &Word) -> Option<&str> {
        let slips = |name: &str| strsim::osa_distance(singular(&word.text), singular(name));
        let names = self
            .spellings
            .iter()
            .map(|(_, spelling)| spelling[0].as_str())
            .filter(|name| name.len() >= 4 && (word.text.len() >= 5 || word.has_capital));
        let nearest = names.min_by_key(|name| slips(name))?;
        (1..=if nearest.len() >= 7 { 2 } else { 1 }).contains(&slips(nearest)).then_some(nearest)
    }

    fn noun_phrase(&self, words: &mut Words, mut wanted: Vec<Whose>, is_object: bool) -> Option<Found> {
        let mut placings = Vec::new();
        let mut has_odd_word = false;
        let mut says_enemy = false;
        let mut is_each = false;
        let mut found = loop {
            is_each |= words.sees("each/every");
            if let Some(found) = self.head(words, &wanted).or_else(|| self.letter(words, &wanted)) {
                break found;
            }
            says_enemy |= words.sees("enemy/enemies");
            if words.take("enemy/enemies 's?, your/his/their/opposing/hostile") {
                wanted.retain(|whose| *whose == Whose::Enemy);
            } else if words.take("my/our own?, friendly") {
                wanted.retain(|whose| *whose != Whose::Enemy);
            } else if let Some(placing) = placing(words) {
                placings.push(placing);
            } else if !self.is_a_part(*words, &wanted) && (words.take(DETERMINERS) || words.take(TITLES)) {
            } else if is_object && !has_odd_word && self.is_adjective(*words, &wanted) {
                has_odd_word = true;
                words.skip(1);
            } else {
                // "The enemy", or "the nearest", with no noun.
                let is_nearest = placings.contains(&"nearest");
                if !is_object || !(says_enemy || is_nearest) || !wanted.contains(&Whose::Enemy) {
                    return None;
                }
                words.take("target/one/foe");
                break self.nearest_enemy()?;
            }
        };
        // "The cruiser Ajax"
        if !found.is_by_name
            && let Some(named) = words.attempt(|words| {
                self.head(words, &wanted).filter(|named| named.is_by_name && found.ids.contains(&named.ids[0]))
            })
        {
            found = named;
        }
        // "The Bourbon infantry"
        let kinds = &self.things[found.ids[0]].kinds;
        while words.peek().is_some_and(|word| !word.starts_line)
            && (words.take_noun(SUFFIXES)
                || (found.is_by_name
                    && !words.sees("left/right/centre/center/front/rear/line")
                    && words.take_noun(kinds)))
        {}
        if !found.is_by_name {
            placings.extend(words.attempt(|words| placing_after(words).filter(|_| is_object || goes_on(*words))));
            found.is_nearest |= placings.contains(&"nearest");
            placings.retain(|placing| *placing != "nearest");
            found.ids.retain(|id| placings.iter().all(|placing| self.things[*id].placings.contains(placing)));
            found.is_singular &= !is_each;
        }
        let is_sure = !has_odd_word || found.ids.len() == 1 || self.things[*found.ids.first()?].whose == Whose::Enemy;
        (is_sure && !found.ids.is_empty()).then_some(found)
    }

    /// A bare number is for the whole of a kind: "my three regiments", but not "two regiments" or "three Buffs".
    fn is_a_part(&self, mut words: Words, wanted: &[Whose]) -> bool {
        let Some(count) = numbers::whole(&mut words) else { return false };
        self.head(&mut words, wanted).is_none_or(|found| found.is_by_name || found.ids.len() as i64 != count)
    }

    /// "French" or "Sawmill", before something that is known. A slip for a name is none.
    fn is_adjective(&self, mut words: Words, wanted: &[Whose]) -> bool {
        let anybody = [Whose::Own, Whose::Enemy, Whose::Nobodys];
        let is_odd =
            words.peek().is_some_and(|word| word.has_capital && !word.starts_line && self.meant_by(word).is_none())
                && self.head(&mut { words }, &anybody).is_none();
        words.skip(1);
        is_odd && words.peek().is_some_and(|word| !word.starts_line) && self.head(&mut words, wanted).is_some()
    }

    fn letter(&self, words: &mut Words, wanted: &[Whose]) -> Option<Found> {
        let word = words.peek()?.text.clone();
        let is_english = words.sees("a/i") && !words.sees("a/i :/;/and/advance/hold/fire/shoot/forward/charge/to")
            || words.sees("i advance/hold/fire/shoot/charge");
        let has_letter = |thing: &Thing| thing.letter.is_some_and(|it| word.eq_ignore_ascii_case(&it.to_string()));
        let id =
            self.things.iter().position(|thing| wanted.contains(&thing.whose) && has_letter(thing) && !is_english)?;
        words.skip(1);
        Some(Found { ids: vec![id], is_by_name: true, is_singular: true, is_nearest: false, word })
    }
}

fn placing(words: &mut Words) -> Option<&'static str> {
    PLACINGS.into_iter().find(|(_, phrases)| words.take(phrases)).map(|(placing, _)| placing)
}

/// `on my left`
fn placing_after(words: &mut Words) -> Option<&'static str> {
    words.need("on/in/of the/my/our")?;
    let placing = placing(words)?;
    words.take("flank/wing/zone/side");
    Some(placing)
}

/// With nothing after it, "the guns on the left" is an order to put them there.
fn goes_on(words: Words) -> bool {
    !words.is_done() && !words.sees(";/and")
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}

/// `Werricks`, or `Dloko` for the uDloko. A plain word such as `high` is not short for the Highlanders.
fn is_short_for(word: &Word, name: &str) -> bool {
    let stem = singular(&word.text);
    let is_marked = word.has_capital || stem.len() < word.text.len() || stem.len() >= 7;
    let lacks_a_prefix = name.starts_with(['u', 'i']) && name[1..] == word.text;
    stem.len() >= 4 && ((is_marked && name.starts_with(stem)) || lacks_a_prefix)
}
