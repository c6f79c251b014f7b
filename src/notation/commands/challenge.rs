//! A challenge, with its players and terms.

use std::fmt;

use nom::Parser;
use nom::bytes::complete::take_till1;
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::preceded;

use super::bot_options::BotOptions;
use super::time_control::Timing;
use crate::notation::address::{Address, address};
use crate::notation::lex::{self, Parsed, any_word, end, expect, word};
use crate::reason::reason;

#[derive(Clone, Debug, PartialEq)]
pub struct Challenge {
    /// Empty in a challenge to the judge itself, which has options for the bot instead.
    pub opponents: Vec<Address>,
    pub bot: Option<BotOptions>,
    pub rules: String,
    pub partners: Vec<Address>,
    pub side: Option<String>,
    pub has_sealed_dice: bool,
    pub is_private: bool,
    pub is_unrated: bool,
    pub timing: Option<Timing>,
    /// For the rule set to read.
    pub options: String,
}

pub(super) fn challenge(input: &str) -> Parsed<'_, Challenge> {
    // His sides are on lines of their own.
    if let Ok((options, ())) = word("umpire a game")(input) {
        return terms(options, Vec::new(), None, "umpire");
    }
    let (input, ()) = word("challenge")(input)?;
    let (input, bot) = opt(BotOptions::opponent).parse(input)?;
    // "Challenge accepted!" is prose; a missing address is a mistake.
    if bot.is_none() && !input.contains('@') && !input.contains('-') && end(input).is_err() {
        return lex::no_match(input);
    }
    let (input, opponents) = if bot.is_some() { (input, Vec::new()) } else { addresses(input)? };
    let (input, _) = (lex::comma, opt(any_word(&["to", "at"]))).parse(input)?;
    let (input, rules) = expect(lex::name, || reason!("notation.challenge_rules"))(input)?;
    terms(input, opponents, bot, rules)
}

fn terms<'a>(
    mut input: &'a str,
    opponents: Vec<Address>,
    bot: Option<BotOptions>,
    rules: &str,
) -> Parsed<'a, Challenge> {
    let mut challenge = Challenge {
        opponents,
        bot,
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
            challenge.side = Some(side.to_lowercase());
            input = rest;
        } else if let Ok((rest, _)) =
            (lex::comma, any_word(&["with sealed dice", "sealed dice", "dice sealed", "sealed"])).parse(input)
        {
            challenge.has_sealed_dice = true;
            input = rest;
        } else if let Some(Ok((rest, bot))) = challenge.bot.map(|bot| bot.option(input)) {
            challenge.bot = Some(bot);
            input = rest;
        } else if let Ok((rest, _)) = (lex::comma, word("private")).parse(input) {
            challenge.is_private = true;
            input = rest;
        } else if let Ok((rest, _)) = (lex::comma, word("unrated")).parse(input) {
            challenge.is_unrated = true;
            input = rest;
        } else if let (rest, Some(timing)) = opt(Timing::parse_option).parse(input)? {
            challenge.timing = Some(timing);
            input = rest;
        } else if let Ok((rest, partners)) = preceded((lex::comma, word("with")), addresses).parse(input) {
            challenge.partners = partners;
            input = rest;
        } else {
            let (rest, option) = take_till1(char::is_whitespace)(input)?;
            options.push(option);
            input = rest;
        }
    }
    options.pop_if(|last| ["please", "thanks"].contains(&&*last.trim_end_matches(['.', '!']).to_lowercase()));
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

impl fmt::Display for Challenge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |addresses: &[Address]| addresses.iter().map(Address::as_str).collect::<Vec<_>>().join(" and ");
        match self.bot {
            Some(bot) => write!(f, "challenge judge {} {bot}", self.rules)?,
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
