//! The names of units and places. The words that they cannot be are part of version 1: an old record may use any other.

use std::collections::HashSet;
use std::sync::LazyLock;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::verify;

use crate::notation::lex::{self, Parsed, word};
use crate::reason::{Reason, reason};
use crate::rules::english::unaccented;
use crate::rules::geometry::Heading;
use crate::rules::reserved_names;

const SHORTEST: usize = 3;
const LONGEST: usize = 16;
/// Longer than any name, so that a typo is refused by name, and short enough for a record.
const LONGEST_WORD: usize = 30;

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

fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| OF_ORDERS.split(' ').chain(COMMANDS.split(' ')).collect());
    let first = reserved_names::first_word(word);
    first.len() < SHORTEST
        || WORDS.contains(first.to_ascii_lowercase().as_str())
        || reserved_names::is_reserved_in_version_1(first)
        || Heading::parse(word).is_ok()
}

/// Whatever could be a name, as orders spell it: a canonical order is in ASCII.
pub fn lower_case(input: &str) -> Parsed<'_, String> {
    let is_word =
        |name: &str| name.starts_with(char::is_alphabetic) && name.len() <= LONGEST_WORD && !is_reserved(name);
    let plain = verify(lex::name, is_word).map(|name| {
        name.to_lowercase().chars().map(unaccented).map(|c| if c.is_ascii() { c } else { '_' }).collect::<String>()
    });
    verify(plain, |name: &String| name.contains('_') || !is_reserved(name)).parse(input)
}

pub fn is_header(word: &str) -> bool {
    reserved_names::is_among(HEADER_KEYS, word)
}

/// Whether a scenario may give this name. A unit's heads a line, so it must not be like a header either.
pub fn check(at: &str, is_of_a_unit: bool) -> Result<(), Reason> {
    if !reserved_names::is_well_formed(at, SHORTEST..=LONGEST) {
        return Err(reason!("tabletop.bad_name", at, shortest = SHORTEST, longest = LONGEST));
    }
    if is_reserved(at) || (is_of_a_unit && is_header(at)) {
        return Err(reason!("tabletop.reserved_name", at));
    }
    Ok(())
}

/// A name that a scenario gives. `Coldstream Guards,` is refused here, where the cause is plain.
pub fn in_header(input: &str) -> Parsed<'_, &str> {
    let (rest, name) = verify(lex::name, |name: &str| name.contains(char::is_alphabetic)).parse(input)?;
    match (verify(lex::name, |next: &str| next.starts_with(char::is_uppercase)), char(',')).parse(rest) {
        Ok((_, (next, _))) => lex::refuse(input, reason!("tabletop.one_word", name, next)),
        Err(_) => Ok((rest, name)),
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
