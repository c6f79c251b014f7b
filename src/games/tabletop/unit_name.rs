//! The names of units and places. The words that they cannot be are part of the rules: an old record may use any other.

use std::collections::HashSet;
use std::sync::LazyLock;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, satisfy, space1};
use nom::combinator::{opt, recognize, verify};
use nom::sequence::preceded;

use super::variant::Version;
use crate::notation::lex::{self, Parsed, word};
use crate::reason::{Reason, reason};
use crate::rules::english::unaccented;
use crate::rules::geometry::Heading;
use crate::rules::reserved_names::{self, spelling};

const SHORTEST: usize = 3;
const LONGEST_IN_VERSION_1: usize = 16;
const LONGEST: usize = 30;
const MOST_WORDS: usize = 5;

/// The notation's own words, and those with which sentences begin or go on.
const OF_ORDERS: &str = "\
    about advance advances against ahead all and are attack attacks back backwards but can carry cease charge charges \
    column continue could degrees deploy did does enemy everybody everyone face faces fall fast fire fires flank for \
    form forms forward forwards from good great had halt halts has have her here him his hold holds how inch inches \
    into its join joins just last left let limber line march marches may might move moves must nearest never next nice \
    not now occupy off once onto orders our out outflank please position retire retires retreat right shall she shoot \
    shoots should some stand stands stay still thanks that the their them then there these they this those tight too \
    toward towards turn turns unlimber was well were what wheel wheels when which who why will with withdraw would yes \
    you your attach defend enter facing opens seize take";

/// Beyond those that [`reserved_names::is_reserved_in_version_1`] has.
const COMMANDS: &str = "plan preview cancel";

const HEADER_KEYS: &str = "\
    scenario table turns first objective morale hill village orchard wall unit survivors tables troops drill fire \
    terrain rule";
const LATER_HEADER_KEYS: &str =
    "wood impassable road stream river ford bridge margin deploy deployment command quality";

/// These are no names by themselves, but may be part of one, as in `Black Watch` or `La Haye Sainte`.
const PARTS: &str =
    "black white north south east west great good left right last line st ste mt ft la le les el il i ii iii iv";
/// These may stand only between two other words of a name.
const LINKS: &str = "of the de du des d a al di da zu am an von van";

fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| OF_ORDERS.split(' ').chain(COMMANDS.split(' ')).collect());
    let first = reserved_names::first_word(word);
    first.len() < SHORTEST
        || WORDS.contains(first.to_ascii_lowercase().as_str())
        || reserved_names::is_reserved_in_version_1(first)
        || Heading::parse(word).is_ok()
}

/// One word that could be a name, as orders spell it: a canonical order is in ASCII.
pub fn lower_case(input: &str) -> Parsed<'_, String> {
    let is_word = |name: &str| name.starts_with(char::is_alphabetic) && name.len() <= LONGEST && !is_reserved(name);
    let plain = verify(lex::name, is_word).map(|name| {
        name.to_lowercase().chars().map(unaccented).map(|c| if c.is_ascii() { c } else { '_' }).collect::<String>()
    });
    verify(plain, |name: &String| name.contains('_') || !is_reserved(name)).parse(input)
}

pub fn is_header(word: &str) -> bool {
    reserved_names::is_among(HEADER_KEYS, word)
}

/// Whether a scenario may give this name. A unit's heads a line, so it must not be like a header either.
pub fn check(version: Version, at: &str, is_of_a_unit: bool) -> Result<(), Reason> {
    let is_latin = |c: char| c < '\u{250}' || is_accent(c) || matches!(c, '\u{1e00}'..='\u{1eff}' | '\u{2019}');
    let spelt = spelling(at);
    let (is_well_formed, is_taken) = match version {
        Version::One => (reserved_names::is_well_formed(at, SHORTEST..=LONGEST_IN_VERSION_1), is_reserved(at)),
        Version::Two => {
            let is_plain = spelt.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            let has_fit_length = (SHORTEST..=LONGEST).contains(&spelt.len()) && at.split(' ').count() <= MOST_WORDS;
            let begins_well = spelt.starts_with(char::is_alphabetic) || is_ordinal(&spelt);
            let is_header = is_of_a_unit && reserved_names::is_among(LATER_HEADER_KEYS, at);
            (at.chars().all(is_latin) && is_plain && has_fit_length && begins_well, !may_be_name(&spelt) || is_header)
        }
    };
    if !is_well_formed {
        let longest = if version == Version::One { LONGEST_IN_VERSION_1 } else { LONGEST };
        let words = (version > Version::One).then_some(MOST_WORDS);
        return Err(reason!("tabletop.bad_name", at, shortest = SHORTEST, longest, words));
    }
    if is_taken || (is_of_a_unit && is_header(at)) {
        return Err(reason!("tabletop.reserved_name", at));
    }
    Ok(())
}

/// `43rd` or `2e`, at the head of a name's spelling.
fn is_ordinal(spelt: &str) -> bool {
    let first = reserved_names::first_word(spelt);
    let ending = first.trim_start_matches(|c: char| c.is_ascii_digit());
    ending.len() < first.len() && reserved_names::is_among("st nd rd th e er re eme me", ending)
}

