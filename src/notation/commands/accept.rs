//! What follows the word `accept`: a choice of dice, and the phrase for the salt.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};

use crate::notation::lex::word;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiceChoice {
    Sealed,
    OnTrust,
}

#[derive(Debug, PartialEq)]
pub struct AcceptOptions<'a> {
    pub choice: Option<DiceChoice>,
    pub phrase: Option<&'a str>,
}

impl<'a> AcceptOptions<'a> {
    pub fn read(words: Option<&'a str>) -> Self {
        let sealed = value(DiceChoice::Sealed, (opt(word("with")), word("sealed"), opt(word("dice"))));
        let on_trust = value(DiceChoice::OnTrust, (word("on"), word("trust")));
        match words.and_then(|words| alt((sealed, on_trust)).parse(words).ok()) {
            Some((rest, choice)) => {
                let phrase = Some(rest.trim_start_matches([' ', ',', ':', '.', '!'])).filter(|rest| !rest.is_empty());
                Self { choice: Some(choice), phrase }
            }
            None => Self { choice: None, phrase: words },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_of_dice_is_no_part_of_the_phrase() {
        for (words, choice, phrase) in [
            ("sealed", Some(DiceChoice::Sealed), None),
            ("Sealed.", Some(DiceChoice::Sealed), None),
            ("with sealed dice", Some(DiceChoice::Sealed), None),
            ("sealed the ford", Some(DiceChoice::Sealed), Some("the ford")),
            ("On Trust, the ford", Some(DiceChoice::OnTrust), Some("the ford")),
            ("on trust", Some(DiceChoice::OnTrust), None),
            ("on trusty steeds", None, Some("on trusty steeds")),
            ("my sealed fate", None, Some("my sealed fate")),
        ] {
            assert_eq!(AcceptOptions::read(Some(words)), AcceptOptions { choice, phrase }, "{words}");
        }
    }
}
