//! The words that cannot be a unit's name. They are part of version 1: an old record may use any other.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::rules::reserved_names::{self, first_word};

pub const LONGEST: usize = 12;

const VERBS: &str = "\
    advance advances charge charges attack attacks counterattack counter-attack retreat retreats retire retires \
    withdraw withdraws hold holds halt halts stand stands discretion shift shifts fire fires shoot shoots";

/// The notation's other words, a few of the judge's, and those with which sentences begin.
const OTHER_WORDS: &str = "\
    accept again all an and any are as at back band be black brave but by can cannot carry center centre challenge \
    continue could counter dawn deploy did do does down end every fall fast fighting final fine for from front \
    good great he her here his how i if in is it its just last left let lovely may me might must my nearest never \
    next nice night no not now of off on one or orders our out please ps quite range re rear right rough say shall \
    she should so some still subject thanks that the their them then there these they this those tight to too turn \
    turns up us was we well were what when which white who why will with works would yes you your";

pub fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| VERBS.split(' ').chain(OTHER_WORDS.split(' ')).collect());
    WORDS.contains(word.to_ascii_lowercase().as_str())
}

/// Whether an order could tell this name from its other words.
pub fn can_name_a_unit(name: &str) -> bool {
    let first = first_word(name);
    first.contains(char::is_alphabetic) && !is_reserved(first) && !reserved_names::is_among("everyone everybody", first)
}
