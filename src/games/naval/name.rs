//! A ship's name. It heads a line as a seat or a header key does, so it must be like neither.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Naval;
use crate::reason::{Reason, reason};
use crate::rules::Rules;

const SHORTEST: usize = 3;
const LONGEST: usize = 12;

/// Words that mean something else to the judge.
const RESERVED: [&str; 4] = [
    // Seats, and the keys of an orders file or a record.
    "white black record game key rules version dice invited challenger commitment salt name declined genesis \
     sealed opened throw ruling result signed seed include",
    // Commands.
    "challenge accept decline board moves games help say draw resign resigns offer",
    // The words of an order.
    "ahead astern forward fore aft move steam sail port starboard stbd left right turn fire shoot torpedo torpedoes \
     launch hold stay stop pass repair repairs turret turrets gun guns with then and all inch inches full half hms \
     at on reverse slow abx aby axy bxy abxy",
    // What heads a line of a mail.
    "subject from date sent bcc fwd note pps tel phone",
];

/// What stands beside the words of an order when they are only part of a sentence.
const OF_PROSE: &str = "of is it me my we the you your his her him its our them their this that was were will has had \
                        are for away again back when now first please just cease open not can must should \
                        good nice great shot shots hit";

/// Kept with a capital at the head of each part, so that any spelling of it compares equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name(String);

impl Name {
    pub fn new(word: &str) -> Result<Self, Reason> {
        let is_sound = (SHORTEST..=LONGEST).contains(&word.len())
            && word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !is_sound {
            return Err(reason!("naval.bad_name", at = word, shortest = SHORTEST, longest = LONGEST));
        }
        // A parser takes a hyphen for the end of a word.
        if let Some(at) = word.split('-').next().filter(|first| is_reserved(first)) {
            return Err(reason!("naval.reserved_name", at));
        }
        let mut name = word.to_ascii_lowercase();
        for start in word.match_indices('-').map(|(at, _)| at + 1).chain([0]) {
            name.get_mut(start..=start).into_iter().for_each(str::make_ascii_uppercase);
        }
        Ok(Self(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether a word could not be a name even if it were better spelt.
pub fn is_common(word: &str) -> bool {
    word.len() < SHORTEST || is_reserved(word)
}

pub fn is_of_prose(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_punctuation());
    OF_PROSE.split(' ').any(|common| common.eq_ignore_ascii_case(word))
}

fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        RESERVED
            .iter()
            .chain([&OF_PROSE])
            .flat_map(|words| words.split(' '))
            .chain(Naval::HEADERS.iter().copied())
            .collect()
    });
    WORDS.iter().any(|reserved| reserved.eq_ignore_ascii_case(word))
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
