//! A challenge, with its players and terms.

use std::fmt;

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{map_opt, opt};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::lex::{self, Parsed, any_word, end, expect, word};
use super::{Address, BotOptions};
use crate::reason::reason;

#[derive(Clone, Debug, PartialEq)]
pub struct Challenge {
    /// Empty in a challenge to the judge itself, which has `sparring` instead.
    pub opponents: Vec<Address>,
    pub sparring: Option<BotOptions>,
    pub rules: String,
    pub partners: Vec<Address>,
    pub side: Option<String>,
    pub has_sealed_dice: bool,
    pub is_private: bool,
    pub is_unrated: bool,
    pub timing: Option<super::Timing>,
    /// For the rule set to read.
    pub options: String,
}

pub(super) fn challenge(input: &str) -> Parsed<'_, Challenge> {
    // His sides are on lines of their own.
    if let Ok((options, ())) = word("umpire a game")(input) {
        return terms(options, Vec::new(), None, "umpire");
    }
    let (input, ()) = word("challenge")(input)?;
    let (input, sparring) = opt(BotOptions::opponent).parse(input)?;
    // "Challenge accepted!" is prose; a missing address is a mistake.
    if sparring.is_none() && !input.contains('@') && !input.contains('-') && end(input).is_err() {
        return lex::pass_by(input);
    }
    let (input, opponents) = if sparring.is_some() { (input, Vec::new()) } else { addresses(input)? };
    let (input, _) = (lex::comma, opt(any_word(&["to", "at"]))).parse(input)?;
    let (input, rules) = expect(lex::name, || reason!("notation.challenge_rules"))(input)?;
    terms(input, opponents, sparring, rules)
}

fn terms<'a>(
    mut input: &'a str,
    opponents: Vec<Address>,
    sparring: Option<BotOptions>,
    rules: &str,
) -> Parsed<'a, Challenge> {
    let mut challenge = Challenge {
        opponents,
        sparring,
        rules: rules.to_lowercase(),
        partners: Vec::new(),
        side: None,
        has_sealed_dice: false,
        is_private: false,
        is_unrated: false,
        timing: None,
        options: String::new(),
    };
    let mut options = Vec::new();
    while end(input).is_err() {
        (input, ()) = lex::gap(input)?;
        let side = expect(lex::name, || reason!("notation.challenge_side"));
        if let (rest, Some(side)) = opt(preceded((lex::comma, word("as")), side)).parse(input)? {
            (input, challenge.side) = (rest, Some(side.to_lowercase()));
        } else if let Ok((rest, _)) =
            (lex::comma, any_word(&["with sealed dice", "sealed dice", "dice sealed", "sealed"])).parse(input)
        {
            (input, challenge.has_sealed_dice) = (rest, true);
        } else if let Some(Ok((rest, sparring))) = challenge.sparring.map(|sparring| sparring.option(input)) {
            (input, challenge.sparring) = (rest, Some(sparring));
        } else if let Ok((rest, _)) = (lex::comma, word("private")).parse(input) {
            (input, challenge.is_private) = (rest, true);
        } else if let Ok((rest, _)) = (lex::comma, word("unrated")).parse(input) {
            (input, challenge.is_unrated) = (rest, true);
        } else if let (rest, Some(timing)) = opt(super::Timing::parse_option).parse(input)? {
            (input, challenge.timing) = (rest, Some(timing));
        } else if let Ok((rest, partners)) = preceded((lex::comma, word("with")), addresses).parse(input) {
            (input, challenge.partners) = (rest, partners);
        } else {
            let (rest, option) = take_till1(char::is_whitespace)(input)?;
            options.push(option);
            input = rest;
        }
    }
    challenge.options = options.join(" ").trim_matches([' ', ',', '.', '!']).to_owned();
    Ok((input, challenge))
}

fn addresses(input: &str) -> Parsed<'_, Vec<Address>> {
    let first = expect(address, || reason!("notation.challenge_address"));
    let (rest, (first, mut others)) = (first, many0(preceded(lex::comma, address))).parse(input)?;
    others.insert(0, first);
    // Some programs follow an address with its link, in brackets.
    others.dedup();
    Ok((rest, others))
}

pub(super) fn address(input: &str) -> Parsed<'_, Address> {
    let brackets = |set: &'static str| take_while(move |c| set.contains(c));
    let bare = take_till1(|c: char| c.is_whitespace() || "<>[](),".contains(c));
    let address = map_opt(bare, |text: &str| text.trim_end_matches('.').parse().ok());
    let opening = (lex::gap, brackets("<[("), opt(lex::letters("mailto:")));
    // Outlook writes `bob@example.org<mailto:bob@example.org>`.
    let link = opt((lex::letters("<mailto:"), take_till1(|c| c == '>')));
    preceded(opening, terminated(address, (link, brackets(">])")))).parse(input)
}

impl fmt::Display for Challenge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |addresses: &[Address]| addresses.iter().map(Address::as_str).collect::<Vec<_>>().join(" and ");
        match self.sparring {
            Some(sparring) => write!(f, "challenge judge {} {sparring}", self.rules)?,
            None if self.opponents.is_empty() => f.write_str("umpire a game")?,
            None => write!(f, "challenge {} {}", list(&self.opponents), self.rules)?,
        }
        if !self.partners.is_empty() {
            write!(f, " with {}", list(&self.partners))?;
        }
        if let Some(side) = &self.side {
            write!(f, " as {side}")?;
        }
        if self.has_sealed_dice {
            f.write_str(" sealed")?;
        }
        if self.is_private {
            f.write_str(" private")?;
        }
        if self.is_unrated {
            f.write_str(" unrated")?;
        }
        if let Some(timing) = self.timing {
            write!(f, " clock {timing}")?;
        }
        if !self.options.is_empty() {
            write!(f, " {}", self.options)?;
        }
        Ok(())
    }
}