/// Of a whole name's spelling.
fn may_be_name(spelt: &str) -> bool {
    let first = reserved_names::first_word(spelt);
    let is_long = spelt.len() > first.len() + 1 && Heading::parse(spelt).is_err();
    is_ordinal(spelt)
        || (spelt.starts_with(char::is_alphabetic) && !is_reserved(spelt))
        || (is_long && reserved_names::is_among(PARTS, first))
}

/// A mark that is written after its letter, as some programs save an accent.
fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}')
}

/// One word of a name, such as `King's` or `St.`
fn name_word(input: &str) -> Parsed<'_, &str> {
    let abbreviation = recognize((lex::any_word(&["st", "ste", "mt", "ft"]), char('.')));
    let more = take_while(|c: char| c.is_alphanumeric() || is_accent(c) || matches!(c, '-' | '_' | '\'' | '\u{2019}'));
    let word = recognize((satisfy(char::is_alphanumeric), more));
    preceded(lex::gap, verify(alt((abbreviation, word)), |word: &str| word.len() <= 2 * LONGEST)).parse(input)
}

/// The first word, and as many more on its line as `is_more` takes. It does not end with a link.
fn name_words(input: &str, is_more: impl Fn(&str) -> bool) -> Parsed<'_, &str> {
    let (input, ()) = lex::gap(input)?;
    let (mut rest, _) = name_word(input)?;
    let mut after_name = rest;
    for _ in 0..MOST_WORDS {
        let Ok((next, _)) = space1::<_, lex::ParseFailure>(rest) else { break };
        let Some((after, word)) = name_word(next).ok().filter(|_| next.starts_with(char::is_alphanumeric)) else {
            break;
        };
        if !reserved_names::is_among(LINKS, &spelling(word)) {
            if !word.contains(char::is_alphabetic) || !is_more(word) {
                break;
            }
            after_name = after;
        }
        rest = after;
    }
    Ok((after_name, &input[..input.len() - after_name.len()]))
}

/// Whatever could be a name in an order, unaccented and in lower case. With no board, nothing says where a name of
/// several words ends, so it is taken only if `is_whole` says so of it and of what follows it.
pub fn in_order(input: &str, is_whole: impl Fn(&str, &str) -> bool) -> Parsed<'_, String> {
    let is_more = |word: &str| {
        let spelt = spelling(word);
        may_be_name(&spelt) || reserved_names::is_among(PARTS, &spelt)
    };
    // A verb such as "follow" may be part of a name, so failing that the name ends with its capitals.
    let longer = [name_words(input, is_more)?, name_words(input, |word| is_more(word) && is_capitalised(word))?];
    let fits =
        |(rest, name): &(&str, &str)| name.contains(' ') && is_whole(name, rest) && spelling(name).len() <= LONGEST;
    let (rest, name) = match longer.into_iter().find(fits) {
        Some(found) => found,
        None => name_word(input)?,
    };
    let words: Vec<_> = name.split_ascii_whitespace().map(spelling).collect();
    let is_plain = |word: &String| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let spelt = words.join("-");
    if spelt.len() <= LONGEST && words.iter().all(is_plain) && may_be_name(&spelt) {
        Ok((rest, words.join(" ")))
    } else {
        lex::no_match(input)
    }
}

/// Whether each of its words but the links is written as a proper name's is.
pub fn is_capitalised(name: &str) -> bool {
    name.split(' ').all(|word| !word.starts_with(char::is_lowercase) || reserved_names::is_among(LINKS, word))
}

/// A name that a scenario gives or refers to. It ends at a comma or a number.
pub fn in_header(version: Version, input: &str) -> Parsed<'_, &str> {
    let (input, _) = opt(word("the")).parse(input)?;
    if version > Version::One {
        let name = |input| name_words(input, |word| !reserved_names::is_among("and at", word));
        return verify(name, |name: &str| reserved_names::first_word(name).contains(char::is_alphabetic)).parse(input);
    }
    verify(lex::name, |name: &str| name.contains(char::is_alphabetic)).parse(input)
}

/// Version 1 refuses `Coldstream Guards,` here, where the cause is plain.
pub fn given_in_header(version: Version, input: &str) -> Parsed<'_, &str> {
    let (rest, name) = in_header(version, input)?;
    match (verify(lex::name, |next: &str| next.starts_with(char::is_uppercase)), char(',')).parse(rest) {
        Ok((_, (next, _))) if version == Version::One => lex::refuse(input, reason!("tabletop.one_word", name, next)),
        _ => Ok((rest, name)),
    }
}

/// Whichever of some things is named.
pub fn one_of<'a, T: Copy, const N: usize>(
    things: [T; N],
    name: fn(T) -> &'static str,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| {
        for thing in things {
            if let Ok((rest, ())) = word(name(thing))(input) {
                return Ok((rest, thing));
            }
        }
        lex::no_match(input)
    }
}
